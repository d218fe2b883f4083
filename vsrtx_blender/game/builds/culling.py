"""Which sides of a block its neighbours hide, and which of its faces go with each side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..shapes.model import Quads
from ..shapes.primitives import DOWN, EAST, NORMALS, NORTH, SOUTH, UP, WEST
from ..types.blocks import CullMode
from .cells import OPPOSITE

Blocks = NDArray[np.intp]
Flags = NDArray[np.bool_]

NEVER_HIDDEN = 6  # in place of a side
_FLUSH = 0.01  # metres from the side of the cell
_IN_CELL = 1e-4


@dataclass(frozen=True)
class CullFacts:
    """The defaults describe air."""

    code: str = ""
    mode: CullMode = CullMode.NEVER_CULL
    opaque: tuple[bool, ...] = (False,) * 6
    solid: tuple[bool, ...] = (False,) * 6
    material: str = "air"
    is_shape: bool = False
    snow_depth: int = 0


class Culler:
    """Blocks are indices into the facts that it was made with."""

    def __init__(self, facts: Sequence[CullFacts]) -> None:
        self._modes = np.array([block.mode for block in facts], np.int8)
        self._opaque = np.array([block.opaque for block in facts]).T.copy()
        self._solid = np.array([block.solid for block in facts]).T.copy()
        self._code = np.unique([block.code for block in facts], return_inverse=True)[1]
        self._material = np.unique([block.material for block in facts], return_inverse=True)[1]
        self._is_ice = np.array([block.material == "ice" for block in facts])
        self._is_shape = np.array([block.is_shape for block in facts])
        self._snow = np.array([block.snow_depth for block in facts])

    def hidden(self, own: Blocks, beside: Blocks, side: int) -> Flags:
        modes = self._modes[own]
        hidden = np.zeros(len(own), np.bool_)
        for mode in np.flatnonzero(np.bincount(modes)).tolist():
            rows = modes == mode
            hidden[rows] = self._rule(CullMode(mode), own[rows], beside[rows], side)
        return hidden

    def _rule(self, mode: CullMode, own: Blocks, beside: Blocks, side: int) -> Flags:
        opaque, covered = self._opaque[side][own], self._opaque[OPPOSITE[side]][beside]
        if mode == CullMode.DEFAULT:
            return np.asarray(covered & (opaque | self._is_shape[own]))
        same_block = self._code[own] == self._code[beside]
        same_material = self._material[own] == self._material[beside]
        backed = self._solid[OPPOSITE[side]][beside]
        hidden: Flags
        match mode:
            case CullMode.MERGE:
                hidden = same_block | (opaque & covered)
            case CullMode.COLLAPSE:
                hidden = np.where(same_block, side in (EAST, SOUTH, DOWN), opaque & covered)
            case CullMode.MERGE_MATERIAL:
                hidden = self._solid[side][own] & backed & (same_material | (opaque & covered))
            case CullMode.COLLAPSE_MATERIAL:
                hidden = np.where(same_material, side not in (NORTH, WEST), covered & (opaque | (side in (UP, DOWN))))
            case CullMode.LIQUID:
                hidden = same_material | (backed & (side != UP))
            case CullMode.CALLBACK:  # decided by the block's class, and the ice classes are the ones that do
                hidden = same_material & self._is_ice[own]
            case CullMode.MERGE_SNOW_LAYER if side != UP:
                hidden = covered | ((self._snow[beside] >= np.maximum(self._snow[own], 1)) & (side != DOWN))
            case CullMode.FLUSH_EXCEPT_TOP if side != UP:
                hidden = covered | (same_block & (side != DOWN))
            case CullMode.STAIRS if side != UP:
                hidden = covered | (same_block & ~opaque)
            case _:
                hidden = np.zeros(len(own), np.bool_)
        return hidden


def facing_sides(quads: Quads) -> NDArray[np.intp]:
    """The side that each face points at most, after its rotations."""
    corners = quads.positions
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    sides: NDArray[np.intp] = (normals @ NORMALS.T).argmax(axis=1)
    return sides


def flush_sides(quads: Quads) -> NDArray[np.intp]:
    """For a shape's faces: the side of the cell that each lies against and is hidden with, or NEVER_HIDDEN."""
    sides = facing_sides(quads)
    outwards, centred = NORMALS[sides][:, None], quads.positions - 0.5
    flush = ((centred * outwards).sum(axis=2) >= 0.5 - _FLUSH).all(axis=1)
    inside = (np.abs(centred * (outwards == 0)) <= 0.5 + _IN_CELL).all(axis=(1, 2))
    return np.where(flush & inside & quads.shaded, sides, NEVER_HIDDEN)
