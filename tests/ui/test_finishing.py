import ast
import re
from pathlib import Path

import bpy
import numpy as np
import pytest

import vsrtx_blender
from tests.authoring.walls import PALE, RED, courses, picture, rivets, wall
from tests.mods import solid
from tests.ui.layout import drawn
from tests.ui.test_workbench import bench  # noqa: F401
from vsrtx_blender.authoring.recipes.finishes import built_in
from vsrtx_blender.authoring.recipes.swatches import swatch
from vsrtx_blender.contract.maps import TexelKind, texel_kinds
from vsrtx_blender.ui.base import for_window
from vsrtx_blender.ui.workbench import focus, panels
from vsrtx_blender.ui.workbench.options import options

OPS = bpy.ops.vsrtx
LEAD = courses()


@pytest.fixture
def at(bench):  # noqa: F811
    return bench


def leaded(pane):
    pixels = solid(pane, 32)
    pixels[LEAD] = (70, 70, 75, 255)
    return pixels


def kinds(canvas):
    return texel_kinds(canvas.map("base"), canvas.map("m"), canvas.material.scalars.get("class", "cutout"))


@pytest.mark.parametrize("route", ["all", "invert", "part"])
@pytest.mark.parametrize("pane", [(0, 0, 0, 0), (40, 90, 200, 90)])
def test_leaded_glass_has_clear_panes_and_keeps_its_lead(at, route, pane):
    at.open(picture=leaded(pane))
    if route != "all":
        focus.select(bpy.context, {"colour": "#46464b"})
    OPS.apply_finish(finish="lead")
    if route != "all":
        OPS.select_texels(action="INVERT" if route == "invert" else "NONE")
    OPS.apply_finish(finish="clear-glass")
    assert np.array_equal(kinds(at.canvas), np.where(LEAD, TexelKind.OPAQUE, TexelKind.GLASS))
    assert np.array_equal(at.canvas.channel("metalness") == 255, LEAD)
    assert at.canvas.map("base")[1, 0].tolist() == list(pane if pane[3] else (255, 255, 255, 26))


def test_panes_that_were_painted_opaque_keep_their_colour(at):
    at.open(picture=leaded((40, 90, 200, 255)))
    focus.select(bpy.context, {"colour": "#285ac8"})
    OPS.apply_finish(finish="frosted-glass")
    assert np.array_equal(kinds(at.canvas) == TexelKind.GLASS, ~LEAD)
    assert at.canvas.map("base")[1, 0, :3].tolist() == [40, 90, 200]


def test_raising_the_alpha_of_black_holes_gives_clear_glass(at):
    at.open(picture=leaded((0, 0, 0, 0)))
    OPS.select_texels(action="ALL")
    OPS.select_texels(action="INVERT")
    options(bpy.context).view, options(bpy.context).alpha = "alpha", 0.2
    OPS.fill_texels()
    assert at.canvas.map("base")[:2, 0].tolist() == [[70, 70, 75, 255], [255, 255, 255, 51]]


@pytest.mark.parametrize("first", ["clear-glass", "ice", "flame"])
@pytest.mark.parametrize("between", [False, True])
def test_a_finish_that_is_replaced_leaves_nothing_behind(at, first, between):
    at.open(picture=wall())
    OPS.apply_finish(finish=first)
    if between:
        OPS.start_height()
    OPS.apply_finish(finish="leaf")
    assert at.canvas.material.scalars == {} and "base" not in at.canvas.edit.maps


def test_a_finish_that_still_shows_somewhere_keeps_its_class(at):
    at.open(picture=leaded((40, 90, 200, 90)))
    OPS.apply_finish(finish="clear-glass")
    focus.select(bpy.context, {"colour": "#46464b"})
    OPS.apply_finish(finish="lead")
    assert at.canvas.material.scalars == {"class": "glass"}


def test_an_emitter_matches_its_blocks_light_level_and_both_figures_show(at):
    at.open(lightHsv=[0, 0, 21])
    bpy.context.scene.vsrtx.finishes.picked = "lamp"
    assert focus.reading(bpy.context).lumens == pytest.approx(100 * (21 / 14) ** 2, rel=0.01)
    assert at.canvas.material.scalars["emissiveRefLevel"] == 21
    OPS.apply_finish(finish="lamp", nits=1000)
    assert "225 for light level 21" in drawn(panels.VSRTX_PT_scalars).labels and len(at.canvas.steps) == 1
    OPS.match_light()
    assert focus.reading(bpy.context).lumens == pytest.approx(225, rel=0.01) and len(at.canvas.steps) == 1


