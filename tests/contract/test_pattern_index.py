import random

import pytest

from vsrtx_blender.contract.pattern_index import PatternIndex
from vsrtx_blender.contract.rules import pattern_matches


@pytest.mark.parametrize("count", [5, 2000])
def test_no_pattern_that_matches_is_left_out(count):
    rng = random.Random(count)
    patterns = ["".join(rng.choices(["a", "b", "c", "/", "*", "**", "**/"], k=rng.randint(1, 7))) for _ in range(count)]
    index = PatternIndex((pattern, pattern) for pattern in patterns)
    for _ in range(60):
        name = "".join(rng.choices("abc/", k=rng.randint(1, 5)))
        assert {pattern for pattern in patterns if pattern_matches(pattern, name)} <= set(index.candidates(name))
