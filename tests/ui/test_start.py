import shutil

import pytest

from tests.mods import solid
from tests.ui.layout import drawn
from vsrtx_blender.ui import preferences, start


@pytest.fixture
def fresh(addon):
    yield addon
    chosen = preferences.preferences()
    chosen.mods.clear()
    chosen.game_path = ""


def in_hand(blender):
    return blender.context.view_layer.objects.active["vsrtx_target"]


def test_an_empty_file_offers_a_start_until_something_is_opened(fresh):
    offered = {"try_sample", "open_mod", "find_game"}
    assert set(drawn(start.VSRTX_PT_start).operators) == {f"vsrtx.{name}" for name in offered}
    fresh.ops.vsrtx.try_sample()
    assert in_hand(fresh) == "sample:brick"
    assert drawn(start.VSRTX_PT_start).operators == []


def test_a_mod_opens_on_a_block_with_its_own_pictures(fresh, mod, tmp_path):
    mod.cube("a-borrowed", "game:block/nowhere")
    mod.cube("own", mod.texture("block/own", solid((9, 9, 9, 255))))
    fresh.ops.vsrtx.open_mod(filepath=shutil.make_archive(tmp_path / "zipped", "zip", mod.path))
    assert in_hand(fresh) == "test:own"
    assert fresh.context.window_manager.vsrtx_browser.domain == "test"


def test_a_mod_of_pictures_alone_opens_on_one(fresh, mod):
    mod.texture("game:block/granite", solid((9, 9, 9, 255)))
    fresh.ops.vsrtx.open_mod(filepath=str(mod.path / "modinfo.json"))
    assert "game:textures/block/granite" in in_hand(fresh)


@pytest.mark.parametrize("chosen", ["Vintagestory", "Vintagestory/assets/game", "."])
def test_the_game_is_found_from_a_folder_near_it(fresh, tmp_path, chosen):
    (tmp_path / "Vintagestory/assets/game").mkdir(parents=True)
    fresh.ops.vsrtx.find_game(directory=str(tmp_path / chosen))
    assert preferences.load_order()[0] == tmp_path / "Vintagestory"


def test_the_data_folder_is_not_taken_for_the_game(fresh, tmp_path):
    (tmp_path / "clientsettings.json").write_text("{}")
    with pytest.raises(RuntimeError, match="holds the game's saves and settings"):
        fresh.ops.vsrtx.find_game(directory=str(tmp_path))
    assert preferences.preferences().game_path == ""
