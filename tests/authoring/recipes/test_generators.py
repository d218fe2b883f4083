import numpy as np
import pytest

from tests.authoring.drawings import material
from tests.authoring.walls import DARK, GREY, courses, wall
from vsrtx_blender.authoring.recipes.evaluation import evaluate
from vsrtx_blender.authoring.recipes.recipe import Recipe
from vsrtx_blender.problems import VsrtxError


def made(*steps):
    return evaluate([Recipe(("test:block/wall",), steps)], material(wall(GREY, DARK, grain=0))).material


def test_roughness_follows_cavities():
    m = made({"roughness": [0.4, 1], "by": "cavity", "levels": 2}).m
    np.testing.assert_array_equal(m[..., 0], np.where(courses(), 255, 102))


def test_noise_adds_to_what_is_there_and_stops_at_the_channels_ends():
    under = {"roughness": [1, 0.4], "levels": 2}
    one, other = (made(under, {"roughness": [-0.2, 0.2], "by": "noise", "add": True, "seed": n}).m for n in (1, 2))
    assert set(one[~courses(), 0]) == {51, 102, 153} and set(one[courses(), 0]) == {204, 255}
    assert (one != other).any()


def test_an_added_ramp_of_height_counts_from_zero():
    n = made({"height": 1}, {"height": [-1, 0], "levels": 2, "add": True}).n
    assert np.abs(n[..., 3] - np.where(courses(), 127.5, 191.25)).max() < 1


def test_levels_remap_a_channel_where_they_are_told():
    levels = {"remap": "roughness", "from": [0.2, 0.6], "to": [0, 0.8], "where": {"joints": False}}
    np.testing.assert_array_equal(made({"roughness": 0.6}, levels).m[..., 0], np.where(courses(), 153, 204))


@pytest.mark.parametrize(
    ("step", "named"),
    [
        ({"roughness": 0.1, "add": True}, "add"),
        ({"roughness": [-0.1, 0.1]}, "roughness"),
        ({"height": [0, 1], "by": "noise", "size": 0}, "size"),
        ({"remap": "colour"}, "remap"),
        ({"remap": "height", "gamma": 0}, "gamma"),
    ],
)
def test_a_wrong_value_is_refused_by_name(step, named):
    with pytest.raises(VsrtxError, match=named):
        made(step)
