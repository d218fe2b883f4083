"""Which of its alternates and random turns a block shows where it stands."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..types.blocks import SHAPED, Block
from .cells import Cells, position_hash

TURNS = (0.0, -22.5, 22.5, 67.5, 112.5, 157.5, 202.5, 247.5, 292.5)  # degrees; all but the first are the random ones


def varied(
    kinds: Sequence[Block | None], blocks: NDArray[np.intp], cells: Cells
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each cell's alternate, and its place in TURNS. `blocks` indexes `kinds`."""
    alternates, turned, by_height = np.array([_variety(block) for block in kinds]).T
    seeds = cells.copy()
    seeds[:, 1] *= by_height[blocks].astype(cells.dtype)
    turns = (1 + position_hash(seeds * (-1, 1, 1)) % (len(TURNS) - 1)) * turned[blocks]
    return position_hash(seeds) % alternates[blocks], turns


def _variety(block: Block | None) -> tuple[int, bool, bool]:
    """How many alternates a block has, whether it is turned, and whether its height helps to pick them."""
    if block is None:
        return 1, False, True
    turned = block.draw_type in SHAPED and block.fields.flag("randomizeRotations")
    return block.alternates, turned, block.fields.text("randomizeAxes").lower() not in ("xz", "1")
