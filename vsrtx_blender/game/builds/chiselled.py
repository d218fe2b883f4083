"""Chiselled blocks, which keep their form in their block entity as boxes of other blocks' material."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.trees import Tree
from ..shapes.model import SIDES, Quads, RenderPass
from ..shapes.primitives import DECOR_GAP, NORMALS, UP, box_faces
from ..types.blocks import find_block
from .block_table import AIR, PLACEHOLDER, BlockTable
from .cells import Cells, position_hash
from .decors import turned_uvs
from .instancing import check_face_count, placed
from .voxels import VOXELS, Rectangles, visible_rectangles

_FULL_CUBE = 0xFFF000
_DEFAULT_MATERIAL = "game:rock-granite"
_BATCH = 1024  # blocks, which bounds the memory for their voxels
_HIDING_PASSES = (RenderPass.OPAQUE, RenderPass.TOP_SOIL)
_QUARTER_TURN = {"north": "east", "east": "south", "south": "west", "west": "north", "ns": "we", "we": "ns"}


@dataclass(frozen=True)
class _Form:
    cuboids: list[int]
    materials: list[int]  # kinds in the table
    outline: int  # the cuboid that it was cut from
    decors: list[int]  # a kind for each side
    decor_turns: int  # three bits a side


def chiselled_quads(table: BlockTable, cells: Cells, trees: Sequence[Tree], visible: NDArray[np.bool_]) -> Quads:
    """`visible` is cells x sides."""
    forms = [_form(table, tree) for tree in trees]
    parts = []
    for start in range(0, len(forms), _BATCH):
        batch = slice(start, start + _BATCH)
        parts += _batch_quads(table, forms[batch], cells[batch], visible[batch])
        check_face_count(sum(map(len, parts)))
    return Quads.joined(parts)


def _form(table: BlockTable, tree: Tree) -> _Form:
    quarters = ((_integer(tree.get("rotation"), 360 << 10) >> 10 & 1023) - 360) // 90
    given = tree.get("materials")
    names = [name for name in given if isinstance(name, int | str)] if isinstance(given, list) else []
    codes = [name if isinstance(name, str) else table.code_of(name) for name in names] or [_DEFAULT_MATERIAL]
    decor_ids = [*_integers(tree.get("decorIds")), *[0] * 6]
    decor_ids[:UP] = [decor_ids[(side + quarters) % 4] for side in range(UP)]
    return _Form(
        _integers(tree.get("cuboids")) or [_FULL_CUBE],
        [table.kind(_turned_code(table, code, quarters)) for code in codes],
        (_integers(tree.get("originalCuboids")) or [_FULL_CUBE])[0],
        [table.kind(table.code_of(number)) for number in decor_ids[:6]],
        _integer(tree.get("decorRot"), 0),
    )


def _integer(value: Any, default: int) -> int:
    return value & 0xFFFFFFFF if isinstance(value, int) else default


def _integers(values: Any) -> list[int]:
    return [value & 0xFFFFFFFF for value in values if isinstance(value, int)] if isinstance(values, list) else []


def _turned_code(table: BlockTable, code: str, quarters: int) -> str:
    """The cuboids are stored already turned, but a log's grain has to follow them."""
    parts = code.split("-")
    for _ in range(quarters % 4):
        parts = [_QUARTER_TURN.get(part, part) for part in parts]
    turned = "-".join(parts)
    return turned if turned != code and find_block(table.assets, turned) else code


def _corners(cuboids: Sequence[int]) -> NDArray[np.int64]:
    """Rows of x1, y1, z1, x2, y2, z2 in voxels."""
    nibbles = np.array(cuboids, np.int64)[:, None] >> np.arange(0, 24, 4) & 15
    return np.asarray(nibbles + np.repeat((0, 1), 3))


def _voxels(table: BlockTable, forms: Sequence[_Form]) -> NDArray[np.int16]:
    """Each voxel's kind, negative where it can be seen through."""
    signs = [-1 if kind.block and kind.block.render_pass not in _HIDING_PASSES else 1 for kind in table.kinds]
    voxels = np.zeros((len(forms), VOXELS, VOXELS, VOXELS), np.int16)
    for block, form in zip(voxels, forms, strict=True):
        for cuboid, (x1, y1, z1, x2, y2, z2) in zip(form.cuboids, _corners(form.cuboids).tolist(), strict=True):
            kind = form.materials[min(cuboid >> 24, len(form.materials) - 1)]
            block[x1:x2, y1:y2, z1:z2] = kind * signs[kind]
    return voxels


def _batch_quads(table: BlockTable, forms: Sequence[_Form], cells: Cells, visible: NDArray[np.bool_]) -> list[Quads]:
    faces = visible_rectangles(_voxels(table, forms))
    outlines = _corners([form.outline for form in forms])[faces.block]
    inner = ~_on_outline(faces, outlines)
    shown = visible[faces.block, faces.side] | ~_on_outline(faces, _corners([_FULL_CUBE]))
    block, side = faces.block[shown], faces.side[shown]
    quads = placed(box_faces(faces.low[shown] / VOXELS, faces.high[shown] / VOXELS, side), cells[block])

    decors = np.array([form.decors for form in forms])[block, side]
    rows = decors != AIR
    over = quads[rows]
    over.positions[:] += NORMALS[over.side][:, None] * DECOR_GAP
    turns = np.array([form.decor_turns for form in forms])[block[rows]] >> 3 * side[rows] & 7
    for turn in np.unique(turns).tolist():
        over.uvs[turns == turn] = turned_uvs(over.uvs[turns == turn], turn)
    return [
        _dressed(table, quads, np.abs(faces.value[shown]), inner[shown]),
        _dressed(table, over, decors[rows], np.zeros(len(over), np.bool_)),
    ]


def _on_outline(faces: Rectangles, outlines: NDArray[np.int64]) -> NDArray[np.bool_]:
    normals = NORMALS[faces.side]
    walls = np.where(normals > 0, outlines[:, 3:], outlines[:, :3])
    return np.asarray(((faces.low - walls) * normals).sum(axis=1) == 0)


def _dressed(table: BlockTable, quads: Quads, kinds: NDArray[np.intp], inner: NDArray[np.bool_]) -> Quads:
    """Cut faces prefer the material's `inside-` textures."""
    counts = np.array([kind.block.alternates if kind.block else 1 for kind in table.kinds])
    sizes = (len(counts), counts.max(), 6, 2)
    keys = np.ravel_multi_index((kinds, position_hash(quads.cell) % counts[kinds], quads.side, inner), sizes)
    used, which = np.unique(keys, return_inverse=True)
    surfaces = []
    for kind, alternate, side, is_inner in np.transpose(np.unravel_index(used, sizes)).tolist():
        block = table.kinds[kind].block
        codes = [f"inside-{SIDES[side]}"] * is_inner + [SIDES[side]]
        surfaces.append(table.surface(block.surface(*codes, alternate=alternate) if block else PLACEHOLDER))
    return replace(quads, surface=np.array(surfaces, np.int32)[which], element=kinds.astype(np.int32))
