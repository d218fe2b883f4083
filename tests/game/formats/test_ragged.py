import numpy as np
import pytest

from vsrtx_blender.game.formats.ragged import distinct_rows


@pytest.mark.parametrize("count", [0, 1, 500])
@pytest.mark.parametrize("dtype", [np.int16, np.float64])
def test_distinct_rows_agrees_with_numpy(count, dtype):
    rows = np.random.default_rng(count).integers(-3, 3, (count, 3)).astype(dtype)
    found, which = distinct_rows(rows)
    assert np.array_equal(found, np.unique(rows, axis=0))
    assert np.array_equal(found[which], rows)
