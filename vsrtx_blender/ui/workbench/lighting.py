"""The workbench's light: a stage around the block in hand, so that the artist's own scene stays as it is."""

from typing import Any

import bpy
from mathutils import Vector

from ...scene import tiling
from ...stage.options import Options
from ...stage.staging import Stage
from ..base import Context
from . import focus

_MARK = "vsrtx_workbench"
_PREVIEW_SAMPLES = 8
_VIEW_LENS = 50.0
_MARGIN = 3.6  # view distance over the subject's radius


def block_in_hand(context: Context) -> Any:
    return tiling.original(context.view_layer.objects.active) if focus.textures(context) else None


def light_up(context: Context, block: Any) -> None:
    """Shows the workbench's stage in the window, with `block` on it."""
    scene = next((scene for scene in bpy.data.scenes if _MARK in scene and Stage.is_stage(scene)), None)
    if scene is None:
        scene = Stage.build([block, *tiling.copies_of(block)], Options(stage="studio", samples=_PREVIEW_SAMPLES)).scene
        scene.name, scene[_MARK] = "VSRTX Workbench", True
    context.window.workspace.use_pin_scene = True
    context.window.scene = scene
    show(context, block)


def follow(context: Context) -> bool:
    """A block that is opened here takes the stage, and joins the scene that the last one came from."""
    if _MARK not in context.scene or (block := block_in_hand(context)) is None or block in Stage(context.scene).objects:
        return False
    homes = [scene for obj in Stage(context.scene).objects for scene in obj.users_scene] + list(bpy.data.scenes)
    home = next((scene for scene in homes if not Stage.is_stage(scene)), None)
    if home is not None and home not in block.users_scene:
        arrivals = context.scene.collection
        for obj in list(arrivals.objects):
            if obj == block or obj == block.parent:
                home.collection.objects.link(obj)
                arrivals.objects.unlink(obj)
    show(context, block)
    return True


def show(context: Context, block: Any) -> None:
    """Puts a block and its tiles on the stage, if the window shows one, and fits the views to them."""
    objects, scene = [block, *tiling.copies_of(block)], context.window.scene if context.window else context.scene
    if Stage.is_stage(scene):
        stage = Stage(scene)
        if block in stage.objects:
            stage.reframe(objects)
        else:
            stage.update(stage.options, objects)  # its own light counts towards the exposure
    layer = context.window.view_layer if context.window else context.view_layer
    layer.update()
    layer.objects.active = block
    corners = [obj.matrix_world @ Vector(corner) for obj in objects for corner in obj.bound_box]
    centre = sum(corners, Vector()) / len(corners)
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D":
            _aim(area.spaces.active, scene.camera, centre, max((corner - centre).length for corner in corners))


def _aim(space: Any, camera: Any, centre: Any, radius: float) -> None:
    view = space.region_3d
    space.lens, view.view_perspective = _VIEW_LENS, "PERSP"
    view.view_location, view.view_distance = centre, radius * _MARGIN
    if camera is not None:
        view.view_rotation = camera.matrix_world.to_quaternion()
