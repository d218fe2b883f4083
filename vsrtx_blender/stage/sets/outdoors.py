"""The stages under the open sky: a meadow, and a lake bed."""

from typing import Any

import numpy as np

from ...contract.colour import Rgb
from ...shading.builder import Socket
from ..environment.sky import Sky, add_sky
from ..owned_data import SetBuilder
from ..scenery_nodes import SceneryNodes, working
from ..solids import rolling, sheet
from .terrain import TEXELS, CubeGrid, speckled, tone

_HAZE_DISTANCE = 520.0  # stage units that hide all but 1/e
_CLEAR_DISTANCE, _PAVED = 3.0, 1.25
_GRASS = (0.055, 0.10, 0.035), (0.14, 0.20, 0.06)  # dark and light, in Rec.709
_SOIL = (0.06, 0.04, 0.022), (0.15, 0.10, 0.06)
_STONE = (0.15, 0.145, 0.135), (0.26, 0.25, 0.23)
# Right, away and height. They keep clear of the subject's outline.
_TREES = ((-9.5, 19, 2.5), (-15, 27, 3.0), (13.5, 22, 2.5), (19, 30, 3.5), (-21, 20, 3.0), (25, 17, 3.0), (15, 3, 3.0))


def build_meadow(builder: SetBuilder, turn: float) -> None:
    sky = add_sky(builder, turn)
    if not builder.has_ground:
        return
    turf = _hazy(builder, sky, "Turf", _GRASS, is_turf=True)
    bark = _hazy(builder, sky, "Bark", ((0.04, 0.025, 0.015), (0.11, 0.07, 0.04)))
    leaves = _hazy(builder, sky, "Leaves", ((0.03, 0.07, 0.025), (0.11, 0.20, 0.06)))

    near = CubeGrid(builder, cell=0.5, reach=32, bottom=-3.5, top=4)
    right, away, up = near.axes
    distance = np.hypot(right, np.maximum(away, away / 3))  # the hilltop runs on under the camera
    land = np.clip((distance - 2.2) / 9, 0, 1) * (0.4 * rolling(1, 15, right, away) - 1.9)
    trunks = crowns = np.zeros((1, 1, 1), bool)
    ragged = 0.25 * rolling(2, 1.7, right, away, up)
    for x, y, height in _TREES:
        if _off_the_sun(builder, sky, x, y) < height:
            continue
        from_trunk = np.hypot(right - x, away - y)
        trunks = trunks | ((from_trunk < 0.4) & (up < height - 2))
        crowns = crowns | (np.hypot(from_trunk, (up - height + 1.8) * 1.25) < height * 0.55 + ragged)
    near.build("Meadow", [(trunks, bark), (crowns, leaves), (up < land, turf)])

    far = CubeGrid(builder, cell=2, reach=160, bottom=-6, top=16)
    right, away, up = far.axes
    ridges = np.clip((np.hypot(right, away) - 50) / 100, 0, 1) * (4 + 3.2 * rolling(3, 110, right, away))
    valley = np.clip((_off_the_sun(builder, sky, right, away) - 12) / 40, 0.25, 1)
    far.build("Hills", [(up < np.maximum(ridges * valley, 0) - 4, turf)])
    builder.mesh("Plain", sheet(2000, -4.1), turf)


def _off_the_sun(builder: SetBuilder, sky: Sky, right: Any, away: Any) -> Any:
    """How far a place is from the way that a low sun's light takes to the subject."""
    turn = np.radians(sky.light.bearing - builder.azimuth - 180)
    along = np.maximum(right * np.sin(turn) + away * np.cos(turn), 0)
    return np.hypot(right - along * np.sin(turn), away - along * np.cos(turn))


