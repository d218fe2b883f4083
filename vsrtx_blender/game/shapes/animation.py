"""A shape's animations, and the pose that each gives an element at any frame."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.fields import Context, Fields
from .elements import Elements
from .matrices import Matrix, rotation, scaling, translation
from .model import Quads
from .shape_files import UNITS_PER_METRE, Shape

FRAMES_PER_SECOND = 30
ANIMATION_FRAMES = 1_000_000  # also the last frame that Blender can reach, near enough

Floats = NDArray[np.float64]
_Key = tuple[tuple[float, ...], tuple[bool, ...]]  # x, y and z; whether each leaves by the shorter way round
_RESTING = {"offset": 0.0, "rotation": 0.0, "stretch": 1.0}


class _Ending(IntEnum):
    REPEAT = 0
    HOLD = 1
    STOP = 2
    EASE_OUT = 3


@dataclass(frozen=True, eq=False)
class Animation:
    code: str
    frames: int
    version: int
    repeats: bool
    keyframes: tuple[int, ...]
    keys: dict[str, dict[str, dict[int, _Key]]]  # by element name, channel and frame

    @property
    def last_frame(self) -> int:
        """A loop's last frame is its first again."""
        return self.frames if self.repeats else self.frames - 1

    def channel(self, element: str, channel: str, times: Floats) -> Floats:
        """Times x 3. The game fills in every keyframe of the animation first, then blends between neighbours."""
        keys = self.keys.get(element, {}).get(channel)
        if not keys:
            return np.full((len(times), 3), _RESTING[channel])
        frames, stops = np.array(sorted(keys)), np.array(self.keyframes)
        values, shortest = (np.array(column) for column in zip(*(keys[frame] for frame in sorted(keys)), strict=True))
        before, after, part = self._between(frames, stops)
        values, shortest = values[before] + (values[after] - values[before]) * part, shortest[before]
        before, after, part = self._between(stops, times)
        change = values[after] - values[before]
        return np.asarray(values[before] + np.where(shortest[before], (change + 180) % 360 - 180, change) * part)

    def _between(self, frames: NDArray[Any], times: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
        before = np.searchsorted(frames, times % self.frames, side="right") - 1
        after = (before + 1) % len(frames)
        gap = (frames[after] - frames[before] - 1) % self.frames + 1
        return before, after, ((times - frames[before]) % self.frames / gap)[:, None]


def read_animations(documents: Iterable[Any], context: Context) -> list[Animation]:
    """One that cannot be played is left out, with a warning in the context."""
    found = (_animation(Fields([document], context), number) for number, document in enumerate(documents, 1))
    return list(filter(None, found))


def local_matrices(elements: Elements, index: int, animation: Animation, times: Floats) -> Matrix:
    """An element's posed frame within its parent's, at each time."""
    offset, turn, stretch = (animation.channel(elements.names[index], channel, times) for channel in _RESTING)
    origin, angles, scale = elements.origin[index], elements.rotation[index], elements.scale[index]
    shift = translation(elements.start[index] - origin + offset / UNITS_PER_METRE)
    if animation.version == 1:
        return translation(origin) @ scaling(scale) @ rotation(angles) @ shift @ scaling(stretch) @ rotation(turn)
    return translation(origin) @ rotation(angles + turn) @ scaling(scale * stretch) @ shift


def held_pose(shape: Shape, quads: Quads, code: str, context: Context) -> Quads:
    """The faces at the last frame of an animation."""
    animation = next((found for found in read_animations(shape.animations, context) if found.code == code), None)
    if animation is None:
        context.warn("bad-animation", f"{shape.file} has no animation {code!r}, so it is drawn at rest.")
        return quads
    elements, last = shape.elements, np.array([animation.frames - 1.0])
    posed = np.empty_like(elements.rest)
    for index, parent in enumerate(elements.parents.tolist()):
        local = local_matrices(elements, index, animation, last)[0]
        posed[index] = posed[parent] @ local if parent >= 0 else local
    moves = (posed @ np.linalg.pinv(elements.rest))[quads.element]
    positions = quads.positions @ moves[:, :3, :3].transpose(0, 2, 1) + moves[:, None, :3, 3]
    return replace(quads, positions=positions.astype(np.float32))


def _animation(fields: Fields, number: int) -> Animation | None:
    code = fields.text("code") or fields.text("name") or f"animation {number}"
    frames = fields.integer("quantityframes")
    keyframes = [(keyframe.integer("frame"), keyframe) for keyframe in fields.children("keyframes")]
    if not 0 < frames <= ANIMATION_FRAMES:
        fault = f"has {frames} frames. Set quantityframes between 1 and {ANIMATION_FRAMES:,}"
        fields.context.warn("bad-animation", f"The animation {code!r} is left out: it {fault}.")
        return None
    if outside := [frame for frame, _ in keyframes if not 0 <= frame < frames]:
        fault = f"is outside its {frames} frames, so it is left out. Move it, or raise quantityframes"
        fields.context.warn("bad-animation", f"Keyframe {outside[0]} of the animation {code!r} {fault}.")
    keyframes = [(frame, keyframe) for frame, keyframe in keyframes if 0 <= frame < frames]

    keys: dict[str, dict[str, dict[int, _Key]]] = {}
    for frame, keyframe in keyframes:
        for name, given in keyframe.entries("elements").items():
            pose = Fields([given], fields.context)
            for channel, resting in _RESTING.items():
                if any(pose.has(channel + axis) for axis in "XYZ"):
                    values = tuple(pose.number(channel + axis, resting) for axis in "XYZ")
                    short = tuple(channel == "rotation" and pose.flag(f"rotShortestDistance{axis}") for axis in "XYZ")
                    keys.setdefault(name, {}).setdefault(channel, {})[frame] = (values, short)
    repeats = fields.choice("onAnimationEnd", _Ending.REPEAT) is _Ending.REPEAT
    return Animation(code, frames, fields.integer("version"), repeats, tuple(sorted(dict(keyframes))), keys)
