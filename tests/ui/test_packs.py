import shutil
from pathlib import Path

import bpy
import pytest

from tests.mods import Mod, solid
from tests.packs.packing import FLAT, GREY, MATTE, codes, contents, material, painted
from tests.projects import put
from tests.ui.layout import Layout, drawn
from vsrtx_blender import api
from vsrtx_blender.cli import main
from vsrtx_blender.long_work import finished
from vsrtx_blender.packs.interchange.conversion import FORMATS
from vsrtx_blender.packs.writing import PackReport
from vsrtx_blender.ui import preferences, session
from vsrtx_blender.ui.packs import converting, exporting, panels, problems
from vsrtx_blender.ui.project import panels as project_panels
from vsrtx_blender.ui.workbench import focus

BRICK = "test:block/brick"


@pytest.fixture
def chosen(addon, mod, tmp_path, monkeypatch):
    for variable in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    mod.texture(BRICK, GREY)
    mod.texture("block/stone", GREY)
    mod.cube("stone", "block/stone")
    kept = preferences.preferences()
    kept.use_sample_mod = False
    preferences.add_mod(mod.path)
    settings = addon.context.scene.vsrtx.packs
    settings.destination = str(tmp_path / "pack")
    yield settings
    kept.mods.clear()
    kept.use_sample_mod, kept.game_path = True, ""
    session.forget()


def brick():
    return api.edit(session.assets(), "test:textures/block/brick")


def test_an_error_stops_the_export_and_its_row_leads_to_the_texel_and_the_fix(chosen, tmp_path):
    brick().set_map("n", painted(FLAT, (2, 3), (255, 128, 128, 128)))
    with pytest.raises(RuntimeError, match="Nothing was written"):
        bpy.ops.vsrtx.export_pack()
    assert "Limit to 60°" in drawn(problems.VSRTX_PT_problems).labels
    bpy.ops.vsrtx.show_problem(index=0)
    assert focus.active(bpy.context).name == BRICK
    assert [axis.tolist() for axis in focus.selection(bpy.context).nonzero()] == [[2], [3]]
    bpy.ops.vsrtx.fix_problem(index=0)
    assert session.problems() == []
    assert "1 edit to export" in drawn(panels.VSRTX_PT_pack).labels
    bpy.ops.vsrtx.export_pack()
    assert material(BRICK, *session.assets().paths, tmp_path / "pack").n[2, 3].tolist() == [238, 128, 192, 128]
    assert "All edits are exported" in drawn(panels.VSRTX_PT_pack).labels


def test_saved_recipes_build_to_the_same_bytes_as_the_export(chosen, tmp_path):
    texture = brick()
    texture.apply(height=0.5, roughness=0.3, where={"rect": [2, 2, 6, 6]})
    texture.bake()
    texture.set_scalars(ior=2)
    bpy.ops.vsrtx.export_pack()
    bpy.ops.vsrtx.save_as_project(directory=str(tmp_path / "recipes"))
    assert main(["build", str(tmp_path / "recipes"), "-o", str(tmp_path / "built")]) == 0
    assert contents(tmp_path / "built/assets") == contents(tmp_path / "pack/assets") != {}
    bpy.ops.vsrtx.export_pack()
    assert contents(tmp_path / "built") == contents(tmp_path / "pack")


def test_an_opened_pack_keeps_its_work_and_its_spelling_can_be_fixed(chosen, mod, tmp_path):
    pack = Mod(tmp_path / "theirs", modid="theirs", dependencies={"test": "*"})
    pack.texture(BRICK, m=MATTE)
    rules = pack.write("test:materials/r.json", "{contract: '1.17', materials: {'block/*': {rougness: 1}}} // mine")
    bpy.ops.vsrtx.open_pack(filepath=str(pack.path / "modinfo.json"))
    bpy.ops.vsrtx.validate()
    assert codes(session.problems()) == ["unknown-field"]
    bpy.ops.vsrtx.fix_problem(index=0)
    brick().set_map("m", painted(brick().get_map("m"), (0, 0, 0), 7))
    bpy.ops.vsrtx.export_pack()
    assert material(BRICK, mod.path, pack.path).m[0, :2, 0].tolist() == [7, 200]
    assert rules.read_text() == "{contract: '1.17', materials: {'block/*': {\"roughness\": 1}}} // mine"


@pytest.fixture
def game_mods(chosen, tmp_path):
    for folder in ("game/assets/game", "game/assets/survival", "moved/Mods"):
        (tmp_path / folder).mkdir(parents=True)
    preferences.preferences().game_path = str(tmp_path / "game")
    preferences.preferences().data_path = str(tmp_path / "moved")
    yield tmp_path / "moved/Mods"
    preferences.preferences().data_path = ""


@pytest.mark.parametrize("has_place", [True, False])
def test_one_button_installs_the_pack_once_the_game_has_its_mod(chosen, mod, game_mods, has_place):
    brick().set_map("m", MATTE)
    chosen.pack_name, chosen.destination = "Test materials", chosen.destination if has_place else ""
    with pytest.raises(RuntimeError, match="all for test"):
        bpy.ops.vsrtx.export_to_game()
    assert list(game_mods.iterdir()) == []
    shutil.copytree(mod.path, game_mods / "mod")
    for roughness in (0.2, 0.7):
        brick().apply(roughness=roughness)
        bpy.ops.vsrtx.export_to_game()
        assert contents(game_mods / "testmaterials.zip").items() > contents(Path(chosen.destination)).items()
    assert len(list(game_mods.iterdir())) == 2


