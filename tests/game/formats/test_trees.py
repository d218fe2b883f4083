import random
import struct

import pytest

from tests.trees import ascii85, encoded, text, tree_bytes
from vsrtx_blender.game.formats.trees import decode_tree
from vsrtx_blender.problems import VsrtxError

TREE = {
    "n": -5,
    "on": True,
    "name": "Grès " * 60,
    "raw": b"\0\0\0\0\0\0\0\0\xff",
    "inner": {"angle": 0.25, "lists": [{"a": [1, -2]}, {"b": ["x", ""]}]},
    "flags": [True, False],
    "empty": [],
}


def test_a_tree_survives_the_round_trip():
    assert decode_tree(encoded(TREE)) == TREE


def test_longs_floats_and_item_stacks():
    data = b"\x02" + text("long") + struct.pack("<q", 1 << 40) + b"\x0c" + text("floats") + struct.pack("<if", 1, 0.5)
    data += b"\x07" + text("none") + b"\1" + b"\x07" + text("stack") + struct.pack("<B3i", 0, 1, 2, 3) + b"\0\0"
    stack = {"class": 1, "id": 2, "size": 3, "attributes": {}}
    assert decode_tree(ascii85(data)) == {"long": 1 << 40, "floats": [0.5], "none": None, "stack": stack}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("not~ascii85{}", "not Ascii85"),
        ("é", "not Ascii85"),
        (ascii85(b"\x0b\x01a\xff\xff\xff\xff"), "cut off"),
        (ascii85(b"\x0e\x01a\xff\xff\xff\x7f\0"), "cut off"),
        (ascii85(b"\x05\x01a\xff\xff\xff\xff\x7f"), "cut off"),
        (ascii85(b"\x05" + b"\xff" * 9), "impossible length"),
        (ascii85(b"\x63\x01a"), "unknown type 99"),
        (ascii85(b"\x06\x01a" * 5000), "nested past"),
    ],
    ids=range(8),
)
def test_damage_is_named(given, cause):
    with pytest.raises(VsrtxError, match=cause):
        decode_tree(given)


def test_every_cut_is_noticed_and_no_changed_byte_crashes():
    data, dice = tree_bytes(TREE), random.Random(1)
    for length in range(0, len(data), 7):
        with pytest.raises(VsrtxError, match="cut off"):
            decode_tree(ascii85(data[:length]))
    for _ in range(300):
        changed = bytearray(data)
        changed[dice.randrange(len(data))] = dice.randrange(256)
        try:
            assert isinstance(decode_tree(ascii85(changed)), dict)
        except VsrtxError as error:
            assert error.code == "broken-tree"
