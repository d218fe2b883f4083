"""What a type draws, as a list of shapes that are not built yet."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..formats.textures import Composite
from ..shapes.animation import held_pose
from ..shapes.assembly import Assembly
from ..shapes.face_lists import FaceList, face_list_of
from ..shapes.matrices import Matrix
from ..shapes.model import SIDES, Quads, Skeleton, Surface
from ..shapes.primitives import cube_quads
from ..shapes.shape_files import FaceLabel, Shape, plain_shape
from .appearance import Appearance
from .composite_shapes import CompositeShape, face_list_or_none, filtered_quads, shape_or_none
from .outfits import Outfit
from .texture_codes import UNKNOWN, TextureSet, plain_set

Textures = Callable[[str], TextureSet | None]  # by texture code

_MISSING = plain_shape(cube_quads(), "Missing shape")


@dataclass(eq=False, slots=True)  # never changed, but a frozen one takes five times as long to make
class Piece:
    appearance: Appearance
    source: CompositeShape | Outfit | Shape
    matrix: Matrix | None = None  # after the source's own
    textures: Textures | None = None  # asked before the appearance
    restyle: Callable[[Surface, int], Surface] | None = None  # also takes the alternate
    is_overlay: bool = False
    is_bare: bool = False  # whether the shape's own textures come before the appearance's
    pose: str = ""  # an animation that is held at its end

    def moved(self, matrix: Matrix | None) -> "Piece":
        if matrix is None:
            return self
        return replace(self, matrix=matrix if self.matrix is None else matrix @ self.matrix)

    def texture_set(self, code: str, shape: Shape | FaceList) -> TextureSet | None:
        if self.textures and (chosen := self.textures(code)):
            return chosen
        if self.is_bare and code in shape.textures:
            return plain_set(self.appearance.assets, shape.textures[code], shape.domain)
        return self.appearance.drawn_set(code, shape)

    def face_list(self) -> FaceList | None:
        if isinstance(self.source, Shape):
            return _face_list(self.source)
        if isinstance(self.source, Outfit):
            return self.source.face_list(self.appearance.assets)
        return face_list_or_none(self.appearance.assets, self.source)

    def surface(self, label: FaceLabel, picture: Composite | None, alternate: int) -> Surface:
        surface = self.appearance.dress(label, picture)
        return self.restyle(surface, alternate) if self.restyle else surface

    def substitute(self) -> "Piece":
        """Like the game, a cube for a missing shape. Its textures may be in that shape, so none is reported."""
        return replace(by_side(self.appearance.quiet(), _MISSING), matrix=self.matrix)

    def add_to(self, assembly: Assembly, alternate: int) -> None:
        assets, context = self.appearance.assets, self.appearance.context
        source = self.source.shape(assets, context) if isinstance(self.source, Outfit) else self.source
        if isinstance(source, Shape):
            shape, quads, matrix = source, source.quads, np.eye(4)
        elif source and (found := shape_or_none(assets, source, context)):
            shape, quads, matrix = found, filtered_quads(found, source.filter), source.matrix
        else:
            return None if self.is_overlay else self.substitute().add_to(assembly, alternate)
        matrix = matrix if self.matrix is None else self.matrix @ matrix
        if self.pose:
            quads = held_pose(shape, quads, self.pose, context)
        elif shape.file and assembly.is_empty:
            assembly.skeleton = Skeleton(shape.elements, shape.animations, matrix)

        def dress(label: FaceLabel) -> Surface:
            textures = self.texture_set(label.code, shape)
            return self.surface(label, textures.pick(alternate) if textures else None, alternate)

        return assembly.add(_placed(quads, matrix), shape.labels, shape.elements.names, dress)


def with_overlays(appearance: Appearance, composite: CompositeShape) -> list[Piece]:
    return [Piece(appearance, part, is_overlay=part is not composite) for part in (composite, *composite.overlays)]


def by_side(appearance: Appearance, shape: Shape) -> Piece:
    """A plain shape with the nearest texture code that the type has for each side."""
    return Piece(appearance, _with_codes(shape, tuple(map(appearance.nearest_code, SIDES))))


def placeholder(appearance: Appearance) -> Piece:
    return Piece(appearance, _MISSING, textures=lambda _: TextureSet((UNKNOWN,)))


@lru_cache(256)
def _with_codes(shape: Shape, codes: tuple[str, ...]) -> Shape:
    return replace(shape, labels=tuple(map(FaceLabel, codes)))


@lru_cache(256)
def _face_list(shape: Shape) -> FaceList:
    return face_list_of(shape, shape.quads)


def _placed(quads: Quads, matrix: Matrix) -> Quads:
    if np.array_equal(matrix, np.eye(4)):
        return quads
    if np.linalg.det(matrix) < 0:  # A mirror would turn every face inwards.
        quads = replace(quads, positions=quads.positions[:, ::-1], uvs=quads.uvs[:, ::-1], wind=quads.wind[:, ::-1])
    return quads.transformed(matrix)
