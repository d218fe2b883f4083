import itertools

import numpy as np
import pytest

from vsrtx_blender.game.formats.textures import Composite
from vsrtx_blender.game.shapes.model import Model, Quads, RenderPass, Surface
from vsrtx_blender.game.shapes.overlaps import find_overlaps
from vsrtx_blender.game.shapes.spacing import separated

STONE, GLASS = 0, 1
SURFACES = (Surface(Composite("a:stone")), Surface(Composite("a:glass"), render_pass=RenderPass.TRANSPARENT))


def up(x0=0, z0=0, x1=1, z1=1, y=0.5):
    return np.array([(x1, y, z1), (x1, y, z0), (x0, y, z0), (x0, y, z1)], float)


def down(*box, **height):
    return up(*box, **height)[::-1]


def model(*faces, **columns):
    columns.setdefault("element", range(len(faces)))
    return Model("m", Quads.of(faces, np.zeros((len(faces), 4, 2)), **columns), SURFACES, ("e",) * len(faces))


def rise(before):
    """In millimetres."""
    return (separated(before).quads.positions - before.quads.positions)[:, 0, 1] * 1000


def turned(seed):
    matrix = np.eye(4)
    matrix[:3, :3] = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    return matrix


def test_faces_that_fight_with_nothing_stay_put():
    tiles = model(up(), up(1, 0, 2, 1), up(0, 1, 1, 2), up(y=0.501), up(0, 0, 0, 1))
    assert separated(tiles) is tiles


def test_slanted_faces_whose_boxes_overlap_stay_put():
    diamond = np.array([(1, 0, 0), (0, 0, -1), (-1, 0, 0), (0, 0, 1)], float)
    assert not rise(model(diamond, diamond + np.array((1, 0, 1)))).any()
    assert rise(model(diamond, diamond + np.array((0.9, 0, 0.9)))).any()


def test_a_flat_element_keeps_both_faces_each_on_its_own_side():
    sheet = model(up(), down(), up(y=0), element=[0, 0, 1])
    assert rise(sheet) == pytest.approx([0.1, -0.1, 0], abs=1e-3)
    spaced = separated(sheet)
    assert [spaced.surfaces[index].paired for index in spaced.quads.surface] == [True, True, False]
    assert separated(spaced) is spaced


def test_z_offset_wins_then_the_smaller_face():
    assert rise(model(up(), up(0, 0, 0.5, 0.5))) == pytest.approx([0, 0.1], abs=1e-3)
    assert rise(model(up(), up(0, 0, 0.5, 0.5), z_offset=[1, 0])) == pytest.approx([0.1, 0], abs=1e-3)


def test_a_sheet_lying_on_a_box_shows():
    top, _, box = rise(model(up(), down(), up(), element=[0, 0, 1]))
    assert top > box == 0


def test_touching_glass_bodies_leave_a_gap_and_are_not_a_sheet():
    touching = model(up(), down(), surface=GLASS)
    top_of_lower, bottom_of_upper = rise(touching)
    assert bottom_of_upper - top_of_lower >= 0.1
    assert not any(surface.paired for surface in separated(touching).surfaces)


def test_glass_sinks_into_the_stone_that_it_stands_on():
    assert rise(model(down(), up(), surface=[GLASS, STONE])) == pytest.approx([-0.1, 0], abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_overlaps_are_those_that_comparing_every_pair_finds(seed):
    random = np.random.default_rng(seed)
    low = random.integers(0, 16, (60, 2))
    high = low + random.integers(1, 7, (60, 2))
    heights = random.integers(0, 3, 60)
    faces = [(up, down)[random.integers(2)](*low[i], *high[i], y=heights[i]) / 16 for i in range(60)]
    expected = {
        (i, j)
        for i, j in itertools.combinations(range(60), 2)
        if heights[i] == heights[j] and (np.minimum(high[i], high[j]) > np.maximum(low[i], low[j])).all()
    }
    quads = model(*faces).quads.transformed(turned(seed) if seed % 2 else np.eye(4))
    found = find_overlaps(quads.positions)
    assert sorted(map(tuple, np.sort([found.first, found.second], axis=0).T)) == sorted(expected)

    moved = separated(Model("m", quads, SURFACES, ())).quads.positions
    assert np.linalg.norm(moved - quads.positions, axis=2).max() < 0.0005
    assert not len(find_overlaps(moved).first)


def test_a_heap_in_one_spot_stays_within_half_a_millimetre():
    assert np.abs(rise(model(*[up()] * 3000))).max() < 0.5
