"""Height fog, thinned and thickened by drifting noise."""

import math

from ...shading.builder import Inputs
from ..owned_data import SetBuilder
from ..solids import box

_THICKEST = 0.2  # scattering per metre, at the ground
_HEIGHT = 2.0  # stage units, over which it thins by e
_REACH, _BELOW = 24.0, 4.5  # the second takes in the meadow's valleys


def add_fog(builder: SetBuilder) -> None:
    amount = builder.options.chosen("fog")
    if not amount:
        return
    with builder.material("Fog") as (fog, shader):
        place = shader.place()
        drift = shader.seconds() * (0.12, 0.04, 0.02)
        wisps = shader.ramp(shader.noise(place * (0.4, 0.4, 0.9) - drift, detail=1), 0.25, 0.75) * 1.5 + 0.25
        thinning = (place.split()[2].at_least(0) * (-1 / _HEIGHT)).apply("EXPONENT") - math.exp(-4)
        density = wisps * thinning.at_least(0) * (amount**2 * _THICKEST) / shader.metre(builder.options.ground)
        inputs: Inputs = {"Color": 1.0, "Density": density, "Anisotropy": 0.5}
        shader.finish(volume=shader.node("ShaderNodeVolumeScatter", inputs)[0])
    builder.mesh("Fog", box((-_REACH, -_REACH, -_BELOW), (_REACH, _REACH, 4 * _HEIGHT)), fog).display_type = "BOUNDS"
