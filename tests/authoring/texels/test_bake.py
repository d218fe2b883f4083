import numpy as np
import pytest

from tests.authoring.drawings import drawn, marked
from vsrtx_blender.authoring.texels.bake import BakeSettings, bake_normals, uv_islands
from vsrtx_blender.authoring.texels.bake_checks import infer_bake, stale_texels

UPRIGHT = [128, 128, 255]


def relief(heights):
    """An _n with flat normals. 64 bytes of height are one texel, near enough."""
    n = np.full((*np.shape(heights), 4), 128, np.uint8)
    n[..., 2], n[..., 3] = 255, heights
    return n


def tilted(n):
    return (n[..., :3] != UPRIGHT).any(axis=-1)


def blocks(seed):
    return relief(np.kron(np.random.default_rng(seed).integers(100, 160, (5, 5)), np.ones((4, 4), int)))


def test_a_raised_block_gets_one_texel_bevels_that_face_outwards():
    n = bake_normals(relief(np.pad(np.full((4, 4), 192), 1, constant_values=128)), BakeSettings())
    assert np.array_equal(tilted(n), marked("......", ".####.", ".#..#.", ".#..#.", ".####.", "......"))
    # 127 x sin 45° is 90, and that over √2 is 64. Up is towards the top row.
    assert n[2, 1, :3].tolist() == [38, 128, 218]
    assert n[2, 4, :3].tolist() == [218, 128, 218]
    assert n[1, 2, :3].tolist() == [128, 218, 218]
    assert n[4, 2, :3].tolist() == [128, 38, 218]
    assert n[1, 1, :3].tolist() == [64, 192, 218]


@pytest.mark.parametrize("mode", ["bevel", "smooth"])
@pytest.mark.parametrize("strength", [0.5, 1, 3])
def test_an_even_slope_tilts_by_its_gradient(mode, strength):
    n = bake_normals(relief([np.arange(12) * 20]), BakeSettings(mode, strength, wrap_x=False))
    angle = np.arctan(strength * 20 / 255 * 4)
    assert n[0, 5, :3].tolist() == [128 - round(127 * np.sin(angle)), 128, 128 + round(127 * np.cos(angle))]


@pytest.mark.parametrize("mode", ["bevel", "smooth"])
def test_no_normal_passes_sixty_degrees_as_stored(mode):
    rng = np.random.default_rng(1)
    for strength in (0.3, 1, 2.7, 16):
        given = relief(rng.integers(0, 256, (64, 64)))
        n = bake_normals(given, BakeSettings(mode, strength, radius=0))
        vectors = (n[..., :3] - 128.0) / 127
        assert (vectors[..., 2] / np.linalg.norm(vectors, axis=-1)).min() >= 0.5
        assert np.array_equal(n[..., 3], given[..., 3])


def test_each_axis_wraps_or_clamps_by_itself():
    n = relief([[192, 192, 128], [192, 192, 128], [128, 128, 128]])
    corners = [bake_normals(n, BakeSettings(wrap_x=x, wrap_y=not x))[0, 0, :2].tolist() for x in (True, False)]
    assert corners == [[38, 128], [128, 218]]


@pytest.mark.parametrize("mode", ["bevel", "smooth"])
def test_a_tiling_bake_has_no_seam(mode):
    n, settings = blocks(0), BakeSettings(mode, radius=2)
    moved = bake_normals(np.roll(n, (3, 7), (0, 1)), settings)
    assert np.array_equal(moved, np.roll(bake_normals(n, settings), (3, 7), (0, 1)))


@pytest.mark.parametrize("mode", ["bevel", "smooth"])
def test_holes_and_island_borders_are_no_steps(mode):
    n = relief([[200, 200, 60, 60]])
    assert tilted(bake_normals(n, BakeSettings(mode, cutout=False), drawn("gg.."))).any()
    assert not tilted(bake_normals(n, BakeSettings(mode), drawn("gg.."))).any()
    assert not tilted(bake_normals(n, BakeSettings(mode, islands=((0, 0, 2, 1), (2, 0, 2, 1))))).any()
    assert tilted(bake_normals(n, BakeSettings(mode, islands=((0, 0, 2, 1), (1, 0, 3, 1))))).any()


def test_glass_is_no_hole():
    assert tilted(bake_normals(relief([[200, 200, 60, 60]]), BakeSettings(), drawn("oooo"))).any()


def test_islands_come_from_faces():
    def face(left, top, right, bottom):
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    faces = [face(0.5, 0, 0, 0.5), face(0, 0, 0.25, 0.25), face(0.5, 0.5, 1, 1), face(0, 0, 0, 1)]
    assert uv_islands(faces, 16, 8) == ((0, 0, 8, 4), (8, 4, 8, 4))
    assert uv_islands([*faces, face(0, 0, 1, 1)], 16, 8) == ()


@pytest.mark.parametrize(
    "settings", [BakeSettings(), BakeSettings(strength=0.35, wrap_y=False), BakeSettings("smooth", 2, radius=2)]
)
def test_a_map_tells_its_settings_and_whether_it_is_stale(settings):
    n = bake_normals(blocks(2), settings)
    assert not stale_texels(n).any()
    n[9, 9, :3] = 60, 180, 220
    found, hand_set = infer_bake(n, np.full_like(n, 255))
    assert found == settings
    assert np.argwhere(hand_set).tolist() == [[9, 9]]
    n[..., 3] = np.roll(n[..., 3], (2, 2), (0, 1))
    assert stale_texels(blocks(2)).any()
    assert settings.mode == "smooth" or stale_texels(n).any()


def test_no_fresh_bake_is_stale_and_nearly_every_forgotten_one_is():
    rng, missed, tried = np.random.default_rng(0), 0, 0
    for _ in range(300):
        tile = rng.choice([60, 128, 200], rng.choice([1, 2, 3, 4, 12], 2))
        n = np.full((12, 12, 4), (128, 128, 255, 128), np.uint8)
        n[..., 3] = np.tile(tile, 12 // np.array(tile.shape))
        base = np.where(rng.random((12, 12, 1)) < rng.choice([0, 0.3]), 0, np.full_like(n, 255))
        mode, (wrap_x, wrap_y, cutout) = str(rng.choice(["bevel", "smooth"])), rng.random(3) < 0.7
        settings = BakeSettings(mode, rng.choice([0.5, 1, 4]), wrap_x, wrap_y, rng.integers(4), cutout)
        assert not stale_texels(bake_normals(n, settings, base), base).any(), (tile, settings)
        if max(tile.shape) == 12:
            tried, missed = tried + 1, missed + (not stale_texels(n, base).any())
    assert missed <= tried / 20
