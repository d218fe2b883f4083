"""Turns boxes of material into the game's blocks: whole where a box fills a cell, and chiselled elsewhere."""

import base64
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

from vsrtx_blender.game.builds import Build
from vsrtx_blender.game.builds.voxels import VOXELS

AIR = "sample:air"
_CHISELLED = "game:chiseledblock"
_WHOLE = (range(VOXELS),) * 3
_STRINGS, _INTEGERS = 10, 11  # types in a block entity's tree


@dataclass(frozen=True)
class Box:
    code: str
    spans: tuple[range, ...]  # in voxels: east, north and up

    def without(self, hole: "Box") -> Iterator["Box"]:
        shared = tuple(map(_overlap, self.spans, hole.spans))
        if not all(shared):
            yield self
            return
        for axis, (own, cut) in enumerate(zip(self.spans, shared, strict=True)):
            for rest in filter(None, (range(own.start, cut.start), range(cut.stop, own.stop))):
                yield Box(self.code, (*shared[:axis], rest, *self.spans[axis + 1 :]))


def build_of(boxes: Iterable[Box]) -> Build:
    """A later box replaces whatever it overlaps."""
    cells: dict[tuple[int, int, int], list[Box]] = {}
    for box in boxes:
        for (east, across), (north, along), (up, upwards) in product(*map(_by_cell, box.spans)):
            piece = Box(box.code, (across, upwards, range(VOXELS - along.stop, VOXELS - along.start)))
            cell = (east, up, -1 - north)  # the game's axes, as the piece's now are
            kept = [rest for earlier in cells.get(cell, ()) for rest in earlier.without(piece)]
            cells[cell] = kept if box.code == AIR else [*kept, piece]
    trees = {cell: _tree(pieces) for cell, pieces in cells.items() if pieces and pieces[0].spans != _WHOLE}
    codes = {cell: _CHISELLED if cell in trees else pieces[0].code for cell, pieces in cells.items() if pieces}
    return replace(Build.from_blocks(codes), trees=trees)


def _overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def _by_cell(span: range) -> Iterator[tuple[int, range]]:
    """Each cell that a span crosses, with the voxels that it takes there."""
    for cell in range(span.start // VOXELS, -(-span.stop // VOXELS)):
        if inside := _overlap(range(VOXELS), range(span.start - cell * VOXELS, span.stop - cell * VOXELS)):
            yield cell, inside


def _tree(pieces: list[Box]) -> str:
    codes = list(dict.fromkeys(piece.code for piece in pieces))
    materials = _array(_STRINGS, "materials", [_string(code) for code in codes])
    cuboids = _array(_INTEGERS, "cuboids", [_cuboid(piece, codes.index(piece.code)) for piece in pieces])
    return base64.a85encode(materials + cuboids + b"\0").decode()


def _cuboid(piece: Box, material: int) -> bytes:
    nibbles = [*(span[0] for span in piece.spans), *(span[-1] for span in piece.spans), material]
    return struct.pack("<I", sum(nibble << 4 * place for place, nibble in enumerate(nibbles)))


def _array(kind: int, name: str, items: list[bytes]) -> bytes:
    return bytes([kind]) + _string(name) + struct.pack("<I", len(items)) + b"".join(items)


def _string(text: str) -> bytes:
    return bytes([len(text)]) + text.encode()
