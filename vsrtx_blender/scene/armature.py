"""A target with an armature, and an action for each of its animations."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..game.formats.fields import Context
from ..game.mods.assets import Assets
from ..game.shapes.rigs import STILL, Motion, Rig, rig_of
from ..game.targets import assets_for, open_target
from . import meshes
from .loading import Loaded, add_model

ACTIONS = "vsrtx_actions"  # on the armature object: its actions, by animation code

_TO_BLENDER = np.array([(1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)])
_PROPERTY_SIZES = {"location": 3, "rotation_quaternion": 4, "scale": 3}
_CHANNELS = [(name, index) for name, size in _PROPERTY_SIZES.items() for index in range(size)]
_CONSTANT, _LINEAR = 0, 1
_UNMOVED = 1e-7


def load_rigged(
    assets: Assets, target: str, *, collection: bpy.types.Collection | None = None, **choices: Any
) -> Loaded:
    """The mesh, then its armature with the first animation playing. With no animations, the mesh alone."""
    assets = assets_for(assets, target)
    model = open_target(assets, target, **choices)
    context = Context(model.name)
    rig = rig_of(model.skeleton, context) if model.skeleton else None
    loaded = add_model(assets, model, collection=collection)
    loaded.problems += context.problems
    if rig and rig.bones:
        body = loaded.objects[0]
        armature, names = _armature(rig, f"{model.name} rig", body.users_collection[0])
        _skin(body, armature, rig, names)
        _animate(armature, rig, names, model.name.rpartition(":")[2].rpartition("/")[2])
        loaded.objects.append(armature)
    return loaded


def actions_of(armature: bpy.types.Object) -> dict[str, bpy.types.Action]:
    return {code: action for code, action in armature.get(ACTIONS, {}).items() if action}


def play(armature: bpy.types.Object, action: bpy.types.Action | None) -> None:
    """None gives the rest pose."""
    animated: Any = armature
    data = animated.animation_data_create()
    data.action = action
    if action:
        data.action_slot = action.slots[0]
    else:
        for bone in animated.pose.bones:
            bone.matrix_basis = Matrix()


def _armature(rig: Rig, name: str, collection: bpy.types.Collection) -> tuple[bpy.types.Object, list[str]]:
    """Also the bones' names, which Blender shortens and makes unique."""
    data = bpy.data.armatures.new(name)
    data.display_type = "STICK"
    armature = bpy.data.objects.new(name, data)
    # Bones can only be made in edit mode, which needs the object to be visible and active.
    context: Any = bpy.context
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    was_active = context.view_layer.objects.active
    other_rigs = [obj for obj in context.view_layer.objects if obj and obj.type == "ARMATURE" and obj.select_get()]
    for other in other_rigs:
        other.select_set(False)
    context.scene.collection.objects.link(armature)
    context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    made: list[bpy.types.EditBone] = []
    for bone in rig.bones:
        new = data.edit_bones.new(bone.name or "Element")
        new.tail = (0, bone.length, 0)
        new.matrix = Matrix((_TO_BLENDER @ bone.rest).tolist())
        new.parent = made[bone.parent] if bone.parent >= 0 else None
        made.append(new)
    names = [bone.name for bone in made]
    bpy.ops.object.mode_set(mode="OBJECT")
    context.view_layer.objects.active = was_active
    for other in other_rigs:
        other.select_set(True)
    context.scene.collection.objects.unlink(armature)
    collection.objects.link(armature)
    return armature, names


def _skin(body: Any, armature: bpy.types.Object, rig: Rig, names: list[str]) -> None:
    elements = meshes.read(body.data, meshes.ELEMENT, np.int32) if body.data.polygons else np.zeros(0, np.int32)
    bones = np.repeat(np.append(rig.bone_of_element, -1).take(elements, mode="clip"), 4)
    for bone in np.unique(bones[bones >= 0]).tolist():
        body.vertex_groups.new(name=names[bone]).add(np.flatnonzero(bones == bone).tolist(), 1.0, "REPLACE")
    body.modifiers.new("Armature", "ARMATURE").object = armature
    body.parent = armature


def _animate(armature: Any, rig: Rig, names: list[str], prefix: str) -> None:
    # Every action keys whatever any of them moves, so that none inherits the last one's pose.
    keyed = np.zeros((len(names), len(STILL)), np.bool_)
    for motion in rig.motions:
        for bone, poses in motion.poses.items():
            keyed[bone] |= (np.abs(poses - STILL) > _UNMOVED).any(axis=0)
    keyed[:, 3:7] = keyed[:, 3:7].any(axis=1, keepdims=True)
    channels = np.argwhere(keyed).tolist()
    armature[ACTIONS] = {}
    for motion in rig.motions:
        action = _action(motion, f"{motion.animation.code} ({prefix})", names, channels)
        code = motion.animation.code.encode(errors="replace")[:50].decode(errors="ignore")  # Blender's keys are short
        armature[ACTIONS][code if code not in armature[ACTIONS] else f"{code} {len(armature[ACTIONS])}"] = action
    play(armature, next(iter(actions_of(armature).values())))


def _action(motion: Motion, name: str, names: list[str], channels: list[list[int]]) -> bpy.types.Action:
    action: Any = bpy.data.actions.new(name)
    action.use_frame_range, action.use_cyclic = True, motion.animation.repeats
    action.frame_range = (0, max(motion.animation.last_frame, 1))
    slot = action.slots.new("OBJECT", "Rig")
    curves = action.layers.new("Layer").strips.new(type="KEYFRAME").channelbags.new(slot).fcurves
    for bone, channel in channels:
        values = motion.poses.get(bone, STILL[None])[:, channel]
        values = values if np.ptp(values) > _UNMOVED else values[:1]
        member, index = _CHANNELS[channel]
        path = f'pose.bones["{bpy.utils.escape_identifier(names[bone])}"].{member}'
        curve = curves.new(path, index=index, group_name=names[bone])
        points = curve.keyframe_points
        points.add(len(values))
        points.foreach_set("co", np.column_stack([np.arange(len(values)), values]).astype(np.float32).ravel())
        points.foreach_set("interpolation", [_CONSTANT if bone in motion.stepped else _LINEAR] * len(values))
        if motion.animation.repeats and len(values) > 1:
            curve.modifiers.new("CYCLES")
        curve.update()
    return action  # type: ignore[no-any-return]
