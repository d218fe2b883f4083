import random

import pytest

from vsrtx_blender.ui.labels import clipped, short_names, two_lines


def test_names_grow_only_as_far_as_tells_them_apart():
    names = ["a:block/oak/top", "a:block/elm/top", "b:block/elm/top", "a:side"]
    assert list(short_names(names).values()) == ["oak/top", "a/block/elm/top", "b/block/elm/top", "side"]


def test_names_that_differ_in_the_middle_show_the_middle():
    names = ["cobblestone-granite-mossy1", "cobblestone-basalt-mossy1", "brick", "a-very-long-lonely-name"]
    assert list(clipped(names, lambda text: len(text) <= 11).values()) == [
        "…granite…",
        "…basalt…",
        "brick",
        "a-ver…-name",
    ]


def test_a_long_name_breaks_after_a_word():
    lines = [
        two_lines(name, lambda text: len(text) <= 9) for name in ("oak-log", "concrete-red-path", "ab-cdefghijklm")
    ]
    assert lines == [("oak-log", ""), ("concrete-", "red-path"), ("ab-cdefgh", "ijklm")]


@pytest.mark.parametrize("seed", range(20))
def test_clipped_labels_always_fit(seed):
    chance = random.Random(seed)
    names = {"".join(chance.choices("ab-", k=chance.randint(1, 30))) for _ in range(50)}
    room = chance.randint(1, 12)
    assert all(0 < len(text) <= room for text in clipped(names, lambda text: len(text) <= room).values())
