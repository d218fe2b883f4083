import itertools
import re

import numpy as np
import pytest

from tests.mods import solid
from tests.rigs import arm
from tests.ui.layout import Layout, drawn
from vsrtx_blender.game.switching import switches_of
from vsrtx_blender.scene.bindings import textures_of
from vsrtx_blender.scene.gallery import bounds_of, load_gallery
from vsrtx_blender.ui import background, preferences, session
from vsrtx_blender.ui.browser import listing, operators, panels
from vsrtx_blender.ui.workbench import focus


@pytest.fixture
def browser(addon, mod):
    for name in ("granite", "chalk", "worn", "skin"):
        mod.texture(name, solid((120, 120, 120, 255), 16))
    textures = {"all": {"base": "{rock}", "alternates": [{"base": "worn"}]}}
    mod.cube("rock", "", textures=textures, variantgroups=[{"code": "rock", "states": ["granite", "chalk"]}])
    mod.write("shapes/arm.json", arm(0, 0))
    sizes = [{"code": "size", "states": ["big", "small"]}]
    mod.write("entities/bot.json", {"code": "bot", "variantgroups": sizes, "client": {"shape": {"base": "arm"}}})
    preferences.add_mod(mod.path)
    addon.context.window_manager.vsrtx_browser.domain = "test"
    yield addon
    preferences.preferences().mods.clear()
    session.forget()


def settled(panel):
    """As drawn once the timer has run, which it never does without a window."""
    drawn(panel)
    listing.catch_up()
    if listing.users_progress() is not None:
        background.finish()
        listing.catch_up()
    return drawn(panel)


def rows(bpy, name="results"):
    return [row.name for row in getattr(bpy.context.window_manager.vsrtx_browser, name)]


def test_the_list_fills_by_itself_and_follows_each_keystroke(browser):
    assert "Reading…" in drawn(panels.VSRTX_PT_browser).labels
    assert "2 found" in settled(panels.VSRTX_PT_browser).labels
    settings = browser.context.window_manager.vsrtx_browser
    settings.query = "gran"
    assert rows(browser) == ["test:rock-granite"]
    settings.kind = "texture"
    assert rows(browser) == ["test:textures/granite"]
    layout, item = Layout(), browser.context.window_manager.vsrtx_browser.results[0]
    panels.VSRTX_UL_targets.draw_item(
        type("List", (), {"list_id": "results"}), browser.context, layout, None, item, 0, None, "", 0
    )
    assert (layout.operators, layout.labels) == (["vsrtx.open"] * 2, ["granite", "test"])


def test_the_list_follows_the_disk(browser, mod):
    listing.catch_up()
    mod.cube("new", "chalk")
    listing.catch_up()
    assert "test:new" in rows(browser)


def test_opening_takes_the_first_match_and_keeps_clear_of_what_is_there(browser):
    browser.context.window_manager.vsrtx_browser.query = "granite"
    browser.ops.vsrtx.open()
    browser.ops.vsrtx.open(target="test:rock-chalk")
    assert {obj.name: obj.location.x for obj in browser.data.objects} == {
        "test:rock-granite": 0,
        "test:rock-chalk": 1.5,
    }
    assert browser.context.active_object.name == "test:rock-chalk"
    with pytest.raises(RuntimeError, match="Did you mean test:rock-granite"):
        browser.ops.vsrtx.open(target="test:rock-granit")


def test_switching_keeps_the_object_and_its_place(browser):
    browser.ops.vsrtx.open(target="test:rock-granite")
    body = browser.context.active_object
    body.location.z = 3
    assert settled(panels.VSRTX_PT_variants).labels == ["Rock", "granite", "chalk", "Alternate", "0", "1"]
    browser.ops.vsrtx.switch_variant(target="test:rock-chalk")
    assert (body.name, list(textures_of(body)), body.location.z) == ("test:rock-chalk", ["test:chalk"], 3)
    browser.ops.vsrtx.switch_variant(choice="alternate", value="1")
    assert list(textures_of(body)) == ["test:worn"]
    assert len(browser.data.objects) == len(browser.data.meshes) == 1


def test_a_rig_plays_at_the_games_rate_and_survives_a_switch(browser):
    browser.ops.vsrtx.open(target="test:bot-big", rig=True)
    browser.ops.vsrtx.set_animation(code="wave")
    scene = browser.context.scene
    assert (scene.render.fps, scene.frame_start, scene.frame_end) == (30, 0, 9)
    operators.rig_of(browser.context).location.x = 4
    browser.ops.vsrtx.switch_variant(target="test:bot-small")
    assert operators.rig_of(browser.context).location.x == 4
    assert sorted(browser.data.objects.keys()) == ["test:bot-small", "test:bot-small rig"]
    assert "wave" in drawn(panels.VSRTX_PT_animations).labels
    assert drawn(panels.VSRTX_MT_animations).labels == ["Rest Pose", "wave"]


