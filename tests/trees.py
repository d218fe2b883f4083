"""Writes the game's attribute trees."""

import base64
import struct


def text(value):
    data, prefix, length = value.encode(), b"", len(value.encode())
    while length > 127:
        prefix, length = prefix + bytes([length & 127 | 128]), length >> 7
    return prefix + bytes([length]) + data


def tree_bytes(tree):
    return b"".join(bytes([kind]) + text(key) + data for key, (kind, data) in _entries(tree)) + b"\0"


def _entries(tree):
    return ((key, _value(value)) for key, value in tree.items())


def _value(value):
    match value:
        case bool():
            return 9, bytes([value])
        case int():
            return 1, struct.pack("<i", value)
        case float():
            return 3, struct.pack("<d", value)
        case str():
            return 5, text(value)
        case bytes():
            return 8, struct.pack("<H", len(value)) + value
        case tuple():  # a stack: 0 for a block or 1 for an item, its id, its size and perhaps its attributes
            return 7, b"\0" + struct.pack("<3i", *value[:3]) + tree_bytes(*value[3:] or [{}])
        case dict():
            return 6, tree_bytes(value)
    items = [_value(item) for item in value]
    kind = {5: 10, 1: 11, 3: 13, 6: 14, 9: 16}[items[0][0]] if items else 11
    return kind, struct.pack("<i", len(items)) + b"".join(data for _, data in items)


def ascii85(data):
    return base64.a85encode(data).decode()


def encoded(tree):
    return ascii85(tree_bytes(tree))


def cuboid(x1, y1, z1, x2, y2, z2, material=0):
    return x1 | y1 << 4 | z1 << 8 | (x2 - 1) << 12 | (y2 - 1) << 16 | (z2 - 1) << 20 | material << 24
