"""What an entity's own fields draw."""

from collections.abc import Sequence

import numpy as np

from ..shapes.matrices import rotation, scaling, translation
from .appearance import Appearance
from .composite_shapes import CompositeShape
from .outfits import Outfit
from .pieces import Piece

_CENTRED = translation((-0.5, 0, -0.5))


def entity_pieces(entity: Appearance, alternate: int, worn: Sequence[CompositeShape] = ()) -> list[Piece]:
    if not entity.fields.child("shape").has("base"):
        return []
    composite = entity.shapes[alternate % len(entity.shapes)]
    turned = rotation(np.add(composite.rotation, (0, 90, 0)))
    matrix = translation(composite.offset) @ turned @ scaling([entity.fields.number("size", 1)] * 3) @ _CENTRED
    body, guests = CompositeShape(composite.base, filter=composite.filter), (*composite.overlays, *worn)
    return [Piece(entity, Outfit(body, guests) if guests else body, matrix)]
