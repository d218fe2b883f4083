import json
import shutil

import bpy
import numpy as np
import pytest

from tests.packs.packing import codes, contents
from tests.projects import A, bricks, map_in, put
from tests.ui.layout import drawn
from vsrtx_blender.cli import main
from vsrtx_blender.ui import preferences, session
from vsrtx_blender.ui.project import watcher
from vsrtx_blender.ui.workbench import focus

OPS = bpy.ops.vsrtx


@pytest.fixture
def folder(addon, mod, tmp_path, monkeypatch):
    monkeypatch.setattr(bpy.utils, "user_resource", lambda kind: str(tmp_path / "config"))
    for name, shade in (("a", 200), ("b", 120)):
        mod.cube(name, mod.texture(f"block/{name}", bricks(shade)))
    preferences.add_mod(mod.path)
    OPS.open(target="test:a")
    yield tmp_path / "project"
    preferences.preferences().mods.clear()
    session.forget()


def steps(folder):
    return json.loads((folder / "test/block/a.json").read_text())["steps"]


def roughness():
    """Of a brick, and of the mortar."""
    return focus.in_hand(bpy.context).canvas.channel("roughness")[2:4, 0].tolist()


def panel(name):
    return drawn(getattr(bpy.types, f"VSRTX_PT_{name}"))


def test_steps_are_layers_that_can_be_hidden_moved_retuned_and_given_other_texels(folder):
    OPS.new_project(directory=str(folder))
    OPS.apply_finish(finish="wood")
    OPS.apply_finish(finish="glaze")
    OPS.select_swatch(swatch=0)
    OPS.apply_finish(finish="mortar")
    OPS.shift_height(amount=-0.25)
    OPS.shift_height(amount=-0.25)
    mortar = {"where": {"colour": ["#646464"]}}
    assert steps(folder) == [{"finish": "glaze"}, {"finish": "mortar", **mortar}, {"raise": -0.5, **mortar}]
    assert {"Glaze", "Mortar on one colour", "Lower 0.5 on one colour"} <= set(panel("steps").labels)
    settings = bpy.context.scene.vsrtx.step
    OPS.change_step(action="CHOOSE", step=0)
    settings.finish = "stone"
    assert roughness() == [191, 242]
    settings.roughness_0 = 0.2
    assert roughness() == [51, 242] and steps(folder)[0] == {"finish": "stone", "roughness": 0.2}
    for action, expected in (("UP", [51, 51]), ("HIDE", [217, 242]), ("HIDE", [51, 51]), ("DOWN", [51, 242])):
        OPS.change_step(action=action)
        assert roughness() == expected
    OPS.select_texels(action="NONE")
    OPS.change_step(action="SELECT", step=1)
    OPS.select_texels(action="INVERT")
    OPS.change_step(action="DUPLICATE")
    OPS.change_step(action="PLACE")
    OPS.change_step(action="DELETE", step=1)
    assert roughness() == [242, 51] and len(steps(folder)) == 3


def test_inherited_steps_say_where_they_come_from_and_an_idle_one_is_flagged(folder):
    OPS.new_project(directory=str(folder))
    put(folder, "bricks", "test:block/*", {"finish": "brick"})
    put(folder, "a", A, {"finish": "rust", "where": {"colour": "#010203"}}, inherit=True)
    watcher.follow()
    said = " ".join(panel("steps").labels)
    assert "Brick" in said and "Inherits from bricks.json" in said and "It chooses no texels" in said


def test_save_as_project_moves_the_recipes_out_and_answers_for_the_pack(folder, tmp_path):
    bpy.context.scene.vsrtx.packs.destination = str(tmp_path / "pack")
    OPS.apply_finish(finish="wood")
    OPS.export_pack()
    OPS.apply_finish(finish="glaze")
    assert "vsrtx.save_as_project" in panel("project").operators
    OPS.save_as_project(directory=str(folder))
    assert steps(folder) == [{"finish": "glaze"}] and main(["build", str(folder)]) == 0
    assert map_in(tmp_path / "pack", "a_m")[0, 0, 0] == 46
    OPS.close_project()
    assert focus.in_hand(bpy.context).canvas.steps == ()


