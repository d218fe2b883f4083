"""The workbench's light: the stage, with the block in hand on it, so that the artist's own scene stays as it is."""

import itertools
from typing import Any

import bpy

from ...scene import tiling
from ...stage.staging import Stage
from ..base import Context
from . import focus, framing


def block_in_hand(context: Context) -> Any:
    return tiling.original(context.view_layer.objects.active) if focus.textures(context) else None


def light_up(context: Context, block: Any) -> None:
    """Puts the block and its tiles on the stage, and the stage in the window."""
    operators: Any = bpy.ops
    with context.temp_override(selected_objects=[block.parent or block]):
        operators.vsrtx.open_stage()
    context.window.workspace.use_pin_scene = True  # other workspaces go back to the artist's scene


def newcomer(context: Context) -> Any:
    """A block that has just been opened beside the stage's own."""
    block = block_in_hand(context) if Stage.is_stage(context.scene) else None
    return block if block is not None and block.name in context.scene.collection.objects else None


def retile(context: Context, block: Any, pattern: str) -> None:
    copies = tiling.tile(block, pattern)
    if Stage.is_stage(context.scene) and block in (stage := Stage(context.scene)).objects:
        stage.reframe([*stage.objects, *copies])
    else:
        for collection, copy in itertools.product(block.users_collection, copies):
            collection.objects.link(copy)
    look_at(context, block)


def look_at(context: Context, block: Any) -> None:
    context.view_layer.update()
    context.view_layer.objects.active = block
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D":
            framing.fit_model(context, area, [block, *tiling.copies_of(block)], context.scene.camera)
