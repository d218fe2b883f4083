"""Copies a few blocks' faces to many cells, leaving out those that are hidden."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...problems import VsrtxError
from ..formats.ragged import spans
from ..shapes.model import Quads
from .cells import Cells
from .culling import NEVER_HIDDEN

BUILD_FACES = 4_000_000

Prototype = tuple[Quads, NDArray[np.intp]]  # faces in the unit cell, and the side that hides each


def check_face_count(faces: int) -> None:
    if faces > BUILD_FACES:
        message = f"has more than the limit of {BUILD_FACES:,} visible faces. Export a smaller part of it."
        raise VsrtxError(message, code="too-large")


def instanced(
    prototypes: Sequence[Prototype], which: NDArray[np.intp], cells: Cells, visible: NDArray[np.bool_]
) -> Quads:
    """Puts `prototypes[which]` in each cell. `visible` is cells x sides."""
    if not prototypes:
        return Quads.joined([])
    groups = NEVER_HIDDEN + 1
    group = np.concatenate([sides + number * groups for number, (_, sides) in enumerate(prototypes)])
    faces = Quads.joined([quads for quads, _ in prototypes])[np.argsort(group, kind="stable")]
    counts = np.bincount(group, minlength=len(prototypes) * groups)

    drawn = (counts > 0).reshape(-1, groups)[which]
    drawn[:, :NEVER_HIDDEN] &= visible
    rows, sides = np.nonzero(drawn)
    wanted = which[rows] * groups + sides
    check_face_count(counts[wanted].sum())
    run, step = spans(counts[wanted])
    return placed(faces[(np.cumsum(counts) - counts)[wanted[run]] + step], cells[rows[run]])


def placed(quads: Quads, cells: Cells) -> Quads:
    """Moves each face from the unit cell to its own."""
    return replace(quads, positions=quads.positions + cells[:, None].astype(np.float32), cell=cells.astype(np.int16))
