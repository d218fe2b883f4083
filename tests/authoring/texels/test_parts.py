import json

import numpy as np

from tests.authoring.walls import DARK, GREY, PALE, RED, courses, picture, rivets, scribble, wall
from vsrtx_blender.authoring.texels.adapting import adapted_steps, adapted_where
from vsrtx_blender.authoring.texels.parts import merge_parts, split_part, split_picture
from vsrtx_blender.authoring.texels.selection import describe, select


def assert_cover(pixels, parts, whole):
    np.testing.assert_array_equal(sum((part.mask.astype(int) for part in parts), 0 * whole), whole)
    for part in parts:
        np.testing.assert_array_equal(select(pixels, json.loads(json.dumps(part.where))), part.mask)
    assert len({part.label for part in parts}) == len(parts)


def test_a_riveted_wall_is_brick_mortar_and_rivets():
    brick, mortar, studs = split_picture(picture(RED, (courses(), PALE), (rivets(), (90, 120, 170))))
    assert [brick.label, mortar.label, studs.label] == ["Red", "Joints", "Spots"]
    np.testing.assert_array_equal(mortar.mask, courses())
    np.testing.assert_array_equal(studs.mask, rivets())
    other = courses(height=4, shift=1)
    np.testing.assert_array_equal(select(wall(GREY, DARK, other), mortar.where), other)


def test_parts_hold_each_painted_texel_once_however_they_are_split_and_merged():
    for seed in range(60):
        pixels = scribble(seed, 40)
        parts = split_picture(pixels)
        assert len(parts) <= 6
        assert_cover(pixels, parts, pixels[..., 3] > 0)
        if len(parts) > 1:
            part = merge_parts(pixels, parts[:2])
            np.testing.assert_array_equal(part.mask, parts[0].mask | parts[1].mask)
            for _ in range(4):
                pieces = split_part(pixels, part)
                assert_cover(pixels, pieces, part.mask)
                assert len(pieces) > 1 or len(np.unique(pixels[part.mask][:, :3], axis=0)) == 1
                part = pieces[0]


def test_mortar_picked_by_colour_is_found_in_a_wall_of_other_colours():
    pixels, other = wall(grain=1), courses(height=4, shift=1)
    sibling = wall((190, 180, 150), DARK, other)
    steps = [{"finish": "brick"}, {"finish": "mortar", "where": describe(pixels, courses())}]
    assert not select(sibling, steps[1]["where"]).any()
    np.testing.assert_array_equal(select(sibling, adapted_steps(pixels, steps, [sibling])[1]["where"]), other)


def test_a_shade_becomes_a_tone_and_positions_stay():
    x = np.indices((32, 32))[1]
    pixels, sibling = (picture(one, (x < 12, two), grain=0) for one, two in ((GREY, (100,) * 3), (PALE, (180,) * 3)))
    where = adapted_where(pixels, {"colour": "#646464", "rect": [0, 0, 32, 8]})
    np.testing.assert_array_equal(select(sibling, where), (x < 12) & (x.T < 8))


def test_a_choice_that_no_words_describe_stays():
    one_brick = {"region": [5, 2]}
    assert adapted_where(wall(grain=0), one_brick) == one_brick
