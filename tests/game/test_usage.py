from pathlib import Path

import numpy as np
import pytest

from tests.rigs import box
from vsrtx_blender.game.search import SearchIndex
from vsrtx_blender.game.switching import switches_of
from vsrtx_blender.game.usage import sampled_texels, usage_of


def patch(mod, code, uv, **texture):
    faces = {"up": {"texture": "#top", "uv": uv, "glow": 30}}
    mod.write(f"shapes/{code}.json", {"elements": [box("e", [0, 0, 0], [4, 4, 4], faces=faces)]})
    textures = {"top": {"base": "sheet", **texture}, "spare": {"base": "spare"}}
    return mod.cube(code, "", drawtype="json", shape={"base": code}, textures=textures)


def texels(mod, texture="test:sheet"):
    return sampled_texels(usage_of(mod.open()).uses(texture), 8, 8)


def test_users_are_those_that_draw_it_as_base_overlay_or_alternate(mod):
    patch(mod, "a", [0, 0, 4, 4], overlays=["moss"], alternates=[{"base": "other"}])
    mod.cube("b", "moss")
    usage = usage_of(mod.open())
    assert usage.targets("test:moss") == ["test:a", "test:b"]
    assert usage.targets("test:other") == ["test:a"]
    assert usage.targets("test:spare") == usage.targets("test:absent") == []
    assert [use.surface.glow for use in usage.uses("test:sheet")] == [30]


def test_sampled_texels_are_the_faces_rectangles(mod):
    patch(mod, "mirrored", [8, 2, 2, 5])
    patch(mod, "point", [14, 14, 14, 14])
    expected = np.zeros((8, 8), bool)
    expected[1:3, 1:4] = expected[7, 7] = True
    assert (texels(mod) == expected).all()
    assert not texels(mod, "test:spare").any()


def test_a_turned_composite_samples_the_unturned_texture(mod):
    patch(mod, "a", [0, 0, 6, 2], rotation=90)
    assert np.argwhere(np.rot90(texels(mod))).tolist() == [[0, 0], [0, 1], [0, 2]]


def test_usage_follows_the_disk(mod):
    mod.cube("a", "moss")
    assets = mod.open()
    assert usage_of(assets).targets("test:moss") == ["test:a"]
    mod.cube("b", "moss")
    assets.refresh()
    assert usage_of(assets).targets("test:moss") == ["test:a", "test:b"]


def test_search_takes_words_in_any_order_and_ranks_whole_words_first():
    names = ["a:ironwood", "a:rock-granite", "b:cobblestone-granite", "b:plate-iron-big", "c:[odd]"]
    find = SearchIndex(names).find
    assert find("") == names
    assert find("Granite rock") == ["a:rock-granite"]
    assert find("iron") == ["b:plate-iron-big", "a:ironwood"]
    assert find("b:*ite") == find("granite -rock") == ["b:cobblestone-granite"]
    assert find("[odd") == find("*[odd]") == ["c:[odd]"]
    assert find("*o" * 40) == []


def test_switching_changes_one_group_or_as_few_as_it_must(mod):
    groups = [{"code": "wood", "states": ["oak", "red-pine"]}, {"code": "lit", "states": ["on", "off"]}]
    mod.cube("lamp", "x", variantgroups=groups, skipVariants=["lamp-red-pine-on"])
    switches = switches_of(mod.open(), "test:lamp-oak-on")
    assert switches.states == {"wood": "oak", "lit": "on"}
    assert switches.variants == {
        "wood": {"oak": "test:lamp-oak-on", "red-pine": "test:lamp-red-pine-off"},
        "lit": {"on": "test:lamp-oak-on", "off": "test:lamp-oak-off"},
    }


def test_reading_in_slices_gives_the_same_users(mod):
    for name in "abc":
        mod.cube(name, "moss")
    usage, slices = usage_of(mod.open()), 1
    while not usage.advance(0):
        slices += 1
    assert slices > 6
    assert (usage.targets("test:moss"), usage.counts("test:moss")) == (["test:a", "test:b", "test:c"], (3, 0))


def test_a_later_run_reads_only_the_variants_that_draw_the_texture(mod, monkeypatch, tmp_path):
    monkeypatch.setattr("vsrtx_blender.game.user_cache.FEWEST_VARIANTS", 0)
    monkeypatch.setattr("vsrtx_blender.game.mods.watch.is_fresh", lambda _: False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    patch(mod, "a", [0, 0, 4, 4], overlays=["moss"])
    mod.cube("b", "moss")
    mod.cube("c", "rock*")
    usage_of(mod.open()).advance()

    usage = usage_of(mod.open())
    assert usage.targets("test:sheet") == ["test:a"] and usage.targets("test:absent") == []
    assert not usage.knows("test:moss")
    assert [use.target for use in usage.uses("test:moss")] == ["test:a", *["test:b"] * 6]
    assert usage.advance() and len(usage.uses("test:moss")) == 7

    mod.write("shapes/a.json", {"elements": [box("e", [0, 0, 0], [4, 4, 4], faces={"up": {"texture": "#spare"}})]})
    assert usage_of(mod.open()).targets("test:spare") == ["test:a"]
    mod.texture("rock2", np.full((2, 2, 4), 255, np.uint8))
    assert usage_of(mod.open()).targets("test:rock2") == ["test:c"]
    for file in (tmp_path / "cache").rglob("*.json"):
        file.write_text("[1")
    assert usage_of(mod.open()).targets("test:moss") == ["test:b"]


@pytest.fixture
def cached_mod(mod, monkeypatch, tmp_path):
    monkeypatch.setattr("vsrtx_blender.game.user_cache.FEWEST_VARIANTS", 0)
    monkeypatch.setattr("vsrtx_blender.game.mods.watch.is_fresh", lambda _: False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    patch(mod, "a", [0, 0, 4, 4])
    mod.cube("b", "moss")
    return mod


def test_recalled_users_follow_a_shape_that_this_run_never_read(cached_mod):
    usage_of(cached_mod.open()).advance()
    assets = cached_mod.open()
    assert usage_of(assets).targets("test:spare") == []
    face = {"up": {"texture": "#spare"}}
    cached_mod.write("shapes/a.json", {"elements": [box("e", [0, 0, 0], [4, 4, 4], faces=face)]})
    assets.refresh(pictures=False)
    assert usage_of(assets).targets("test:spare") == ["test:a"]


def test_users_are_not_remembered_from_a_run_that_found_a_file_locked(cached_mod, monkeypatch):
    def locked(path):
        if path.endswith("shapes/a.json"):
            raise PermissionError
        return Path(path).read_bytes()

    face = {"up": {"texture": "#spare"}}
    cached_mod.write("shapes/a.json", {"elements": [box("e", [0, 0, 0], [4, 4, 4], faces=face)]})
    with monkeypatch.context() as lock:
        lock.setattr("vsrtx_blender.game.mods.containers._read_bytes", locked)
        usage_of(cached_mod.open()).advance()
    assert usage_of(cached_mod.open()).targets("test:spare") == ["test:a"]
