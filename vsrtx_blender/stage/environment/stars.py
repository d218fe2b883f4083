"""Stars, and a band of galaxy behind them."""

from ...shading.builder import Socket
from ..scenery_nodes import SceneryNodes, working

_GALACTIC_POLE = (0.55, 0.35, 0.76)


def starlight(shader: SceneryNodes, way: Socket) -> Socket:
    """A star is a point and has no luminance of its own, so they are drawn against the exposure, for the eye alone."""
    band = shader.ramp(way.dot(_GALACTIC_POLE).apply("ABSOLUTE"), 0.45, 0.0)
    field = shader.cells(way * 85)
    size, warmth, _ = field["Color"].split()
    star = shader.ramp(field["Distance"], 0.15, 0.02) * (size**7 * 4 + 0.08 + band * 0.2)
    dust = shader.ramp(shader.noise(way * 5, detail=4, roughness=0.65), 0.4, 0.8) * band
    colour = shader.mix(warmth, working((0.7, 0.85, 1.3)), working((1.2, 0.95, 0.7)))
    return (colour * star + dust * working((0.022, 0.018, 0.045)) + working((0.002, 0.003, 0.008))) * shader.white()
