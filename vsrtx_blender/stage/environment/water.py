"""A body of water: waves, refraction, colour by depth, fog, and caustics on whatever lies in it."""

import math
from typing import Any

from ...contract.surfaces import WATER_ABSORPTION, WATER_IOR
from ...shading.builder import Socket
from ..framing import Bounds, as_point, direction
from ..options import Options
from ..owned_data import SetBuilder
from ..scenery_nodes import SceneryNodes, working
from ..solids import box

SCATTERING = (0.008, 0.026, 0.052)  # per metre at a murk of 1, in Rec.709
_LONGEST_WAVE, _OCTAVES, _SLOPE = 3.1, 7, 0.035
_GRAVITY = 9.81
_REACH, _DEPTH = 300.0, 40.0  # stage units
_CAUSTIC_CELLS = 2.2  # per metre
_DROP_CELLS = 1.6  # per metre
_RING_SECONDS, _RING_REACH, _RING_SLOPE = 0.8, 0.45, 0.5  # the reach is in cells
_MEAN_OF_THE_NET = 0.22


def surface_height(bounds: Bounds, options: Options) -> float:
    """Unless told: well over the subject's head on the underwater stage, and lapping at its foot elsewhere."""
    if options.water_level is not None:
        return options.water_level
    return float(bounds.low[2] + bounds.size * (2.6 if options.stage == "underwater" else 0.14))


def add_water(builder: SetBuilder, bounds: Bounds) -> None:
    options = builder.options
    if not options.chosen("water"):
        return
    with builder.material("Water") as (water, shader):
        metre = shader.metre(options.ground)
        place, seconds = shader.geometry("Position") / metre, shader.seconds()
        slope = _slope(shader, place, seconds) * options.waves
        if options.rain:
            slope = slope + _rain_slope(shader, place, seconds, options.rain)
        normal = ((0.0, 0.0, 1.0) - slope).apply("NORMALIZE") * (1 - 2 * shader.geometry("Backfacing"))
        bent = shader.node("ShaderNodeBsdfGlass", {"IOR": WATER_IOR, "Roughness": 0.0, "Normal": normal, "Color": 1.0})[
            0
        ]
        # As with the contract's glass, only the view bends. Light goes straight through, gathered into a pattern.
        through = shader.clear(shader.mix(min(options.waves, 1), 1.0, _caustics(shader, place, slope, seconds)) * 0.95)
        per_metre = shader.combine(*(options.murk,) * 3) / metre
        coefficients: Any = {
            "Absorption Coefficients": per_metre * working(WATER_ABSORPTION),
            "Scatter Coefficients": per_metre * working(SCATTERING),
            "Anisotropy": 0.35,
        }
        body = shader.node("ShaderNodeVolumeCoefficients", coefficients)[0]
        shader.finish(shader.mix(shader.seen(), through, bent), body)
    level = (surface_height(bounds, options) - bounds.low[2]) / bounds.size
    lake = builder.mesh("Water", box((-_REACH, -_REACH, min(level, 0) - _DEPTH), (_REACH, _REACH, level)), water)
    lake.display_type = "WIRE"
    if options.water_level is not None:  # a level in metres stays, whatever subject comes next
        lake.parent, lake.location, lake.scale = None, as_point(bounds.foot), (bounds.size,) * 3


def _slope(shader: SceneryNodes, place: Socket, seconds: Socket) -> Socket:
    """The gradient of a sum of sine waves, each at the speed that its length has in deep water."""
    wander = shader.noise(place * 0.35, detail=0, dimensions=2) * 9  # breaks up the straight crests
    slopes: list[Socket] = []
    for octave in range(_OCTAVES):
        number = 2 * math.pi / _LONGEST_WAVE * 1.53**octave
        heading = direction(70 + 137.5 * octave, 0)
        phase = place.dot((heading * number).tolist()) - seconds * (math.sqrt(_GRAVITY * number) / 2)
        slopes.append((phase + wander * (-1) ** octave).apply("COSINE") * (heading * _SLOPE).tolist())
    return sum(slopes[1:], slopes[0])


def _rain_slope(shader: SceneryNodes, place: Socket, seconds: Socket, rain: float) -> Socket:
    """Rings that spread and fade. In each of two layers of cells, a drop may land on a cell's middle once a period."""
    slopes = []
    for layer in range(2):
        at = place * (_DROP_CELLS, _DROP_CELLS, 0) + 17.3 * layer
        cell = shader.cells(at, 2)
        time = seconds / _RING_SECONDS + cell["Color"].split()[0]
        age, reach = time.apply("FRACT"), cell["Distance"]
        lands = shader.random(cell["Position"] + time.apply("FLOOR"))["Value"] < rain
        behind_front = reach - age * _RING_REACH
        ring = (behind_front * 45).apply("SINE") * shader.ramp(behind_front.apply("ABSOLUTE"), 0.13, 0.0)
        outwards = ((at - cell["Position"]) * (1, 1, 0)).apply("NORMALIZE")
        slopes.append(outwards * (ring * lands * (1 - age) * _RING_SLOPE))
    return slopes[0] + slopes[1]


def _caustics(shader: SceneryNodes, place: Socket, slope: Socket, seconds: Socket) -> Socket:
    """A net of bright lines that the waves push about. Its mean is 1: it moves light and adds none."""
    pushed = place * _CAUSTIC_CELLS + slope * 2.0 + seconds * (0.1, 0.06, 0.0)
    to_edge = shader.cells(pushed, 2, "DISTANCE_TO_EDGE")["Distance"]
    focus = shader.noise(pushed * 0.6 - seconds * 0.3, detail=0, dimensions=2) * 3.2 - 0.6
    return ((to_edge * -16).apply("EXPONENT") - _MEAN_OF_THE_NET) * focus.at_least(0).at_most(2) * 1.9 + 1
