"""Contract: "Glass"."""

import bpy
import numpy as np
import pytest

from tests.conformance import formulas
from tests.conformance.formulas import UP, WATER, direction, face_tint, facet, fresnel, lerp, refract, working
from tests.conformance.formulas import through_two_faces as seen_through
from tests.conformance.rig import PITCH, SIX_FACES, element
from tests.mods import solid
from vsrtx_blender import api
from vsrtx_blender.game.builds import Build, build_model
from vsrtx_blender.scene.loading import add_model

CLEAR = (255, 255, 255, 60)
AMBER = (240, 170, 60, 150)
RESIN = (0, 0, 0, 102)  # an _m with a translucency of 0.6
GREEN = {"color": [0.2, 0.8, 0.5], "distance": 0.5}
MANY = 8192


def leaving_rays(rig, tilt=0):
    """The direction in which the view leaves each block, read from a sky that is coloured by direction."""
    rig.scene.cycles.glossy_bounces = 0
    rig.sky(lambda x, y, z: ((z < 0) * (x + 1), (z < 0) * (y + 1), z < 0))
    seen = rig.middles(tilt, samples=16)
    return seen[:, :2] / seen[:, 2:] - 1


def share_within(rig, degrees, tilt=0):
    """How much of the view leaves each block within this angle of straight on."""
    rig.scene.cycles.glossy_bounces = 0
    _, ahead, down = -direction(tilt)
    rig.sky(lambda x, y, z: (y * ahead + z * down > np.cos(np.radians(degrees)), 0.0, z < 0))
    seen = rig.middles(tilt, samples=MANY)
    return seen[:, 0] / seen[:, 2]


def median_blur(roughness, tilt=0, rough_faces=1):
    """Of real GGX facets on a slab, in degrees, by tracing them."""
    random = np.random.default_rng(0).random((2, 2, 400_000))
    slopes = roughness**2 * np.sqrt(random[0] / (1 - random[0])) * np.exp(2j * np.pi * random[1])
    front, back = formulas.unit(np.stack([slopes.real, slopes.imag, np.ones(slopes.shape)], axis=-1))
    with np.errstate(invalid="ignore"):
        rays = refract(refract(-direction(tilt), front, 1 / 1.5), back if rough_faces == 2 else UP, 1.5)
        return np.nanmedian(np.degrees(np.arccos(rays @ -direction(tilt))))


def test_alpha_makes_a_texel_absent_glass_or_opaque(rig, close):
    base = solid(AMBER)
    base[..., 3] = (5, 6, 254, 255)
    rig.glass(base, None, solid((140, 255, 0, 255)) * np.uint8([[0, 0, 0, 1]] * 3 + [[1, 1, 1, 1]]), faces=("up",))
    rig.backlight()
    passed = [face_tint(base[0, column]) * (1 - fresnel(0)) for column in (1, 2)]
    close(rig.faces(samples=512)[0].mean(axis=0), [np.ones(3), *passed, np.zeros(3)])
    rig.scene.world = None
    rig.sun(direction(20))
    lead = formulas.reflected(working(AMBER), direction(20), roughness=140 / 255, metalness=1)
    close(rig.faces()[0, 0], np.outer([0, 0, 0, 1], lead))


def test_each_face_tints_once(rig, close):
    rig.glass(AMBER)
    rig.glass(AMBER, depth=0)  # a flat element
    rig.glass(AMBER, faces=("up",))  # a film
    rig.backlight()
    for tilt in (0, 45, 70):
        pane, film = seen_through(face_tint(AMBER), tilt), face_tint(AMBER) * (1 - fresnel(tilt))
        close(rig.middles(tilt, 4 * MANY), [pane, pane, film])


def test_ior_sets_the_reflection(rig, close):
    indices = np.array([1.0, 1.33, 1.5, 2.4, 3.0])
    for ior in indices:
        rig.glass(CLEAR, rule={"ior": ior}, faces=("up",))
    rig.sky(lambda x, y, z: z > 0)
    for tilt in (0, 60):
        close(rig.middles(tilt, MANY)[:, 0], fresnel(tilt, indices))


def test_normals_bend_the_view_like_a_prism(rig, close):
    cases = [((132, 128, 255, 128), 1.5), ((150, 110, 250, 128), 1.5), ((100, 165, 245, 128), 1.9)]
    for n, ior in cases:
        rig.glass(CLEAR, n, rule={"ior": ior})
    for tilt in (0, 30):
        view = -direction(tilt)
        bends = np.array([refract(refract(view, facet(n), 1 / ior), UP, ior) - view for n, ior in cases])
        close(leaving_rays(rig, tilt) - view[:2], bends[:, :2], floor=0.01)


def test_glass_is_smooth_under_0_1_and_without_maps(rig, close):
    rig.glass(CLEAR, None, (25, 255, 0, 255))
    rig.glass(CLEAR, None, None, {"roughness": 0.09})
    rig.block(CLEAR, elements=[element(("up", "down"), reflectiveMode=5)], renderpass="Transparent")
    close(share_within(rig, 0.1), 1)


