"""Which alternate, turn, size and offset a block has where it stands."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..shapes.model import Quads
from ..types.blocks import SHAPED, Block, DrawType
from .cells import Cells, Layer, cell_keys, position_hash

TURNS = (0.0, -22.5, 22.5, 67.5, 112.5, 157.5, 202.5, 247.5, 292.5)  # degrees; all but the first are the random ones

_FARMLAND = "blockfarmland"
# BlockCrop, BlockDeadCrop, and BlockPlant with its kin that grow on land.
_PLANTS = "crop deadcrop plant berrybush cactus fern lupine mushroom reeds sapling"
_ROOTED = {f"block{name}" for name in _PLANTS.split()}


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


def resized(quads: Quads, kinds: Sequence[Block | None]) -> Quads:
    """randomSizeAdjust's fraction is the most that a size changes by. Below 0 it leaves the height alone."""
    blocks = [block if block and block.draw_type in SHAPED else None for block in kinds]
    given = np.array([block.fields.number("randomSizeAdjust") if block else 0 for block in blocks])
    if not given.any():
        return quads
    rows = np.flatnonzero((given != 0)[quads.element] & ~quads.anchored)
    given, cells = given[quads.element[rows]], quads.cell[rows]
    change = np.abs(given) % 1 * (position_hash(cells * (-1, 0, 1)) % 2000 / 1000 - 1)
    growth = change[:, None] * np.where(given[:, None] > 0, (1, 1, 1), (1, 0, 1))
    quads.positions[rows] += (quads.positions[rows] - (cells + np.array([0.5, 0, 0.5]))[:, None]) * growth[:, None]
    # Its whole part is how many blocks of the same plant stand below.
    quads.positions[rows, :, 1] += (np.abs(given) // 1 * change)[:, None]
    return quads


def rooted(quads: Quads, kinds: Sequence[Block | None], solids: Layer) -> Quads:
    """Farmland is lower than a block, and plants sink onto it."""
    classes = [block.fields.text("class").lower() if block else "" for block in kinds]
    if _FARMLAND not in classes:
        return quads
    drops = np.array(
        [
            block.attributes.number("onFarmlandVerticalOffset", -1 / 16) if block and name in _ROOTED else 0
            for block, name in zip(kinds, classes, strict=True)
        ]
    )
    rows = np.flatnonzero(drops[quads.element])
    rows = rows[(np.array(classes) == _FARMLAND)[solids.blocks_at(cell_keys(quads.cell[rows] - (0, 1, 0)))]]
    quads.positions[rows, :, 1] += drops[quads.element[rows], None]
    return quads


def scattered(quads: Quads, kinds: Sequence[Block | None]) -> Quads:
    """Plants with randomDrawOffset stand up to a third of a block off centre; a stack of them moves as one."""
    movable = (*SHAPED, DrawType.CROSS)
    moves = [block and block.draw_type in movable and block.fields.flag("randomDrawOffset") for block in kinds]
    rows = np.flatnonzero(np.array(moves, np.bool_)[quads.element] & ~quads.anchored)
    for axis in (0, 2):
        steps = np.fmod(position_hash(quads.cell[rows] * (1, 0, 1) + (0, axis, 0)), 12)
        quads.positions[rows, :, axis] += steps[:, None] / 36
    return quads
