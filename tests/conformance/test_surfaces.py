"""Contract: "Surface", the energy rules and "Fallback when maps are missing"."""

import numpy as np

from tests.conformance.formulas import LUMA, UP, WATER, direction, face_tint, fresnel, reflected, working
from tests.conformance.rig import BLACK, GREY, WHITE, element
from tests.mods import solid
from vsrtx_blender import api

COPPER = (235, 160, 120, 255)
# The sun and the view's tilt: on the highlight, beside it, far from it, and grazing.
ANGLES = [(direction(30, 90), 30), (direction(40, 70), 25), (direction(55, 0), 45), (direction(78, 90), 75)]


def under_each_light(rig, close, colour, angles=ANGLES, floor=1e-4, **finish):
    for sun, tilt in angles:
        rig.sun(sun)
        close(rig.middles(tilt), reflected(colour, sun, direction(tilt), **finish), floor=floor)


def test_dielectrics_are_ggx_over_lambert(rig, close):
    levels = np.array([30, 64, 128, 200, 255])
    for level in levels:
        rig.block(COPPER, m=(level, 0, 0, 255))
    under_each_light(rig, close, working(COPPER), roughness=levels / 255)


def test_metals_reflect_their_base_colour(rig, close):
    finishes = np.array([(40, 255), (128, 255), (255, 255), (100, 60), (100, 190)])
    for roughness, metalness in finishes:
        rig.block(COPPER, m=(roughness, metalness, 0, 255))
    under_each_light(rig, close, working(COPPER), roughness=finishes[:, 0] / 255, metalness=finishes[:, 1] / 255)


def test_roughness_stops_at_0_045(rig, close):
    for level in (0, 8):
        rig.block(COPPER, m=(level, 255, 0, 255))
    highlight = [(direction(tilt, 90), 30) for tilt in (30, 32, 40)]
    under_each_light(rig, close, working(COPPER), highlight, roughness=0.045, metalness=1)


def test_dark_dielectrics_lose_their_sheen(rig, close):
    colours = np.array([(0, 0, 0, 255), (24, 24, 24, 255), (39, 39, 39, 255), (70, 20, 10, 255), (57, 57, 57, 255)])
    assert (working(colours[1:3]) @ LUMA).round(3).tolist() == [0.009, 0.02]  # the contract's own examples
    for colour in colours:
        rig.block(tuple(colour), m=(90, 0, 0, 255))
    under_each_light(rig, close, working(colours), floor=BLACK / np.pi, roughness=90 / 255)


def test_reflectance_stops_at_0_9(rig, close):
    for metalness in (0, 255):
        rig.block(WHITE, m=(128, metalness, 0, 255))
    under_each_light(rig, close, np.full(3, 0.9), ANGLES[:2], roughness=128 / 255, metalness=[0, 1])


def test_no_surface_makes_light(rig):
    for roughness in (0, 60, 128, 255):
        for metalness in (0, 255):
            rig.block(WHITE, m=(roughness, metalness, 0, 255))
    rig.sky()
    for tilt in (0, 60, 80):
        returned = rig.middles(tilt, samples=1024)
        assert 0.25 < returned.min() <= returned.max() < 1.01


def test_translucency_is_one_minus_alpha(rig, close):
    for material_class in ("cutout", "thin", "opaque"):
        rig.block(COPPER, m=(200, 0, 0, 178), rule={"class": material_class})
    angles = [ANGLES[1], (direction(150, 10), 0)]
    under_each_light(rig, close, working(COPPER), angles, roughness=200 / 255, translucency=[77 / 255, 77 / 255, 0])


def test_a_flat_elements_two_faces_are_one_sheet(rig, close):
    sheet = element(("up", "down"), low=(0, 16, 0))
    rig.block(COPPER, m=(200, 0, 0, 100), elements=[sheet], renderpass="BlendNoCull")
    angles = [ANGLES[1], (direction(150, 10), 0)]
    under_each_light(rig, close, working(COPPER), angles, roughness=200 / 255, translucency=155 / 255)


