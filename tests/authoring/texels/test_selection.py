import numpy as np
import pytest

from tests.authoring.drawings import drawn, marked
from vsrtx_blender.authoring.texels.palette import palette_of
from vsrtx_blender.authoring.texels.picture import Picture
from vsrtx_blender.authoring.texels.selection import describe, region, select

PICTURE = drawn("kgGw", "rg.b", "gkko")


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"colour": "#808080"}, (".#..", ".#..", "#...")),
        ({"Color": ["808080FF", "#C82828"]}, (".#..", "##..", "#...")),
        ({"colour": "#000000"}, ("....", "....", "....")),
        ({"similar": "#808080"}, (".##.", ".#..", "#...")),
        ({"region": [1, 0]}, (".#..", ".#..", "....")),
        ({"region": [1, 1], "tolerance": 0.05}, (".##.", ".#..", "....")),
        ({"rect": [2, 1, 9, 1]}, ("....", "..##", "....")),
        ({"rows": ["#", " #"], "at": [1, 1]}, ("....", ".#..", "..#.")),
        ({"tone": [0, 0.25]}, ("#...", "....", ".##.")),
        ({"hue": [340, 20]}, ("....", "#...", "....")),
        ({"hue": [200, 250], "saturation": [0.5, 1]}, ("....", "...#", "....")),
        ([{"texels": [[0, 0]]}, {"opacity": [0.1, 0.9]}], ("#...", "....", "...#")),
        ({"colour": "#1e1e1e", "not": {"rect": [0, 0, 2, 3]}}, ("....", "....", "..#.")),
    ],
)
def test_where(where, expected):
    assert np.array_equal(select(PICTURE, where), marked(*expected))


def test_the_palette_runs_dark_to_light_without_holes():
    assert (palette := palette_of(Picture(drawn("wk.", "kgk")))).counts() == [3, 1, 1]
    assert palette.colours[:, 0].tolist() == [0x1E, 0x80, 0xDC]


@pytest.mark.parametrize("wrap", [False, True])
def test_a_region_is_what_a_flood_reaches(wrap):
    rng = np.random.default_rng(3)
    for _ in range(30):
        open_ground = rng.random((9, 11)) < 0.6
        open_ground[4, 5] = True
        reached, edge = set(), [(4, 5)]
        while edge:
            y, x = edge.pop()
            y, x = (y % 9, x % 11) if wrap else (y, x)
            if 0 <= y < 9 and 0 <= x < 11 and open_ground[y, x] and (y, x) not in reached:
                reached.add((y, x))
                edge += [(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)]
        picture = drawn("kw")[0][open_ground.astype(int)]
        assert set(map(tuple, np.argwhere(region(picture, 5, 4, wrap=wrap)).tolist())) == reached


def test_a_description_selects_what_it_describes():
    rng = np.random.default_rng(4)
    for _ in range(100):
        mask = rng.random((3, 4)) < rng.random()
        if mask.any() and not mask.all():
            assert np.array_equal(select(PICTURE, describe(PICTURE, mask)), mask)
