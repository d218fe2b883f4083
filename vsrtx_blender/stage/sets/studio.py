"""White light only, so that colours stay true; three soft suns and one floor, so that it is fast."""

import math

from ..owned_data import SetBuilder
from ..solids import sheet

# Name, degrees from straight ahead, elevation, share of the studio's lux, degrees wide.
_LIGHTS = (
    ("Key", -92, 33, 1.30, 9),  # from the side, so that it rakes both the top and the main face
    ("Fill", 112, 22, 0.36, 35),
    ("Rim", 42, 26, 0.38, 20),
)
_FLOOR, _FAR_FLOOR = 0.14, 0.016  # albedo under the subject and away from it


def build_studio(builder: SetBuilder) -> None:
    lux = builder.lux
    white = lux / math.pi
    for name, turn, elevation, share, width in _LIGHTS:
        builder.sun(name, builder.towards(turn, elevation), lux * share, width)
    with builder.world() as shader:
        way = shader.place()
        # A flat top mirrors the far wall, so a graded panel hangs there. Without a floor, the sides mirror the rest.
        panel = shader.ramp(way.dot(builder.towards(-14, 32).tolist()), 0.88, 1.0) * 0.9
        room = 0.2 + 0.14 * way.split()[2] + panel
        # The backdrop is what the camera sees, also through glass, whether clear or frosted.
        path = shader.node("ShaderNodeLightPath")
        reflected = (path["Diffuse Depth"] + path["Glossy Depth"] + path["Is Diffuse Ray"]) > 0
        shader.finish(shader.emission(1.0, shader.mix(reflected, _FAR_FLOOR * 1.2, room) * white))
    if builder.has_ground:
        _add_floor(builder)


def _add_floor(builder: SetBuilder) -> None:
    with builder.material("Floor") as (floor, shader):
        place = shader.place()
        pool = shader.ramp((place - builder.at(0, 0.5, 0).tolist()).apply("LENGTH"), 3.2, 0.3) ** 2
        chequer = shader.node("ShaderNodeTexChecker", {"Vector": place * (1, 1, 0) + (0, 0, 0.1), "Scale": 4.0})[1]
        pattern = 1 + (chequer - 0.5) * 0.6 * pool.apply("SQRT")
        # Upright metal mirrors the floor and would be as dark, so reflections are shown the photographer's white cards.
        cards = shader.ramp(shader.noise(place * 0.9, detail=0, dimensions=2), 0.3, 0.7) * 0.55 + 0.08
        # They would cloud clear glass. Far off, they give way to the room's own grey, which every reflection sees.
        far = shader.ramp(shader.geometry("Incoming").split()[2], 0.35, 0.15)
        mirrored = shader.ray("Reflection") * (1 - shader.ray("Diffuse")) * far.at_least(1 - shader.ray("Singular"))
        seen = shader.diffuse(shader.mix(pool, _FAR_FLOOR, _FLOOR) * pattern)
        shader.finish(shader.mix(mirrored, seen, shader.diffuse(shader.mix(far, cards * pattern, 0.17))))
    builder.mesh("Floor", sheet(400, -0.001), floor)
