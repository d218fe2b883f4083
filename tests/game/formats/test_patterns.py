import fnmatch
import random

import pytest

from vsrtx_blender.game.formats.patterns import matches
from vsrtx_blender.problems import VsrtxError


@pytest.mark.parametrize(
    ("pattern", "code", "expected"),
    [
        ("*", "", True),
        ("*-OAK-*", "log-placed-oak-ud", True),
        ("log", "log-oak", False),
        ("a*a", "a", False),
        ("a.c", "abc", False),
        ("@log-(oak|pine)", "log-pine", True),
        ("@log-(oak|pine)", "log-pine-ud", False),
        ("@LOG", "log", False),
        ("@(?i)LOG", "log", True),
        ("@oak|pine", "oak-ud", True),  # The anchors are pasted on, not grouped.
        ("@oak|pine", "log-oak", False),
        ("@*-(oak|pine)", "log-placed-oak", True),
        ("@*-(oak|pine)", "log-oak-ud", False),
        ("@*-(oak|pine)-*", "log-oak", True),
        (r"@(?<side>\w+)-\k<side>", "up-up", True),
        (r"@(?<side>\w+)-\k<side>", "up-down", False),
        (r"@.*(?<!-lit)\z", "torch-lit", False),
        ("@[^*$]+", "torch", True),
        ("@(?!.*-lit).*", "torch-out", True),
        ("@[a-z]+(-[a-z]+)*", "a-long-code-of-many-parts-that-is-quite-safe-9", False),
        ("@.*-.*-.*-.*-(north|east)-.*", "lantern-large-copper-plain-quartz-north-lit", True),
    ],
)
def test_matching(pattern, code, expected):
    assert matches(pattern, code) is expected


def test_wildcards_agree_with_the_standard_library():
    chance = random.Random(0)
    for _ in range(2000):
        pattern, code = ("".join(chance.choices(letters, k=chance.randrange(7))) for letters in ("ab-**", "ab-"))
        assert matches(pattern, code) == fnmatch.fnmatchcase(code, pattern)


def test_many_wildcards_cannot_run_away():
    assert not matches("*a" * 40 + "b", "a" * 200)


@pytest.mark.parametrize("pattern", ["@(a|a)*[bc]", "@(a|aa)+(a|aa)+(a|aa)+\\1[bc]"])
def test_a_runaway_expression_is_refused(pattern, monkeypatch):
    monkeypatch.setattr("vsrtx_blender.limits.PATTERN_SECONDS", 0.02)
    with pytest.raises(VsrtxError) as error:
        matches(pattern, "a" * 60)
    assert error.value.code == "runaway-pattern"


@pytest.mark.parametrize("pattern", ["@(oak", "@[z-a]", "@a{99999999999}", "@" + "(" * 5000 + ")" * 5000])
def test_an_invalid_expression_is_refused(pattern):
    with pytest.raises(VsrtxError) as error:
        matches(pattern, "oak")
    assert error.value.code == "bad-pattern"
