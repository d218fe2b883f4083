import numpy as np
import pytest

from tests.mods import solid
from vsrtx_blender.contract.composite import compose, replaced_texels
from vsrtx_blender.contract.maps import decode_normals
from vsrtx_blender.contract.material import Material
from vsrtx_blender.game.formats.textures import BlendMode, Composite, Overlay

ROCK = Material("t:rock", solid((90, 90, 90, 255)), sources={"base": "rock.png"})


def layer(name, alphas, m=None, **scalars):
    base = solid((0, 200, 0, 0))
    base[0, :, 3] = alphas
    return Material(name, base, None, m, scalars, {"base": "over.png", "m": "over_m.png"})


def composed(base, over, mode=BlendMode.NORMAL, **operations):
    return compose(
        Composite(base.name, (Overlay(over.name, mode),), **operations), {base.name: base, over.name: over}.get
    )


@pytest.mark.parametrize(
    ("alphas", "expected"),
    [
        ([255, 128, 127, 0], [1, 1, 0, 0]),
        ([102, 51, 50, 0], [1, 1, 0, 0]),
        ([30, 21, 20, 0], [1, 1, 0, 0]),
        ([20, 9, 0, 0], [0] * 4),
    ],
)
def test_the_replacement_threshold(alphas, expected):
    assert replaced_texels(layer("t:o", alphas).base)[0].tolist() == expected


def test_an_overlay_s_map_lies_on_the_fallback_and_ignores_fading():
    material = composed(ROCK, layer("t:moss", [255, 128, 127, 0], solid((10, 255, 0, 255))), alpha=40)
    assert material.m[0, :, 0].tolist() == [10, 10, 217, 217]


@pytest.mark.parametrize("mode", list(BlendMode)[1:8])
def test_stains_carry_no_maps(mode):
    assert composed(ROCK, layer("t:stain", 255, solid((10, 0, 0, 255))), mode).m is None


def test_an_overlay_of_another_size_is_skipped():
    material = composed(ROCK, Material("t:big", solid((1, 2, 3, 255), 8), sources={"base": "big.png"}))
    assert np.array_equal(material.base, ROCK.base)
    assert [problem.code for problem in material.problems] == ["overlay-size"]


def test_emissive_scalars_follow_the_map_that_emits():
    material = composed(ROCK, layer("t:ore", [255, 0, 0, 0], solid((9, 0, 255, 255)), emissiveNits=50, ior=2))
    assert material.scalars == {"emissiveNits": 50}


def test_two_emitters_each_keep_their_luminance():
    lava = Material("t:lava", ROCK.base, None, solid((9, 0, 200, 255)), {"emissiveNits": 400}, {"base": "lava.png"})
    material = composed(lava, layer("t:ore", [255, 0, 0, 0], solid((9, 0, 200, 255)), emissiveNits=100))
    assert (material.scalars["emissiveNits"], material.m[0, :2, 2].tolist()) == (400, [100, 200])


@pytest.mark.parametrize("turns", range(4))
def test_normals_turn_with_the_picture(turns):
    n = np.random.default_rng(turns).integers(0, 256, (4, 4, 4), np.uint8)
    turned = compose(Composite("t:a", rotation=90 * turns), lambda name: Material(name, ROCK.base, n)).n
    before, after = np.rot90(decode_normals(n), turns), decode_normals(turned)
    assert after[..., 0] + 1j * after[..., 1] == pytest.approx((before[..., 0] + 1j * before[..., 1]) * 1j**turns)
    assert np.array_equal(turned[..., 3], np.rot90(n[..., 3], turns))
