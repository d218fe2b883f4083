"""What a type draws, as a list of shapes that are not built yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..shapes.assembly import Assembly
from ..shapes.matrices import Matrix
from ..shapes.model import SIDES, Quads, Skeleton, Surface
from ..shapes.primitives import cube_quads
from ..shapes.shape_files import FaceLabel, Shape, plain_shape
from .appearance import Appearance
from .composite_shapes import CompositeShape, filtered_quads, shape_or_none
from .texture_codes import TextureSet

Textures = Callable[[str], TextureSet | None]  # by texture code

CUBE = plain_shape(cube_quads(), "Block")


@dataclass(frozen=True, eq=False)
class Piece:
    wearer: Appearance
    source: CompositeShape | Shape
    matrix: Matrix | None = None  # after the source's own
    textures: Textures | None = None  # asked before the wearer
    restyle: Callable[[Surface, int], Surface] | None = None  # also takes the alternate
    is_overlay: bool = False

    def moved(self, matrix: Matrix) -> "Piece":
        return replace(self, matrix=matrix if self.matrix is None else matrix @ self.matrix)

    def texture_set(self, code: str, shape: Shape) -> TextureSet | None:
        return (self.textures and self.textures(code)) or self.wearer.drawn_set(code, shape)

    def surface(self, label: FaceLabel, textures: TextureSet | None, alternate: int) -> Surface:
        surface = self.wearer.dress(label, textures, alternate)
        return self.restyle(surface, alternate) if self.restyle else surface

    def substitute(self) -> "Piece":
        """Like the game, a cube for a missing shape. Its textures may be in that shape, so none is reported."""
        cube = by_side(self.wearer.quiet(), replace(CUBE, elements=replace(CUBE.elements, names=("Missing shape",))))
        return replace(cube, matrix=self.matrix)

    def add_to(self, assembly: Assembly, alternate: int) -> None:
        if isinstance(source := self.source, Shape):
            shape, quads, matrix = source, source.quads, np.eye(4)
        elif found := shape_or_none(self.wearer.assets, source, self.wearer.context):
            shape, quads, matrix = found, filtered_quads(found, source.filter), source.matrix
        else:
            return None if self.is_overlay else self.substitute().add_to(assembly, alternate)
        matrix = matrix if self.matrix is None else self.matrix @ matrix
        if shape.file and assembly.is_empty:
            assembly.skeleton = Skeleton(shape.elements, shape.animations, matrix)

        def dress(label: FaceLabel) -> Surface:
            return self.surface(label, self.texture_set(label.code, shape), alternate)

        return assembly.add(_placed(quads, matrix), shape.labels, shape.elements.names, dress)


def with_overlays(wearer: Appearance, composite: CompositeShape) -> list[Piece]:
    return [Piece(wearer, part, is_overlay=part is not composite) for part in (composite, *composite.overlays)]


def by_side(wearer: Appearance, shape: Shape, codes: Sequence[str] = ()) -> Piece:
    """A plain shape with these texture codes on its six sides, or else with the nearest that the type has."""
    return Piece(wearer, replace(shape, labels=tuple(map(FaceLabel, codes or map(wearer.nearest_code, SIDES)))))


def _placed(quads: Quads, matrix: Matrix) -> Quads:
    return quads if np.array_equal(matrix, np.eye(4)) else quads.transformed(matrix)
