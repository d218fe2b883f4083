import numpy as np
import pytest

from tests.authoring.drawings import canvas_of, drawn, marked, material
from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.authoring.recipes.finishes import built_in, load_finishes, save_finish
from vsrtx_blender.authoring.texels.bake import BakeSettings
from vsrtx_blender.authoring.texels.channels import CHANNELS
from vsrtx_blender.authoring.texels.emitters import average_nits
from vsrtx_blender.contract.colour import luminance, to_working
from vsrtx_blender.game.shapes.model import Gloss
from vsrtx_blender.problems import VsrtxError


def emitted(canvas):
    """The contract's formula for an emitter without a scalar colour."""
    shown = canvas.material
    return luminance(to_working(shown.base)) * (shown.m[..., 2] / 255) ** 2 * shown.scalars["emissiveNits"]


def test_the_first_edit_starts_from_the_resolved_values():
    metal = Canvas.open(material(drawn("g"), "test:block/metal/plate"))
    assert metal.apply({"emission": 1}).map("m")[0, 0].tolist() == [140, 255, 255, 255]
    window = Canvas.open(material(drawn("go")), gloss=Gloss.MEDIUM, drawn_as="glass")
    assert window.channel("roughness").tolist() == [[102, 0]]
    assert not window.edit.maps


@pytest.mark.parametrize("name", CHANNELS)
def test_every_grey_survives_and_leaves_the_other_channels(name):
    before = canvas_of(*["g" * 16] * 16)
    greys = np.arange(256, dtype=np.uint8).reshape(16, 16)
    after = before.with_channel(name, greys)
    for other in CHANNELS:
        assert np.array_equal(after.channel(other), greys if other == name else before.channel(other))
    assert [CHANNELS[name].grey(CHANNELS[name].value(grey)) for grey in range(256)] == list(range(256))


def test_a_finish_sets_all_its_channels_and_leaves_the_old_canvas():
    gold = canvas_of("gw").apply({"finish": "gold"})
    leaf = gold.apply({"finish": "leaf"}, marked(".#"))
    assert leaf.map("m").tolist() == [[[64, 255, 0, 255], [153, 0, 0, 166]]]
    assert gold.map("m")[0, 1].tolist() == [64, 255, 0, 255]
    assert leaf.edit.maps.keys() == {"m"}


def test_the_artist_adds_finishes(tmp_path):
    file = tmp_path / "finishes.json"
    assert save_finish(file, "Wet Slate", {"roughness": 0.2}) == "wet-slate"
    file.write_text("// From the roof.\n" + file.read_text())
    again = [("wet slate", 0.2), ("Wet Slate", 0.4), ("stone", 0.6)]
    assert [save_finish(file, name, {"roughness": value}) for name, value in again] == [
        "wet-slate",
        "wet-slate-2",
        "stone-2",
    ]
    finishes = load_finishes(file)
    assert len(finishes) == len(built_in()) + 3 and file.read_text().startswith("// From the roof.")
    canvas = canvas_of("gw").apply({"finish": "wet-slate-2"}, finishes=finishes)
    canvas = canvas.apply({"finish": "wet-slate"}, marked("#."), finishes=finishes)
    assert canvas.channel("roughness").tolist() == [[51, 102]]


def test_height_follows_luminance_or_the_rim():
    assert canvas_of("kgGw").apply({"height": [-2, 2]}).channel("height").tolist() == [[0, 128, 128, 255]]
    speck = canvas_of("kkkwww", "kwkwww", "kkkwww").apply({"height": [-2, 2], "levels": 2, "tidy": 1})
    assert speck.channel("height").tolist() == [[0, 0, 0, 255, 255, 255]] * 3
    dome = canvas_of("ggggggk").apply({"height": [0, 2], "by": "inset"}, marked("######."))
    assert dome.channel("height").tolist() == [[128, 192, 255, 255, 192, 128, 128]]


