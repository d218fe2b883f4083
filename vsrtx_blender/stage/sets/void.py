"""The stage in space: stars, a planet, and a glowing disc to stand on."""

from ..environment.stars import starlight
from ..framing import as_point
from ..owned_data import SetBuilder, aim, show_only_to
from ..scenery_nodes import working
from ..solids import ball, lathed

_STAR = 0.9  # of the stage's lux
_DISC_RADIUS = 1.05
_GLOW = (0.15, 0.75, 1.6)


def build_void(builder: SetBuilder) -> None:
    lux = builder.lux * _STAR
    builder.sun("Star", builder.towards(-105, 30), lux, 2, working((1.03, 1.0, 0.93)))
    builder.sun("Planetshine", builder.towards(100, 12), lux * 0.16, 40, working((0.7, 0.95, 1.9)))
    with builder.world() as shader:
        way = shader.place()
        gas = shader.ramp(shader.noise(way * 2.2, detail=4, roughness=0.6), 0.42, 0.85)
        hue = shader.mix(shader.noise(way * 1.7 + 5.0, detail=0), working((0.0, 0.45, 0.9)), working((0.9, 0.1, 1.0)))
        # Metal needs more to mirror than the camera needs to see.
        nebula = (hue * gas * 22 + (1 - shader.seen()) * (gas * 110 + 12)) * (lux / 900)
        shader.finish(shader.emission(nebula + starlight(shader, way) * shader.seen()))
    _add_planet(builder)
    if builder.has_ground:
        _add_disc(builder)


def _add_planet(builder: SetBuilder) -> None:
    with builder.material("Planet") as (material, shader):
        place = shader.place()
        land = shader.ramp(shader.noise(place * 1.8, detail=5, roughness=0.6), 0.52, 0.54)
        cloud = shader.ramp(shader.noise(place * (2.5, 2.5, 6) + 9.0, detail=5, roughness=0.65), 0.48, 0.7)
        ground = shader.mix(land, working((0.015, 0.07, 0.25)), working((0.16, 0.19, 0.07)))
        limb = shader.node("ShaderNodeLayerWeight")["Facing"] ** 3
        colour = shader.mix(limb, shader.mix(cloud, ground, 0.8), working((0.25, 0.55, 1.0)))
        outwards = shader.node("ShaderNodeVectorTransform", {0: place}, convert_from="OBJECT", convert_to="WORLD")[0]
        shader.finish(shader.diffuse(colour, outwards.apply("NORMALIZE")))
    planet = builder.mesh("Planet", ball(64), material)
    planet.location, planet.scale = as_point(builder.towards(9, -13) * 300), (88,) * 3
    aim(planet, builder.at(0.4, -0.2, 1))
    show_only_to(planet, "camera", "glossy", "transmission")


def _add_disc(builder: SetBuilder) -> None:
    with builder.material("Disc", lights=True) as (material, shader):
        radius = (shader.place() * (1, 1, 0)).apply("LENGTH") / _DISC_RADIUS
        rings = shader.ramp(radius, 0.93, 0.96) + shader.ramp((radius - 0.82).apply("ABSOLUTE"), 0.012, 0.004) * 0.6
        glow = shader.emission((rings + radius**4 * 0.06 + 0.02) * working(_GLOW), builder.lux * _STAR * 0.6)
        shader.finish(shader.diffuse(0.07) + glow, preview=shader.diffuse(0.07))
    outline = ((0, -0.05), (_DISC_RADIUS - 0.03, -0.05), (_DISC_RADIUS, -0.001), (0, -0.001))
    builder.mesh("Disc", lathed(outline), material)
