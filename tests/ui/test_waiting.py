"""Long operators, taken a step at a time as a window takes them, and stopped after every one."""

import shutil
import time
from functools import partial
from itertools import count, islice

import bpy
import pytest

from tests.packs.packing import GREY
from tests.projects import put
from vsrtx_blender import register, unregister
from vsrtx_blender.cli import main
from vsrtx_blender.files import cache_folder
from vsrtx_blender.game.formats import png
from vsrtx_blender.game.usage import Usage
from vsrtx_blender.long_work import Preparation, finished
from vsrtx_blender.ui import background, preferences, session, waiting
from vsrtx_blender.ui.packs import exporting

NAMES = [f"test:block/{name}" for name in "abc"]
MAPS = "assets/test/materials/textures/block"
RUN = bpy.ops.vsrtx


@pytest.fixture
def desk(addon, mod, tmp_path, monkeypatch):
    """A project whose pack is behind its recipes, and a game to install it in."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    holed = GREY.copy()
    holed[0, 0, 3] = 0  # so that the checks ask who draws it
    for name in [*NAMES, "test:block/undrafted", "test:block/undrafted2"]:
        mod.texture(name, holed)
        mod.cube(name.rpartition("/")[2], name.partition(":")[2])
    desk, kept = tmp_path / "desk", preferences.preferences()
    for folder in ("game/assets/game", "game/assets/survival", "data/Mods"):
        (desk / folder).mkdir(parents=True)
    shutil.copytree(mod.path, desk / "data/Mods/mod")
    kept.use_sample_mod, kept.game_path, kept.data_path = False, str(desk / "game"), str(desk / "data")
    RUN.new_project(directory=str(desk / "project"))
    for roughness in (0.2, 0.8):
        if roughness == 0.8:
            RUN.export_pack(filepath=str(desk / "pack.zip"))
            RUN.export_pack(filepath=str(desk / "project/pack"))
        for name in NAMES:
            put(desk / "project", name[-1], name, {"roughness": roughness, "metalness": 0.4})
    yield desk
    kept = preferences.preferences()
    kept.mods.clear()
    kept.use_sample_mod, kept.game_path, kept.data_path = True, "", ""
    session.forget()


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def stopped(monkeypatch, action, steps, stop=waiting.Task.stop):
    """Returns its task, and whether it had ended by itself."""
    seen = []

    def take(work):
        task = waiting.Task(work)
        seen.extend([task, len(list(islice(task.steps, steps))) < steps])
        stop(task)
        return task.outcome or {"CANCELLED"}

    with monkeypatch.context() as patch:
        patch.setattr(waiting, "finished", lambda work: take(work) if not seen else finished(work))
        action()
    return seen


def converted(desk):
    places = {"source": str(desk / "project/pack"), "output": str(desk / "lab")}
    RUN.convert(source_format="contract", output_format="labpbr", **places)


ACTIONS = {
    "folder": lambda desk: RUN.export_pack(),
    "zip": lambda desk: RUN.export_pack(),
    "game": lambda desk: RUN.export_to_game(),
    "parts": lambda desk: RUN.export_parts(directory=str(desk / "parts")),
    "report": lambda desk: RUN.coverage_report(filepath=str(desk / "report.html")),
    "convert": converted,
}


@pytest.mark.parametrize("kind", ACTIONS)
def test_stopping_changes_nothing_or_else_finishes(desk, monkeypatch, kind):
    if kind == "zip":
        session.assets().project.change_settings(output="../pack.zip")
    before, spare = tree(desk), shutil.copytree(desk, desk.with_name("spare"))
    for steps in count(1):
        task, is_over = stopped(monkeypatch, lambda: ACTIONS[kind](desk), steps)
        if is_over or not task.can_cancel:
            break
        assert tree(desk) == before, task.status
    assert steps > len(NAMES) and isinstance(task.outcome, str)
    stepped = tree(desk)
    shutil.rmtree(desk)
    shutil.copytree(spare, desk)
    ACTIONS[kind](desk)
    assert stepped == tree(desk) != before


@pytest.mark.parametrize("kind", [*ACTIONS, "validate", "count_coverage", "write_drafts"])
def test_a_window_finds_the_users_in_steps_before_any_is_asked_for(desk, monkeypatch, kind):
    session.forget()
    asked, drawing = [], Usage._drawing
    monkeypatch.setattr(Usage, "_drawing", lambda self, name: asked.append(self.knows(name)) or drawing(self, name))
    stopped(monkeypatch, lambda: ACTIONS[kind](desk) if kind in ACTIONS else getattr(RUN, kind)(), 10_000)
    assert asked and all(asked)


def test_a_script_skips_what_only_a_window_needs():
    def work():
        yield Preparation("Never", map(pytest.fail, ["it was run"]))
        return 7

    assert finished(work()) == 7


@pytest.mark.parametrize("event", ["load", "disable"])
@pytest.mark.parametrize("is_too_late", [False, True])
def test_loading_a_file_or_disabling_the_addon_leaves_a_whole_pack(desk, event, is_too_late):
    before, task = tree(desk), waiting.Task(exporting.export(bpy.context, desk / "project/pack"))
    next(_ for _ in task.steps if task.status.startswith("moving" if is_too_late else "writing"))
    waiting._timers[task] = bpy.context.window_manager.event_timer_add(1)
    background.hold(True)
    if event == "load":
        bpy.ops.wm.read_homefile(use_empty=True)
    else:
        unregister()
        register()
    after = tree(desk)
    assert not (waiting.is_waiting() or background.must_wait())
    assert (after != before) == is_too_late
    assert main(["build", str(desk / "project"), "-a", str(desk / "game"), "-a", str(desk / "data/Mods/mod")]) == 0
    assert (tree(desk) == after) == is_too_late


def test_what_fix_all_has_not_reached_stays_listed(desk, monkeypatch):
    def after_one(task):
        next(_ for _ in task.steps if task.status.startswith("fixing, 33%"))
        task.stop()

    RUN.validate()
    stopped(monkeypatch, lambda: RUN.fix_problems(code="part-metal"), 1, after_one)
    assert [one.texture for one in session.problems() if one.code == "part-metal"] == NAMES[1:]
    RUN.validate()
    assert [one.texture for one in session.problems() if one.code == "part-metal"] == NAMES[1:]


def test_drafting_goes_on_where_it_was_stopped(desk, monkeypatch):
    def after_one(task):
        next(_ for _ in task.steps if task.status.startswith("drafting, 50%"))
        task.stop()

    stopped(monkeypatch, RUN.write_drafts, 1, after_one)
    assert [path.name for path in desk.glob("project/test/block/*")] == ["undrafted.json"]
    RUN.write_drafts()
    assert len(list(desk.glob("project/test/block/*"))) == 2


def pulled_at(status, pull):
    """For `stopped`: files change while the work is paused there, and it then goes on."""

    def go_on(task):
        next(_ for _ in task.steps if task.status.startswith(status))
        pull()
        finished(task.steps)

    return go_on


@pytest.mark.parametrize("status", ["building, 75%", "writing"])
@pytest.mark.parametrize("name", ["vsrtx-pack.json", f"{MAPS}/a_m.png", f"{MAPS}/undrafted_m.png", "../../pack.zip"])
def test_an_export_replaces_nothing_that_arrives_while_it_is_paused(desk, monkeypatch, status, name):
    put(desk / "project", "d", "test:block/undrafted", {"roughness": 0.3, "metalness": 0.4})
    if name.endswith(".zip"):
        session.assets().project.change_settings(output="../pack.zip")
    file, before = (desk / "project/pack" / name).resolve(), tree(desk)
    theirs = before["pack.zip"] + b" " if name.endswith(".zip") else png.encode(GREY)
    with pytest.raises(RuntimeError, match="changed while"):
        stopped(monkeypatch, RUN.export_pack, 1, pulled_at(status, lambda: file.write_bytes(theirs)))
    assert tree(desk) == before | {file.relative_to(desk).as_posix(): theirs}


def test_a_map_that_arrives_during_an_export_is_not_remembered_as_built(desk, monkeypatch):
    RUN.export_pack()
    shutil.rmtree(cache_folder())
    time.sleep(0.06)  # or the maps are too new to be remembered at all

    def pull():
        (desk / f"project/pack/{MAPS}/a_m.png").write_bytes(png.encode(GREY))
        time.sleep(0.06)

    stopped(monkeypatch, RUN.export_pack, 1, pulled_at("building, 67%", pull))
    RUN.export_pack()
    assert [one.texture for one in session.problems() if one.code == "changed-outside"] == NAMES[:1]


def test_a_copy_is_not_installed_from_a_pack_that_changes_meanwhile(desk, monkeypatch):
    RUN.export_pack()
    pull = partial((desk / f"project/pack/{MAPS}/c_m.png").write_bytes, png.encode(GREY))
    with pytest.raises(RuntimeError, match="changed while"):
        stopped(monkeypatch, RUN.export_to_game, 1, pulled_at("writing", pull))
    assert [path.name for path in desk.glob("data/Mods/*")] == ["mod"]


@pytest.mark.parametrize("is_noticed", [False, True])
def test_drafting_leaves_a_recipe_that_arrives_while_it_is_paused(desk, monkeypatch, is_noticed):
    file = desk / "project/test/block/undrafted2.json"
    theirs = b'{"recipe": 2, "texture": "test:block/undrafted2", "draft": true}'

    def pull():
        file.write_bytes(theirs)
        if is_noticed:
            session.assets()  # as the browser does, when it is drawn

    stopped(monkeypatch, RUN.write_drafts, 1, pulled_at("drafting, 50%", pull))
    assert sorted(path.name for path in file.parent.iterdir()) == ["undrafted.json", file.name]
    assert file.read_bytes() == theirs


@pytest.mark.parametrize("name", ["pack", "pack.zip"])
def test_validating_makes_no_folders_on_the_way_to_the_pack(desk, name):
    session.assets().project.change_settings(output=f"../out/new/{name}")
    RUN.validate()
    assert not (desk / "out").exists()
