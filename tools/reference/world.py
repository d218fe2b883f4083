"""What there is to trace: shaded quads under a sun and an even sky."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from vsrtx_blender.contract.shade import Shade
from vsrtx_blender.game.shapes.model import Quads

from . import texels
from .grid import Grid
from .vectors import Array, dot, unit

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Daylight:
    sky_nits: float = 0.0
    sun_lux: float = 0.0
    to_sun: Triple = (0, 1, 0)


@dataclass(frozen=True)
class Points:
    """Places on faces, as rays meet them. Both normals are turned to the side that the ray came from."""

    position: Array
    texel: Array
    face: Array
    facet: Array
    behind: Array

    def __getitem__(self, rows: Array) -> "Points":
        return Points(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def absent(self) -> Array:
        return np.where(self.behind, self.texel["absent_behind"], self.texel["absent"])

    @property
    def emitted(self) -> Array:
        return np.asarray(self.texel["emitted"] * (~self.absent & (self.texel["emits_behind"] | ~self.behind)))


class World:
    def __init__(self, quads: Quads, shades: Sequence[Shade], daylight: Daylight) -> None:
        self.daylight = daylight
        self.grid = Grid(quads.positions.astype(float))
        self.shade = quads.surface
        pictures = [texels.decode(shade) for shade in shades]
        self._texels = np.concatenate([picture.ravel() for picture in pictures])
        self._first = np.cumsum([0, *(picture.size for picture in pictures)])[quads.surface]
        self._size = np.array([picture.shape[::-1] for picture in pictures])[quads.surface]
        # Where each quad lies in its picture, in texels.
        self.texel_corner = quads.uvs[:, 0].astype(float) * self._size
        self.texel_edges = (quads.uvs[:, [1, 3]] - quads.uvs[:, :1]).astype(float) * self._size[:, None]
        has_area = (np.linalg.det(self.texel_edges) != 0)[:, None, None]
        right_and_down = unit(np.linalg.pinv(self.texel_edges) @ self.grid.edges) * has_area
        self._tangents = np.stack([right_and_down[:, 0], -right_and_down[:, 1], self.grid.normal], axis=1)

    def position(self, quad: Array, place: Array) -> Array:
        return np.asarray(self.grid.corner[quad] + np.einsum("ni,nij->nj", place, self.grid.edges[quad]))

    def texel(self, quad: Array, place: Array) -> Array:
        spot = self.texel_corner[quad] + np.einsum("ni,nij->nj", place, self.texel_edges[quad])
        column, row = np.clip(spot.astype(int), 0, self._size[quad] - 1).T
        return np.asarray(self._texels[self._first[quad] + row * self._size[quad, 0] + column])

    def points(self, quad: Array, place: Array, direction: Array) -> Points:
        texel, face = self.texel(quad, place), self.grid.normal[quad]
        facet = unit(np.einsum("ni,nij->nj", texel["facet"], self._tangents[quad]))
        behind = dot(direction, face) > 0
        side = np.where(behind, -1, 1)
        return Points(self.position(quad, place), texel, face * side, facet * side, behind)
