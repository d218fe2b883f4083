"""Cuts faces along their emissive mask.

Cycles picks lamps by triangle and cannot see the mask, so a few lit texels on a large face make fireflies. Cut out,
they are sampled exactly. The dark pieces keep the same shader, so a stale or skipped cut only ever costs noise.
"""

from collections.abc import Mapping
from dataclasses import replace

import bpy
import numpy as np
from numpy.typing import NDArray

from ..contract.maps import TexelKind, texel_kinds
from ..contract.sampling import texel_rects, uv_bounds
from ..contract.shade import Shade
from ..game.shapes.model import Quads
from . import meshes
from .working_copy import store

Power = NDArray[np.uint8]  # the mask, where a texel is there to emit

_STAMP = "vsrtx_cut"
_WHOLE_FACE = "vsrtx_whole_face"
_OUTER_CORNER = "vsrtx_outer_corner"

_DIM = 1 / 8  # of a face's highest mask; light goes by its square
_MOSTLY_LIT = 0.5
_UV_SLACK = 1e-6
_MOST_CELLS = 32  # along a side of a face
_MOST_PIECES = 200_000  # for one material of a mesh


def power_map(shade: Shade) -> Power | None:
    """None where the whole face emits alike, or not at all, or where a cut would break a body."""
    emission = shade.emission
    if shade.m is None or not (emission.is_lamp and emission.uses_mask) or shade.matte or shade.glass.is_absorbing_body:
        return None
    mask = np.maximum(shade.m[..., 2], np.uint8(round(emission.glow * 255)))
    return np.where(texel_kinds(shade.base, shade.m, shade.material_class) == TexelKind.ABSENT, np.uint8(0), mask)


def needs_cutting(mesh: bpy.types.Mesh, powers: Mapping[int, Power]) -> bool:
    return bool(mesh.get(_STAMP, _stamp({})) != _stamp(powers))


def uncut(mesh: bpy.types.Mesh, dark_slots: Mapping[int, int]) -> Quads:
    """The faces to cut afresh, each with its lit material."""
    pieces = meshes.quads_of(mesh)
    for slot, dark in dark_slots.items():
        pieces.surface[pieces.surface == dark] = slot
    whole, face = _rejoined(mesh, pieces)
    return whole if _still_make(pieces, whole, face) else pieces


def fill_cut(mesh: bpy.types.Mesh, whole: Quads, powers: Mapping[int, Power], dark_slots: Mapping[int, int]) -> None:
    mesh[_STAMP] = _stamp(powers)
    if not powers:
        meshes.fill(mesh, whole)
        return
    bounds = uv_bounds(whole.uvs)
    cuttable = np.isin(whole.surface, list(powers))
    cuttable[cuttable] = _upright(whole.uvs[cuttable])
    plain = np.flatnonzero(~cuttable)
    parts = [(plain, bounds[plain], whole.surface[plain])]
    for slot, power in powers.items():
        faces = np.flatnonzero(cuttable & (whole.surface == slot))
        if len(faces):
            rows, boxes, lit = _pieces(bounds[faces], power)
            parts.append((faces[rows], boxes, np.where(lit, slot, dark_slots[slot]).astype(np.int32)))
    parents, boxes, slots = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = np.argsort(parents, kind="stable")
    parents, boxes, slots = parents[order], boxes[order], slots[order]

    pieces = whole[parents]
    partial = np.flatnonzero((boxes != bounds[parents]).any(axis=1))
    pieces.positions[partial], pieces.uvs[partial] = _clipped(pieces[partial], boxes[partial])
    meshes.fill(mesh, replace(pieces, surface=slots))
    meshes.write(mesh, _WHOLE_FACE, "INT", "FACE", parents.astype(np.int32))
    meshes.write(mesh, _OUTER_CORNER, "BOOLEAN", "CORNER", (pieces.uvs == whole.uvs[parents]).all(axis=-1))


def _stamp(powers: Mapping[int, Power]) -> str:
    return store.key_of(*(b"%d" % slot + power.tobytes() for slot, power in powers.items()))


def whole_faces(mesh: bpy.types.Mesh) -> Quads:
    return _rejoined(mesh, meshes.quads_of(mesh))[0]


def _rejoined(mesh: bpy.types.Mesh, pieces: Quads) -> tuple[Quads, NDArray[np.intp]]:
    """Undoes a cut, and gives each piece's face. A face's corner is still the same corner of one of its pieces."""
    if _WHOLE_FACE not in mesh.attributes:
        return pieces, np.arange(len(pieces))
    parents = meshes.read(mesh, _WHOLE_FACE, np.int32)
    outer = meshes.read(mesh, _OUTER_CORNER, np.bool_).reshape(-1, 4)
    _, first, face = np.unique(parents, return_index=True, return_inverse=True)
    rows, corners = np.nonzero(outer)
    if not (np.bincount(face[rows] * 4 + corners, minlength=4 * len(first)) == 1).all():
        return pieces, np.arange(len(pieces))  # the user has joined or deleted some, so the pieces are the faces now
    whole = pieces[first]
    whole.positions[face[rows], corners] = pieces.positions[rows, corners]
    whole.uvs[face[rows], corners] = pieces.uvs[rows, corners]
    return whole, face


