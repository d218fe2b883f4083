import json
import math
import random

import pytest

from vsrtx_blender import limits
from vsrtx_blender.game.formats import relaxed_json, strict_json
from vsrtx_blender.problems import VsrtxError


def loads(text, **options):
    return relaxed_json.loads(text if isinstance(text, bytes) else text.encode(), "f.json", **options)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("{a: 1, 'b': 2, $c_é: 3, 4x: 4, 007: 5,}", {"a": 1, "b": 2, "$c_é": 3, "4x": 4, "007": 5}),
        (
            """['it\\'s "so"', "it\\'s", "a\nb\tc", "\\u00e5", "// /*"]""",
            ['it\'s "so"', "it's", "a\nb\tc", "å", "// /*"],
        ),
        ("// a: b\n/* c */ [1, /* ] */ 2, // d\r\n] // e", [1, 2]),
        ("// old Mac\r[1]", [1]),
        ("[1,,2]", [1, None, 2]),
        ("[.5, -.5, 5., 1.0E-4, 1e+2, 0x1F, -Infinity]", [0.5, -0.5, 5, 1e-4, 100, 31, -math.inf]),
        ("[00, 01, 010, -010, 100, 1.01, '010']", [0, 1, 8, -10, 100, 1.01, "010"]),
        ("{a:010}", {"a": 8}),
        ("[true, false, null, undefined]", [True, False, None, None]),
        ("\ufeff{\u00a0a:\u00a01}", {"a": 1}),
        ("{a: {b: 1}", {"a": {"b": 1}}),
        ("{a: 1,\n", {"a": 1}),
        ("// nothing\n/* at all */", None),
        ("", None),
        (r'["\ud800 \u0000 \uD83D\uDE00 \\ud800"]', ["\ufffd \ufffd \U0001f600 \\ud800"]),
        (b'["caf\xe9"]', ["caf\ufffd"]),
        ("{a: 'å'}".encode("utf-16"), {"a": "å"}),
    ],
)
def test_what_the_game_accepts(text, value):
    assert loads(text) == value


@pytest.mark.parametrize("text", ['{"a": 1, "b": 2, "a": 3}', "{a: 1, b: 2, a: 3}"])
def test_a_repeated_key_takes_the_later_value_and_place(text):
    assert list(loads(text).items()) == [("b", 2), ("a", 3)]


def test_shapes_accumulate_repeated_objects():
    assert loads("{t: {a: 1}, t: {b: 2}, v: [1], v: [2]}", accumulate=True) == {"t": {"a": 1, "b": 2}, "v": [2]}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("a: 1 b: 2", "comma is missing"),
        ("a: 1,, b: 2", "stray comma"),
        ("a-b: 1", "name in quotes"),
        ("a: stone", "needs quotes"),
        ("a: True", "lower case"),
        ("a: +1", "a value"),
        ("a: 08", "a value"),
        ("a: 01.5", "a value"),
        ("a: 1f", "comma"),
        ("a 1", "colon"),
        ("# note", "a name"),
        (r"a: 'block\stone'", "backslash"),
        ("a: 1}}", "one closing bracket too many"),
        ('a: "open', "quote is never closed"),
    ],
)
def test_a_fault_is_given_with_its_line_and_cause(fault, cause):
    with pytest.raises(VsrtxError) as error:
        loads(f"{{ /* two\nlines */ z: 'two\nlines',\n{fault}\n}}")
    assert (error.value.file, error.value.code) == ("f.json", "broken-json")
    assert "line 4" in error.value.message
    assert cause in error.value.message


@pytest.mark.parametrize("text", ["{a: [1, 2", "{a: {b: 1,", "{a: 12", "{a:", "{a: 1, 'b'", "[1 /* open"])
def test_a_cut_off_file_is_refused(text):
    with pytest.raises(VsrtxError, match="line 1"):
        loads(text)


@pytest.mark.parametrize("core", ["1", "'relaxed'", "00"])
def test_nesting_is_limited_in_every_dialect(core):
    assert loads("[" * limits.JSON_DEPTH + core + "]" * limits.JSON_DEPTH)
    for depth in (limits.JSON_DEPTH + 1, 100_000):
        with pytest.raises(VsrtxError, match="deeper than"):
            loads("[" * depth + core + "]" * depth)


def test_brackets_in_text_are_not_nesting():
    document = ["\\", '"[' * 1000, "", "{" * 1000]
    assert loads(json.dumps(document)) == document


def test_another_kind_of_file_is_named():
    with pytest.raises(VsrtxError, match="is a PNG, not JSON"):
        loads(b"\x89PNG\r\n\x1a\n")


def _random_value(chance, depth=0):
    text = "".join(chance.choices("a:,'\"\\/*{}[]\n0 å", k=chance.randrange(6)))
    if depth < 4 and chance.random() < 0.6:
        items = [_random_value(chance, depth + 1) for _ in range(chance.randrange(4))]
        return items if chance.random() < 0.5 else {f"{text}{index}": item for index, item in enumerate(items)}
    return chance.choice([text, None, True, 0, -10, 0.05, 1e-7, 1e22])


def test_rewriting_leaves_strict_json_as_it_is():
    chance = random.Random(1)
    for _ in range(500):
        value = _random_value(chance)
        text = json.dumps(value, indent=chance.choice([None, 1]), ensure_ascii=chance.random() < 0.5)
        assert json.loads(strict_json.rewritten(text)) == value
        assert loads(f"/**/{text}") == value