def test_parts_are_steps_that_can_be_retuned_merged_and_split(at):
    studs = rivets() & ~LEAD
    at.open("block/brick", picture(RED, (LEAD, PALE), (studs, (40, 200, 220)), grain=2))
    OPS.find_parts()
    assert [step["finish"] for step in at.canvas.steps][:2] == ["brick", "mortar"] and len(at.canvas.steps) == 3
    assert np.array_equal(at.canvas.channel("height"), np.where(LEAD, 96, 128)) and not at.canvas.stale
    controls = bpy.context.scene.vsrtx.finishes
    controls.part_finish_2, controls.part_height_2 = "iron", 0.5
    assert np.array_equal(at.canvas.channel("metalness") == 255, studs) and controls.part_height_1 == -0.5
    assert "Joints: mortar" in drawn(panels.VSRTX_PT_parts).labels
    OPS.select_part(part=1)
    OPS.select_part(part=2, combine="ADD")
    OPS.merge_parts()
    assert np.array_equal(at.canvas.channel("height") == 96, LEAD | studs) and len(at.canvas.steps) == 2
    OPS.split_part()
    assert len(at.canvas.steps) == 3


def test_the_lines_on_a_dial_are_neither_mortar_nor_sunk(at):
    at.open("block/gauge", picture((250, 250, 250), (LEAD, (60, 60, 60))))
    OPS.find_parts()
    assert [(step["name"], step["finish"]) for step in at.canvas.steps] == [("White", "glaze"), ("Lines", "glaze")]
    assert (at.canvas.channel("height") == 128).all()


@pytest.mark.parametrize("kind", ["BRIGHTNESS", "CAVITY", "EDGES", "NOISE", "BUMPS", "LEVELS", "COLOUR"])
def test_every_richer_step_is_added_and_retuned_from_the_panel(at, kind):
    at.open(picture=wall(RED, (40, 30, 30)))
    OPS.apply_finish(finish="wood")
    OPS.add_step(kind=kind)
    before, step = at.canvas, bpy.context.scene.vsrtx.step
    name, value = {
        "NOISE": ("seed_0", 5),
        "BUMPS": ("by", "cavity"),
        "LEVELS": ("gamma_0", 2),
        "COLOUR": ("colour", (1, 0, 0)),
    }.get(kind, ("roughness_0_added", -0.3))
    assert name in drawn(panels.VSRTX_PT_steps).properties
    setattr(step, name, value)
    assert any((at.canvas.map(one) != before.map(one)).any() for one in ("base", "n", "m"))
    assert len(at.canvas.steps) == 2 and not at.canvas.result.remarks


def test_an_own_finish_can_carry_height(at):
    at.open().ops.save_finish(name="Groove", roughness=0.9, sets_height=True, height=-1)
    OPS.apply_finish(finish="groove")
    assert (at.canvas.channel("height") == 64).all()


def test_no_two_swatches_are_alike():
    assert len({swatch(finish).tobytes() for finish in built_in().values()}) == len(built_in())


def test_the_benchs_buttons_are_the_same_for_every_texture(at):
    bpy.context.window.workspace["vsrtx_workbench"] = True

    def rows():
        shown = (panels.VSRTX_PT_workbench_texture, panels.VSRTX_PT_finish, panels.VSRTX_PT_relief)
        return [[one for one in drawn(panel).operators if one != "vsrtx.choose_texture"] for panel in shown]

    at.open()
    first = rows()
    sides = {side: {"base": at.mod.texture(f"block/{side}/x", wall())} for side in ("up", "down", "north", "all")}
    at.open("block/many", textures=sides, lightHsv=[0, 0, 9]).ops.apply_finish(finish="flame")
    assert rows() == first
    assert any(re.fullmatch(r"\w+/x", label) for label in drawn(panels.VSRTX_PT_workbench_texture).labels)


def test_no_message_names_a_flag_or_a_command_in_the_window():
    root, found = Path(vsrtx_blender.__file__).parent, []
    for file in root.rglob("*.py"):
        if file.relative_to(root).parts[0] != "cli" and file.name not in ("page.py", "report.py"):
            tree = ast.parse(file.read_text(encoding="utf-8"))
            notes = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            texts = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and id(node) not in notes]
            found += [text for text in texts if re.search(r"[ (]--?[a-z]+\b[ .,)]|`vsrtx ", for_window(str(text)))]
    assert [text for text in found if "-word" not in text] == []
    assert for_window("or Overwrite (--overwrite), which keeps a copy.") == "or Overwrite, which keeps a copy."
