"""Puts what has just been opened where the artist can see it."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector
from numpy.typing import NDArray

from ..base import Context
from ..workbench import workspace

_GAP = 0.5  # metres
_READING_VIEW = Euler((np.radians(45), 0, 0)).to_quaternion()


def to_object_mode(context: Context) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def place(context: Context, objects: Sequence[Any]) -> None:
    """At the 3D cursor, or as far along X from it as clears what is already there."""
    context.view_layer.update()
    new = set(objects)
    low, high = _box([obj for obj in objects if obj.type == "MESH"]) + np.array(context.scene.cursor.location)
    others = [_box([obj]) for obj in context.view_layer.objects if obj.type == "MESH" and obj not in new]
    along = 0.0
    for other_low, other_high in sorted(others, key=lambda box: box[0, 0]):
        is_ground = other_high[2] - other_low[2] < 0.01
        shift = (along, 0, 0)
        if not is_ground and (low + shift < other_high).all() and (other_low < high + shift).all():
            along = other_high[0] + _GAP - low[0]
    for obj in objects:
        if obj.parent is None:
            obj.location += context.scene.cursor.location + Vector((along, 0, 0))


def show(context: Context, objects: Sequence[Any], *, labelled: bool = False) -> None:
    """Selects them, and frames them with their textures on in the viewport that was clicked in."""
    context.view_layer.update()
    bodies = [obj for obj in objects if obj.type == "MESH" and obj.name in context.view_layer.objects]
    if not bodies:
        return
    for obj in context.view_layer.objects:
        obj.select_set(obj in bodies)
    context.view_layer.objects.active = bodies[0]
    space = context.space_data
    if space and space.type == "VIEW_3D":
        space.shading.color_type = "TEXTURE" if space.shading.type == "SOLID" else space.shading.color_type
        if space.region_3d.view_perspective != "CAMERA":
            if labelled:
                space.region_3d.view_rotation = _READING_VIEW
                space.shading.show_object_outline = False  # it swallows the letters
            low, high = _box(bodies)
            space.region_3d.view_location = (low + high) / 2
            space.region_3d.view_distance = max(float(np.linalg.norm(high - low)), 0.25) * space.lens / 30
    workspace.stage_newcomer(context)


def _box(objects: Sequence[Any]) -> NDArray[np.float64]:
    corners = np.array([obj.matrix_world @ Vector(corner) for obj in objects for corner in obj.bound_box])
    return np.array([corners.min(axis=0), corners.max(axis=0)])
