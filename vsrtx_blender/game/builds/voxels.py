"""The visible faces of many 16 x 16 x 16 voxel blocks at once, merged into rectangles."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..shapes.primitives import NORMALS

VOXELS = 16


@dataclass(frozen=True)
class Rectangles:
    """Parallel arrays. Each is a box with no thickness along its side's normal, in voxels."""

    block: NDArray[np.intp]
    value: NDArray[np.intp]
    side: NDArray[np.intp]
    low: NDArray[np.intp]  # n x 3
    high: NDArray[np.intp]


def visible_rectangles(voxels: NDArray[np.int16]) -> Rectangles:
    """For blocks x X x Y x Z values: 0 is empty, above it opaque, below it see-through.

    A face is hidden by an opaque voxel or by one of its own value.
    """
    columns = zip(*(_side(voxels, side) for side in range(6)), strict=True)
    return Rectangles(*map(np.concatenate, columns))


def _side(voxels: NDArray[np.int16], side: int) -> tuple[NDArray[Any], ...]:
    axis = int(np.abs(NORMALS[side]).argmax())
    forwards = bool(NORMALS[side, axis] > 0)
    order = [axis, *(other for other in range(3) if other != axis)]
    faces = voxels.transpose(0, *(1 + index for index in order)).copy()
    own, beyond = (faces[:, :-1], faces[:, 1:]) if forwards else (faces[:, 1:], faces[:, :-1])
    own *= (beyond <= 0) & (beyond != own)

    slices = np.flatnonzero(faces.reshape(-1, VOXELS * VOXELS).any(axis=1))
    which, value, top, left, bottom, right = _merged(faces.reshape(-1, VOXELS, VOXELS)[slices])
    block, depth = np.divmod(slices[which], VOXELS)
    back = np.argsort(order)
    low = np.column_stack([depth + forwards, top, left])[:, back]
    high = np.column_stack([depth + forwards, bottom, right])[:, back]
    return block, value, np.full(len(block), side), low, high


def _merged(slices: NDArray[np.int16]) -> tuple[NDArray[np.intp], ...]:
    """Runs of one value along each row; a run that repeats on the next row grows downwards."""
    begins = np.ones(slices.shape, np.bool_)
    begins[..., 1:] = slices[..., 1:] != slices[..., :-1]
    starts = np.flatnonzero(begins)
    lengths = np.diff(starts, append=slices.size)
    values = slices.ravel()[starts].astype(np.intp)
    starts, lengths, values = (column[values != 0] for column in (starts, lengths, values))
    which, row, left = np.unravel_index(starts, slices.shape)

    # Rows count in the lowest bits, with room to spare, so only a repeat on the very next row is one higher.
    keys = np.ravel_multi_index((which, values & 0xFFFF, left, lengths, row), (len(slices) + 1, 1 << 16, 32, 32, 32))
    order = np.argsort(keys)
    opens = np.flatnonzero(np.diff(keys[order], prepend=-2) != 1)
    first, heights = order[opens], np.diff(opens, append=len(keys))
    return which[first], values[first], row[first], left[first], row[first] + heights, (left + lengths)[first]