def _turf(shader: SceneryNodes) -> Socket:
    """Grey stone around the subject, so that no green is bounced onto it. Cycles skips the shaders that a mix hides."""
    texel = shader.snapped(TEXELS)
    slabs = shader.cells(texel * 1.7, 2, "DISTANCE_TO_EDGE")["Distance"] > 0.05
    stone = shader.diffuse(speckled(shader, *_STONE) * (slabs * 0.45 + 0.55))
    on_top = shader.geometry("True Normal").split()[2] > 0.5
    fringe = ((texel.split()[2] * 2).apply("FRACT") + shader.random(texel)["Value"] * 0.3) > 0.75
    is_grass = on_top.at_least(fringe)
    ends = (shader.mix(is_grass, working(soil), working(grass)) for soil, grass in zip(_SOIL, _GRASS, strict=True))
    land = shader.diffuse(shader.mix(tone(shader), *ends))
    reach = texel.apply("LENGTH")
    return shader.mix(reach + shader.noise(texel * 2.2, detail=1, dimensions=2) * 1.4 < _PAVED + 0.7, land, stone)


def _hazy(builder: SetBuilder, sky: Sky, name: str, tones: tuple[Rgb, Rgb], is_turf: bool = False) -> Any:
    with builder.material(name) as (material, shader):
        reach = shader.place().apply("LENGTH")
        surface = _turf(shader) if is_turf else shader.diffuse(speckled(shader, *tones))
        haze = 1 - (reach * (-1 / _HAZE_DISTANCE)).apply("EXPONENT")
        air = sky.air(shader, (shader.place().apply("NORMALIZE") * (1, 1, 0) + (0, 0, 0.1)).apply("NORMALIZE"))
        seen = shader.mix(haze * (reach > _CLEAR_DISTANCE), surface, shader.emission(air))
        # Light that has been scattered once needs only the mean colour.
        mean, paving = (working(np.mean(each, axis=0)) for each in (tones, _STONE))
        bounced = shader.diffuse(shader.mix((reach < _PAVED) * is_turf, mean, paving))
        shader.finish(shader.mix(shader.ray("Diffuse"), seen, bounced), preview=surface)
    return material


def build_lake_bed(builder: SetBuilder, turn: float) -> None:
    add_sky(builder, turn)
    if not builder.has_ground:
        return
    sand = _matte(builder, "Sand", (0.26, 0.21, 0.14), (0.42, 0.35, 0.24))
    rock = _matte(builder, "Rock", (0.07, 0.08, 0.07), (0.20, 0.21, 0.19))
    weed = _matte(builder, "Weed", (0.03, 0.10, 0.02), (0.14, 0.30, 0.05))
    bed = CubeGrid(builder, cell=0.25, reach=14, bottom=-0.75, top=2.25)
    right, away, up = bed.axes
    outside = np.clip((np.hypot(right, np.maximum(away, away / 4)) - 2.4) / 3, 0, 1)
    dunes = outside * 0.16 * rolling(4, 7, right, away)
    boulders = outside * np.minimum(0.8 * rolling(5, 5, right, away) - 0.45, 1.3) - 0.1
    bed.build("Lake Bed", [((up < boulders) & (boulders > 0), rock), (up < dunes, sand)])
    builder.mesh("Deep Bed", sheet(300, -0.7), sand)
    builder.mesh("Weeds", _weeds(builder), weed)


def _weeds(builder: SetBuilder) -> Any:
    """Stalks of small upright leaves, in clumps behind the subject."""
    clumps = np.array([builder.at(x, y, -0.3) for x, y in ((-2.6, 2.8), (2.9, 3.4), (-1.6, 6.5), (4.6, 6), (-5, 5.5))])
    stalk, step = np.arange(45)[:, None], np.arange(16)[None]
    spread = np.stack([np.sin(stalk * 12.9), np.sin(stalk * 7.3), 0 * stalk], axis=-1) * 0.5
    rise = np.stack(
        [0.07 * np.sin(step * 0.7 + stalk), 0.05 * np.sin(step * 0.9 + 2 * stalk), step / 8 + 0 * stalk], -1
    )
    feet = (clumps[stalk % len(clumps)] + spread + rise)[step < 8 + stalk * 5 % 9]
    return feet[:, None] + [builder.at(x / 28, 0, z / 8) for x, z in ((-1, 0), (1, 0), (1, 1), (-1, 1))]


def _matte(builder: SetBuilder, name: str, dark: Any, light: Any) -> Any:
    with builder.material(name) as (material, shader):
        shader.finish(shader.diffuse(speckled(shader, dark, light)))
    return material
