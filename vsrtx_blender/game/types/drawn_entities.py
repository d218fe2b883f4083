"""What an entity's own fields draw."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..shapes.matrices import Matrix, rotation, scaling, translation
from .appearance import Appearance
from .composite_shapes import CompositeShape
from .outfits import Outfit
from .pieces import Piece

_CENTRED = translation((-0.5, 0, -0.5))


def entity_pieces(entity: Appearance, alternate: int, worn: Sequence[CompositeShape] = ()) -> list[Piece]:
    if not entity.fields.child("shape").has("base"):
        return []
    composite = entity.shapes[alternate % len(entity.shapes)]
    matrix = _standing(composite.rotation, composite.offset, entity.fields.number("size", 1))
    body, guests = CompositeShape(composite.base, filter=composite.filter), (*composite.overlays, *worn)
    return [Piece(entity, Outfit(body, guests) if guests else body, matrix)]


@lru_cache(64)
def _standing(degrees: tuple[float, ...], offset: tuple[float, ...], size: float) -> Matrix:
    return translation(offset) @ rotation(np.add(degrees, (0, 90, 0))) @ scaling([size] * 3) @ _CENTRED
