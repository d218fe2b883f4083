import json
import shutil
import subprocess

import bpy
import numpy as np
import pytest
from mathutils import Vector

from tests.authoring.walls import DARK, GREY, PALE, RED, courses, picture, wall
from tests.packs.packing import codes
from tests.projects import map_in, put
from tests.ui.layout import drawn
from vsrtx_blender.authoring.project.skips import read_skips
from vsrtx_blender.cli import main
from vsrtx_blender.ui import background, preferences, session
from vsrtx_blender.ui.board import panels, state
from vsrtx_blender.ui.board.grid import Grid
from vsrtx_blender.ui.board.options import options
from vsrtx_blender.ui.project import watcher
from vsrtx_blender.ui.workbench import focus
from vsrtx_blender.ui.workbench import panels as bench_panels
from vsrtx_blender.ui.workbench.options import options as bench_options

OPS = bpy.ops.vsrtx
WALLS = "test:block/stone/brick/"
HEAD, SWAP, OTHER, NOISE = (WALLS + name for name in ("a1", "a2", "a3", "dust"))
SHIFTED = courses(shift=3)


@pytest.fixture
def loose(addon, mod, tmp_path, monkeypatch):
    """On the board, with no project. a2 has the layout of a1, and a3 has other colours and other joints."""
    monkeypatch.setattr(bpy.utils, "user_resource", lambda kind: str(tmp_path / "config"))
    pictures = {
        HEAD: wall(RED, PALE, grain=0),
        SWAP: wall(GREY, DARK, grain=0),
        OTHER: wall((150, 80, 60), (190, 190, 185), SHIFTED, grain=2),
        NOISE: picture(GREY, grain=30),
    }
    for name, pixels in pictures.items():
        mod.cube(name.rpartition("/")[2], mod.texture(name, pixels))
    preferences.preferences().use_sample_mod = False
    preferences.add_mod(mod.path)
    go("board")
    OPS.open_board()
    yield
    preferences.preferences().mods.clear()
    preferences.preferences().use_sample_mod = True
    session.forget()


@pytest.fixture
def folder(loose, tmp_path):
    OPS.new_project(directory=str(tmp_path / "project"))
    OPS.open_board()
    return tmp_path / "project"


@pytest.fixture(params=["loose", "folder"])
def either(request):
    return request.getfixturevalue(request.param)


def go(place):
    workspace = bpy.context.window.workspace
    for mark in ("board", "workbench"):
        workspace.pop(f"vsrtx_{mark}", None)
    workspace[f"vsrtx_{place}"] = True


def settled():
    """As after a redraw and the timers, which never run without a window."""
    state.current().lay_out(Grid((0, 0, 1000, 700), 96, 12, 32))
    background.finish()
    return state.current()


def statuses():
    review = settled()
    return " ".join(map(review.status, review.board.textures))


def canvas(texture):
    return state.current().recipes.canvas(texture)


def author_head():
    go("workbench")
    OPS.open_texture(texture=HEAD)
    OPS.apply_finish(finish="glaze")
    OPS.select_swatch(swatch=1)
    OPS.apply_finish(finish="sunken-mortar")


def test_one_key_accepts_or_skips_and_moves_on_and_undo_takes_it_back(either):
    OPS.draft(scope="SHOWN")
    assert statuses() == "draft draft draft draft"
    OPS.accept()
    bpy.ops.ed.undo_push()
    OPS.skip("EXEC_DEFAULT", True)
    assert (statuses(), state.current().board.current) == ("accepted skipped draft draft", OTHER)
    assert {"Accept", "Edit"} <= set(drawn(panels.VSRTX_PT_board).labels)
    assert all(drawn(panel).operators for panel in panels.CLASSES)
    bpy.ops.ed.undo()
    assert statuses() == "accepted draft draft draft"
    bpy.ops.ed.redo()
    OPS.back()
    OPS.accept()
    assert statuses() == "accepted accepted draft draft"


def test_other_editors_in_our_workspaces_keep_their_keys(loose):
    polls = {}
    for area in bpy.context.screen.areas:
        with bpy.context.temp_override(area=area):
            polls[area.type] = OPS.accept.poll(), OPS.board_move.poll()
    assert (polls["VIEW_3D"], polls["OUTLINER"]) == ((True, True), (False, False))


def test_a_texture_is_accepted_as_it_is_without_troubling_the_build(folder):
    OPS.accept()
    assert statuses() == "accepted todo todo todo" and not session.problems()
    OPS.give_finish(finish="wood")
    OPS.export_pack()
    assert not session.problems() and map_in(folder / "pack", "stone/brick/a1_m") is None


