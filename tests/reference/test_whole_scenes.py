"""A quick subset of `python -m tools.reference`."""

import numpy as np
import pytest

from tools.reference.renders import Renders
from tools.reference.scenes import SCENES
from tools.reference.verdict import compare


@pytest.mark.parametrize("name", ["grazing-metals", "stained-glass", "ice-over-bed", "overlays"])
def test_cycles_agrees_with_the_tracer(name):
    renders = Renders(SCENES[name], 20)
    cycles, traced, regions = renders.cycled(12, 24), renders.traced(12, 24), renders.regions()
    verdict = compare(cycles, traced, regions)
    assert verdict.agrees, verdict.regions
    assert not compare(cycles * 1.04, traced, regions).agrees


def test_the_verdict_sees_through_noise_to_a_wrong_patch():
    first, second = np.random.default_rng(5).normal(1, 0.1, (2, 16, 20, 20, 3))
    regions = np.full((20, 20), "wall")
    assert compare(first, second, regions).agrees
    first[:, 3, 3:6, 0] += 0.5
    assert np.argwhere(compare(first, second, regions).differing).tolist() == [[3, 3], [3, 4], [3, 5]]
