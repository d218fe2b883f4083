"""Texels as rows of text, which read as a picture and diff by the line."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...limits import IMAGE_SIDE
from .. import json_values
from .picture import Mask

BLANK = "."


@dataclass(frozen=True, eq=False)
class TexelBlock:
    """Values for some of a rectangle's texels."""

    x: int
    y: int
    values: NDArray[Any]  # rows x columns x depth
    given: Mask

    def placed(self, shape: tuple[int, int]) -> tuple[Mask, NDArray[Any]]:
        """The texels that it sets in a picture of this shape, and their values in reading order."""
        mask = np.zeros(shape, np.bool_)
        window = mask[self.y : self.y + self.given.shape[0], self.x : self.x + self.given.shape[1]]
        inside = slice(window.shape[0]), slice(window.shape[1])
        window[:] = self.given[inside]
        return mask, self.values[inside][window]


def _read(given: dict[str, Any], width: int, spaces: bool) -> tuple[int, int, NDArray[np.uint32]]:
    rows = json_values.items("rows", given.get("rows"))
    if not any(rows) or not all(isinstance(row, str) for row in rows):
        json_values.wrong("rows", rows, "a list of strings, one for each row of texels")
    rows = [row.replace(" ", BLANK if spaces else "") for row in rows]
    longest = max(map(len, rows))
    if max(len(rows), longest // width) > IMAGE_SIDE:
        json_values.refuse(f"rows is past the limit of {IMAGE_SIDE} texels a side. Shorten it.")
    if any(len(row) % width for row in rows):
        json_values.refuse(f"rows has a value that is not {width} digits long. Mend it, or add a legend.")
    text = "".join(row.ljust(longest, BLANK) for row in rows)
    symbols = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").reshape(len(rows), longest // width, width)
    return (*json_values.position("at", given.get("at", [0, 0])), symbols)


def read_symbols(given: dict[str, Any]) -> TexelBlock:
    """`rows` and `at`, with one character a texel."""
    x, y, symbols = _read(given, 1, spaces=True)
    return TexelBlock(x, y, symbols, symbols[..., 0] != ord(BLANK))


def read_hex(given: dict[str, Any], depth: int) -> TexelBlock:
    """`rows` and `at`, with `depth` hexadecimal bytes a texel."""
    x, y, symbols = _read(given, 2 * depth, spaces=False)
    present = (symbols != ord(BLANK)).any(axis=-1)
    values = np.zeros((*present.shape, depth), np.uint8)
    try:
        data = bytes.fromhex(symbols[present].tobytes().decode("utf-32-le"))
        values[present] = np.frombuffer(data, np.uint8).reshape(np.count_nonzero(present), depth)
    except ValueError:
        json_values.refuse("rows holds more than hexadecimal digits and dots. Mend it, or add a legend.")
    return TexelBlock(x, y, values, present)


def bounds(mask: Mask) -> tuple[slice, slice]:
    """The rows and columns that a mask with some texels spans."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def _written(text: NDArray[np.uint8], window: tuple[slice, slice]) -> dict[str, Any]:
    rows = [row.tobytes().decode().rstrip() for row in text]
    return {"at": [window[1].start, window[0].start], "rows": rows}


def write_symbols(symbols: NDArray[np.uint8] | int, mask: Mask) -> dict[str, Any]:
    window = bounds(mask)
    return _written(np.where(mask, symbols, ord(BLANK))[window].astype(np.uint8), window)


def write_hex(values: NDArray[np.uint8], mask: Mask) -> dict[str, Any]:
    window = bounds(mask)
    inside = mask[window]
    digits = np.frombuffer(values[window].tobytes().hex().encode(), np.uint8).reshape(*inside.shape, -1)
    digits = np.where(inside[..., None], digits, ord(BLANK)).astype(np.uint8)
    return _written(np.pad(digits, ((0, 0), (0, 0), (0, 1)), constant_values=ord(" ")), window)
