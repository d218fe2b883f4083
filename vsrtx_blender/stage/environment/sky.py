"""The open sky: atmosphere, sun or moon, stars, and clouds with their shadows."""

import math
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...contract.colour import Floats, as_rgb
from ...shading.builder import Socket
from ..framing import direction
from ..owned_data import SetBuilder
from ..scenery_nodes import SceneryNodes, brightness, working
from .atmosphere import SKY_COLUMNS, SKY_ROWS, SunOrMoon, clear_sky, sun_or_moon
from .clouds import add_cloud_shadows, clouded, sun_let_through
from .stars import starlight

_DISC_DEGREES = 0.53
_DRAWN_MOON_DEGREES = 3.0  # as large as games draw it; it lights with its true size
_GROUND_ALBEDO = 0.15


@dataclass(frozen=True, eq=False)
class Sky:
    light: SunOrMoon
    towards: Floats
    nits: Floats
    image: Any
    cover: float

    @property
    def mean_nits(self) -> Floats:
        """As level ground sees it."""
        weights = np.sin((np.arange(SKY_ROWS) + 0.5) / SKY_ROWS * np.pi)
        return np.asarray(np.average(self.nits.mean(axis=1), axis=0, weights=weights))

    @property
    def overcast_nits(self) -> Floats:
        """A full deck passes a third of the light, and greys it."""
        above = self.mean_nits + self.light.lux * self.towards[2] / math.pi
        return np.asarray((0.25 * above + 0.75 * brightness(above) * np.array(working((0.94, 1, 1.1)))) / 3)

    def air(self, shader: SceneryNodes, way: Socket) -> Socket:
        """Nits in a direction, without the clouds' shapes."""
        level = (way * (1, 1, 0)).apply("NORMALIZE").dot(direction(self.light.bearing, 0).tolist())
        rise = way.split()[2].at_least(0).at_most(1).apply("ARCSINE") * (2 / math.pi)
        at = shader.combine(level.at_least(-1).at_most(1).apply("ARCCOSINE") / math.pi, rise, 0)
        clear = shader.node("ShaderNodeTexImage", {"Vector": at}, image=self.image, extension="EXTEND")["Color"]
        return shader.mix(1 - sun_let_through(self.cover), clear, self.overcast_nits.tolist())


def add_sky(builder: SetBuilder, turn: float) -> Sky:
    """At the stage's own hour the sun stands `turn` degrees right of the view; at other hours it has moved on."""
    options = builder.options
    light, usual = sun_or_moon(options.chosen("hour")), sun_or_moon(options.presets["hour"])
    bearing = options.sun_azimuth
    if bearing is None:
        bearing = builder.azimuth + 180 + turn + light.bearing - usual.bearing
    light = SunOrMoon(bearing, light.elevation, light.is_moon)
    nits = clear_sky(light)
    sky = Sky(light, direction(bearing, light.elevation), nits, _image(builder, nits), options.chosen("weather"))
    lux = float(brightness(light.lux))
    name, width = "Moon" if light.is_moon else "Sun", _DISC_DEGREES + 12 * (1 - sun_let_through(sky.cover))
    builder.sun(name, sky.towards, lux * sun_let_through(sky.cover), width, as_rgb(light.lux / lux))
    _add_world(builder, sky)
    add_cloud_shadows(builder, sky.towards, sky.cover)
    return sky


def _image(builder: SetBuilder, nits: Floats) -> Any:
    image: Any = builder.parts.own(
        bpy.data.images.new("Stage Sky", SKY_COLUMNS, SKY_ROWS, float_buffer=True, is_data=True)
    )
    image.pixels.foreach_set(np.pad(nits, ((0, 0), (0, 0), (0, 1)), constant_values=1).astype(np.float32).ravel())
    image.pack()
    return image


def _add_world(builder: SetBuilder, sky: Sky) -> None:
    with builder.world() as shader:
        way = shader.place()
        height = way.split()[2]
        air = sky.air(shader, way)
        beyond = _moon_and_stars(shader, way, sky) if sky.light.is_moon else _sun(way, sky)
        # The lamp gives the light, so the disc is for the camera alone.
        shows = shader.ray("Camera") * shader.ramp(height, -0.01, 0.02) * sun_let_through(sky.cover) ** 4
        land = (sky.overcast_nits * _GROUND_ALBEDO * (1 + 2 * sun_let_through(sky.cover))).tolist()

        def under_clouds(nits: Socket, detail: int) -> Socket:
            if sky.cover:
                cloud = sky.mean_nits * 1.1, sky.light.lux / math.pi, sky.overcast_nits
                nits = clouded(shader, way, nits, sky.towards, sky.cover, *cloud, detail)
            return shader.emission(shader.mix(shader.ramp(height, -0.01, -0.3), nits, land))

        # Scattered light needs no fine shapes.
        shader.finish(shader.mix(shader.ray("Diffuse"), under_clouds(air + beyond * shows, 5), under_clouds(air, 0)))


def _darkness(sky: Sky) -> float:
    """Stars come out between 4 and 12 degrees of twilight."""
    return float(np.interp(sky.light.elevation, (4, 12), (0, 1)))


def _disc(way: Socket, sky: Sky, degrees: float) -> Socket:
    return (way - as_rgb(sky.towards)).apply("LENGTH") < math.radians(degrees / 2)


def _sun(way: Socket, sky: Sky) -> Socket:
    steradians = math.pi * math.radians(_DISC_DEGREES / 2) ** 2
    return _disc(way, sky, _DISC_DEGREES) * as_rgb(sky.light.lux / steradians)


def _moon_and_stars(shader: SceneryNodes, way: Socket, sky: Sky) -> Socket:
    seas = shader.ramp(shader.noise(way * 60), 0.4, 0.6) * 0.55 + 0.45
    moon = _disc(way, sky, _DRAWN_MOON_DEGREES) * seas * shader.white() * 1.4
    return starlight(shader, way) * _darkness(sky) + moon
