"""The stages underground: a dark cave, and a cavern with a river of lava."""

from typing import Any

import numpy as np

from ...contract.colour import Floats, Rgb
from ..owned_data import SetBuilder, aim
from ..scenery_nodes import kelvin, working
from ..solids import rolling
from .terrain import TEXELS, CubeGrid, speckled

_LAVA_NITS = 115.0


def build_cave(builder: SetBuilder) -> None:
    _add_darkness(builder, (0.030, 0.030, 0.030))
    if not builder.has_ground:
        return
    # A little daylight from a crack, far back: the cold that makes torchlight look warm.
    daylight = builder.lamp("Crack", builder.at(2.2, 4.2, 2.9), 45, working((0.9, 1.0, 1.25)), 0.15, cone=75)
    aim(daylight, builder.at(0.1, 0.2, 1))
    builder.sun("Far Daylight", builder.towards(120, 12), 0.5, 30, working((0.9, 1.0, 1.2)))
    grid, rock = _hollow(builder)
    grid.build("Cave", [(rock, _stone(builder, (0.09, 0.088, 0.085), (0.24, 0.23, 0.215)))])


def build_lava_cavern(builder: SetBuilder) -> None:
    _add_darkness(builder, (1.2, 0.9, 0.9))
    builder.lamp("Fire", builder.at(-2.0, -1.3, 1.9), 9000, kelvin(2900), 0.3)
    builder.lamp("Embers", builder.at(2.4, -0.6, 0.5), 2200, kelvin(1400), 0.4)
    if not builder.has_ground:
        return
    grid, rock = _hollow(builder)
    right, away, up = grid.axes
    river = np.abs(np.hypot(right * 0.8, away + 0.6) - 3.3 + 0.3 * rolling(8, 4, right, away)) < 1.15
    fall = (np.hypot(right + 2.3, away - 4.4) < 0.42) | (np.hypot(right - 3.3, away - 4.6) < 0.25)
    river &= away > -1.2
    rock = rock & ~(river & (up > -0.25) & (up < 1.5))
    molten = (river & (up < -0.25) & (up > -0.5)) | (fall & ~rock)
    grid.build("Cavern", [(rock, _stone(builder, (0.02, 0.02, 0.024), (0.075, 0.07, 0.075))), (molten, _lava(builder))])


def _add_darkness(builder: SetBuilder, nits: Rgb) -> None:
    """What comes back from the rest of the cave."""
    with builder.world() as shader:
        shader.finish(shader.emission(working(nits)))


def _hollow(builder: SetBuilder) -> tuple[CubeGrid, Any]:
    """A chamber with pillars, open behind the camera so that it may stand as far back, or as high, as it likes."""
    grid = CubeGrid(builder, cell=0.25, reach=9, bottom=-0.75, top=4.5)
    right, away, up = grid.axes
    rough = rolling(6, 3.2, right, away, up)
    reach = np.hypot(right / 5.6, np.maximum(away, 0) / 6.6)
    walls = np.hypot(reach, np.maximum(up, 0) / 4.2) + 0.07 * rough > 1
    outside = np.clip((np.hypot(right, np.maximum(away, away / 4)) - 1.9) / 2.5, 0, 1)
    floor = up < outside * np.maximum(0.2 + 0.25 * rolling(7, 3.5, right, away), 0)
    pillars: Floats = np.minimum(np.hypot(right + 2.9, away - 2.6), np.hypot(right - 3.9, away - 2.4))
    roofless = (away < 0.5) & (up > 2.5)
    return grid, floor | ((walls | (pillars < 0.3 + 0.13 * (up - 1.7) ** 2 + 0.08 * rough)) & ~roofless)


def _stone(builder: SetBuilder, dark: Rgb, light: Rgb) -> Any:
    """Damp, with a facet to each texel, so that it glints."""
    with builder.material("Stone") as (stone, shader):
        tilt = (shader.random(shader.snapped(TEXELS))["Color"] - 0.5) * 0.22
        normal = (shader.geometry("Normal") + tilt).apply("NORMALIZE")
        shader.finish(shader.diffuse(speckled(shader, dark, light), normal) + shader.glossy(0.025, 0.4, normal))
    return stone


def _lava(builder: SetBuilder) -> Any:
    with builder.material("Lava", lights=True) as (lava, shader):
        flow = shader.snapped(TEXELS) * (1.7, 1.7, 0.6) + shader.seconds() * (0.05, 0.0, 0.3)
        heat = (shader.ramp(shader.noise(flow, roughness=0.6), 0.3, 0.72) * 6).apply("ROUND") / 6
        glow = shader.mix(heat**2, working((1.0, 0.05, 0.0)), working((1.0, 0.36, 0.0))) * (heat**2 * 0.9 + 0.1)
        shader.finish(shader.emission(glow, _LAVA_NITS), preview=shader.emission(glow))
    return lava
