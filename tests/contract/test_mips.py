import numpy as np
import pytest

from vsrtx_blender.contract import mips


@pytest.mark.parametrize(("size", "last"), [((32, 32), 5), ((48, 96), 4), ((8, 32), 3), ((7, 16), 0), ((1, 1), 0)])
def test_halving_stops_once_a_side_is_odd(size, last):
    levels = mips.colour_chain(np.zeros((*size, 4), np.uint8), "cutout")
    assert mips.last_level(*size) == last == len(levels) - 1
    assert mips.strip(levels).shape == (size[0], 2 * size[1], 4)


@pytest.mark.parametrize("seed", range(8))
def test_every_level_keeps_light_and_area(seed):
    random = np.random.default_rng(seed)
    base, n, m = random.integers(0, 256, (3, *(2 ** random.integers(1, 6, 2)), 4), np.uint8)
    area = (base[..., 3] >= 128).mean()
    for level in mips.colour_chain(base, "cutout"):
        assert abs((level[..., 3] > 0.5).mean() - area) <= 1 / level[..., 3].size
    for level, plain in zip(mips.surface_chain(m, n), mips.surface_chain(m, None), strict=True):
        assert (level[..., 2] ** 2).mean() == pytest.approx(((m[..., 2] / 255) ** 2).mean(), rel=1e-5)
        assert (plain[..., 0] - 1e-6 <= level[..., 0]).all() and level.max() <= 1
    for level in mips.normal_chain(n):
        assert np.linalg.norm((level[..., :3] * 255 - 128) / 127, axis=-1) == pytest.approx(1, abs=1e-5)


def test_equal_facets_add_no_roughness():
    n = np.full((8, 8, 4), (170, 90, 240, 0), np.uint8)
    assert mips.surface_chain((0.05, 1.0), n)[-1][0, 0].tolist() == pytest.approx([0.05, 1, 0, 1], abs=0.001)


def test_an_even_chequer_thins_out_evenly():
    base = np.zeros((32, 32, 4), np.uint8)
    base[..., 3] = np.indices((32, 32)).sum(axis=0) % 2 * 255
    quarters = mips.colour_chain(base, "thin")[1][..., 3].reshape(2, 8, 2, 8).mean(axis=(1, 3))
    assert quarters == pytest.approx(0.5, abs=0.06)
