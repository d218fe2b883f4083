"""What stands where in a build, before any block is looked up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...problems import VsrtxError
from .cells import Cells

BUILD_SIDE = 1024  # blocks; the game's own limit

Codes = str | Sequence[str] | None  # one block, a solid and a fluid, or air
_AIR_LETTERS = ". "


def _none() -> NDArray[np.intp]:
    return np.zeros(0, np.intp)


@dataclass(frozen=True, eq=False)
class Decors:
    """Parallel arrays."""

    cells: Cells = field(default_factory=lambda: np.zeros((0, 3), np.int16))  # of the blocks that they lie on
    ids: NDArray[np.intp] = field(default_factory=_none)
    sides: NDArray[np.intp] = field(default_factory=_none)
    spots: NDArray[np.intp] = field(default_factory=_none)  # 0 for the whole side, else 1 + column + 16 x row
    turns: NDArray[np.intp] = field(default_factory=_none)  # quarter turns, plus 4 if mirrored


@dataclass(frozen=True, eq=False)
class Build:
    codes: Mapping[int, str]  # by id
    cells: Cells
    ids: NDArray[np.intp]  # parallel with `cells`
    decors: Decors = field(default_factory=Decors)
    trees: Mapping[tuple[int, int, int], str] = field(default_factory=dict)  # block entities, in Ascii85
    item_codes: Mapping[int, str] = field(default_factory=dict)  # of what those hold, by id

    @classmethod
    def from_blocks(cls, blocks: Mapping[tuple[int, int, int], Codes]) -> "Build":
        """From {(x, y, z): code}, in the game's axes: x east, y up, z south."""
        placed = [
            (cell, code)
            for cell, codes in blocks.items()
            for code in ([codes] if isinstance(codes, str) else codes or ())
            if code
        ]
        ids = {code: number for number, code in enumerate(dict.fromkeys(code for _, code in placed), 1)}
        cells = np.array([cell for cell, _ in placed], np.int64).reshape(-1, 3)
        if len(cells) and np.abs(cells).max() >= BUILD_SIDE:
            raise VsrtxError(f"A build reaches at most {BUILD_SIDE - 1} blocks from its origin.", code="too-large")
        numbers = np.array([ids[code] for _, code in placed], np.intp)
        return cls({number: code for code, number in ids.items()}, cells.astype(np.int16), numbers)

    @classmethod
    def from_grid(cls, grid: Any) -> "Build":
        """From nested lists or an array, indexed [x][y][z]."""
        return cls.from_blocks(
            {
                (x, y, z): codes
                for x, wall in enumerate(grid)
                for y, row in enumerate(wall)
                for z, codes in enumerate(row)
            }
        )

    @classmethod
    def from_layers(cls, layers: Sequence[str], legend: Mapping[str, Codes]) -> "Build":
        """From plans in text, the lowest first, each with north at the top. A dot or a space is air."""
        letters = {
            (x, y, z): letter
            for y, plan in enumerate(layers)
            for z, row in enumerate(plan.strip("\n").splitlines())
            for x, letter in enumerate(row)
            if letter in legend or letter not in _AIR_LETTERS
        }
        if missing := sorted(set(letters.values()) - legend.keys()):
            raise VsrtxError(f"The legend has no block for {', '.join(map(repr, missing))}. Add it.", code="bad-build")
        return cls.from_blocks({cell: legend[letter] for cell, letter in letters.items()})