def test_a_conflict_is_settled_from_its_panel(folder):
    OPS.apply_finish(finish="wood")
    put(folder, "a", A, {"finish": "glaze"})
    OPS.open_project(directory=str(folder))
    assert roughness() == [46, 46] and {"Keep Mine", "Take Theirs"} <= set(panel("conflicts").labels)
    OPS.settle_conflict(side="MINE")
    assert roughness() == [166, 166] and not panel("conflicts").labels and "kept" in codes(session.problems())


def test_a_finish_of_ones_own_goes_into_the_project_that_uses_it(folder, tmp_path):
    for value in (0.2, 0.4):
        OPS.save_finish(roughness=value)
    OPS.new_project(directory=str(folder))
    OPS.apply_finish(finish="my-finish-2")
    shutil.rmtree(tmp_path / "config")
    assert list(json.loads((folder / "finishes.json").read_text())["finishes"]) == ["my-finish-2"]
    assert main(["build", str(folder)]) == 0 and map_in(folder / "pack", "a_m")[0, 0, 0] == 102


@pytest.mark.parametrize("in_project", [True, False])
def test_work_in_a_copy_never_writes_to_the_original(folder, tmp_path, in_project):
    if in_project:
        OPS.new_project(directory=str(folder))
    else:
        bpy.context.scene.vsrtx.packs.destination = str(folder / "pack")
    OPS.send_channels(directory="" if in_project else str(folder / "channels"))
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "work.blend"))
    copy, before = shutil.copytree(folder, tmp_path / "copy"), contents(folder)
    bpy.ops.wm.open_mainfile(filepath=str(copy / "work.blend"))
    (copy / "older").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(copy / "older/work.blend"))
    OPS.apply_finish(finish="glaze")
    OPS.send_channels(directory="")
    OPS.export_pack()
    assert contents(folder) == before and map_in(copy / "pack", "a_m")[0, 0, 0] == 46
    assert contents(copy / "channels") != contents(folder / "channels")


def test_open_blocks_wear_a_pack_as_soon_as_it_is_opened(folder, mod, tmp_path):
    put(tmp_path / "recipes", "a", A, {"roughness": 0.2}, {"height": [-0.3, 0.3]})
    assert main(["build", str(tmp_path / "recipes"), "-a", str(mod.path), "-o", str(tmp_path / "pack")]) == 0
    n = map_in(tmp_path / "pack", "a_n")
    OPS.open_pack(filepath=str(tmp_path / "pack"))
    focus.forget()
    assert roughness() == [51, 51]
    OPS.apply_finish(finish="glaze")
    OPS.export_pack()
    assert map_in(tmp_path / "pack", "a_m")[0, 0, 0] == 46 and np.array_equal(map_in(tmp_path / "pack", "a_n"), n)


def test_the_steps_panel_draws_whatever_a_recipe_may_hold(folder):
    OPS.new_project(directory=str(folder))
    for step in (
        {"maps": {}, "from": {"n": [5]}},
        {"finish": "stone", "levels": [2, 3], "seed": 1e30},
        {"height": 1, "where": {"note": "joints", "Tone": [0, 0.2]}},
    ):
        put(folder, "a", A, step)
        watcher.follow()
        assert "label" in panel("steps").properties
    assert "Height 1 on dark tones" in panel("steps").labels


def test_a_new_project_takes_in_what_was_tried_before_it(folder):
    OPS.apply_finish(finish="wood")
    OPS.new_project(directory=str(folder))
    assert steps(folder) == [{"finish": "wood"}] and not panel("conflicts").operators


def test_a_typed_name_makes_the_projects_folder_and_the_home_folder_is_refused(folder, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir(exist_ok=True)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    with pytest.raises(RuntimeError, match="Type a name for a new folder"):
        bpy.ops.vsrtx.new_project(directory=str(home))
    assert not (home / "vsrtx-project.json").exists()
    bpy.ops.vsrtx.new_project(directory=str(home), filename="kiln")
    assert json.loads((home / "kiln" / "vsrtx-project.json").read_bytes())["name"] == "kiln"
