"""The sloping surface of liquids in a build."""

from collections.abc import Sequence

import numpy as np

from ..shapes.model import Quads
from ..shapes.primitives import UP
from ..types.blocks import FULL_LIQUID_LEVEL, DrawType
from .block_table import Kind
from .cells import Layer, cell_keys

_ABOVE = cell_keys((0, 1, 0))
_ROUND_A_CORNER = cell_keys([(0, 0, 0), (-1, 0, 0), (0, 0, -1), (-1, 0, -1)])


def levelled(quads: Quads, fluids: Layer, kinds: Sequence[Kind]) -> Quads:
    """Lifts each top corner, in place, to the highest level among the cells that touch it."""
    eighths = [
        kind.block.liquid_level or FULL_LIQUID_LEVEL if kind.block and kind.draw_type is DrawType.LIQUID else 0
        for kind in kinds
    ]
    levels = np.array(eighths) / 8
    is_top = quads.positions[..., 1] > quads.cell[:, 1:2]
    rows, corners = np.nonzero(is_top & (levels[quads.element] > 0)[:, None])
    floors = quads.cell[rows, 1]
    points = quads.positions[rows, corners]
    keys = cell_keys(np.column_stack([np.rint(points[:, 0]), floors, np.rint(points[:, 2])]))

    heights = np.zeros(len(rows))
    for step in _ROUND_A_CORNER:
        level, above = (levels[fluids.blocks_at(keys + step + rise)] for rise in (0, _ABOVE))
        heights = np.maximum(heights, np.where((level > 0) & (above > 0), 1, level))
    quads.positions[rows, corners, 1] = floors + heights
    upright = quads.side[rows] != UP
    quads.uvs[rows[upright], corners[upright], 1] = 1 - heights[upright]
    return quads
