import json

import numpy as np
import pytest

from tests.authoring.drawings import drawn, material
from tests.authoring.walls import DARK, GREY, PALE, RED, courses, picture, scribble, wall
from vsrtx_blender.authoring.drafts.draft_texture import DraftSubject
from vsrtx_blender.authoring.drafts.drafter import Drafter
from vsrtx_blender.authoring.drafts.proposals import Proposals
from vsrtx_blender.authoring.recipes.evaluation import evaluate
from vsrtx_blender.authoring.texels.bake_checks import noisy_texels
from vsrtx_blender.authoring.texels.picture import windowed
from vsrtx_blender.authoring.texels.selection import select
from vsrtx_blender.contract.colour import LUMINANCE_WEIGHTS, to_working

STRIPES = drawn(*["kkkwwwww"] * 8)
Y, X = np.indices((32, 32))
BROWN = (150, 105, 55)


def drafted(pixels, path, metal_gain=False, **fields):
    source = material(pixels, f"test:block/{path}", **fields)
    result = evaluate([Proposals(DraftSubject(source), metal_gain=metal_gain).own()], source)
    assert not result.problems
    return result.material


def in_mod(mod, texture):
    drafter = Drafter(mod.open())
    subject = drafter.subject(texture)
    return evaluate([drafter.draft(subject)], subject.material).material


def degrees(n):
    return np.degrees(np.arcsin(np.hypot(n[..., 0] - 128.0, n[..., 1] - 128.0) / 127))


@pytest.mark.parametrize("mortar", [PALE, DARK, (103, 103, 103)])
def test_mortar_sinks_and_bricks_are_flat_with_crisp_edges(mortar):
    made = drafted(wall(RED, mortar), "brick")
    near = windowed(np.logical_or, courses(), 1)
    assert made.n[courses(), 3].max() < made.n[~courses(), 3].min()
    assert np.median(degrees(made.n)[near & ~courses()]) > 15 > 5 > np.median(degrees(made.n)[~near])
    assert made.m[courses(), 0].min() > made.m[~courses(), 0].max()


def test_a_draft_tiles():
    pixels = wall(GREY, DARK, grain=15)
    moved = drafted(np.roll(pixels, (3, 9), (0, 1)), "cobblestone").n
    np.testing.assert_array_equal(moved, np.roll(drafted(pixels, "cobblestone").n, (3, 9), (0, 1)))


def test_a_plate_gets_a_frame_and_rivets_but_one_finish():
    edge, studs = (X % 31 == 0) | (Y % 31 == 0), np.isin(X, (4, 27)) & np.isin(Y, (4, 27))
    made = drafted(picture((150, 150, 155), (edge, (90, 90, 95)), (studs, (200, 200, 205)), grain=2), "steelplate")
    assert made.n[studs, 3].min() > made.n[~studs, 3].max()
    assert made.n[16, 0, 0] < 100 and made.n[16, 31, 0] > 156 and made.n[0, 16, 1] > 156
    assert np.unique(made.m[..., :2].reshape(-1, 2), axis=0).tolist() == [[97, 255]]


@pytest.mark.parametrize("marks", [(X - 16) ** 2 + (Y - 16) ** 2 < 70, Y % 6 == 0])
def test_paint_is_not_relief(marks):
    pixels = picture(RED)
    pixels[marks, :3] = 240
    assert degrees(drafted(pixels, "concrete").n).max() < 5


def test_two_colours_of_paint_and_blended_stripes_are_flat_too():
    two = picture((40, 150, 40))
    diamonds = np.abs(X % 16 - 8) + np.abs(Y % 16 - 8) < 5  # a black rectangle would be an opening
    two[diamonds & (Y < 16), :3], two[diamonds & (Y >= 16), :3] = 245, 10
    stripes = picture((250, 200, 20), ((X + Y) % 8 < 3, (5, 5, 5)), ((X + Y) % 8 == 3, (120, 95, 10)), grain=0)
    assert degrees(drafted(two, "concrete").n).max() < 5
    assert drafted(stripes, "concrete").n is None


