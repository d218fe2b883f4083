import numpy as np
import pytest

from tests.authoring.walls import DARK, GREY, PALE, RED, courses, picture, rivets, scribble, wall
from vsrtx_blender.authoring.texels.parts import split_picture
from vsrtx_blender.authoring.texels.picture import Picture, best_cut, picture_of
from vsrtx_blender.authoring.texels.selection import select
from vsrtx_blender.authoring.texels.structure import CLEAR, joints
from vsrtx_blender.problems import VsrtxError

AS_LIGHT_AS_RED = (103, 103, 103)


@pytest.mark.parametrize("side", [16, 32, 128])
@pytest.mark.parametrize(("brick", "mortar"), [(RED, PALE), (RED, DARK), (GREY, PALE), (RED, AS_LIGHT_AS_RED)])
def test_joints_are_found_whether_lighter_darker_or_greyer(brick, mortar, side):
    pixels = wall(brick, mortar, side=side)
    np.testing.assert_array_equal(select(pixels, {"joints": True}), courses(side))
    np.testing.assert_array_equal(select(pixels, {"joints": False}), ~courses(side))
    assert joints(Picture(pixels)).clarity >= CLEAR


def test_light_mortar_is_not_mistaken_for_the_shadows_beside_it():
    shadows = np.roll(courses(), -1, 0) & ~courses()
    pixels = picture(RED, (shadows, (110, 45, 35)), (courses(), PALE))
    np.testing.assert_array_equal(select(pixels, {"joints": True}), courses())


@pytest.mark.parametrize("seed", range(5))
def test_noise_has_no_joints_to_make_a_part_of(seed):
    assert "Joints" not in [part.label for part in split_picture(picture(GREY, grain=40, seed=seed))]


def test_structure_moves_with_a_picture_that_tiles():
    pixels = picture(GREY, (courses(), DARK), (rivets(), PALE), grain=12)
    for where in ({"joints": True}, {"spots": True}, {"group": 1}):
        moved = select(np.roll(pixels, (5, 13), (0, 1)), where)
        np.testing.assert_array_equal(moved, np.roll(select(pixels, where), (5, 13), (0, 1)))


@pytest.mark.parametrize("colour", [(170, 170, 174), (70, 70, 74), RED])
def test_spots_are_the_small_marks(colour):
    np.testing.assert_array_equal(select(picture(GREY, (rivets(), colour), grain=2), {"spots": True}), rivets())


def test_a_group_holds_every_shade_of_a_colour():
    band = np.indices((32, 32))[0] < 8
    pixels = picture((140, 95, 50), (band, GREY), grain=18)
    np.testing.assert_array_equal(select(pixels, {"group": 2}), band)
    assert select(pixels, {"group": [1, 2]}).all()


def test_the_rim_follows_edges_and_holes():
    pixels = picture(GREY, side=9)
    pixels[4, 4, 3] = 0
    assert select(pixels, {"rim": 1}).sum() == 32 + 8


@pytest.mark.parametrize("where", [{"joints": "deep"}, {"group": 0}, {"group": 7}, {"rim": 0}, {"spots": 3}])
def test_a_wrong_word_is_refused(where):
    with pytest.raises(VsrtxError, match=next(iter(where))):
        select(wall(), where)


def test_any_picture_can_be_asked_and_holes_are_never_chosen():
    for seed in range(60):
        pixels = scribble(seed)
        for where in ({"joints": True}, {"joints": False}, {"spots": True}, {"group": [1, 2, 3]}, {"rim": 2}):
            assert not select(pixels, where)[pixels[..., 3] == 0].any()


def test_otsus_cut_parts_two_heaps():
    assert best_cut(np.bincount([1, 1, 9, 9])) == (1, 100)
    assert best_cut(np.bincount([0, 1, 2, 3])) == (1, 80)  # 1 of a variance of 1.25


def test_a_remembered_picture_does_not_change_with_the_array_it_came_from():
    pixels = wall()
    first = picture_of(pixels)
    assert picture_of(pixels.copy()) is first
    pixels[:] = 0
    assert picture_of(pixels) is not first and first.pixels.any()