def test_users_of_a_texture_and_the_texels_that_they_sample(browser):
    browser.ops.vsrtx.open(target="test:textures/skin")
    assert "vsrtx.show_sampled" in settled(panels.VSRTX_PT_users).operators
    assert rows(browser, "users") == ["test:bot-big", "test:bot-small"]
    browser.ops.vsrtx.show_sampled()
    selected = focus.selection(browser.context)
    assert selected[:4, :4].all()
    assert selected.sum() == 16


def test_open_many_labels_each_block_in_a_collection(browser):
    browser.context.window_manager.vsrtx_browser.query = "rock"
    browser.ops.vsrtx.open_many()
    labels = [obj for obj in browser.data.collections["Gallery: rock"].objects if obj.type == "FONT"]
    assert {label.parent.name for label in labels if label.data.body.replace("\n", "") == label.parent.name} == set(
        rows(browser)
    )


def test_a_gallery_never_overlaps_and_outlives_a_bad_target(browser, mod):
    loaded = load_gallery(mod.open(), ["test:rock-chalk", "test:bot-big", "test:nothing", "test:shapes/arm"] * 2)
    assert [problem.code for problem in loaded.problems] == ["unknown-target"]
    boxes = [bounds_of(obj) + np.array(obj.location) for obj in loaded.objects]
    assert len(boxes) == 6
    assert not any((a[0] < b[1]).all() and (b[0] < a[1]).all() for a, b in itertools.combinations(boxes, 2))


def test_looks_are_searched_switched_and_kept_across_variants(browser, mod):
    types = [{"code": f"thing{number}", "shapePath": "arm"} for number in range(30)]
    sides = [{"code": "side", "states": ["north", "south"]}]
    junk = {"code": "junk", "class": "BlockClutter", "variantgroups": sides, "attributes": {"types": types}}
    mod.write("blocktypes/junk.json", junk)
    browser.context.window_manager.vsrtx_browser.query = "north thing17"
    browser.ops.vsrtx.open()
    body = browser.context.active_object
    assert body.name == "test:junk-north[type=thing17]"
    layout = settled(panels.VSRTX_PT_variants)
    assert "vsrtx.pick_look" in layout.operators
    assert "thing17" in layout.labels
    browser.ops.vsrtx.pick_look(choice="type", value="=thing3")
    assert body.name == "test:junk-north[type=thing3]"
    switches = switches_of(session.assets(), body.name)
    assert switches.variants["side"]["south"] == "test:junk-south[type=thing3]"


def test_users_are_found_in_slices_when_there_is_much_to_read(browser, monkeypatch):
    browser.ops.vsrtx.open(target="test:textures/skin")
    monkeypatch.setattr(listing, "TICK", 0)
    drawn(panels.VSRTX_PT_users)
    listing.catch_up()
    assert "Reading… 0%" in drawn(panels.VSRTX_PT_users).labels
    settled(panels.VSRTX_PT_users)
    assert rows(browser, "users") == ["test:bot-big", "test:bot-small"]


def test_a_large_game_is_listed_between_redraws(browser, mod):
    for number in range(120):
        mod.cube(f"more{number}", "chalk")
    listing.catch_up()
    browser.context.window_manager.vsrtx_browser.query = "more11"
    assert rows(browser) == [] and "Reading…" in drawn(panels.VSRTX_PT_browser).labels
    background.finish()
    assert "11 found" in settled(panels.VSRTX_PT_browser).labels


def test_a_long_list_says_so_on_a_line_of_its_own(browser, monkeypatch):
    monkeypatch.setattr(listing, "ROWS", 1)
    labels = settled(panels.VSRTX_PT_browser).labels
    assert "Only the first 1 are listed" in labels and any(re.fullmatch(r"\d+ found", label) for label in labels)


@pytest.mark.parametrize(
    ("target", "lines"),
    [
        ("item:game:axe-iron", ("axe-iron", "game")),
        ("game:worldgen/schematics/overground/ruins/farm1", ("farm1", "game overground/ruins")),
        ("game:clutter[type=art/toy1]", ("art/toy1", "clutter")),
        ("game:crate[label=wood]", ("label wood", "crate")),
        ("game:pie-raw[pieSize=1]", ("pie size 1", "pie-raw")),
        ("game:crate[type=oak,lidState=opened,rotten=true]", ("oak, opened, rotten true", "crate")),
    ],
)
def test_a_row_begins_with_what_tells_it_from_its_neighbours(target, lines):
    assert panels._lines(target) == lines