def test_gloss_labels_give_roughness(rig, close):
    texture = rig.texture()
    for mode in range(6):
        rig.block(texture=texture, elements=[element(reflectiveMode=mode)])
    rig.block(texture=texture, vertexFlags={"reflective": True})
    under_each_light(rig, close, working(GREY), ANGLES[:1], roughness=[0.85, 0.5, 0.4, 0.25, 0.15, 0.6, 0.5])


def test_a_metal_folder_gives_metalness(rig, close):
    rig.block(texture=rig.texture(COPPER, folder="item/tool/metal"))
    rig.block(texture=rig.texture(COPPER, folder="block/metal"), elements=[element(reflectiveMode=3)])
    rig.block(texture=rig.texture(COPPER, folder="block/metalwork"))
    rig.block(texture=rig.texture(COPPER, folder="block/metal", rule={"metalness": 0}))
    under_each_light(
        rig, close, working(COPPER), ANGLES[:1], roughness=[0.55, 0.25, 0.85, 0.55], metalness=[1, 1, 0, 0]
    )


def test_a_map_beats_a_rule_beats_a_label(rig, close):
    rule, labelled = {"roughness": 0.3, "metalness": 1}, [element(reflectiveMode=4)]
    rig.block(COPPER, rule=rule, elements=labelled)
    rig.block(COPPER, m=(153, 0, 0, 255), rule=rule, elements=labelled)
    under_each_light(rig, close, working(COPPER), ANGLES[:1], roughness=[0.3, 0.6], metalness=[1, 0])


def test_the_render_pass_gives_the_class(rig, close):
    faint = (0, 0, 0, 100)
    texture = rig.texture(faint)
    glass, liquid = face_tint(faint)[0] * (1 - fresnel(0)), WATER[0] * (1 - fresnel(0, 1.33))
    passes = {"Opaque": 0, "TopSoil": 0, "Transparent": glass, "Liquid": liquid}
    passes |= dict.fromkeys(("OpaqueNoCull", "OpaqueWaterPlant", "Decor", "BlendNoCull"), 1)
    for render_pass in passes:
        rig.block(texture=texture, renderpass=render_pass)
    black = rig.texture((0, 0, 0, 255))
    rig.block(texture=black, elements=[element() | {"renderPass": 6}, element(high=(1, 16, 1))])  # Meta is not drawn
    rig.block(faint, rule={"class": "opaque"}, renderpass="Transparent")
    rig.sun(UP)
    close(rig.lux()[:, 0], [*passes.values(), 1, 0])


def test_the_vanilla_and_fallback_looks_ignore_what_is_authored(rig, close):
    authored = {"n": (200, 128, 200, 128), "m": (40, 255, 255, 255), "rule": {"emissiveNits": 5}}
    rig.block(COPPER, **authored)
    rig.block((*COPPER[:3], 0), **authored)
    rig.glass((*COPPER[:3], 102), faces=("up",))
    sun, tilt = ANGLES[0]
    rig.sun(sun)
    rig.load()
    api.change_settings(look="vanilla")
    close(rig.middles(tilt, samples=1024), np.outer([1, 0, 0.4], working(COPPER) * sun[2] / np.pi))
    api.change_settings(look="fallback")
    close(rig.middles(tilt)[:2], reflected(working(COPPER), sun, direction(tilt)))


def test_steep_metal_returns_the_sky(rig):
    """A flat texel returns its F0 of 0.79. The metal shares its picture with stone."""
    for degrees in (0, 25, 35, 45, 60):
        n = (128, 128 + round(127 * np.sin(np.radians(degrees))), 128 + round(127 * np.cos(np.radians(degrees))), 128)
        for roughness in (20, 64, 128):
            m = solid((roughness, 255, 0, 255))
            m[0, 0, 1] = 0
            rig.block((230, 230, 230, 255), n, m)
    rig.sky()
    for tilt in (0, 45):
        seen = rig.middles(tilt, 128)
        assert seen.min() > 0.4 and seen.max() < 1
