"""The binary attribute trees in which the game keeps a block entity's state."""

import base64
import struct
from typing import Any

from ...problems import VsrtxError

Tree = dict[str, Any]

TREE_DEPTH = 64

_INT, _LONG, _DOUBLE, _FLOAT, _STRING, _TREE, _ITEM_STACK, _BYTES, _BOOL = range(1, 10)
_NUMBERS = {_INT: "i", _LONG: "q", _DOUBLE: "d", _FLOAT: "f", _BOOL: "?"}
_ARRAYS = {10: _STRING, 11: _INT, 12: _FLOAT, 13: _DOUBLE, 14: _TREE, 15: _LONG, 16: _BOOL}


def decode_tree(text: str) -> Tree:
    """From the Ascii85 text that a schematic holds."""
    try:
        data = base64.a85decode(text)
    except (ValueError, TypeError) as error:
        raise _damaged("is not Ascii85 text") from error
    try:
        return _Reader(data).tree(depth=0)
    except struct.error as error:
        raise _damaged("is cut off") from error


def _damaged(cause: str) -> VsrtxError:
    return VsrtxError(f"its data {cause}", code="broken-tree")


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def tree(self, depth: int) -> Tree:
        if depth > TREE_DEPTH:
            raise _damaged(f"is nested past the limit of {TREE_DEPTH}")
        tree = {}
        while kind := self._one("B"):
            key = self._string()
            tree[key] = self._value(kind, depth)
        return tree

    def _value(self, kind: int, depth: int) -> Any:
        if kind in _NUMBERS:
            return self._one(_NUMBERS[kind])
        if kind in _ARRAYS:
            return self._array(_ARRAYS[kind], depth)
        if kind == _STRING:
            return self._string()
        if kind == _TREE:
            return self.tree(depth + 1)
        if kind == _BYTES:
            return self._one(f"{self._one('H')}s")
        if kind == _ITEM_STACK:
            return self._item_stack(depth)
        raise _damaged(f"holds a value of unknown type {kind}")

    def _array(self, kind: int, depth: int) -> list[Any]:
        count = self._one("I")
        if kind in _NUMBERS:
            return list(self._unpack(f"{count}{_NUMBERS[kind]}"))
        return [self._value(kind, depth) for _ in range(count)]

    def _item_stack(self, depth: int) -> Tree | None:
        if self._one("?"):
            return None
        stack = dict(zip(("class", "id", "size"), self._unpack("3i"), strict=True))
        return {**stack, "attributes": self.tree(depth + 1)}

    def _string(self) -> str:
        length = 0
        for shift in range(0, 35, 7):
            byte = self._one("B")
            length |= (byte & 127) << shift
            if byte < 128:
                return str(self._one(f"{length}s"), "utf-8", "replace")
        raise _damaged("holds a text of impossible length")

    def _one(self, layout: str) -> Any:
        return self._unpack(layout)[0]

    def _unpack(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from("<" + layout, self._data, self._at)
        self._at += struct.calcsize("<" + layout)
        return values
