"""Blocky land for scenery, with pixel-art surfaces made of noise."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...contract.colour import Floats, Rgb
from ...shading.builder import Socket
from ..owned_data import SetBuilder
from ..scenery_nodes import SceneryNodes, working
from ..solids import voxel_faces

_CLEARANCE = 0.001  # under the subject: glass that touches another face renders black
TEXELS = 16  # per stage unit


@dataclass(frozen=True)
class CubeGrid:
    """Cubes lined up with the world, as the subject is, but described as the camera sees them."""

    builder: SetBuilder
    cell: float
    reach: float
    bottom: float
    top: float

    @cached_property
    def _centres(self) -> list[Floats]:
        across = np.arange(-self.reach, self.reach, self.cell) + self.cell / 2
        upwards = np.arange(self.bottom, self.top, self.cell) + self.cell / 2
        return list(np.meshgrid(across, across, upwards, indexing="ij", sparse=True))

    @property
    def axes(self) -> tuple[Floats, Floats, Floats]:
        """Right, away and up, of each cube's centre; they broadcast."""
        x, y, z = self._centres
        right, away = self.builder.at(1, 0, 0), self.builder.at(0, 1, 0)
        return x * right[0] + y * right[1], x * away[0] + y * away[1], z

    def build(self, name: str, layers: list[tuple[NDArray[np.bool_], Any]]) -> None:
        """Each layer is the cubes that it fills and their material. Later layers win."""
        cells = np.zeros(np.broadcast(*self._centres).shape, np.uint8)
        for number, (filled, _) in enumerate(layers, start=1):
            cells[np.broadcast_to(filled, cells.shape)] = number
        quads, numbers = voxel_faces(cells, sealed=False)
        quads = quads * self.cell + (-self.reach, -self.reach, self.bottom - _CLEARANCE)
        self.builder.mesh(name, quads, *(material for _, material in layers), slots=numbers - 1)


def tone(shader: SceneryNodes) -> Socket:
    """Five steps from about 0 to 1, flat across each texel. The patches lean, so that walls get them too."""
    texel = shader.snapped(TEXELS)
    patches = shader.noise((texel + texel.split()[2]) * 1.6, detail=1, dimensions=2)
    return (((patches - 0.5) * 1.1 + shader.random(texel)["Value"] * 0.5 + 0.25) * 4).apply("ROUND") / 4


def speckled(shader: SceneryNodes, dark: Rgb, light: Rgb) -> Socket:
    """Between two Rec.709 colours."""
    return shader.mix(tone(shader), working(dark), working(light))
