"""Block positions, as n x 3 arrays of x, y and z."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.integer[Any]]

OPPOSITE = (2, 3, 0, 1, 5, 4)

_KEY_WEIGHTS = np.array([1, 1 << 32, 1 << 16])
_MURMUR_SEED = 144


def cell_keys(cells: Any) -> NDArray[np.int64]:
    """One number a cell. It is linear, so a neighbour's key is this plus the key of the step."""
    keys: NDArray[np.int64] = np.asarray(cells, np.int64) @ _KEY_WEIGHTS
    return keys


class Layer:
    """At most one block in each cell. Sorted keys stand in for a grid, which a thin but wide build could not afford."""

    def __init__(self, cells: Cells, blocks: NDArray[np.intp], air: int) -> None:
        keys = cell_keys(cells)
        order = np.argsort(keys, kind="stable")
        latest = order[np.diff(keys[order], append=np.iinfo(np.int64).max // 2) != 0]
        self.cells, self.blocks, self.keys = cells[latest], blocks[latest], keys[latest]
        self._air = air

    def blocks_at(self, keys: NDArray[np.int64]) -> NDArray[np.intp]:
        if not len(self.keys):
            return np.full(len(keys), self._air)
        rows = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, self.blocks[rows], self._air)


def position_hash(cells: Cells) -> NDArray[np.int32]:
    """The game's MurmurHash3 of a position, which picks alternates and random turns."""
    mixed = np.full(len(cells), _MURMUR_SEED, np.uint32)
    for coordinate in cells.T.astype(np.uint32):
        mixed ^= _rolled(coordinate * np.uint32(0xCC9E2D51), 15) * np.uint32(0x1B873593)
        mixed = _rolled(mixed, 13) * np.uint32(5) + np.uint32(0xE6546B64)
    mixed ^= np.uint32(3)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        mixed = (mixed ^ (mixed >> np.uint32(shift))) * np.uint32(factor)
    return mixed.view(np.int32)


def _rolled(words: NDArray[np.uint32], bits: int) -> NDArray[np.uint32]:
    return (words << np.uint32(bits)) | (words >> np.uint32(32 - bits))