def test_a_card_shows_the_real_maps_and_follows_the_files(folder):
    before = settled().cards.get(HEAD)
    put(folder, "mine", HEAD, {"finish": "flame"})
    watcher.follow()
    after = settled().cards.get(HEAD)
    assert (after.lit[..., 0] == 255).all() and before.lit[..., 0].mean() < 200
    assert np.array_equal(after.painted, before.painted)
    (folder / "mine.json").write_text('{"recipe": 2, "texture": "' + HEAD + '", "steps": [{"finish": "nothing"}]}')
    watcher.follow()
    assert settled().has_problems(HEAD) and "nothing" in settled().cards.get(HEAD).note


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_two_artists_skips_merge_cleanly(folder):
    def git(*words):
        name = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *name, *words], cwd=folder, check=True, capture_output=True)

    for command in (["init", "-b", "main"], ["add", "-A"], ["commit", "-m", "start"]):
        git(*command)
    for branch, textures in (("one", (HEAD, SWAP)), ("two", (SWAP, OTHER))):
        git("checkout", "-b", branch, "main")
        watcher.follow()
        for texture in textures:
            state.current().board.go_to(texture)
            OPS.skip()
        git("add", "-A")
        git("commit", "-m", branch)
    git("merge", "one", "-m", "both")
    watcher.follow()
    assert statuses() == "skipped skipped skipped todo" and not session.problems()


def test_skips_move_into_a_project(loose, tmp_path):
    OPS.skip()
    OPS.save_as_project(directory=str(tmp_path / "project"))
    assert read_skips(tmp_path / "project") == {HEAD}


def test_the_bench_goes_on_past_skips_and_unreadable_pictures_and_keeps_one_block(either, mod):
    mod.write("textures/block/stone/brick/a25.png", b"not a picture")
    go("workbench")
    OPS.open_board()
    OPS.open_texture(texture=HEAD)
    visited = []
    for verdict in (OPS.skip, OPS.accept, OPS.accept, OPS.back):
        verdict()
        visited.append(focus.in_hand(bpy.context).name)
    assert visited == [SWAP, OTHER, NOISE, OTHER] and bpy.data.objects.keys() == ["test:a3"]


def test_a_family_takes_the_maps_or_the_steps_and_the_doubtful_come_unticked(either):
    author_head()
    OPS.apply_to_family()
    go("board")
    proposal = settled().proposal
    assert (proposal.board.shown, proposal.ticked) == ([SWAP, OTHER, NOISE], {SWAP, OTHER})
    assert settled().cards.get(proposal.followers[OTHER]) and "Apply to 2" in drawn(panels.VSRTX_PT_board).labels
    OPS.accept()
    assert statuses() == "accepted accepted accepted todo"
    for texture, joints in ((SWAP, courses()), (OTHER, SHIFTED)):
        assert np.array_equal(canvas(texture).channel("height"), np.where(joints, 96, 128))
        assert np.array_equal(canvas(texture).channel("roughness"), np.where(joints, 242, 46))
        assert not canvas(texture).stale and "base" not in canvas(texture).edit.maps


def test_later_changes_reach_the_family_and_the_pack_and_a_member_can_differ(folder):
    author_head()
    OPS.apply_to_family()
    go("board")
    OPS.accept()
    assert (
        json.loads((folder / "test/block/stone/brick/a3.json").read_text()).items()
        >= {"like": HEAD, "adapt": True}.items()
    )
    go("workbench")
    OPS.open_texture(texture=OTHER)
    OPS.add_step(kind="LEVELS")
    bpy.context.scene.vsrtx.step.to_1 = 0.5
    assert "Glaze" in drawn(bench_panels.VSRTX_PT_workbench_steps).labels
    assert main(["build", str(folder)]) == 0
    OPS.open_texture(texture=HEAD)
    OPS.change_step(action="CHOOSE", step=0)
    bpy.context.scene.vsrtx.step.finish = "brick"
    assert main(["build", str(folder)]) == 0
    assert [map_in(folder / "pack", f"stone/brick/{name}_m")[1, 0, 0] for name in ("a2", "a3")] == [204, 102]


def test_a_member_that_followed_a_draft_can_become_its_head(folder):
    OPS.draft(scope="SHOWN")
    member = next(name for name in (HEAD, SWAP) if settled().recipes.recipe(name).like)
    former_head, height = settled().recipes.recipe(member).like, canvas(member).channel("height")
    state.current().board.go_to(member)
    OPS.give_finish(finish="glaze")
    OPS.apply_to_family()
    OPS.accept()
    assert settled().recipes.recipe(former_head).like == member and not session.problems()
    assert (canvas(former_head).channel("roughness") == 46).all()
    assert np.array_equal(canvas(member).channel("height"), height)


def test_accepted_work_comes_unticked_and_is_kept_when_it_is_replaced(folder):
    put(folder, "theirs", SWAP, {"finish": "gold"})
    author_head()
    go("board")
    OPS.apply_to_family()
    assert settled().proposal.ticked == {OTHER}
    OPS.board_select(everything=True)
    OPS.accept()
    (kept,) = (problem for problem in session.problems() if problem.code == "kept")
    assert "gold" in (folder / kept.file).read_text() and not canvas(SWAP).channel("metalness").any()


def test_a_selection_takes_a_finish_or_a_pasted_recipe(either):
    OPS.board_select(everything=True)
    OPS.give_finish(finish="iron")
    assert all(canvas(texture).channel("metalness").all() for texture in (HEAD, NOISE))
    author_head()
    go("board")
    state.current().board.go_to(HEAD)
    OPS.copy_recipe()
    OPS.board_move(way="END")
    OPS.paste_recipe()
    OPS.board_cancel()
    assert canvas(NOISE).channel("metalness").all()
    OPS.paste_recipe()
    OPS.accept()
    assert not canvas(NOISE).channel("metalness").any()