def test_hand_set_normals_survive_until_released():
    canvas = canvas_of("kkwww").apply({"height": [0, 1]})
    assert canvas.stale
    canvas = canvas.baked().apply({"normal": [0, 1, 1]}, marked("...#."))
    assert not canvas.stale
    assert canvas.apply({"raise": 0.5}, marked("#....")).stale
    assert canvas.baked(BakeSettings("smooth")).map("n")[0, 3, :3].tolist() == [128, 218, 218]
    assert canvas.apply({"normal": "baked"}).baked().map("n")[0, 3, :3].tolist() == [128, 128, 255]


def test_rebaking_a_loaded_map_keeps_its_look():
    n = canvas_of("kkwwwgg").apply({"height": [0, 1]}).baked(BakeSettings(strength=0.5, wrap_x=False)).map("n").copy()
    n[0, 0, :3] = 128, 60, 230
    assert np.array_equal(canvas_of("kkwwwgg", n=n).baked().map("n"), n)


def test_one_temperature_is_a_scalar():
    canvas = canvas_of("kgrw").apply({"finish": "flame", "nits": 5000, "kelvin": 2200}, marked(".###"))
    assert canvas.edit.scalars["emissiveKelvin"] == 2200
    assert "base" not in canvas.edit.maps
    mean = ((canvas.channel("emission")[0, 1:] / 255) ** 2).mean() * canvas.edit.scalars["emissiveNits"]
    assert mean == pytest.approx(5000, rel=0.005)
    assert average_nits(canvas.material) == pytest.approx(mean)


@pytest.mark.parametrize("inherited", [{}, {"emissiveKelvin": 1500}])
def test_two_temperatures_move_into_the_base_and_keep_their_light(inherited):
    canvas = canvas_of("kgg", scalars=inherited).apply({"finish": "flame", "nits": 8000}, marked(".#."))
    canvas = canvas.apply({"finish": "flame", "kelvin": 4000, "nits": 20000}, marked("..#"))
    assert canvas.material.scalars.keys() == {"emissiveNits"}
    assert emitted(canvas)[0] == pytest.approx([0, 8000, 20000], rel=0.01)
    # Commonly tabulated sRGB for blackbodies of 1,900 and 4,000 K.
    assert np.abs(canvas.map("base")[0, 1:, :3] - np.array([(255, 132, 0), (255, 213, 161)])).max() <= 5


def test_metal_gain_is_one_gain_on_metal_alone():
    canvas = canvas_of("gGgk").apply({"finish": "iron"}, marked("###.")).apply({"metal_gain": True})
    before, after = (luminance(to_working(base))[0] for base in (canvas.source.base, canvas.map("base")))
    assert after[:3].mean() == pytest.approx(0.52, abs=0.005)
    assert after[1] / after[0] == pytest.approx(before[1] / before[0], rel=0.015)
    assert after[3] == before[3]
    assert np.array_equal(canvas.apply({"metal_gain": True}).map("base"), canvas.map("base"))


def test_gains_never_clip_or_darken():
    held = canvas_of("kkkw").apply({"metalness": 1}).apply({"metal_gain": True}).map("base")
    assert held[0, :, 0].tolist() == [37, 37, 37, 255]  # 1 / linear(220) is 1.397
    assert not canvas_of("gw").apply({"albedo_floor": 0.04}).edit.maps
    assert canvas_of("k").apply({"albedo_floor": 0.04}).map("base")[0, 0].tolist() == [56, 56, 56, 255]


def test_flatten_takes_a_tenth_of_the_contrast_at_most():
    assert canvas_of("kkww").apply({"flatten": 0.08}).map("base")[0, 1:3, 0].tolist() == [38, 212]
    with pytest.raises(VsrtxError, match=r"from 0 to 0\.1"):
        canvas_of("kw").apply({"flatten": 0.2})


def test_an_array_of_the_wrong_form_is_refused():
    with pytest.raises(VsrtxError, match="uint8 of shape"):
        canvas_of("kw").with_channel("height", np.zeros((1, 2)))
