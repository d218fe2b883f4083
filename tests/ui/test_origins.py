import shutil

import pytest

import vsrtx_blender
from tests.mods import Mod, solid
from tests.ui.layout import drawn
from vsrtx_blender.ui import origins, preferences, session


@pytest.fixture
def no_mods(addon):
    preferences.preferences().mods.clear()
    yield addon
    preferences.preferences().mods.clear()


def test_the_load_order_is_edited_from_the_panel(no_mods, mod, tmp_path):
    archive = shutil.make_archive(tmp_path / "zipped", "zip", mod.path)
    for path in (mod.path / "modinfo.json", archive):
        no_mods.ops.vsrtx.add_mod(filepath=str(path))
    no_mods.ops.vsrtx.move_mod(direction="UP")
    assert [path.name for path in session.assets().paths[-2:]] == ["zipped.zip", mod.path.name]
    assert "vsrtx.add_mod" in drawn(origins.VSRTX_PT_origins).operators


def test_a_mod_that_has_gone_is_a_problem_and_the_rest_load(no_mods, mod):
    preferences.add_mod(mod.path)
    shutil.rmtree(mod.path)
    assert session.assets().paths
    assert [problem.file for problem in session.problems()] == [str(mod.path)]


def test_dropped_files_open_and_a_broken_one_is_reported(no_mods, mod):
    mod.cube("rock", mod.texture("rock", solid((90, 90, 90, 255))))
    folder = mod.write("blocktypes/broken.json", "{code: ").parent
    no_mods.ops.vsrtx.import_file(directory=str(folder), files=[{"name": "broken.json"}, {"name": "rock.json"}])
    assert [obj.name for obj in no_mods.context.selected_objects] == ["test:rock"]
    assert [problem.code for problem in session.problems()] == ["broken-json"]


def test_disabling_leaves_nothing_behind(blender):
    def traces():
        handlers = [item for item in blender.app.handlers if isinstance(item, list)]
        menus = [getattr(blender.types, name) for name in dir(blender.types) if "_MT_" in name]
        functions = [
            *(f for group in handlers for f in group),
            *(f for menu in menus for f in getattr(getattr(menu, "draw", None), "_draw_funcs", ())),
        ]
        ours = [function for function in functions if function.__module__.startswith("vsrtx")]
        owners = [
            name
            for name in ("Scene", "Object", "WindowManager", "Material")
            if hasattr(getattr(blender.types, name), "vsrtx")
        ]
        return [*ours, *owners, *(name for name in dir(blender.types) if name.startswith("VSRTX"))]

    for _ in range(2):
        vsrtx_blender.register()
        assert traces()
        vsrtx_blender.unregister()
        assert traces() == []


def test_a_mod_installed_in_the_game_is_picked_up_and_can_be_put_last(no_mods, tmp_path, monkeypatch):
    game = tmp_path / "game"
    for folder in ("assets/game", "assets/survival", "Mods"):
        (game / folder).mkdir(parents=True)
    monkeypatch.setenv("VINTAGE_STORY", str(game))
    assert session.assets().paths[0] == game
    first, second = (Mod(game / "Mods" / name, name).path for name in "ab")
    assert session.assets().paths[-2:] == [first, second]
    preferences.add_mod(first)
    assert session.assets().paths[-2:] == [second, first]


def test_a_pasted_path_may_have_quotes(no_mods, mod):
    preferences.preferences().mods.add().path = f'"{mod.path}"'
    assert session.assets().paths[-1] == mod.path


def test_an_import_lands_beside_the_last_even_from_edit_mode(no_mods, mod):
    picture = mod.write("textures/rock.png", solid((90, 90, 90, 255)))
    no_mods.ops.vsrtx.import_file(filepath=str(picture))
    no_mods.ops.object.mode_set(mode="EDIT")
    no_mods.ops.vsrtx.import_file(filepath=str(picture))
    assert [(obj.location.x, obj.mode) for obj in no_mods.data.objects] == [(0, "OBJECT"), (1.5, "OBJECT")]


def test_a_damaged_mod_is_listed_once(no_mods, mod, tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK")
    preferences.preferences().mods.add().path = str(tmp_path / "cut.zip")
    no_mods.ops.vsrtx.import_file(filepath=str(mod.write("textures/rock.png", solid((90, 90, 90, 255)))))
    assert [(problem.severity, problem.code) for problem in session.problems()] == [("error", "bad-origin")]
