"""Animations as bones that only move, turn and scale, which is all that an armature's bones can do.

The game's poses are not of that form: they add Euler angles, shift inside the turned frame and can shear. So each
frame is worked out by the game's rule and then factored.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...problems import VsrtxError
from ..formats.fields import Context
from .animation import Animation, Floats, local_matrices, read_animations
from .matrices import Matrix
from .model import Skeleton

RIG_POSES = 5_000_000  # frames of all animations x the elements that each moves

STILL = np.array([0, 0, 0, 1, 0, 0, 0, 1, 1, 1], np.float64)  # location, quaternion, scale
_SHEAR = 1e-6


@dataclass(frozen=True, eq=False)
class Bone:
    name: str
    parent: int  # -1 for none; parents come first
    rest: Matrix  # rigid, in the model's space
    length: float


@dataclass(frozen=True, eq=False)
class Motion:
    animation: Animation
    poses: dict[int, Floats]  # by bone, a row like STILL for each frame; bones left out stay still
    stepped: set[int]  # bones whose poses are right at whole frames but cannot be blended


@dataclass(frozen=True, eq=False)
class Rig:
    bones: list[Bone]
    bone_of_element: NDArray[np.intp]  # -1 where it never moves
    motions: list[Motion]


def rig_of(skeleton: Skeleton, context: Context) -> Rig:
    """A bone for each animated element, and a second under any that shears."""
    elements, animations = skeleton.elements, read_animations(skeleton.animations, context)
    # Version 1 scales after turning, so it reshapes an unevenly scaled element that it does not even key.
    uneven = (np.ptp(elements.scale, axis=1) > 0) & elements.rotation.any(axis=1)
    if sum(animation.frames * (len(animation.keys) + int(uneven.sum())) for animation in animations) > RIG_POSES:
        message = f"has more than the limit of {RIG_POSES:,} poses. Open it without its animations."
        raise VsrtxError(message, file=context.file, code="too-large")
    last_named = {name: index for index, name in enumerate(elements.names)}  # of several, the game moves this one
    motions = [Motion(animation, {}, set()) for animation in animations]
    bones: list[Bone] = []
    bone_of = np.full(len(elements) + 1, -1)
    for index, (name, parent) in enumerate(zip(elements.names, elements.parents.tolist(), strict=True)):
        bone_of[index] = bone_of[parent]
        keyed_as = name if last_named[name] == index else None
        moving = [
            motion
            for motion in motions
            if keyed_as in motion.animation.keys or (uneven[index] and motion.animation.version == 1)
        ]
        if not moving:
            continue
        outer = skeleton.matrix @ elements.rest[parent] if parent >= 0 else skeleton.matrix
        own = skeleton.matrix @ elements.rest[index]
        rest = np.eye(4)
        rest[:3, :3], rest[:3, 3] = _nearest_rotation(own[:3, :3]), (outer @ (*elements.origin[index], 1))[:3]
        length = max(float(np.linalg.norm(own[:3, :3] @ (elements.end[index] - elements.start[index]))) / 2, 0.02)

        first = len(bones)
        bones.append(Bone(name, int(bone_of[parent]), rest, length))
        for motion in moving:
            times = np.arange(motion.animation.last_frame + 1, dtype=np.float64)
            posed = outer @ local_matrices(elements, index, motion.animation, times)
            poses, blends = _factored(np.linalg.inv(rest) @ posed @ np.linalg.pinv(own) @ rest)
            motion.poses.update(enumerate(poses, first))
            if not blends:
                motion.stepped.update((first, first + 1))
        if any(first + 1 in motion.poses for motion in moving):
            bones.append(Bone(f"{name} shear", first, rest, length / 2))
        bone_of[index] = len(bones) - 1
    return Rig(bones, bone_of[:-1], motions)


def _nearest_rotation(linear: Floats) -> Floats:
    left, _, right = _proper_svd(linear)
    return left @ right


def _proper_svd(linear: Floats) -> tuple[Floats, Floats, Floats]:
    """With both outer factors rotations; a mirror goes into the last scale."""
    left, scales, right = np.linalg.svd(linear)
    left_sign, right_sign = np.sign(np.linalg.det(left)), np.sign(np.linalg.det(right))
    left[..., :, 2] *= left_sign[..., None]
    right[..., 2, :] *= right_sign[..., None]
    scales[..., 2] *= left_sign * right_sign
    return left, scales, right


def _factored(matrices: Matrix) -> tuple[list[Floats], bool]:
    """The poses of one bone, or of a parent and child, and whether they change smoothly from frame to frame."""
    linear, location = matrices[:, :3, :3], matrices[:, :3, 3]
    left, scales, right = _proper_svd(linear)
    turn = left @ right
    back = turn.transpose(0, 2, 1)
    if (stretch := _diagonal(back @ linear)) is not None:
        return [_poses(location, turn, stretch)], True
    if (stretch := _diagonal(linear @ back)) is not None:
        return [_poses(location, np.broadcast_to(np.eye(3), turn.shape), stretch), _poses(0, turn, 1)], True
    return [_poses(location, left, scales), _poses(0, right, 1)], False


def _diagonal(linear: Floats) -> Floats | None:
    return linear.diagonal(axis1=1, axis2=2) if np.abs(linear * (1 - np.eye(3))).max() < _SHEAR else None


def _poses(location: Floats | float, turn: Floats, scale: Floats | float) -> Floats:
    poses = np.empty((len(turn), len(STILL)))
    poses[:, :3], poses[:, 3:7], poses[:, 7:] = location, _quaternions(turn), scale
    return poses


def _quaternions(turns: Floats) -> Floats:
    """As w, x, y, z, each on the same side as the one before so that blending takes the short way."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turns.transpose(1, 2, 0)
    products = np.array(
        [
            (1 + xx + yy + zz, zy - yz, xz - zx, yx - xy),
            (zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx),
            (xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy),
            (yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz),
        ]
    ).transpose(2, 0, 1)
    rows = products[np.arange(len(turns)), products.diagonal(axis1=1, axis2=2).argmax(axis=1)]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    flips = np.where((rows[1:] * rows[:-1]).sum(axis=1) < 0, -1, 1)
    return np.asarray(rows * np.cumprod(np.r_[1, flips])[:, None])
