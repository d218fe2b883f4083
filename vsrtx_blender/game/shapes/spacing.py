"""Moves coincident faces a hair apart. The game's depth buffer settles them; a path tracer would draw them black."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .model import Model, Quads, RenderPass
from .overlaps import Floats, Overlaps, find_overlaps

STEP = 1e-4  # metres between layers, which Cycles still tells apart a few hundred metres out
FURTHEST = 4e-4  # a deeper stack shares this
_DEEPEST = 16  # layers that are put in order; above them, faces only take turns
_RETREAT = -1.5  # in steps; off the whole numbers that other faces take
_SEE_THROUGH = (RenderPass.TRANSPARENT, RenderPass.LIQUID)


def separated(model: Model) -> Model:
    """The same faces in the same order. Those that overlap no other in their plane stay exactly where they are."""
    quads = model.quads
    if len(quads) < 2:
        return model
    overlaps = find_overlaps(quads.positions)
    if not len(overlaps.first):
        return model
    see_through = np.array([surface.render_pass in _SEE_THROUGH for surface in model.surfaces])[quads.surface]
    paired = _sheet_faces(quads, overlaps)
    ranks = _ranks(quads, overlaps, paired)
    levels = _stacked(_parted(overlaps, ranks, paired, see_through), overlaps, ranks)

    deepest = np.ones(overlaps.planes.max() + 1, np.float32)
    np.maximum.at(deepest, overlaps.planes, levels)
    distances = levels * np.minimum(STEP, FURTHEST / deepest)[overlaps.planes]
    moved = replace(quads, positions=quads.positions + (overlaps.normals * distances).T[:, None].astype(np.float32))
    return _marked(replace(model, quads=moved), paired)


def _sheet_faces(quads: Quads, overlaps: Overlaps) -> NDArray[np.bool_]:
    """An element can only meet its own back when it is flat."""
    twins = overlaps.opposed & (quads.element[overlaps.first] == quads.element[overlaps.second])
    a, b = overlaps.first[twins], overlaps.second[twins]
    one_block = (quads.cell[a] == quads.cell[b]).all(axis=1)
    paired = np.zeros(len(quads), np.bool_)
    paired[a[one_block]] = paired[b[one_block]] = True
    return paired


def _ranks(quads: Quads, overlaps: Overlaps, paired: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Which face goes on top: the greater zOffset, then a sheet over a box, then the smaller, then the later."""
    smallness = (2048 - 32 * np.log2(overlaps.areas + 1e-9) + 0.37).astype(np.int64).clip(0, 4095)
    ranks: NDArray[np.int64] = ((quads.z_offset.astype(np.int64) * 2 + paired) * 4096 + smallness) << 32
    return ranks + np.arange(len(quads))


def _parted(
    overlaps: Overlaps, ranks: NDArray[np.int64], paired: NDArray[np.bool_], see_through: NDArray[np.bool_]
) -> Floats:
    """Steps outwards that part faces which touch front to front.

    One body sinks into the other, so that a hole or a pane shows the front of what lies behind it. Two clear bodies
    draw back instead, since a ray must leave one medium before it enters the next.
    """
    a, b = overlaps.first[overlaps.opposed], overlaps.second[overlaps.opposed]
    bodies = ~(paired[a] | paired[b])
    a, b = a[bodies], b[bodies]
    levels = paired.astype(np.float32)
    levels[np.where(np.where(see_through[a] == see_through[b], ranks[a] > ranks[b], see_through[a]), a, b)] = 1
    clear = see_through[a] & see_through[b]
    levels[a[clear]] = levels[b[clear]] = _RETREAT
    return levels


def _stacked(levels: Floats, overlaps: Overlaps, ranks: NDArray[np.int64]) -> Floats:
    """Lifts each face a step above every lower-ranked one that it covers."""
    a, b = overlaps.first[~overlaps.opposed], overlaps.second[~overlaps.opposed]
    upper, lower = np.where(ranks[a] > ranks[b], (a, b), (b, a))
    for _ in range(_DEEPEST):
        needed = levels[lower] + 1
        short = levels[upper] < needed
        if not short.any():
            return levels
        np.maximum.at(levels, upper[short], needed[short])
    rest = np.unique(upper[short])
    levels[rest[np.argsort(ranks[rest])]] = _DEEPEST + 2 + np.arange(len(rest)) % _DEEPEST
    return levels


def _marked(model: Model, paired: NDArray[np.bool_]) -> Model:
    """Gives the faces of sheets surfaces of their own, and drops those that this leaves unused."""
    if not paired.any():
        return model
    keys = model.quads.surface * 2 + paired
    used = np.bincount(keys) > 0
    surfaces = tuple(
        replace(model.surfaces[key // 2], paired=True) if key % 2 else model.surfaces[key // 2]
        for key in np.flatnonzero(used).tolist()
    )
    surface = (np.cumsum(used) - 1).astype(np.int32)[keys]
    return replace(model, quads=replace(model.quads, surface=surface), surfaces=surfaces)
