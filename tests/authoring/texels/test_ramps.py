import numpy as np

from tests.authoring.walls import DARK, GREY, RED, courses, picture, wall
from vsrtx_blender.authoring.texels.picture import Picture, neighbour
from vsrtx_blender.authoring.texels.ramps import Ramp, remapped

ALL = np.ones((32, 32), bool)


def greys(pixels, by, levels=2, **options):
    return Ramp(0, 255, levels, by, **options).greys(Picture(pixels), ALL)


def test_cavities_are_the_dark_lines_and_edges_lie_beside_them():
    pixels = wall(GREY, DARK, grain=0)
    np.testing.assert_array_equal(greys(pixels, "cavity") == 255, courses())
    beside = np.any([neighbour(courses(), axis, by) for axis in (0, 1) for by in (-1, 1)], axis=0)
    np.testing.assert_array_equal(greys(pixels, "edges") == 255, beside & ~courses())
    assert not greys(picture(GREY, grain=0), "cavity").any()


def test_shading_does_not_see_paint():
    plain, painted = picture(RED), picture(RED, (np.indices((32, 32))[0] < 9, (230, 230, 230)))
    assert (greys(plain, "shading") == greys(painted, "shading")).mean() > 0.85


def test_noise_is_even_follows_its_seed_and_tiles():
    pixels = picture(GREY)
    one, other = (greys(pixels, "noise", 4, seed=seed, size=4).astype(int) for seed in (1, 2))
    assert np.abs(np.unique(one, return_counts=True)[1] - 256).max() < 16
    assert 0.6 < (one != other).mean() < 0.9
    np.testing.assert_array_equal(one, greys(wall(), "noise", 4, seed=1, size=4))
    jumps = np.abs(one - neighbour(one, 0, 1)).mean(axis=1)
    assert jumps[-1] <= jumps[:-1].max() < np.abs(one - other).mean()


def test_softening_calms_grain_and_takes_nothing_from_outside_the_selection():
    def jumps(values):
        return np.abs(values - neighbour(values.astype(int), 0, 1)).mean()

    pixels = picture(GREY, grain=30)
    assert jumps(greys(pixels, "luminance", 8, soften=2)) < 0.7 * jumps(greys(pixels, "luminance", 8))
    one, other = (Ramp(0, 255, 8, soften=2).greys(Picture(wall(GREY, tone)), ~courses()) for tone in (DARK, (255,) * 3))
    np.testing.assert_array_equal(one[~courses()], other[~courses()])


def test_levels_stretch_clip_and_bend():
    values = np.array([0, 50, 100, 150, 255], np.uint8)
    assert remapped(values, (50, 150), (0, 200)).tolist() == [0, 0, 100, 200, 200]
    assert remapped(values, (50, 150), (200, 0)).tolist() == [200, 200, 100, 0, 0]
    assert remapped(values, (0, 200), (0, 200), gamma=2).tolist() == [0, 100, 141, 173, 200]
    assert remapped(values, (100, 100), (0, 9)).tolist() == [0, 0, 9, 9, 9]