@pytest.mark.parametrize(("byte", "tilt"), [(26, 0), (51, 0), (90, 0), (51, 45)])
def test_rough_glass_blurs_as_ggx_facets_do(rig, close, byte, tilt):
    rig.glass(CLEAR, None, (byte, 0, 0, 255))
    rig.glass(CLEAR, None, None, {"roughness": byte / 255})
    close(share_within(rig, median_blur(byte / 255, tilt), tilt), 0.5, tolerance=0.02)


def test_a_rough_body_blurs_at_both_faces(rig, close):
    rig.glass(CLEAR, None, (51, 0, 0, 255), {"solid": True})
    close(share_within(rig, median_blur(0.2, rough_faces=2)), 0.5, tolerance=0.02)


def test_solid_has_three_states(rig, close):
    for rule in ({"solid": True}, {"solid": False}, {}):
        rig.glass(CLEAR, rule=rule, faces=("up",))
    straight = np.sin(np.radians(40))
    close(leaving_rays(rig, 40)[:, 1], straight / np.array([1.5, 1, 1]))
    api.change_settings(solid_glass=True)
    close(leaving_rays(rig, 40)[:, 1], straight / np.array([1.5, 1, 1.5]))


def test_a_body_without_absorption_takes_its_faces_tint(rig, close):
    rig.glass(AMBER, rule={"solid": True}, depth=4)
    rig.backlight()
    close(rig.middles(30, MANY), seen_through(face_tint(AMBER), 30))


def test_a_body_absorbs_by_distance(rig, close):
    depths = np.array([2, 8])
    for depth in depths:
        rig.glass(AMBER, rule={"solid": True, "absorption": GREEN}, faces=SIX_FACES, depth=float(depth))
    rig.backlight()
    for tilt in (0, 25):
        path = depths / 16 / np.sqrt(1 - (np.sin(np.radians(tilt)) / 1.5) ** 2)
        left = np.array(GREEN["color"]) ** (path[:, None] / GREEN["distance"])
        close(rig.middles(tilt, MANY), seen_through(1, tilt, between=left))


def test_a_body_absorbs_whatever_its_faces_wear(rig, close):
    rule, spark = {"solid": True, "absorption": GREEN}, solid((0, 0, 0, 255))
    spark[0, 0, 2] = 255
    tops = [
        rig.texture(AMBER, rule=rule),
        rig.texture(CLEAR),
        rig.texture(AMBER, None, spark, rule | {"emissiveNits": 1e-6}),
    ]
    for top in tops:
        box = element(SIX_FACES, (0, 8, 0))
        box["faces"]["up"] = {**box["faces"]["up"], "texture": "#top"}
        textures = {"all": {"base": rig.texture(AMBER, rule=rule)}, "top": {"base": top}}
        rig.block(elements=[box], renderpass="Transparent", textures=textures)
    rig.sun(UP)
    close(rig.lux(), (1 - fresnel(0)) ** 2 * np.array(GREEN["color"]))


def test_a_pane_passes_its_absorption_colour_whatever_its_depth(rig, close):
    for depth in (0.1, 16):
        rig.glass(AMBER, rule={"absorption": GREEN}, depth=depth)
    rig.backlight()
    close(rig.middles(0, MANY), seen_through(np.sqrt(GREEN["color"])))


def test_an_open_body_absorbs_as_a_closed_one(rig, close):
    sides = SIX_FACES[2:]
    for faces in (("down", *sides), ("up", *sides), ("up", "down"), ("up", "north")):
        rig.glass(AMBER, rule={"solid": True, "absorption": GREEN}, depth=8, faces=faces)
    rig.sun(UP)
    close(rig.lux(), (1 - fresnel(0)) ** np.array([[1], [1], [2], [1]]) * GREEN["color"])


def test_a_body_follows_an_edit_without_being_opened_again(rig, close):
    box = element(("up", "down", "north"), (0, 8, 0))
    box["faces"]["up"] = {**box["faces"]["up"], "texture": "#top"}
    body, top = rig.texture(CLEAR), rig.texture(CLEAR)
    rig.block(elements=[box], renderpass="Transparent", textures={"all": {"base": body}, "top": {"base": top}})
    rig.sun(UP)
    rig.load()
    edit = api.edit(rig.mod.open(), body.replace(":", ":textures/"))
    edit.set_scalars(solid=True, absorption=GREEN)
    close(rig.lux(), (1 - fresnel(0)) ** 2 * np.array(GREEN["color"]))
    edit.set_scalars(solid=None, absorption=None)
    close(rig.lux(), (1 - fresnel(0)) ** 2)
    assert len(rig.objects[0].data.polygons) == 3


