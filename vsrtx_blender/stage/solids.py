"""Shapes for scenery, as arrays of quads: n x 4 x 3, counter-clockwise from outside."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..contract.colour import Floats

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def sheet(half_width: float, height: float) -> Floats:
    return np.column_stack([(_SQUARE * 2 - 1) * half_width, np.full(4, height)])[None]


def box(low: ArrayLike, high: ArrayLike) -> Floats:
    """The top comes last."""
    quads, _ = voxel_faces(np.ones((1, 1, 1), np.uint8))
    return np.asarray(np.add(low, quads * np.subtract(high, low)))


def ball(rings: int) -> Floats:
    turn, rise = np.meshgrid(np.linspace(0, 2 * np.pi, 2 * rings + 1), np.linspace(-np.pi / 2, np.pi / 2, rings + 1))
    return _stitched(np.stack([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)], axis=-1))


def lathed(profile: ArrayLike, sides: int = 96) -> Floats:
    """Turns (radius, height) points about the upright axis. They run from the bottom, outside, to the top."""
    radius, height = np.asarray(profile, float).T[..., None]
    turn = np.linspace(0, 2 * np.pi, sides + 1)
    return _stitched(np.stack(np.broadcast_arrays(radius * np.cos(turn), radius * np.sin(turn), height), axis=-1))


def _stitched(grid: Floats) -> Floats:
    return np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(-1, 4, 3)


def voxel_faces(cells: NDArray[np.uint8], *, sealed: bool = True) -> tuple[Floats, NDArray[np.uint8]]:
    """The faces between filled and empty cells, and each one's cell value. Unsealed, the grid's outside has none."""
    filled = np.pad(cells > 0, 1, mode="constant") if sealed else np.pad(cells > 0, 1, mode="edge")
    quads, kinds = [], []
    for axis in range(3):
        for step in (-1, 1):
            exposed = (filled & ~np.roll(filled, -step, axis))[1:-1, 1:-1, 1:-1]
            face = np.roll(np.column_stack([np.full(4, step > 0), _SQUARE[::step]]), axis, axis=1)
            quads.append(np.argwhere(exposed)[:, None] + face)
            kinds.append(cells[exposed])
    return np.concatenate(quads).astype(float), np.concatenate(kinds)


def rolling(seed: int, wavelength: float, *axes: Floats) -> Floats:
    """Smooth noise with a spread of about 1, the same on every machine."""
    count = np.arange(1, 13) + seed * 12.0
    total = np.zeros(np.broadcast(*axes).shape)
    for wave in count:
        heading = np.sin(wave * np.array([12.9898, 78.233, 37.719])[: len(axes)])
        heading *= 2 * np.pi / wavelength * (0.6 + 1.4 * (wave * 0.618 % 1)) / np.linalg.norm(heading)
        total += np.sin(sum(axis * part for axis, part in zip(axes, heading, strict=True)) + wave * wave)
    return total / 6**0.5