def _still_make(pieces: Quads, whole: Quads, face: NDArray[np.intp]) -> bool:
    """Not so once the user has moved or deleted a piece, or changed its UVs or its material."""
    split = np.bincount(face)[face] > 1
    pieces, face = pieces[split], face[split]
    positions, uvs = _clipped(whole[face], uv_bounds(pieces.uvs))
    covered = np.bincount(face, _uv_sizes(pieces.uvs))[face]
    return (
        np.array_equal(pieces.surface, whole.surface[face])
        and np.allclose(pieces.positions, positions, atol=1e-5)
        and np.allclose(pieces.uvs, uvs, atol=_UV_SLACK)
        and np.allclose(covered, _uv_sizes(whole.uvs[face]), rtol=1e-4)
    )


def _uv_sizes(uvs: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each rectangle's area, or its length where it has no width."""
    sides = abs(uvs[:, 2] - uvs[:, 0])
    return np.asarray(np.where(sides > 0, sides, 1).prod(axis=1))


def _upright(uvs: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Which faces' UVs are rectangles along U and V, as the game's are. No others can be cut."""
    a, b, c, d = uvs.swapaxes(0, 1)
    faults = np.column_stack([abs(a + c - b - d), abs(b - a).min(axis=1), abs(d - a).min(axis=1)])
    return np.asarray((faults < _UV_SLACK).all(axis=1))


def _pieces(
    bounds: NDArray[np.float32], power: Power
) -> tuple[NDArray[np.intp], NDArray[np.float32], NDArray[np.bool_]]:
    """For faces of one texture: each piece's face, its UV bounds and whether it is lit."""
    rects = texel_rects(bounds, power.shape)
    keys = np.ravel_multi_index(tuple(rects.T), (max(power.shape) + 1,) * 4)  # far quicker to sort than rows
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    layouts = [_layout(power, *rect) for rect in rects[first].tolist()]
    counts = np.array([len(layout) for layout in layouts])
    if counts[kind].sum() > _MOST_PIECES:
        return np.arange(len(bounds)), bounds, np.ones(len(bounds), bool)
    rows = np.repeat(np.arange(len(bounds)), counts[kind])
    within = np.arange(len(rows)) - np.repeat(np.cumsum(counts[kind]) - counts[kind], counts[kind])
    table = np.concatenate(layouts)[(np.cumsum(counts) - counts)[kind[rows]] + within]
    boxes = (table[:, :4] / np.tile(power.shape[::-1], 2)).astype(np.float32)
    return rows, np.clip(boxes, np.tile(bounds[rows, :2], 2), np.tile(bounds[rows, 2:], 2)), table[:, 4] > 0


def _layout(power: Power, left: int, top: int, right: int, bottom: int) -> NDArray[np.float64]:
    """Rows of (left, top, right, bottom, lit) that tile a rectangle of texels. The outer ones run on for ever."""
    seen = power[top:bottom, left:right]
    lit = seen > seen.max() * _DIM
    if not 0 < lit.mean() < _MOSTLY_LIT:
        return np.array([(-np.inf, -np.inf, np.inf, np.inf, lit.any())])
    row_starts, column_starts = (np.arange(0, size, -(-size // _MOST_CELLS)) for size in lit.shape)
    cells = np.logical_or.reduceat(np.logical_or.reduceat(lit, row_starts), column_starts, axis=1)
    ys, xs = (np.r_[-np.inf, starts[1:] + edge, np.inf] for starts, edge in ((row_starts, top), (column_starts, left)))

    starts_run = np.c_[np.ones(len(cells), bool), cells[:, 1:] != cells[:, :-1]]
    row, first = np.nonzero(starts_run)
    last = np.where(np.r_[row[1:] == row[:-1], False], np.r_[first[1:], 0], cells.shape[1])
    # A run that repeats on the next row is the same piece.
    runs = np.column_stack([first, last, cells[row, first], row])
    runs = runs[np.lexsort(runs.T[::-1])]
    opens = np.r_[True, (np.diff(runs, axis=0) != (0, 0, 0, 1)).any(axis=1)]
    head, tail = runs[opens], runs[np.r_[opens[1:], True]]
    return np.column_stack([xs[head[:, 0]], ys[head[:, 3]], xs[head[:, 1]], ys[tail[:, 3] + 1], head[:, 2]])


def _clipped(quads: Quads, boxes: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The corners and UVs of the part of each quad whose UVs lie in its box."""
    uvs = np.clip(quads.uvs, boxes[:, None, :2], boxes[:, None, 2:])

    def along(corner: int) -> NDArray[np.float32]:
        edge = (quads.uvs[:, corner] - quads.uvs[:, 0])[:, None]
        length = (edge * edge).sum(axis=-1, keepdims=True)
        covered = ((uvs - quads.uvs[:, :1]) * edge).sum(axis=-1, keepdims=True)
        uncut = np.zeros_like(covered) + np.isin(np.arange(4), (2, corner))[:, None]
        return np.asarray(np.divide(covered, length, out=uncut, where=length > 0))

    s, t = along(1), along(3)
    a, b, c, d = (quads.positions[:, corner, None] for corner in range(4))
    positions = (a * (1 - s) + b * s) * (1 - t) + (d * (1 - s) + c * s) * t
    return positions.astype(np.float32), uvs
