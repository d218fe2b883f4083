import pytest
from PIL import Image

from tests.stage.props import TINY, cube
from tests.ui.layout import drawn
from vsrtx_blender.stage.options import OPTIONS, Options
from vsrtx_blender.stage.staging import Stage
from vsrtx_blender.ui.stage import panels
from vsrtx_blender.ui.stage.properties import OPTIONAL
from vsrtx_blender.ui.stage.stored_options import options_of, set_options


@pytest.fixture
def on_stage(addon):
    cube()
    set_options(addon.context.scene, Options(**TINY))
    addon.ops.vsrtx.open_stage(stage="studio")
    return addon


def test_the_panels_reach_every_option(on_stage):
    settings = on_stage.context.scene.vsrtx.stage
    for name in OPTIONAL:
        setattr(settings, f"use_{name}", True)
    layouts = [drawn(panel) for panel in panels.CLASSES]
    assert {name for layout in layouts for name in layout.properties} >= OPTIONS.keys() - {"stage"}
    assert layouts[0].operators.count("vsrtx.open_stage") == 10


def test_the_stage_follows_the_panel_and_hands_its_options_back(on_stage):
    scene = on_stage.context.scene
    before = scene.view_settings.exposure
    scene.vsrtx.stage.compensation = 1
    assert scene.view_settings.exposure == pytest.approx(before + 1)
    scene.vsrtx.stage.held_light = "beam"
    on_stage.ops.vsrtx.open_stage(stage="cave")
    assert (scene.vsrtx.stage.held_light, Stage(scene).options.stage) == ("torch", "cave")
    on_stage.ops.vsrtx.leave_stage()
    home = on_stage.context.scene
    assert not Stage.is_stage(home) and options_of(home) == Stage(scene).options
    on_stage.ops.vsrtx.open_stage(stage="void")
    assert on_stage.context.scene == scene and len(on_stage.data.scenes) == 2


def test_a_dragged_light_stays_where_it_was_put(on_stage):
    settings = on_stage.context.scene.vsrtx.stage
    settings.held_light = "torch"
    on_stage.ops.vsrtx.move_held_light()
    on_stage.context.selected_objects[0].location = (1, 1, 2)  # from the subject's foot, at (0.5, 0.5, 0)
    settings.held_lumens = 300
    assert tuple(settings.held_position) == tuple(on_stage.data.objects["Held Light"].location) == (1.5, 1.5, 2)


def test_an_object_added_among_the_scenery_outlives_it(on_stage):
    mine = on_stage.data.objects.new("Mine", None)
    on_stage.data.collections["Stage"].objects.link(mine)
    on_stage.ops.vsrtx.open_stage(stage="void")
    assert "Mine" in on_stage.context.scene.objects


def test_render_to_file(on_stage, tmp_path):
    on_stage.ops.vsrtx.save_stage(filepath=str(tmp_path / "shot.png"))
    assert Image.open(tmp_path / "shot.png").size == TINY["size"]