def test_one_pack_for_each_mod_from_the_panel(chosen, tmp_path):
    brick().set_map("m", MATTE)
    chosen.pack_name = "Mine"
    assert "vsrtx.export_parts" in drawn(panels.VSRTX_PT_pack).operators
    bpy.ops.vsrtx.export_parts(directory=str(tmp_path / "parts"))
    assert [part.name for part in (tmp_path / "parts").iterdir()] == ["minefortest.zip"]


def test_next_unfinished_walks_from_the_most_used_texture_through_drafts(chosen, tmp_path):
    bpy.ops.vsrtx.new_project(directory=str(tmp_path / "recipes"))
    bpy.ops.vsrtx.write_drafts()
    visited = []
    for _ in range(3):
        bpy.ops.vsrtx.next_unfinished()
        visited.append(focus.active(bpy.context).name)
    assert visited == ["test:block/stone", BRICK, "test:block/stone"]
    brick().set_map("m", MATTE)
    bpy.ops.vsrtx.count_coverage()
    assert {"1 authored", "1 draft"} <= set(drawn(panels.VSRTX_PT_coverage).labels)
    bpy.ops.vsrtx.coverage_report(filepath=str(tmp_path / "report.html"))
    assert "brick" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert drawn(project_panels.VSRTX_PT_recipes).operators == ["vsrtx.write_drafts"]


def test_conversion_is_in_the_file_menus_and_lists_its_losses(chosen, tmp_path):
    brick().set_map("m", MATTE)
    brick().set_scalars(ior=2)
    bpy.ops.vsrtx.export_pack()
    formats = {"source_format": "contract", "output_format": "labpbr"}
    bpy.ops.vsrtx.convert(source=chosen.destination, output=str(tmp_path / "lab.zip"), **formats)
    assert "assets/test/textures/block/brick_s.png" in contents(tmp_path / "lab.zip")
    assert "ior" in session.problems()[0].message
    for _, draw in converting.MENUS:
        assert drawn(type("Menu", (), {"draw": draw})).operators.count("vsrtx.convert") == len(FORMATS) - 1


def test_the_preview_names_files_and_counts_the_rest(addon):
    layout = Layout()
    exporting.draw_preview(
        addon.context, layout, PackReport([], added=[f"assets/{n}.png" for n in range(9)], removed=["gone"])
    )
    assert {"New: 9 files", "0.png", "and 3 more", "Removed: 1 file"} <= set(layout.labels)


def test_validation_says_which_checks_a_missing_mod_prevented(chosen, tmp_path):
    pack = Mod(tmp_path / "pack", modid="theirs", dependencies={"absent": "*"})
    pack.texture("absent:block/rock", m=MATTE)
    bpy.ops.vsrtx.validate()
    assert codes(session.problems()) == ["not-checked"]
    assert "absent" in session.problems()[0].message


def test_drafts_take_their_options_and_a_repaint_can_be_accepted(chosen, mod, tmp_path):
    mod.texture("block/metal/iron", GREY, m=MATTE)
    chosen.pattern = "iron"
    bpy.ops.vsrtx.new_project(directory=str(tmp_path / "recipes"))
    bpy.ops.vsrtx.write_drafts()
    assert not list((tmp_path / "recipes/test").rglob("*.json"))
    chosen.over_maps = chosen.metal_gain = True
    bpy.ops.vsrtx.write_drafts()
    (recipe,) = (tmp_path / "recipes/test").rglob("*.json")
    assert "metal_gain" in recipe.read_text()
    mod.texture("block/metal/iron", painted(GREY, (0, 0, 0), 9))
    bpy.ops.vsrtx.export_pack()
    assert "repainted" in codes(session.problems())
    bpy.ops.vsrtx.remember_pictures()
    bpy.ops.vsrtx.export_pack()
    assert "repainted" not in codes(session.problems())


def previewed(tmp_path):
    layout = Layout()
    exporting.draw_preview(
        bpy.context, layout, finished(exporting.planned(bpy.context, tmp_path / "out", dry_run=True))
    )
    return layout.labels


def test_the_preview_counts_unaccepted_drafts_at_every_export(chosen, tmp_path):
    bpy.ops.vsrtx.new_project(directory=str(tmp_path / "project"))
    put(tmp_path / "project", "brick", BRICK, {"finish": "brick"})
    put(tmp_path / "project", "stone", "test:block/stone", {"finish": "stone"}, draft=True)
    for _ in range(2):
        assert "It ships 1 draft that nobody has accepted" in previewed(tmp_path)
        exporting.written(bpy.context, tmp_path / "out")


def test_fixing_dark_metal_says_what_it_repaints_once_and_leaves_no_warning(chosen, mod, tmp_path):
    pixels = solid((60, 60, 60, 255), 16)
    pixels[0, :2, :3] = 100  # under 1%, so the gain goes past them
    mod.texture("block/plate", pixels)
    api.edit(session.assets(), "test:textures/block/plate").apply(finish="iron")
    bpy.ops.vsrtx.validate()
    assert codes(session.problems()) == ["dark-metal"]
    bpy.ops.vsrtx.fix_problems(code="dark-metal")
    assert "It replaces 1 picture, also without the path tracer" in previewed(tmp_path)
    [notice] = finished(exporting.written(bpy.context, tmp_path / "out")).problems
    assert notice.code == "changes-vanilla" and "clips 2 of the brightest" in notice.message
    session.show_problems([notice])
    assert session.problems() == [notice] and not session.problems_by_texture()
    assert not finished(exporting.written(bpy.context, tmp_path / "out")).problems
