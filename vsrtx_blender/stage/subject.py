"""Brings the user's objects onto a stage without changing them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..problems import VsrtxError
from ..scene.loading import FACES_SOUTH
from .environment.wind import swaying
from .flames import add_flames
from .framing import Bounds, as_point
from .options import Options
from .owned_data import OwnedData

_LISTED, SHOWN = "Listed", "Shown"
_MOST_TIPS = 64  # of flames above the subject, for the camera to take in
_SOLID_TYPES = {"MESH", "CURVE", "SURFACE", "META", "FONT", "VOLUME", "CURVES", "POINTCLOUD"}


def subject_of(scene: bpy.types.Scene) -> OwnedData:
    return OwnedData(scene, "subject")


def staged_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    listed = subject_of(scene).find(_LISTED)
    return [] if listed is None else list(listed.objects)


def measure(scene: Any) -> Bounds:
    """Of the objects as they stand, with their modifiers and instances."""
    shown = subject_of(scene).find(SHOWN)
    members = set(shown.objects)
    layer = scene.view_layers[0]
    layer.update()
    boxes = []
    for each in layer.depsgraph.object_instances:
        source = (each.parent if each.is_instance else each.object).original
        if source in members and each.object.type in _SOLID_TYPES and not source.hide_render:
            corners, matrix = np.array(each.object.bound_box), np.array(each.matrix_world)
            if np.ptp(corners, axis=0).any():
                boxes.append(corners @ matrix[:3, :3].T + matrix[:3, 3])
    if not boxes:
        raise VsrtxError(
            "There is nothing to put on the stage. Choose something that has visible faces.", code="no-subject"
        )
    return Bounds(np.concatenate(boxes))


def set_subject(scene: Any, objects: Sequence[bpy.types.Object], options: Options) -> Bounds:
    parts = subject_of(scene)
    parts.remove()
    listed = shown = _collection(parts, _LISTED, objects)
    if options.wind:
        shown = _collection(parts, "Swaying", swaying(parts, objects, options))
    parts.own(shown, SHOWN)
    scene.collection.children.link(shown)
    listed.name = "Subject"
    meshes: list[Any] = [thing.data for thing in objects if thing.type == "MESH"]
    bounds = Bounds(measure(scene).corners, bool(meshes) and all(FACES_SOUTH in mesh for mesh in meshes))
    flames, tips = add_flames(parts, objects, options)
    if flames:
        scene.collection.children.unlink(shown)
        shown = parts.own(_collection(parts, "Burning", [*shown.objects, *flames]), SHOWN)
        scene.collection.children.link(shown)
        bounds = replace(
            bounds, corners=np.concatenate([bounds.corners, tips[tips[:, 2] > bounds.high[2]][:_MOST_TIPS]])
        )
    if options.motion == "turntable":
        scene.collection.children.unlink(shown)
        turning = _collection(parts, SHOWN, [_turntable(parts, shown, bounds, options)])
        parts.own(shown, "Turned")
        scene.collection.children.link(turning)
    return bounds


def _collection(parts: OwnedData, role: str, objects: Sequence[bpy.types.Object]) -> Any:
    collection = parts.own(bpy.data.collections.new(f"Subject {role}"), role)
    for thing in dict.fromkeys(objects):
        collection.objects.link(thing)
    return collection


def _turntable(parts: OwnedData, shown: Any, bounds: Bounds, options: Options) -> Any:
    """An instance turns in the objects' place, so that they keep their own transforms and parents."""
    table: Any = parts.own(bpy.data.objects.new("Turntable", None))
    table.instance_type, table.instance_collection = "COLLECTION", shown
    table.location = shown.instance_offset = as_point(bounds.foot)
    table.driver_add("rotation_euler", 2).driver.expression = f"(frame - 1) * {2 * math.pi / options.frames:.9f}"
    return table
