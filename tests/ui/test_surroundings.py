import itertools

import numpy as np
import pytest

from tests.mods import solid
from tests.ui.layout import drawn
from vsrtx_blender.scene import neighbours, tiling
from vsrtx_blender.scene.bindings import textures_of
from vsrtx_blender.stage.staging import Stage
from vsrtx_blender.ui import preferences, session
from vsrtx_blender.ui.workbench import overlay, panels


@pytest.fixture
def bpy(addon, mod):
    """In the workbench, with block a on the stage."""
    for name in ("a", "b", "c", "d", "a2", "a3"):
        mod.texture(name, solid((120, 120, 120, 255)))
    for name in "bcd":
        mod.cube(name, name)
    mod.cube("a", "", textures={"all": {"base": "a", "alternates": [{"base": "a2"}, {"base": "a3"}]}})
    preferences.add_mod(mod.path)
    addon.ops.vsrtx.open(target="test:a")
    addon.context.window.workspace["vsrtx_workbench"] = True
    addon.ops.vsrtx.open_stage()
    addon.context.view_layer.objects.active = addon.data.objects["test:a"]
    yield addon
    preferences.preferences().mods.clear()
    session.forget()


def at_home(bpy):
    return sorted(bpy.data.scenes["Scene"].objects.keys())


def overlap(objects):
    boxes = [neighbours.box_of([obj]) for obj in objects]
    return any((a[0] < b[1] - 1e-6).all() and (b[0] < a[1] - 1e-6).all() for a, b in itertools.combinations(boxes, 2))


@pytest.mark.parametrize("pattern", ["WALL", "FLOOR"])
def test_tiles_mix_the_alternates_and_leave_nothing_behind(bpy, pattern):
    meshes = len(bpy.data.meshes)
    bpy.ops.vsrtx.tile(pattern=pattern)
    staged = Stage(bpy.context.scene).objects
    assert len(staged) == 9 and not overlap(staged)
    assert {name for obj in staged for name in textures_of(obj)} == {"test:a", "test:a2", "test:a3"}
    bpy.ops.vsrtx.tile(pattern="ALONE")
    assert len(bpy.data.meshes) == meshes


def test_tiles_follow_the_next_block_and_a_switch(bpy):
    bpy.ops.vsrtx.tile(pattern="WALL")
    bpy.ops.vsrtx.open(target="test:b")
    assert tiling.pattern_of(bpy.data.objects["test:b"]) == "WALL"
    bpy.ops.vsrtx.switch_variant(target="test:c")
    assert [list(textures_of(obj)) for obj in Stage(bpy.context.scene).objects] == [["test:c"]] * 9


def test_a_block_opened_on_the_bench_makes_way_for_the_next_and_its_edit_stays(bpy):
    bpy.ops.vsrtx.open(target="test:b")
    bpy.ops.vsrtx.apply_finish(finish="lamp")
    for code in "cd":
        bpy.ops.vsrtx.open(target=f"test:{code}")
    assert at_home(bpy) == ["test:a", "test:d"] and not overlap(bpy.data.scenes["Scene"].objects)
    bpy.ops.vsrtx.open(target="test:b")
    assert "nits on average" in " ".join(drawn(panels.VSRTX_PT_workbench_scalars).labels)


@pytest.mark.parametrize(
    "change",
    [
        lambda obj: setattr(obj.data.vertices[0].co, "z", 0.3),
        lambda obj: obj.modifiers.new("Bevel", "BEVEL"),
        lambda obj: setattr(obj.location, "z", 2),
        lambda obj: setattr(obj, "name", "test:b mine"),
    ],
)
def test_a_block_that_the_artist_changed_is_kept(bpy, change):
    bpy.ops.vsrtx.open(target="test:b")
    change(bpy.data.objects["test:b"])
    bpy.ops.vsrtx.open(target="test:c")
    assert len(at_home(bpy)) == 3


def test_pinned_blocks_and_the_lamp_stay_beside_each_newcomer(bpy):
    bpy.ops.vsrtx.pin_lamp()
    for code in "bcd":
        bpy.ops.vsrtx.pin_block()
        bpy.ops.vsrtx.open(target=f"test:{code}")
    staged = Stage(bpy.context.scene).objects
    assert sorted(name for obj in staged for name in textures_of(obj)) == [f"test:{code}" for code in "abcd"]
    assert not overlap(staged) and np.ptp(neighbours.box_of(staged), axis=0) == pytest.approx((4, 1, 1), abs=1e-3)
    lamp = neighbours.lamp_of(bpy.context.scene)
    assert (lamp.location - bpy.data.objects["test:d"].location).length < 2
    lit = lamp.data.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert lit.exposure == pytest.approx(-bpy.context.scene.view_settings.exposure)
    bpy.ops.vsrtx.unpin_blocks()
    bpy.ops.vsrtx.pin_lamp()
    assert len(Stage(bpy.context.scene).objects) == 1 and not neighbours.lamp_of(bpy.context.scene)
    assert at_home(bpy) == ["test:a", "test:d"]


def test_open_many_lands_on_the_stage_whatever_its_scenery(bpy):
    bpy.ops.vsrtx.open_stage(stage="noon")
    bpy.context.window_manager.vsrtx_browser.domain = "test"
    bpy.ops.vsrtx.open_many()
    blocks = [obj for obj in Stage(bpy.context.scene).objects if obj.type == "MESH"]
    assert len(blocks) == 4 and abs(neighbours.box_of(blocks)).max() < 10
    assert "Gallery: test" in bpy.data.scenes["Scene"].collection.children


def test_uv_outlines_draw_each_edge_once():
    square = np.array([(0, 0), (0.5, 0), (0.5, 0.25), (0, 0.25)])
    edges = overlay.uv_outline(np.array([square, square]))[:, :2].reshape(-1, 4).tolist()
    assert sorted(edges) == [[0, 0.75, 0, 1], [0, 1, 0.5, 1], [0.5, 0.75, 0, 0.75], [0.5, 1, 0.5, 0.75]]