def test_one_card_accepts_those_that_follow_it_and_shows_the_rest_of_its_family_next(folder):
    OPS.draft(scope="SHOWN")
    settled()
    options(bpy.context).heads_only = True
    assert state.current().board.targets() == [HEAD, SWAP, OTHER]
    OPS.accept()
    assert statuses() == "accepted accepted draft draft" and state.current().board.current == OTHER
    OPS.accept()
    assert statuses() == "accepted accepted accepted draft"


def test_candidates_go_round_with_their_reasons_and_only_untouched_drafts_are_redone(either):
    state.current().board.go_to(NOISE)
    OPS.draft(scope="SHOWN")
    first, reasons = settled().recipes.recipe(NOISE).steps, []
    while not reasons or state.current().recipes.recipe(NOISE).steps != first:
        OPS.next_candidate()
        reasons.append(settled().cards.get(NOISE).note)
        assert len(reasons) <= 4
    assert len(set(reasons)) == len(reasons) > 1 and all(reasons)
    OPS.next_candidate()
    picked = state.current().recipes.recipe(NOISE).steps
    OPS.draft(scope="REDO")
    assert settled().recipes.recipe(NOISE).steps == picked != first
    options(bpy.context).order = "certainty"
    certainties = [state.current().recipes.recipe(name).drafted.certainty for name in state.current().board.shown]
    assert certainties == sorted(certainties) and certainties[0] < certainties[-1]


def test_redone_drafts_follow_accepted_work(folder):
    OPS.draft(scope="SHOWN")
    settled()
    state.current().board.go_to(SWAP)
    OPS.give_finish(finish="glaze")
    before = canvas(OTHER).channel("roughness").mean()
    OPS.draft(scope="REDO")
    assert statuses() == "draft accepted draft draft" and canvas(OTHER).channel("roughness").mean() < before - 50


def test_problems_follow_authoring_are_grouped_fixed_together_and_outlast_an_opening(folder):
    def part_metal():
        return sum(problem.code == "part-metal" for problem in session.problems())

    put(folder, "all", WALLS + "*", {"metalness": 0.6})
    OPS.validate()
    watcher.follow()
    settled()
    OPS.open(target="test:a1")
    assert part_metal() == 4
    assert "Part metal (4)" in drawn(bpy.types.VSRTX_PT_problems).labels
    OPS.apply_finish(finish="stone")
    assert not settled().has_problems(HEAD) and part_metal() == 3
    OPS.fix_problems(code="part-metal")
    settled()
    assert "part-metal" not in codes(session.problems()) and (canvas(NOISE).channel("metalness") == 255).all()
    OPS.apply_finish(finish="lamp")
    OPS.unset_scalar(field="emissiveNits")
    assert settled().has_problems(HEAD) and "mask-without-nits" in codes(session.problems())


def test_accepting_keeps_the_next_row_in_sight_and_a_click_moves_nothing(loose):
    review, column = settled(), Grid((0, 0, 130, 300), 96, 12, 32)
    assert (column.columns, column.rows, review.lay_out(column).first_row) == (1, 2, 0)
    review.board.go(1)
    assert review.lay_out(column).first_row == 0
    for first_row in (2, 2):
        OPS.accept()
        assert review.lay_out(column).first_row == first_row


def test_a_level_texture_does_not_open_as_a_blank_height(loose):
    author_head()
    for texture, view in ((HEAD, "height"), (NOISE, "colour")):
        bench_options(bpy.context).view = "height"
        OPS.open_texture(texture=texture)
        assert bench_options(bpy.context).view == view


@pytest.mark.parametrize(("side", "outwards"), [("north", (0, 1, 0)), ("west", (-1, 0, 0)), ("south", (0, -1, 0))])
def test_the_view_goes_round_to_a_texture_that_faces_away(loose, mod, side, outwards):
    dial = mod.texture("test:block/dial", picture(GREY))
    mod.cube("meter", "", textures={"all": {"base": HEAD}, side: {"base": dial}})
    session.forget()
    go("workbench")
    view = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D").spaces.active.region_3d
    view.view_rotation = Vector((1, -1, 1)).to_track_quat("Z", "Y")
    OPS.open_texture(texture=dial)
    to_eye = view.view_rotation @ Vector((0, 0, 1))
    assert (to_eye.dot(outwards), to_eye.z) == pytest.approx((3**-0.5, 3**-0.5), abs=1e-4)
    assert side != "south" or to_eye.x > 0


def test_accepting_names_the_draft_that_goes_with_it(folder, capfd):
    put(folder, "head", HEAD, {"finish": "brick"}, draft=True)
    put(folder, "swap", SWAP, like=HEAD, draft=True)
    watcher.follow()
    settled().board.go_to(SWAP)
    OPS.accept()
    assert "Accepted a2, and a1 that it follows" in capfd.readouterr().out