def test_blocks_of_one_medium_are_one_body_and_other_media_their_own(rig, close):
    amber = {"color": [0.9, 0.5, 0.1], "distance": 1}
    for code, absorption in (("green", GREEN), ("amber", amber)):
        rig.mod.cube(code, rig.mod.texture(code, solid(CLEAR)), renderpass="Transparent", sideopaque={"all": False})
        rig.mod.rules({code: {"solid": True, "absorption": absorption}}, f"materials/{code}.json")
    rig.mod.cube(
        "water",
        rig.mod.texture("water", solid(AMBER)),
        renderpass="Liquid",
        sideopaque={"all": False},
        faceCullMode="Merge",
    )
    legend = {"g": "test:green", "a": "test:amber", "w": "test:water"}
    build = Build.from_layers(["g..w", "a..w", "...w"], legend)
    rig.objects += [add_model(assets := rig.mod.open(), build_model(assets, build, "stack")).objects[0]] * 2
    rig.sun(UP)
    glass, water = rig.lux(-0.5)
    close(glass, (1 - fresnel(0)) ** 4 * np.array(GREEN["color"]) ** 2 * amber["color"])
    close(water, (1 - fresnel(0, 1.33)) ** 2 * WATER**3)


def test_liquids_are_solid_at_1_33(rig, close):
    rig.block(AMBER, rule={"ior": 2, "solid": False, "absorption": GREEN}, renderpass="Liquid")
    rig.block(CLEAR, renderpass="Liquid")
    rig.backlight()
    inside = np.arcsin(np.sin(np.radians(20)) / 1.33)
    close(rig.middles(20, MANY)[0], WATER ** (1 / np.cos(inside)) * (1 - fresnel(20, 1.33)))
    rig.sky(lambda x, y, z: (z < 0) * y)
    close(rig.middles(20, MANY), WATER ** (1 / np.cos(inside)) * (1 - fresnel(20, 1.33)) * np.sin(inside))


@pytest.mark.parametrize("light", ["point sun", "wide sun", "flame"])
def test_light_passes_glass_once(rig, close, light):
    rig.glass(AMBER)
    rig.glass(AMBER, (134, 128, 255, 128), (60, 0, 0, 255))
    rig.glass(AMBER, rule={"solid": True}, depth=8)
    rig.glass(AMBER, rule={"solid": True, "absorption": GREEN}, depth=8, faces=SIX_FACES)
    rig.glass((0, 0, 0, 0))
    if light == "flame":
        for index in range(5):
            lamp = rig.add(bpy.data.lights.new("Flame", "SPOT"), (index * PITCH + 0.5, -0.5, 2))
            lamp.data.shadow_soft_size, lamp.data.spot_size = 0.0125, 0.3
    else:
        rig.sun(UP, degrees_wide=10 * (light == "wide sun"))
    *behind, bare = rig.lux(samples=1024)
    close(behind / bare, (1 - fresnel(0)) ** 2 * np.array([*[face_tint(AMBER) ** 2] * 3, GREEN["color"]]))


def test_glass_emits_but_its_holes_do_not(rig, close):
    rule = {"emissiveNits": 40, "emissiveColor": [1, 1, 1], "ior": 1}
    for alpha in (5, 100, 255):
        rig.glass((255, 255, 255, alpha), None, (0, 0, 255, 255), rule, faces=("up",))
    close(rig.middles(samples=16)[:, 0], [0, 40, 40])
    assert [block.active_material.cycles.emission_sampling for block in rig.objects[1:]] == ["FRONT_BACK"] * 2


def test_a_scattering_body_is_met_once(rig, close):
    rig.glass(AMBER, None, (200, 0, 0, 102), depth=4)
    rig.glass(AMBER, None, (200, 0, 0, 254), depth=4)
    rig.glass(AMBER, None, (200, 0, 0, 102), {"solid": True, "absorption": GREEN}, depth=4, faces=SIX_FACES)
    tints = lerp(1, working(AMBER), np.array([[0.6], [1 / 255], [0.6]]))
    passed = (1 - fresnel(0)) ** 2 * (1 - 150 / 255) * tints
    rig.sky(lambda x, y, z: z < -0.9999)
    close(rig.middles(samples=MANY), passed)
    rig.scene.world = None
    rig.sun(UP)
    close(rig.lux(samples=MANY), passed)


def test_diffuse_transmission_splits_what_the_body_scatters(rig, close):
    shares = np.array([[0], [0.4]])
    for share in shares[:, 0]:
        rig.glass(AMBER, None, RESIN, {"diffuseTransmission": share})
    scattered = (1 - fresnel(0)) * 150 / 255 * working(AMBER) / np.pi * np.cos(np.radians(30))
    rig.scene.cycles.max_bounces = 0
    rig.sun(direction(30))
    close(rig.middles(), scattered * (1 - shares))
    rig.sun(direction(150))
    close(rig.middles(samples=MANY), scattered * shares * (1 - fresnel(30)))


def test_a_scattering_texel_has_a_smooth_bending_interface(rig, close):
    n = (150, 110, 250, 128)
    rig.glass((0, 0, 0, 20), n, (255, 0, 0, 254))
    close(leaving_rays(rig), refract(refract(-UP, facet(n), 1 / 1.5), UP, 1.5)[:2])
    rig.scene.cycles.glossy_bounces = 1
    mirrored = 2 * facet(n)[2] * facet(n) - UP
    rig.sky(lambda x, y, z: x * mirrored[0] + y * mirrored[1] + z * mirrored[2] > 0.9999)
    close(rig.middles(samples=MANY), fresnel(np.degrees(np.arccos(facet(n)[2]))))
