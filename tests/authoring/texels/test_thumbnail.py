import numpy as np
import pytest

from tests.conformance import formulas
from vsrtx_blender.authoring.texels import thumbnail
from vsrtx_blender.contract.material import Material
from vsrtx_blender.game.shapes.model import RenderPass


def plain(*rgba, size=(16, 16)):
    return np.full((*size, 4), rgba, np.uint8)


def shown(base=(120, 120, 120, 255), n=None, m=None, **scalars):
    maps = [rgba and plain(*rgba) for rgba in (base, n, m)]
    return thumbnail.lit(Material("game:block/x", *maps, scalars)).astype(int)


@pytest.mark.parametrize("seed", range(5))
def test_the_lamp_is_reflected_as_the_contract_says(seed):
    random = np.random.default_rng(seed)
    colour, roughness, metal = random.random((50, 3)) ** 3, random.random(50), random.integers(0, 2, 50)
    normals = formulas.unit(random.normal((0, 0, 1), 0.2, (50, 3)))
    lamp, eye = formulas.direction(50, 70 * seed), formulas.direction(20)
    expected = formulas.reflected(colour, lamp, eye, roughness=roughness, metalness=metal, normal=normals)
    found = thumbnail.reflectance(colour.T, roughness, metal, normals.T, lamp[:, None], eye[:, None]).T
    assert found == pytest.approx(expected, rel=2e-3, abs=1e-9)


def test_a_matte_face_looks_about_as_painted():
    assert abs(shown()[..., :3].mean() - 120) < 10


def test_facets_towards_the_top_left_are_brighter():
    assert (shown(n=(78, 178, 233, 128)) - shown(n=(178, 78, 233, 128)))[..., :3].min() > 20


def test_a_smoother_face_has_a_smaller_brighter_highlight():
    smooth, rough = (shown(m=(roughness, 255, 0, 255))[..., 0] for roughness in (60, 200))
    assert smooth.max() > rough.max() + 50
    assert 30 < np.median(smooth) < np.median(rough)


def test_an_emitter_shows_its_colour():
    red, green, blue, _ = shown((20, 20, 20, 255), m=(200, 0, 255, 255), emissiveNits=30, emissiveKelvin=1900)[8, 8]
    assert red == 255 > green > blue


def test_the_class_decides_what_alpha_means():
    faint = (255, 0, 0, 100)
    assert (shown(faint)[..., 3] == 0).all()
    assert (shown(faint, **{"class": "opaque"})[..., 3] == 255).all()
    glass = shown(faint, **{"class": "glass"})
    assert (glass[..., 3] == 255).all() and np.ptp(glass[-1, :, 1]) > 30  # the checker shows through
    assert (thumbnail.lit(Material("game:x", plain(*faint)), RenderPass.TRANSPARENT) == glass).all()


def test_a_large_picture_costs_no_more():
    assert thumbnail.lit(Material("game:x", plain(9, 9, 9, 255, size=(1024, 256)))).shape == (128, 32, 4)


def test_holes_are_striped_and_dark_paint_is_not():
    pixels = np.full((20, 20, 4), (43, 43, 46, 255), np.uint8)
    pixels[10:, :, 3] = 0
    shown = thumbnail.hatched(pixels)
    assert np.array_equal(shown[:10], pixels[:10]) and 0.1 < (shown[10:, :, 3] == 255).mean() < 0.5
