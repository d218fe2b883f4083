"""Puts what has just been opened where the artist can see it."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector

from ...scene import temporary_blocks
from ...scene.neighbours import box_of
from ...stage.owned_data import is_part
from ...stage.staging import Stage
from ..base import Context
from ..stage.operators import home_of
from ..workbench import framing, workspace

_GAP = 0.5  # metres
_READING_VIEW = Euler((np.radians(45), 0, 0)).to_quaternion()


def to_object_mode(context: Context) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def place(context: Context, objects: Sequence[Any]) -> None:
    """At the 3D cursor, or as far along X from it as clears what is there, also in the scene behind a stage."""
    context.view_layer.update()
    home, new = home_of(context.scene), set(objects)
    low, high = box_of([obj for obj in objects if obj.type == "MESH"]) + np.array(home.cursor.location)
    there = {obj for obj in (*context.view_layer.objects, *home.objects) if obj.type == "MESH" and not is_part(obj)}
    if workspace.is_lit(context):  # what is only on the bench makes way
        there = {obj for obj in there if obj.name in home.objects and not temporary_blocks.is_temporary(obj)}
    along = 0.0
    for other_low, other_high in sorted((box_of([obj]) for obj in there - new), key=lambda box: box[0, 0]):
        is_ground = other_high[2] - other_low[2] < 0.01
        shift = (along, 0, 0)
        if not is_ground and (low + shift < other_high).all() and (other_low < high + shift).all():
            along = other_high[0] + _GAP - low[0]
    for obj in objects:
        if obj.parent is None:
            obj.location += home.cursor.location + Vector((along, 0, 0))


def show(context: Context, objects: Sequence[Any]) -> None:
    if _select_and_frame(context, objects):
        workspace.stage_opened_block(context)


def show_gallery(context: Context, collection: Any) -> None:
    """On a stage it becomes the subject, and is kept in the user's own scene."""
    objects = list(collection.objects)
    _select_and_frame(context, objects, _READING_VIEW)
    if Stage.is_stage(context.scene):
        stage, home = Stage(context.scene), home_of(context.scene)
        stage.update(stage.options, objects)
        if home != context.scene:
            home.collection.children.link(collection)
            context.scene.collection.children.unlink(collection)
        temporary_blocks.remove_all(but=objects)
        _select_and_frame(context, objects, _READING_VIEW)


def _select_and_frame(context: Context, objects: Sequence[Any], reading_view: Any = None) -> bool:
    """With their textures on, in the viewport that was clicked in. Returns whether any can be seen."""
    context.view_layer.update()
    bodies = [obj for obj in objects if obj.type == "MESH" and obj.name in context.view_layer.objects]
    if not bodies:
        return False
    for obj in context.view_layer.objects:
        obj.select_set(obj in bodies)
    context.view_layer.objects.active = bodies[0]
    space = context.space_data
    if space and space.type == "VIEW_3D":
        space.shading.color_type = "TEXTURE" if space.shading.type == "SOLID" else space.shading.color_type
        if space.region_3d.view_perspective != "CAMERA":
            if reading_view:
                space.region_3d.view_rotation = reading_view
                space.shading.show_object_outline = False  # it swallows the letters
            framing.fit_model(context, context.area, bodies)
    return True
