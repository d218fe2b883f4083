"""Moss, wallpaper, carpets and cave art: blocks that lie on one side of another."""

import re

import numpy as np
from numpy.typing import NDArray

from ..formats.ragged import distinct_rows
from ..shapes.matrices import about, rotation
from ..shapes.model import SIDES, Quads
from ..shapes.primitives import DECOR_GAP, NORMALS, UP, cube_quads
from ..types.blocks import SHAPED, Block
from ..types.states import State
from .block_table import AIR, PLACEHOLDER, BlockTable
from .cells import OPPOSITE, position_hash
from .culling import NEVER_HIDDEN
from .instancing import instanced
from .layouts import Decors

_MIDDLE = (0.5, 0.5, 0.5)
_FROM_UP = [rotation((0, turn, 0)) @ rotation((270, 0, 0)) for turn in (0, 270, 180, 90)]
_FROM_UP += [np.eye(4), rotation((180, 0, 0))]
_ART_COLUMNS = 6
_ART_SIZE = 0.5  # metres
# By side of the host: the axes that a spot's column and row count along, from 1 and negative for backwards.
_SPOT_AXES = ((-1, -2), (-3, -2), (1, -2), (3, -2), (1, 3), (1, -3))


def decor_quads(table: BlockTable, decors: Decors, shown: NDArray[np.bool_]) -> Quads:
    """Like the game, draws each in the cell beside its host."""
    kinds = table.kinds_of(decors.ids)
    cells = decors.cells + NORMALS[decors.sides]
    counts = np.array([kind.block.alternates if kind.block else 1 for kind in table.kinds])
    columns = (kinds, position_hash(cells) % counts[kinds], decors.sides, decors.spots, decors.turns)
    rows = np.flatnonzero(shown & (kinds != AIR))
    forms, which = distinct_rows(np.column_stack(columns)[rows])
    parts = [_decor(table, *form) for form in forms.tolist()]
    prototypes = [(quads, np.full(len(quads), NEVER_HIDDEN)) for quads in parts]
    return instanced(prototypes, which, cells[rows], np.ones((len(rows), 6), np.bool_))


def turned_uvs(uvs: NDArray[np.float32], turns: int) -> NDArray[np.float32]:
    u, v = uvs[..., 0], uvs[..., 1]
    for _ in range(turns % 4):
        u, v = 1 - v, u
    return np.stack([1 - u if turns & 4 else u, v], axis=-1)


def _decor(table: BlockTable, kind: int, alternate: int, side: int, spot: int, turns: int) -> Quads:
    block = table.kinds[kind].block
    if block and block.draw_type in SHAPED:
        facing = _FROM_UP[UP if _has_a_variant_per_side(block) else side]
        matrix = about(_MIDDLE, facing @ rotation((0, -90 * turns, 0)))
        return table.quads(kind, State({}, alternate)).transformed(matrix)

    # The game draws the inside of the next cell's wall, so the picture is the mirror image of a cube's.
    wall = OPPOSITE[side]
    inside = cube_quads()[[wall]]
    positions, uvs = inside.positions[:, ::-1] + NORMALS[side] * DECOR_GAP, turned_uvs(inside.uvs[:, ::-1], turns)
    if spot:
        positions, uvs = _at_spot(positions, side, spot), _art_uvs(uvs, table.kinds[kind].code)
    surface = table.surface(block.surface(SIDES[wall], alternate=alternate) if block else PLACEHOLDER)
    return Quads.of(positions, uvs, surface=surface, element=kind, side=side, z_offset=block.z_offset if block else 0)


def _has_a_variant_per_side(block: Block) -> bool:
    properties = block.behaviour("decor")
    return properties is not None and properties.flag("sidedVariants")


def _at_spot(positions: NDArray[np.float64], side: int, spot: int) -> NDArray[np.float64]:
    row, column = divmod((spot - 1) % 256, 16)
    for step, signed in zip((column, row), _SPOT_AXES[side], strict=True):
        axis = abs(signed) - 1
        positions[..., axis] = (positions[..., axis] - 0.5) * _ART_SIZE + (step if signed > 0 else 15 - step) / 16
    return positions


def _art_uvs(uvs: NDArray[np.float32], code: str) -> NDArray[np.float32]:
    """Cave art shares one picture, and the end of its code says which square."""
    square = re.search(r"-([1-6])-([1-6])$", code)
    return (uvs + np.array(square.groups(), np.float32) - 1) / np.float32(_ART_COLUMNS) if square else uvs
