"""A .blend as a view of its project."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.packs.packing import FLAT, MATTE, codes, contents, painted
from tests.projects import A, B, bricks, map_in, put, start
from vsrtx_blender import api
from vsrtx_blender.cli import main
from vsrtx_blender.packs.projects import open_project
from vsrtx_blender.scene import bindings, exporting, project_link
from vsrtx_blender.scene.conflicts import conflicts

HAND_WRITTEN = """{
  // Agreed with the others.
  recipe: 1, texture: 'test:block/a', x-owner: 0,
  steps: [
    // The body.
    {finish: 'brick', note: 'matte'},
    {roughness: 1, where: {tone: [0, .2]}}, // The joints.
  ],
}
""".replace("x-owner", "'x-owner'")


@pytest.fixture
def project(blender, mod, tmp_path):
    return start(mod, tmp_path / "project")


def edit(assets, texture=A):
    return api.edit(assets, texture.replace(":", ":textures/"))


def roughness_on(obj):
    m = bindings.Shader().shade(bindings.binding_of(obj.material_slots[0].material)).m
    return None if m is None else int(m[0, 0, 0])


def steps_in(project):
    return json.loads((project / "test/block/a.json").read_text())["steps"]


def test_each_call_is_one_step_in_the_file_and_a_build_gives_what_it_shows(project):
    a = edit(api.open_project(project))
    a.apply(finish="brick")
    a.apply({"tone": [0, 0.2]}, height=-0.5)
    assert a.get_steps() == steps_in(project) == [{"finish": "brick"}, {"height": -0.5, "where": {"tone": [0, 0.2]}}]
    a.set_channel("metalness", np.zeros((16, 16), np.uint8))
    a.set_map("m", painted(a.get_map("m"), (5, 5, 0), 9))
    a.set_scalars(ior=2)
    for baked in (False, True):
        a.bake(strength=2) if baked else None
        a.apply({"rect": [0, 8, 4, 1]}, height=0.25 + baked)
        assert (a.get_map("n")[2, 0, 1] != 128) == baked
        assert main(["build", str(project)]) == 0
        assert all(np.array_equal(map_in(project / "pack", f"a_{kind}"), a.get_map(kind)) for kind in "nm")
    assert len(a.get_steps()) == 7


def test_changing_the_first_step_keeps_the_later_ones_and_a_step_with_a_png_can_come_back(project):
    assets = api.open_project(project)
    a, n = edit(assets), painted(FLAT, (1, 1), (140, 128, 254, 130))
    a.apply(roughness=0.2)
    a.apply({"texels": [[0, 0]]}, roughness=1)
    a.set_map("n", n)
    steps = a.get_steps()
    a.set_steps([])
    assert not list((project / "test").rglob("*.png"))
    for texture in (a, edit(assets, B)):
        texture.set_steps([{"roughness": 0.4}, *steps[1:]])
        assert texture.get_map("m")[0, :2, 0].tolist() == [255, 102] and np.array_equal(texture.get_map("n"), n)
    before = contents(project)
    with pytest.raises(api.VsrtxError, match="step 1"):
        a.set_steps([{"finish": "stoen"}])
    assert contents(project) == before


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_order_and_unknown_keys_stay(project, line_end):
    file = project / "mine.json5"
    file.write_bytes(HAND_WRITTEN.replace("\n", line_end).encode())
    a = edit(api.open_project(project))
    body, joints = a.get_steps()
    a.set_steps([joints, body | {"finish": "wood"}, {"metalness": 0}])
    expected = HAND_WRITTEN.replace("    // The body.\n    {finish: 'brick', note: 'matte'},\n", "").replace(
        "joints.\n", 'joints.\n    // The body.\n    {finish: "wood", note: \'matte\'},\n    {"metalness": 0},\n'
    )
    assert file.read_bytes() == expected.replace("recipe: 1", "recipe: 2").replace("\n", line_end).encode()


def test_an_action_starts_from_the_file_and_open_blocks_follow_it(project):
    assets = api.open_project(project)
    blocks = [api.load(assets, f"test:{name}").objects[0] for name in "ab"]
    a = edit(assets)
    put(project, "b", B, like=A)
    a.apply(roughness=0.2)
    assert list(map(roughness_on, blocks)) == [51, 51]
    put(project, "test/block/a", A, {"roughness": 0.4})
    project_link.current().follow()
    assert list(map(roughness_on, blocks)) == [102, 102]
    put(project, "test/block/a", A, {"roughness": 0.6})
    a.apply(metalness=0)
    assert steps_in(project) == [{"roughness": 0.6}, {"metalness": 0}]
    a.revert()
    assert list(map(roughness_on, blocks)) == [None, None]
    assert b"0.6" in b"".join(contents(project / ".vsrtx/kept").values())


def test_an_unreadable_file_is_never_written_and_its_texture_stays_as_it_was(project):
    assets = api.open_project(project)
    block, a = api.load(assets, "test:a").objects[0], edit(assets)
    a.apply(roughness=0.2)
    (project / "test/block/a.json").write_text("{recipe: 2,")
    before = contents(project)
    for action in (lambda: a.apply(roughness=1), a.revert, a.bake):
        with pytest.raises(api.VsrtxError, match=r"a\.json: ends too early"):
            action()
    project_link.current().follow()
    assert contents(project) == before and roughness_on(block) == a.get_map("m")[0, 0, 0] == 51


def test_tweaking_a_member_keeps_the_familys_maps(project):
    family = put(project, "all", "test:block/*", {"roughness": 0.2}, {"height": [-0.3, 0.3]})
    a = edit(assets := api.open_project(project))
    n = a.get_map("n")
    a.apply({"texels": [[0, 0]]}, roughness=1)
    family.write_text(family.read_text().replace("0.2", "0.4"))
    assert api.export_pack(assets, project / "pack") == []
    assert np.array_equal(map_in(project / "pack", "a_n"), n) and np.ptp(n[..., 1]) > 0
    assert map_in(project / "pack", "a_m")[0, :2, 0].tolist() == [255, 102]
    assert [step.origin for step in a.canvas.all_steps()] == [str(family)] * 2 + [""]


def test_loaded_maps_are_copied_in_and_ship_only_once_changed(project, mod):
    n = painted(FLAT, (1, 1), (140, 128, 254, 128))
    mod.texture("block/a", n=n, m=MATTE)
    a = edit(assets := api.open_project(project))
    a.set_scalars(ior=2)
    assert a.get_steps()[0]["from"] == "test" and api.export_pack(assets, project / "pack") == []
    assert not list((project / "pack").rglob("*.png"))
    a.apply({"texels": [[0, 0]]}, roughness=1)
    assert codes(api.export_pack(assets, project / "pack")) == ["other-mods-pixels"]
    assert map_in(project / "pack", "a_m")[0, :2, 0].tolist() == [255, 200] and map_in(project / "pack", "a_n") is None
    shutil.rmtree(mod.path / "assets/test/materials")
    assert np.array_equal(edit(assets).get_map("n"), n)


def test_undo_rewrites_a_file_only_while_it_holds_what_the_action_wrote(blender, project):
    assets, undo = api.open_project(project), blender.ops.ed
    api.load(assets, "test:a")
    a, file = edit(assets), project / "test/block/a.json"
    undo.undo_push()
    for roughness in (0.2, 0.4):
        a.apply(roughness=roughness)
        undo.undo_push()
    both = file.read_bytes()
    undo.undo()
    assert steps_in(project) == [{"roughness": 0.2}]
    undo.undo()
    assert not file.exists()
    undo.redo()
    undo.redo()
    assert file.read_bytes() == both
    put(project, "test/block/a", A, {"roughness": 1})
    undo.undo()
    assert steps_in(project) == [{"roughness": 1}] and roughness_on(blender.data.objects["test:a"]) == 255


def test_an_older_blend_takes_the_projects_recipes_and_a_copy_follows_its_own_project(blender, project, tmp_path):
    assets = api.open_project(project)
    api.load(assets, "test:a")
    edit(assets).apply(roughness=0.2)
    blender.ops.wm.save_as_mainfile(filepath=str(project / "work.blend"), compress=False)
    assert str(project).encode() not in (project / "work.blend").read_bytes().replace(
        str(project / "work.blend").encode(), b""
    )
    edit(assets).apply(roughness=0.4)
    clone = shutil.copytree(project, tmp_path / "clone")
    before = contents(project)
    blender.ops.wm.open_mainfile(filepath=str(clone / "work.blend"))
    assert roughness_on(blender.data.objects["test:a"]) == 102 and contents(clone) == before
    (tmp_path / "other/place").mkdir(parents=True)
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "other/place/work.blend"))
    blender.ops.wm.revert_mainfile()
    edit(api.open_assets([tmp_path / "mod"])).apply(roughness=1)
    assert len(steps_in(clone)) == 3 and contents(project) == before


def test_a_file_whose_project_is_lost_still_shows_it_and_can_keep_it(blender, project, mod, tmp_path):
    assets = api.open_project(project)
    api.load(assets, "test:a")
    edit(assets).apply(roughness=0.2)
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    shutil.rmtree(project)
    blender.ops.wm.revert_mainfile()
    with pytest.raises(api.VsrtxError, match="is this file's project, but is not there"):
        edit(mod.open()).apply(metalness=0)
    project_link.detach()
    edit(mod.open()).apply(metalness=0)
    assert roughness_on(blender.data.objects["test:a"]) == 51


@pytest.mark.parametrize(("side", "winner", "loser"), [("keep_mine", 51, b"0.4"), ("take_theirs", 102, b"0.2")])
@pytest.mark.parametrize("cause", ["blend", "merge"])
def test_a_conflict_shows_both_sides_and_keeps_the_loser(project, mod, cause, side, winner, loser):
    file = put(project, "a", A, {"roughness": 0.4})
    if cause == "blend":
        edit(mod.open()).apply(roughness=0.2)
    else:
        marked = '<<<<<<< HEAD\n"roughness": 0.2\n||||||| base\n"roughness": 1\n=======\n"roughness": 0.4\n>>>>>>> main'
        file.write_text(file.read_text().replace('   "roughness": 0.4', marked))
    assets = api.open_project(project)
    assert assets.problems
    (conflict,) = conflicts(assets, None, [])
    assert [material.m[0, 0, 0] for material in conflict.sides()] == [51, 102]
    (kept,) = getattr(conflict, side)()
    with open(kept.file, "rb") as copy:  # noqa: PTH123
        assert loser in copy.read()
    assert edit(assets).get_map("m")[0, 0, 0] == winner and not conflicts(assets, None, [])


@pytest.mark.parametrize(("side", "winner"), [("keep_mine", 51), ("take_theirs", 200)])
def test_a_map_painted_in_the_pack_is_a_conflict_until_a_side_is_chosen(project, side, winner):
    assets, pack = api.open_project(project), project / "pack"
    edit(assets).apply(roughness=0.2)
    api.export_pack(assets, pack)
    from PIL import Image

    Image.fromarray(MATTE).save(next(pack.rglob("a_m.png")))
    (conflict,) = conflicts(assets, pack, api.export_pack(assets, pack))
    assert [material.m[0, 0, 0] for material in conflict.sides()] == [51, 200]
    assert codes(getattr(conflict, side)()) == ["kept"]
    assert api.export_pack(assets, pack) == []
    assert map_in(pack, "a_m")[0, 0, 0] == edit(assets).get_map("m")[0, 0, 0] == winner
    edit(assets).apply(roughness=0)
    assert api.export_pack(assets, pack) == []


def test_loose_pictures_of_one_name_are_edited_apart(blender, mod, tmp_path):
    from PIL import Image

    files = [tmp_path / folder / "top.png" for folder in ("oak", "iron")]
    for shade, file in zip((200, 120), files, strict=True):
        file.parent.mkdir()
        Image.fromarray(bricks(shade)).save(file)
        api.edit(mod.open(), file).apply(roughness=shade / 255)
    Image.fromarray(bricks(10)).save(files[1])
    assert [api.edit(mod.open(), file).name for file in files] == ["loose:top", "loose:top-2"]
    assert [roughness_on(api.load(mod.open(), file).objects[0]) for file in files] == [200, 120]


def save_grey(file, grey):
    Image.new("RGBA", (16, 16), (grey, 0, 0, 255)).save(file, "PNG")


@pytest.mark.parametrize("name", ["mine.png", "MINE.PNG"])
def test_the_artists_own_png_is_followed_and_outlasts_its_step(project, name):
    put(project, "a", A, {"maps": {"m": name}})
    save_grey(project / name, 9)
    assets = api.open_project(project)
    (block,) = api.load(assets, "test:a").objects
    project_link.current().follow()
    save_grey(project / name, 77)
    assert project_link.current().follow() and roughness_on(block) == 77
    edit(assets).set_steps([])
    assert (project / name).exists()


@pytest.mark.parametrize(
    "steps",
    [
        [{"paint": "roughness", "legend": {"A": 1, "a": 0.4}, "rows": ["Aa"]}],
        [{"paint": "roughness", "legend": {"a": 1}, "rows": ["a"]}],
        [{"finish": "flame", "kelvin": None}],
    ],
)
def test_a_hand_written_file_comes_to_mean_exactly_the_new_steps(project, steps):
    a = edit(api.open_project(project))
    for before in ({"paint": "roughness", "legend": {"A": 1, "B": 0}, "rows": ["A"]}, {"finish": "flame"}):
        put(project, "test/block/a", A, before)
        a.set_steps(steps)
        assert steps_in(project) == steps


def test_a_recipe_in_capitals_with_notes_all_over_takes_a_step_with_a_png(project):
    (project / "a.json").write_text(
        '{Recipe: 2, Texture: "test:block/a", bake: {note: 1}, scalars: {note: 1}, seed: {note: 1},'
        'Steps: [{Finish: "stone", where: {note: "dark", tone: [0, 0.2]}}]}'
    )
    edit(api.open_project(project)).set_map("m", MATTE)
    assert not open_project(project).project.problems and main(["build", str(project)]) == 0
    assert np.array_equal(map_in(project / "pack", "a_m"), MATTE)
    assert (project / "a.json").read_text().count("note") == 4


def test_a_new_step_is_placed_on_a_resized_picture_where_no_earlier_one_names_places(project, mod):
    assets = api.open_project(project)
    edit(assets).apply(roughness=1)
    mod.texture("block/a", bricks(200, 32))
    edit(assets).apply({"rect": [30, 0, 1, 1]}, roughness=0)
    assert edit(assets).get_map("m")[0, 30:, 0].tolist() == [0, 255]


def test_like_follows_a_repaint_of_the_other_picture(project, mod):
    put(project, "a", A, {"roughness": 0}, {"roughness": 1, "where": {"colour": "#646464"}})
    put(project, "b", B, like=A)
    b = edit(api.open_project(project), B)
    assert b.get_map("m")[3, 0, 0] == 255
    mod.texture("block/a", bricks(200).transpose(1, 0, 2).copy())
    assert b.get_map("m")[[3, 0], [0, 3], 0].tolist() == [0, 255]


def test_a_new_recipe_that_is_deleted_at_once_is_gone(project):
    assets = api.open_project(project)
    edit(assets, B).apply(roughness=1)
    edit(assets).apply(roughness=1)
    (project / "test/block/a.json").unlink()
    assert not codes(api.export_pack(assets, project / "pack")) and map_in(project / "pack", "a_m") is None


def test_a_project_that_is_moved_while_open_is_not_started_again_in_its_old_place(project, tmp_path):
    assets = api.open_project(project)
    (block,), a = api.load(assets, "test:a").objects, edit(assets)
    a.apply(roughness=0.2)
    project.rename(tmp_path / "moved")
    for action in (project_link.current().follow, lambda: a.apply(metalness=1)):
        with pytest.raises(api.VsrtxError, match="not there"):
            action()
    project_link.detach()
    assert roughness_on(block) == 51 and not project.exists()


@pytest.mark.parametrize("by", ["a member's change", "saving as a project"])
def test_a_draft_that_was_changed_by_hand_is_kept_when_a_recipe_takes_its_file(project, mod, by):
    draft = put(project, "test/block/a", A, {"roughness": 0.123}, draft=True).read_bytes()
    if by == "saving as a project":
        edit(api.open_assets([mod.path])).apply(roughness=1)
        exporting.save_as_project(open_project(project))
    else:
        put(project, "all", "test:block/*", {"finish": "stone"})
        edit(api.open_project(project)).apply(roughness=1)
    (notice,) = project_link.current().notices
    assert Path(notice.file).read_bytes() == draft and steps_in(project) == [{"roughness": 1}]


def test_a_recipe_that_git_brings_back_without_its_png_gets_it_again(project):
    a, file = edit(api.open_project(project)), project / "test/block/a.json"
    a.set_map("m", MATTE)
    recipe = file.read_bytes()
    a.revert()
    file.write_bytes(recipe)
    assert main(["build", str(project)]) == 0 and np.array_equal(map_in(project / "pack", "a_m"), MATTE)
