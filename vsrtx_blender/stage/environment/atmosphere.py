"""The sun, the moon and the clear sky at a time of day, in lux and nits."""

import math
from dataclasses import dataclass
from functools import lru_cache

import bpy
import numpy as np

from ...contract.colour import REC709_TO_XYZ, Floats
from ..capture import panorama_scene, scene_values
from ..scenery_nodes import SceneryNodes, brightness, working

SUN_LUX, MOON_LUX = 127_500.0, 0.33  # above the air; the moon is always full, and so opposite the sun
LATITUDE = 35.0  # degrees north, at an equinox
SKY_ROWS, SKY_COLUMNS = 96, 64
_NITS_PER_SKY_UNIT = 683.0
# Optical depth straight up, for red, green and blue: Rayleigh, then Mie, then ozone.
_DEPTH = np.sum([(0.063, 0.103, 0.196), (0.039, 0.045, 0.056), (0.030, 0.026, 0.004)], axis=0)
_NIGHT_EYES = np.array([0.62, 1.0, 1.75])  # moonlight looks blue, because rods see it
_NIGHT_SKY, _AIRGLOW_NITS = 0.16, 0.0002
_END_OF_TWILIGHT = -14.0


@dataclass(frozen=True)
class SunOrMoon:
    """The sun by day and the moon by night."""

    bearing: float
    elevation: float
    is_moon: bool

    @property
    def lux(self) -> Floats:
        """Red, green and blue at the ground, on a surface that faces it. Air mass is Kasten and Young's."""
        air_mass = 1 / (math.sin(math.radians(self.elevation)) + 0.50572 * (self.elevation + 6.07995) ** -1.6364)
        above = _moonlight() * MOON_LUX if self.is_moon else SUN_LUX
        return np.array(working(above * np.exp(-_DEPTH * air_mass)))


def sun_or_moon(hour: float) -> SunOrMoon:
    angle, latitude = math.radians((hour - 12) * 15), math.radians(LATITUDE)
    elevation = math.degrees(math.asin(math.cos(latitude) * math.cos(angle)))
    bearing = 180 + math.degrees(math.atan2(math.sin(angle), math.sin(latitude) * math.cos(angle)))
    is_moon = elevation < -1e-6
    return SunOrMoon((bearing + 180 * is_moon) % 360, abs(elevation), is_moon)


def clear_sky(light: SunOrMoon) -> Floats:
    """Nits. Rows rise from the horizon to the zenith; columns turn from the light to the side opposite it."""
    lit = _scattered(light.elevation, bpy.data.colorspace.working_space)
    if not light.is_moon:
        return lit
    # Exposed for the moon, the true sky is the day's blue. An eye sees it dark, and with little colour.
    grey = brightness(lit)[..., None]
    night = ((grey + (lit - grey) * 0.3) * (_NIGHT_SKY * MOON_LUX / SUN_LUX) + _AIRGLOW_NITS) * working(_moonlight())
    if -light.elevation > _END_OF_TWILIGHT:
        twilight = _scattered(-light.elevation, bpy.data.colorspace.working_space)[:, ::-1]
        faded = min(light.elevation / 6, 1) * 0.6  # the eye loses colour at dusk; the raw blue would swamp any material
        night = night + twilight + (brightness(twilight)[..., None] - twilight) * faded
    return np.asarray(night)


def _moonlight() -> Floats:
    return np.asarray(_NIGHT_EYES / (_NIGHT_EYES @ REC709_TO_XYZ[1]))


@lru_cache(maxsize=32)
def _scattered(sun_elevation: float, _working_space: str) -> Floats:
    """Photographs Cycles' multiple-scattering sky, which would otherwise solve the atmosphere anew for every render."""
    with panorama_scene(SKY_COLUMNS, SKY_ROWS, samples=4) as scene:
        lens = scene.camera.data
        lens.longitude_min, lens.latitude_min = 0, math.radians(0.5)
        scene.world.cycles.sampling_method = "NONE"
        with SceneryNodes(scene.world) as shader:
            sky = shader.node(
                "ShaderNodeTexSky",
                sky_type="MULTIPLE_SCATTERING",
                sun_disc=False,
                sun_elevation=math.radians(sun_elevation),
                aerosol_density=0.3,
                ozone_density=2.0,
            )
            shader.finish(shader.emission(sky[0], _NITS_PER_SKY_UNIT))
        return np.asarray(np.maximum(scene_values(scene)[::-1], 0))
