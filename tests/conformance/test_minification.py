"""Contract: "Sampling". Each ray goes through a pixel's middle, so without mips it would see a single texel."""

import numpy as np
import pytest

from tests.conformance.formulas import UP, direction, face_tint, facet, fresnel, reflected, working
from tests.conformance.rig import GREY, WHITE, noise
from tests.mods import solid
from vsrtx_blender import api


@pytest.fixture(autouse=True)
def minification(rig):
    api.change_settings(minification=True)


def boxes(values, size):
    height, width = values.shape[:2]
    return values.reshape(height // size, size, width // size, size, -1).mean(axis=(1, 3))


def chequer(first, second, size=8):
    return np.where(np.indices((size, size)).sum(axis=0)[..., None] % 2, np.uint8(second), np.uint8(first))


def test_magnified_texels_are_untouched(rig, close):
    rig.block(noise(1, 8), noise(2, 8), noise(3, 8) | np.uint8([64, 0, 0, 0]), {"emissiveNits": 1})
    rig.sun(UP)
    with_mips = [rig.faces(pixels, 4) for pixels in (8, 24)]
    api.change_settings(minification=False)
    for seen in with_mips:
        close(seen, rig.faces(seen.shape[1], 4))


def test_levels_are_box_means_in_linear_light(rig, close):
    base = noise(4, 32)
    rig.self_lit(base)
    for pixels in (16, 4):
        close(rig.faces(pixels)[0], boxes(working(base), 32 // pixels))


def test_levels_blend_linearly(rig, close):
    stripes = solid((0, 0, 0, 255), 40)
    stripes[:, 1::2] = WHITE
    rig.self_lit(stripes)
    rig.scene.cycles.filter_width = 0.02
    columns = ((np.arange(32) + 0.5) / 32 * 40).astype(int)
    share = np.log2(40 / 32)
    close(rig.faces(32, 64)[0].mean(axis=(0, 2))[columns % 2 == 1].mean(), 1 - share / 2)


def test_the_chain_stops_at_an_odd_size(rig, close):
    base = noise(5, 48)
    rig.self_lit(base)
    close(rig.middles(), boxes(working(base), 16)[1, 1])


@pytest.mark.parametrize("camera_type", ["PERSP", "ORTHO"])
@pytest.mark.parametrize(("percent", "fit"), [(100, "AUTO"), (50, "AUTO"), (200, "VERTICAL")])
def test_the_level_follows_the_camera_and_the_render_size(rig, close, camera_type, percent, fit):
    base = noise(6, 32)
    rig.self_lit(base)
    rig.load()[0].scale = (2, 2, 1)
    camera = rig.scene.camera
    camera.location, camera.data.type, camera.data.sensor_fit = (1, -1, 5), camera_type, fit
    camera.data.ortho_scale, camera.data.lens = 2, 48 if fit == "VERTICAL" else 72
    rig.scene.render.resolution_percentage = percent
    close(rig.render(8, 8, 1), boxes(working(base), 400 // percent))


def test_colour_is_weighted_by_coverage(rig, close):
    leaves = solid((60, 200, 40, 255), 8)
    leaves[::2, ::2] = (255, 0, 255, 0)
    rig.self_lit(leaves, renderpass="OpaqueNoCull")
    seen = rig.faces()[0]
    close(seen[seen.any(axis=-1)], working((60, 200, 40)))


def test_coverage_keeps_its_area(rig, close):
    base = solid((0, 0, 0, 0), 128)
    base[np.random.default_rng(7).random((128, 128)) < 0.3, 3] = 255
    rig.block(base, renderpass="OpaqueNoCull")
    rig.backlight()
    for pixels in (64, 16):
        close(1 - rig.faces(pixels).mean(), (base[..., 3] > 127).mean())


def test_a_distant_emitter_keeps_its_output(rig, close):
    m = solid((200, 0, 0, 255), 32)
    m[3, 5, 2], m[20, 9, 2] = 255, 100
    rig.block(solid(GREY, 32), None, m, {"emissiveNits": 1000, "emissiveColor": [1, 1, 1]})
    close(rig.faces().mean(), 1000 * ((m[..., 2] / 255) ** 2).mean())


def test_metalness_and_translucency_average_linearly(rig, close):
    rig.block(solid(GREY, 8), None, chequer((150, 0, 0, 255), (150, 255, 0, 55)), renderpass="BlendNoCull")
    for sun in (direction(20), direction(160)):
        rig.sun(sun)
        close(rig.faces(), reflected(working(GREY), sun, roughness=150 / 255, metalness=0.5, translucency=100 / 255))


def test_lost_normal_length_becomes_roughness(rig, close):
    left, right = (110, 128, 255, 128), (166, 128, 250, 128)
    mean = (facet(left) + facet(right)) / 2
    length = np.linalg.norm(mean)
    rig.block(solid(GREY, 8), chequer(left, right), solid((51, 255, 0, 255), 8))
    rig.block(solid(GREY, 8), chequer(left, right), None, {"roughness": 0.2, "metalness": 1})
    rig.sun(direction(15, 0))
    roughness = (0.2**4 + 2 * (1 - length) / length) ** 0.25
    close(
        rig.faces(), reflected(working(GREY), direction(15, 0), roughness=roughness, metalness=1, normal=mean / length)
    )


def test_glass_is_classified_at_full_size(rig, close):
    base = solid((0, 0, 0, 0), 12)
    base[:, 1, 3], base[:, 7, 3] = 255, 100  # the first and third pixels' middles; the others fall on holes
    rig.glass(base, faces=("up",))
    rig.backlight()
    glass = face_tint((0, 0, 0, 100))[0] * (1 - fresnel(0))
    close(rig.faces(samples=256)[0, ..., 0].mean(axis=0), [0, 1, glass, 1], floor=0.5)
