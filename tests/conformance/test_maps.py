"""Contract: "The look" and "Maps"."""

import bpy
import numpy as np
from mathutils import Matrix

from tests.conformance.formulas import UP, direction, facet, linear, reflected, unit, working
from tests.conformance.rig import BLACK, GREY, element, noise
from tests.mods import solid

SUN = direction(25, 40)


def test_magnified_texels_are_flat(rig, close):
    base, n, m = noise(1), noise(2), noise(3)
    n[..., 2], m[..., 0] = 255, m[..., 0] | 64
    rig.block(base, n, m, {"emissiveNits": 0.2})
    rig.sun(SUN)
    texels = reflected(working(base), SUN, roughness=m[..., 0] / 255, metalness=m[..., 1] / 255, normal=facet(n))
    texels += working(base) * (m[..., 2:3] / 255) ** 2 * 0.2
    close(rig.faces(32)[0], texels.repeat(8, 0).repeat(8, 1))


def test_light_varies_within_a_texel(rig, close):
    rig.block(solid(GREY, 1))
    lamp = rig.add(bpy.data.lights.new("Lamp", "POINT"), (0.501, -0.5, 1.3))
    lamp.data.energy, lamp.data.shadow_soft_size = 4 * np.pi, 0  # one candela
    offsets = (np.arange(8) + 0.5) / 8 - 0.5
    rays = [np.array([x, y, 0.3]) for y in offsets for x in offsets]
    close(rig.faces(8)[0].reshape(-1, 3), [reflected(working(GREY), unit(ray)) / (ray @ ray) for ray in rays])


def test_base_colour_is_srgb_in_rec2020(rig, close):
    greys = np.dstack([np.arange(256, dtype=np.uint8).reshape(16, 16)] * 3 + [np.full((16, 16), 255, np.uint8)])
    for base in (greys, noise(4, 16)):
        rig.self_lit(base)
    close(rig.faces(16), [working(greys), working(noise(4, 16))], floor=BLACK)


def test_a_rec709_file_shows_the_same_colours(rig, close):
    bpy.data.materials.new("The artist's own")
    bpy.ops.wm.set_working_color_space(working_space="Linear Rec.709")
    rig.self_lit(noise(5))
    orange = (255, 140, 60)
    rule = {"emissiveNits": 1, "emissiveColor": working(orange).tolist()}
    rig.block(rule=rule, elements=[element(glow=255)])
    rig.block(rule={**rule, "emissiveColor": [0, 1, 0]}, elements=[element(glow=255)])
    picture, inside, outside = rig.faces()
    luma = (0.2126, 0.7152, 0.0722)
    close(picture, linear(noise(5)))
    close(inside, linear(orange) / (linear(orange) @ luma))
    close(outside, (0, 1 / luma[1], 0))


def test_opaque_ignores_alpha(rig, close):
    rig.block((200, 90, 40, 0))
    rig.sun(SUN)
    close(rig.middles(), reflected(working((200, 90, 40)), SUN))


def test_cutout_is_a_test_at_one_half(rig, close):
    for material_class in ("cutout", "thin"):
        for alpha in (0, 127, 128, 254):
            rig.block((0, 0, 0, alpha), rule={"class": material_class})
    rig.backlight()
    close(rig.middles()[:, 0], [1, 1, 0, 0] * 2)


def test_normals_decode_about_128(rig, close):
    n = noise(6, 16)
    n[..., :3] = n[..., :3] // 2 + (64, 64, 128)
    n[0, 0] = (128, 128, 255, 128)
    rig.block(solid(GREY, 16), n)
    for sun in (direction(28, 0), direction(28, 90)):
        rig.sun(sun)
        close(rig.faces(16)[0], reflected(working(GREY), sun, normal=facet(n)), tolerance=0.003)


def test_steep_normals_stop_at_60_degrees(rig, close):
    steep = [(255, 128, 128, 0), (0, 0, 140, 0), (140, 255, 0, 0)]
    for n in (*steep, (128, 128, 128, 0)):
        rig.block(n=n)
    rig.sun(SUN)
    close(rig.middles(), reflected(working(GREY), SUN, normal=np.array([*facet(steep), UP])))


def test_normals_follow_the_picture_on_the_face(rig, close):
    n = (180, 150, 230, 128)
    x, y, z = facet(n)
    rig.block(n=n, elements=[element(uv=[16, 0, 0, 16])])
    rig.block(n=n, elements=[element(rotation=90)])
    rig.block(n=n, elements=[element(uv=[0, 0, 2, 16])])
    rig.block(n=n, elements=[element(("down",))])  # seen from behind; its U runs along -X
    rig.block(n=n)
    rig.load()[-1].scale.y = 4
    rig.sun(SUN)
    normals = np.array([(-x, y, z), (y, -x, z), (x, y, z), (x, -y, z), (x, y, z)])
    close(rig.middles(), reflected(working(GREY), SUN, normal=normals))


def test_normals_follow_an_object_that_is_turned_or_mirrored(rig, close):
    n = (180, 150, 230, 128)
    x, y, z = facet(n)
    for _ in range(2):
        rig.block(n=n)
    turned, mirrored = rig.load()
    quarter = Matrix.Translation((0, -1, 0)) @ Matrix.Rotation(np.pi / 2, 4, "Z")
    mirror = Matrix.Translation((1, 0, 0)) @ Matrix.Scale(-1, 4, (1, 0, 0))
    turned.matrix_basis @= quarter
    mirrored.matrix_basis @= mirror
    rig.sun(SUN)
    close(rig.middles(), reflected(working(GREY), SUN, normal=np.array([(-y, x, z), (-x, y, z)])))


def test_height_moves_nothing(rig, close):
    n = noise(7)
    n[..., :3] = (128, 128, 255)
    rig.block(n=n)
    rig.sun(direction(80, 10))
    close(rig.faces(16), reflected(working(GREY), direction(80, 10)))


def test_16_bit_maps_are_read_by_their_high_byte(rig, close):
    texture = rig.texture(rule={"emissiveNits": 1, "emissiveColor": [1, 1, 1]})
    rig.mod.texture(texture, m=np.full((4, 4), 0x10FF, np.uint16))
    rig.block(texture=texture)
    close(rig.middles(), (0x10 / 255) ** 2)