def test_soft_stains_are_no_joints():
    pixels = picture(GREY, grain=0)
    pixels[..., :3] = (130 + 5 * np.cos(Y * np.pi / 3))[..., None]
    assert degrees(drafted(pixels, "concrete").n).max() < 8


def test_bands_on_wood_are_raised_iron():
    bands = Y % 16 < 3
    made = drafted(picture(BROWN, (bands, (130, 130, 135))), "barrel")
    np.testing.assert_array_equal(made.m[..., 1] == 255, bands)
    assert made.n[bands, 3].mean() > made.n[~bands, 3].mean() + 15


def test_ore_stands_out_of_its_rock_as_metal():
    ore = (X % 11 < 3) & (Y % 13 < 3)
    made = drafted(picture(GREY, (ore, (235, 190, 60))), "gold_ore")
    np.testing.assert_array_equal(made.m[..., 1] == 255, ore)


def test_a_flame_burns_and_its_stick_does_not():
    pixels = picture((90, 60, 35), (Y < 8, (255, 190, 60)))
    np.testing.assert_array_equal(drafted(pixels, "torch").m[..., 2] > 0, Y < 8)
    assert not drafted(pixels, "torch-extinct").m[..., 2].any()


def test_noisy_metal_gets_one_finish_and_no_glitter():
    made = drafted(drawn("kgw")[0][np.random.default_rng(0).integers(0, 3, (32, 32))], "metal/plate")
    assert len(np.unique(made.m.reshape(-1, 4), axis=0)) == 1
    assert made.m[0, 0, 1] == 255
    assert (degrees(made.n) > 10).mean() < 0.1


def test_panes_stay_flat_and_clear_in_a_raised_frame():
    pixels = wall(PALE, GREY)
    pixels[~courses(), 3] = 80
    made = drafted(pixels, "leadedglass")
    assert made.m[courses(), 1].all() and made.n[courses(), 3].min() > made.n[~courses(), 3].max()
    assert not made.m[~courses(), :2].any()
    assert not degrees(made.n)[~courses()].any()


def test_drafts_follow_the_faces_labels(mod):
    mod.cube("window", mod.texture("block/window", drawn("go", "oo")), renderpass="Transparent")
    mod.cube("shiny", mod.texture("block/shiny", STRIPES), vertexFlags={"reflective": True})
    mod.cube("light", mod.texture("block/light", STRIPES), vertexFlags={"glowLevel": 64})
    mod.rules({"block/light": {"emissiveNits": 100}})
    window, shiny, light = (in_mod(mod, f"test:block/{name}") for name in ("window", "shiny", "light"))
    assert window.m[..., 0].tolist() == [[217, 0], [0, 0]]
    assert (shiny.m[..., 0] == 128).all()
    assert (light.m[..., 2] == 128).all()  # the square root of 64 / 255
    assert shiny.n is not None and light.n is None


@pytest.mark.parametrize("flags", [{"glowLevel": 200}, {}])
def test_an_emitter_gives_the_flux_of_its_light_level(mod, flags):
    pixels = picture(DARK, (Y < 16, (250, 220, 150)), grain=0)
    mod.cube("lamp", mod.texture("block/lamp", pixels), vertexFlags=flags, lightHsv=[7, 3, 21])
    made = in_mod(mod, "test:block/lamp")
    nits = to_working(pixels) @ LUMINANCE_WEIGHTS * (made.m[..., 2] / 255) ** 2 * made.scalars["emissiveNits"]
    assert np.pi * 6 * nits.mean() == pytest.approx(100 * (21 / 14) ** 2, rel=0.02)
    assert made.scalars["emissiveRefLevel"] == 21


def test_lava_glows_though_it_is_a_liquid(mod):
    pixels = picture(DARK, (Y < 16, (250, 120, 20)), grain=0)
    mod.cube("lava", mod.texture("block/liquid/lava", pixels), renderpass="Liquid", lightHsv=[3, 7, 16])
    made = in_mod(mod, "test:block/liquid/lava")
    assert np.array_equal(made.m[..., 2] > 0, Y < 16) and made.scalars["emissiveRefLevel"] == 16


