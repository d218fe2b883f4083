"""The API as a script uses it, slips included."""

import numpy as np
import pytest

from tests.mods import solid
from vsrtx_blender import api
from vsrtx_blender.scene import settings
from vsrtx_blender.scene.working_copy import store
from vsrtx_blender.shading.images import images_in

GREY = solid((90, 90, 90, 255))


@pytest.fixture
def rock(blender, mod):
    return mod.cube("rock", mod.texture("rock", GREY))


def pictures(obj):
    return images_in(obj.data.materials[0].node_tree)


@pytest.mark.parametrize(
    "call",
    [
        lambda assets: api.load("mod.zip", "test:rock"),
        lambda assets: api.load(assets, ["test:rock"]),
        lambda assets: api.load(assets, "test:rock", collection="Collection"),
        lambda assets: api.edit(assets, None),
        lambda assets: api.list_targets([assets]),
        lambda assets: api.export_pack(assets, ""),
        lambda assets: api.export_pack("out", assets),
        lambda assets: api.set_runtime(api.load(assets, "test:rock"), glow=9),
        lambda assets: api.set_runtime([], kelvin="hot"),
    ],
)
def test_a_wrong_argument_is_explained(rock, mod, call):
    with pytest.raises(api.VsrtxError, match="Give "):
        call(mod.open())


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        ({"solidglass": True}, "Did you mean solid_glass"),
        ({"look": "shiny"}, "one of vanilla, fallback, authored"),
        ({"view": None}, "one of shaded"),
        ({"solid_glass": "false"}, "True or False"),
        ({"rainfall": 180}, "from 0 to 1"),
        ({"celsius": float("nan")}, "from -100 to 100"),
        ({"torch_lumens": None}, "a number"),
        ({"lanterns": [1]}, "a list of names"),
    ],
)
def test_a_wrong_setting_is_refused_and_not_stored(blender, wrong, advice):
    before = settings.current()
    with pytest.raises(api.VsrtxError, match=advice):
        api.change_settings(planned_rules=True, **wrong)
    assert settings.current() == before


def test_settings_are_taken_as_scripts_write_them(blender):
    api.change_settings(look="Vanilla", solid_glass=np.True_, rainfall=np.float32(0.5), lanterns="Lamp-*")
    api.change_settings(mask_only_textures=["m:textures/wick"], year_fraction=None)
    now = settings.current()
    assert (now.look, now.solid_glass, now.rainfall) == ("vanilla", True, 0.5)
    assert (now.lanterns, now.mask_only_textures) == (("game:lamp-*",), ("m:wick",))


def test_editing_sees_a_map_that_was_saved_since_opening(rock, mod):
    assets = mod.open()
    api.edit(assets, "test:textures/rock")
    mod.texture("rock", m=solid((7, 0, 0, 255)))
    assert api.edit(assets, "test:textures/rock").get_map("m")[0, 0].tolist() == [7, 0, 0, 255]


def test_a_block_appended_from_another_file_lends_its_edits_to_no_new_one(blender, rock, mod, tmp_path):
    (obj,) = api.load(mod.open(), rock).objects
    unedited = pictures(obj)
    api.edit(mod.open(), "test:textures/rock").set_map("base", solid((200, 0, 0, 255)))
    edited = pictures(obj)
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    blender.ops.wm.read_homefile(use_empty=True)
    with blender.data.libraries.load(str(tmp_path / "a.blend")) as (there, here):
        here.objects = there.objects
    assert pictures(here.objects[0]) == edited != unedited
    assert pictures(api.load(mod.open(), rock).objects[0]) == unedited
    api.change_settings(solid_glass=True)
    assert pictures(here.objects[0]) == edited


def test_the_user_s_copy_of_a_material_is_not_handed_to_the_next_block(rock, mod):
    original = api.load(mod.open(), rock).objects[0].data.materials[0]
    original.copy()
    assert api.load(mod.open(), rock).objects[0].data.materials[0] == original


def test_loading_says_what_was_left_out(rock, mod, tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK")
    mod.write("patches/a.json", "[{op: ")
    mod.write("shapes/empty.json", {"elements": []})
    loaded = api.load(api.open_assets([mod.path, tmp_path / "cut.zip"]), "test:shapes/empty")
    assert [problem.code for problem in loaded.problems] == ["bad-origin", "broken-json", "nothing-drawn"]
    assert {problem.severity for problem in loaded.problems} == {"warning"}


def test_holes_are_laid_to_the_plain_texture(blender, mod):
    mod.texture("grate", solid((9, 9, 9, 0)))
    (problem,) = api.load(mod.open(), mod.cube("grate", "grate@90")).problems
    assert (problem.code, problem.texture) == ("holes-in-opaque", "test:grate")


def test_a_newer_file_is_saved_whole(addon, rock, mod, tmp_path, capfd):
    api.load(mod.open(), rock).objects[0].data.materials.clear()
    next(iter(store.datablocks()))["vsrtx_format"] = store.FORMAT + 1
    addon.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    assert (len(addon.data.materials), "Traceback" in capfd.readouterr().err) == (1, False)
