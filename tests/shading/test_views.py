import numpy as np
import pytest

from tests.conformance.formulas import working
from tests.conformance.rig import Rig
from tests.mods import solid
from vsrtx_blender import api
from vsrtx_blender.contract.shade import Emission, Glass, Shade
from vsrtx_blender.shading.views import DIMMEST_NITS, KIND_COLOURS, NITS_SCALE, channel_picture, solid_mode_picture


def row(*texels):
    return np.array([texels], np.uint8)


# Absent, opaque, glass and scattering.
WINDOW = Shade(
    "window",
    "glass",
    row(*[(255, 255, 255, alpha) for alpha in (0, 255, 100, 100)]),
    row(*[(255, 128, 128, height) for height in (1, 2, 3, 4)]),
    row((9, 255, 0, 255), (50, 255, 255, 55), (60, 255, 0, 255), (70, 255, 0, 155)),
    emission=Emission(1000, uses_mask=True),
)


@pytest.mark.parametrize(
    ("view", "greys"),
    [("height", [2, 3, 4]), ("roughness", [50, 60, 0]), ("metalness", [255, 0, 0]), ("translucency", [0, 0, 100])],
)
def test_a_view_shows_what_each_kind_of_texel_uses(view, greys):
    picture = channel_picture(WINDOW, view)[0]
    assert picture[0, 3] == 0
    assert picture[1:].tolist() == [[grey] * 3 + [255] for grey in greys]


def test_views_show_the_fallback():
    shade = Shade("plain", "glass", WINDOW.base, roughness=0.4, metalness=1, glass=Glass(roughness=0.2))
    assert channel_picture(shade, "roughness")[0, 1:3, 0].tolist() == [102, 51]
    assert channel_picture(shade, "metalness")[0, 1:3, 0].tolist() == [255, 0]
    assert channel_picture(shade, "normal")[0, 1].tolist() == [128, 128, 255, 255]


def test_the_normal_view_shows_the_limit():
    assert channel_picture(WINDOW, "normal")[0, 1].tolist() == [238, 128, 192, 255]


def test_kinds_and_nits_have_their_keys_colours():
    assert channel_picture(WINDOW, "kind")[0].tolist() == [[*colour, 255] for _, colour in KIND_COLOURS.values()]
    _, lit, glass, dark = channel_picture(WINDOW, "nits")[0].tolist()
    assert (lit, glass[3], dark) == ([*NITS_SCALE[4][1], 255], 0, [0, 0, 0, 255])


def test_solid_mode_shows_tint_grass_and_holes():
    assert solid_mode_picture(Shade("stone", "opaque", WINDOW.base)) is None
    green = tuple(working((0, 255, 0)))
    assert solid_mode_picture(Shade("leaf", "cutout", WINDOW.base, tint=green))[0, :2].tolist() == [
        [0, 255, 0, 0],
        [0, 255, 0, 255],
    ]
    soil = Shade("soil", "opaque", row(*[(90, 60, 30, 0)] * 4), tint=green, cover=WINDOW.base)
    assert solid_mode_picture(soil)[0, :2].tolist() == [[90, 60, 30, 255], [0, 255, 0, 255]]


def test_a_view_looks_the_same_at_any_exposure(blender, tmp_path):
    rig = Rig(tmp_path)
    rig.block(m=solid((188, 0, 0, 255)))
    rig.load()
    api.change_settings(view="roughness")
    for rig.scene.view_settings.exposure in (0, -10):
        shown = rig.middles()[0] * 2**rig.scene.view_settings.exposure
        assert shown == pytest.approx(working((188, 188, 188)), rel=0.01)


def test_the_nits_view_adds_an_objects_glow_and_heat(blender, tmp_path):
    rig = Rig(tmp_path)
    texture = rig.texture(m=(0, 0, 51, 255), rule={"emissiveNits": 2500, "emissiveColor": [1, 1, 1]})
    for _ in range(3):
        rig.block(texture=texture)
    _, glowing, hot = rig.load()
    api.change_settings(view="nits")
    api.set_runtime([glowing], glow=102)
    api.set_runtime([hot], kelvin=2042)  # freezing platinum: 600,000 nits as a blackbody
    decades = np.log10(np.array([100, 1000, 100 + 0.6 * 600_000]) / DIMMEST_NITS)
    channels = np.array([colour for _, colour in NITS_SCALE]).T
    expected = np.transpose([np.interp(decades, range(len(NITS_SCALE)), channel) for channel in channels])
    seen = rig.middles()
    assert (working(expected - 2) <= seen).all() and (seen <= working(expected + 2)).all()
