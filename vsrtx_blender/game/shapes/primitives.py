"""The geometry that the game makes without a shape file."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .matrices import about, rotation
from .model import Quads

NORTH, EAST, SOUTH, WEST, UP, DOWN = range(6)
NORMALS = np.array([(0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
_CORNER_DIGITS = (
    "000 010 110 100",
    "100 110 111 101",
    "101 111 011 001",
    "001 011 010 000",
    "111 110 010 011",
    "001 000 100 101",
)
CORNERS = np.array([[list(map(int, corner)) for corner in side.split()] for side in _CORNER_DIGITS], np.float64)

# The directions in which u and v grow on each side of the Cube draw type, whose top is turned half round.
_U = np.array([(-1, 0, 0), (0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0), (-1, 0, 0)])
_V = np.array([(0, -1, 0), (0, -1, 0), (0, -1, 0), (0, -1, 0), (0, 0, -1), (0, 0, 1)])
_UV_AXES = np.stack([_U, _V], axis=-1)
_WHOLE_PICTURE = np.array([(1, 1), (1, 0), (0, 0), (0, 1)])

CROSS_HEIGHT = 1.41
DECOR_GAP = 1 / 512
ITEM_SPAN = 1.5
ITEM_THICKNESS = 1 / 16


def box_quads(low: ArrayLike, high: ArrayLike) -> Quads:
    """Six faces a box, each showing the part of the picture that a full cube shows at that place."""
    start = np.asarray(low, np.float64).reshape(-1, 1, 1, 3)
    positions = start + CORNERS * (np.asarray(high, np.float64).reshape(-1, 1, 1, 3) - start)
    uvs = (positions - 0.5) @ _UV_AXES + 0.5
    return Quads.of(positions, uvs, side=np.tile(np.arange(6), len(start)))


def box_faces(low: NDArray[np.float64], high: NDArray[np.float64], sides: NDArray[np.intp]) -> Quads:
    """One of `box_quads`' faces for each box."""
    positions = low[:, None] + CORNERS[sides] * (high - low)[:, None]
    return Quads.of(positions, (positions - 0.5) @ _UV_AXES[sides] + 0.5, side=sides)


def cube_quads(height: float = 1.0) -> Quads:
    return box_quads((0, 0, 0), (1, height, 1))


def cross_quads() -> Quads:
    top = CROSS_HEIGHT
    positions = [
        [(1, 0, 1), (1, top, 1), (0, top, 0), (0, 0, 0)],
        [(0, 0, 1), (0, top, 1), (1, top, 0), (1, 0, 0)],
    ]
    return Quads.of(positions, [_WHOLE_PICTURE] * 2, side=[NORTH, SOUTH], shaded=False)


def decor_quad() -> Quads:
    return cube_quads(DECOR_GAP)[[UP]]


def extruded_quads(solid: NDArray[np.bool_]) -> Quads:
    """The outside of a slab of texels, upright and reading correctly from the south."""
    height, width = solid.shape
    padded = np.pad(solid, 1)
    run_starts, run_ends = solid & ~padded[1:-1, :-2], solid & ~padded[1:-1, 2:]
    rows, first = np.nonzero(run_starts)
    last = np.nonzero(run_ends)[1]
    spans = [(side, rows, first, last) for side in (NORTH, SOUTH)] + [
        (WEST, rows, first, first),
        (EAST, rows, last, last),
    ]
    for side, neighbours in ((DOWN, padded[:-2, 1:-1]), (UP, padded[2:, 1:-1])):
        edge_rows, columns = np.nonzero(solid & ~neighbours)
        spans.append((side, edge_rows, columns, columns))
    quads = Quads.joined([_texel_faces(*span, np.array([width, height])) for span in spans])
    # The game builds it with row 0 at the bottom and leaves the turning to each display transform.
    middle = ITEM_SPAN * (height - 1) / height / 2 - 0.125
    return quads.transformed(about((0, middle, 0.5), rotation((180, 0, 0))))


def _texel_faces(
    side: int, rows: NDArray[np.intp], first: NDArray[np.intp], last: NDArray[np.intp], size: NDArray[np.intp]
) -> Quads:
    low = np.stack([first, rows], axis=-1)[:, None]
    extent = np.stack([last + 1, rows + 1], axis=-1)[:, None] - low
    texels = low + CORNERS[side, :, :2] * extent
    depth = np.broadcast_to(0.5 + (CORNERS[side, :, 2:] - 0.5) * ITEM_THICKNESS, (len(rows), 4, 1))
    positions = np.concatenate([ITEM_SPAN * (texels - 0.5) / size - 0.125, depth], axis=-1)
    quads = Quads.of(positions, texels / size, side=side)
    if side in (NORTH, SOUTH):
        return quads
    return replace(quads, uvs=((low + 0.25 + 0.5 * _WHOLE_PICTURE) / size).astype(np.float32))