def test_frosted_panes_blur():
    pixels = picture(PALE)
    pixels[..., 3] = 90
    assert drafted(pixels, "glass/frosted").m[..., 0].min() > 0.1 * 255  # the contract's least rough glass


def test_a_texture_that_an_unlit_block_shares_gets_no_power(mod):
    texture = mod.texture("block/lamp", picture((250, 220, 150)))
    mod.cube("lamp", texture, vertexFlags={"glowLevel": 200}, lightHsv=[7, 3, 21])
    mod.cube("plain", texture)
    assert "emissiveNits" not in in_mod(mod, texture).scalars


def test_a_liquid_stays_smooth():
    made = drafted(STRIPES, "oil", scalars={"class": "liquid"})
    assert not made.m[..., 0].any() and made.n is None


def test_metal_gain_is_drafted_only_when_asked_for():
    assert (drafted(drawn("gG"), "steel", metal_gain=True).base != drawn("gG")).any()
    assert (drafted(drawn("gG"), "steel").base == drawn("gG")).all()


def test_candidates_differ_and_say_why(mod):
    shadows = np.roll(courses(), -1, 0) & ~courses()
    texture = mod.texture("block/brick", pixels := picture(RED, (shadows, (110, 45, 35)), (courses(), PALE)))
    found = Drafter(mod.open()).candidates(texture)
    assert len({json.dumps(one.steps) for one in found}) == len({one.drafted.reason for one in found}) == 4
    assert found[0].drafted.certainty > max(one.drafted.certainty for one in found[1:])
    sunk = [select(pixels, step["where"]) for one in found for step in one.steps if step.get("name") == "Joints"]
    assert (sunk[0] != sunk[1]).any()


def test_an_unnamed_picture_is_less_certain_than_a_named_one(mod):
    names = [mod.texture(f"block/{name}", wall()) for name in ("brick", "odd")]
    named, unnamed = (Drafter(mod.open()).candidates(name)[0].drafted.certainty for name in names)
    assert named > unnamed


def test_every_candidate_for_any_picture_runs_cleanly(mod):
    kinds = ("brick", "rustyiron", "torch", "glass", "gold_ore", "barrel", "plant/fern", "odd", "lamp", "concrete")
    names = [mod.texture(f"block/{kinds[seed % 10]}{seed}", scribble(seed, 30)) for seed in range(80)]
    drafter = Drafter(mod.open())
    for name in names:
        for recipe in drafter.candidates(name):
            assert not evaluate([recipe], drafter.subject(name).material).problems, recipe.as_json()


@pytest.mark.parametrize(
    ("name", "passes", "wanted"),
    [
        ("circuits", ["opaque", "transparent"], "glass"),
        ("glass", ["opaque"], "cutout"),
        ("circuits", ["topsoil"], "cutout"),
        ("circuits", ["transparent"], None),
    ],
)
def test_holes_stay_holes_on_opaque_faces_and_panes_stay_panes(mod, name, passes, wanted):
    pixels = picture(GREY)
    pixels[:8, :, 3], pixels[8:16, :, 3] = 0, 100
    texture = mod.texture(f"block/{name}", pixels)
    for render_pass in passes:
        mod.cube(render_pass, texture, renderpass=render_pass)
    assert in_mod(mod, texture).scalars.get("class") == wanted


def test_small_studs_between_panes_do_not_glitter():
    """They are few among all texels, but half of those that a cutout shows."""
    pixels = picture(GREY, grain=30)
    pixels[..., 3] = np.where((Y < 4) | ((X % 4 < 2) & (Y % 8 > 5)), 255, 100)
    made = drafted(pixels, "glass/leaded-copper")
    assert degrees(made.n).max() > 0 and noisy_texels(made.n, lambda: made.base[..., 3] == 255) is None


def test_the_reason_for_a_windows_metal_is_its_frame():
    pixels = picture((90, 90, 95), (~courses(), (200, 220, 255)))
    pixels[~courses(), 3] = 90
    recipe = Proposals(DraftSubject(material(pixels, "test:block/iron/glass"))).own()
    assert recipe.drafted.reason.startswith('Iron for the frame, as its name says "glass"')
