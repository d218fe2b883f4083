"""Finds the faces that lie in one plane and cover part of each other."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.ragged import spans

Rows = NDArray[np.intp]
Floats = NDArray[np.floating[Any]]

SAME_PLANE = 2.5e-5  # metres
_SLIVER = 2e-4  # faces that share less than this only meet at an edge
_THICKEST_GROUP = 2.7e-4
_PAIRS_PER_FACE = 4  # with the next, keeps the work linear on a heap of faces in one spot
_PAIRS_ALWAYS = 50_000
_SKEW = np.array([0.5377, 0.3183, 0.7807], np.float32)  # at right angles to no normal that a modeller would choose


@dataclass(frozen=True)
class Overlaps:
    first: Rows  # parallel with `second`, each pair once
    second: Rows
    opposed: NDArray[np.bool_]  # for each pair, whether the two face opposite ways
    normals: Floats  # 3 x faces, zero where a face has no area
    areas: Floats
    planes: Rows  # equal for faces in one plane


def find_overlaps(positions: NDArray[np.float32]) -> Overlaps:
    corners = np.ascontiguousarray(positions.transpose(1, 2, 0))  # 4 x 3 x faces, which reduces fastest
    normals, areas = _normals(corners)
    low, high = corners.min(axis=0), corners.max(axis=0)
    centres = (low + high) / 2
    forward = _dot(normals, _SKEW[:, None]) > 0
    facing = np.where(forward, normals, -normals)
    planes, directions = _planes(facing, centres)

    rows = np.flatnonzero((areas > 0) & (np.bincount(planes)[planes] > 1))
    main_axis = np.abs(directions[:, rows]).argmax(axis=0)
    axes = (main_axis + np.array([[1], [2]])) % 3
    box_low, box_high = low[axes, rows], high[axes, rows]
    a, b = _overlapping_boxes(planes[rows], box_low, box_high)

    # Boxes are exact for faces that are square to the axes, which most are.
    slanted = np.abs(normals[main_axis, rows]) * areas[rows] < 0.9999 * (box_high - box_low).prod(axis=0)
    first, second = rows[a], rows[b]
    own, other = normals.take(first, axis=1), normals.take(second, axis=1)
    alignment = _dot(own, other)
    apart = np.abs(_dot(own, centres.take(first, axis=1) - centres.take(second, axis=1)))
    real = (apart < SAME_PLANE) & (np.abs(alignment) > 0.999999)
    if len(unsure := np.flatnonzero(real & (slanted[a] | slanted[b]))):
        outlines = [corners[:, axes[:, a[unsure]], faces[unsure]] for faces in (first, second)]
        real[unsure] = ~(_outside_an_edge(*outlines) | _outside_an_edge(*outlines[::-1]))
    return Overlaps(first[real], second[real], alignment[real] < 0, normals, areas, planes)


def _dot(a: Floats, b: Floats) -> Floats:
    product: Floats = a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    return product


def _normals(corners: Floats) -> tuple[Floats, Floats]:
    """From the diagonals, so that the two faces of a flat element get exactly opposite normals."""
    (ax, ay, az), (bx, by, bz) = corners[2] - corners[0], corners[3] - corners[1]
    cross = np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    length = np.sqrt(_dot(cross, cross))
    length[~(length > 1e-8)] = 0
    return np.divide(cross, length, out=np.zeros_like(cross), where=length > 0), length / 2


def _planes(facing: Floats, centres: Floats) -> tuple[Rows, Floats]:
    """A loose grouping, which may join nearby planes, and the rounded normal that each face's group shares."""
    directions = np.rint(facing * 61)
    bucket = (directions[0] * 128 + directions[1]) * 128 + directions[2]
    keys = bucket.astype(np.float64) * 8192 + np.nan_to_num(_dot(facing, centres)).clip(-4000, 4000)
    order = np.argsort(keys)
    keys = keys[order]
    opens = np.diff(keys, prepend=keys[0] - 1) > 2 * SAME_PLANE
    # Planes that lie very close would otherwise chain into one thick group.
    slabs = (keys - keys[opens][np.cumsum(opens) - 1]) // _THICKEST_GROUP
    planes = np.empty(len(keys), np.intp)
    planes[order] = np.cumsum(opens | (np.diff(slabs, prepend=0) > 0))
    return planes, directions


def _overlapping_boxes(planes: Rows, low: Floats, high: Floats) -> tuple[Rows, Rows]:
    """Cuts each plane into strips as high as its average box, and sweeps along each strip."""
    if not len(planes):
        return planes, planes
    (left, bottom), (right, top) = low.astype(np.float64), high.astype(np.float64) - _SLIVER
    heights = np.bincount(planes, high[1] - low[1])[planes] / np.bincount(planes)[planes] + 1e-9
    lowest = np.floor((bottom + _SLIVER / 2) / heights).astype(np.intp)
    highest = np.maximum(np.floor((top + _SLIVER / 2) / heights).astype(np.intp), lowest)
    box, step = spans(highest - lowest + 1)
    strips = lowest[box] + step

    origin, width = left.min(), right.max() - left.min() + 1
    lanes = (planes[box] * 4096 + strips % 4096) * width - origin
    starts = lanes + left[box]
    order = np.argsort(starts)
    box, strips = box[order], strips[order]
    reach = np.searchsorted(starts[order], lanes[order] + right[box]) - np.arange(1, len(box) + 1)
    reach = reach.clip(0)
    while reach.sum() > _PAIRS_PER_FACE * len(box) + _PAIRS_ALWAYS:
        reach = np.minimum(reach, reach.max() * 2 // 3)

    entry, step = spans(reach)
    a, b = box[entry], box[entry + step + 1]
    first_shared_strip = np.maximum(lowest[a], lowest[b]) == strips[entry]
    keep = first_shared_strip & (bottom[a] < top[b]) & (bottom[b] < top[a])
    return a[keep], b[keep]


def _outside_an_edge(outline: Floats, other: Floats) -> NDArray[np.bool_]:
    """The separating-axis test, on 4 x 2 x pairs corners."""
    x, y = (outline - outline[[3, 0, 1, 2]]).transpose(1, 0, 2)
    own, theirs = (points[:, None, 0] * y - points[:, None, 1] * x for points in (outline, other))  # corner, edge, pair
    shared = np.minimum(own.max(axis=0), theirs.max(axis=0)) - np.maximum(own.min(axis=0), theirs.min(axis=0))
    return np.asarray((shared < _SLIVER * np.hypot(x, y)).any(axis=0))
