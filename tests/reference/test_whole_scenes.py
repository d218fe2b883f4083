"""A quick subset of `python -m tools.reference`."""

import subprocess
import sys

import numpy as np
import pytest

from tools.reference import against_mitsuba
from tools.reference.mitsuba_side import CASES
from tools.reference.renders import Renders
from tools.reference.scenes import SCENES
from tools.reference.verdict import compare

LIMIT = 0.03  # what can be proved in seconds
# Samples a run for Cycles and for the tracer, and whether only direct light counts.
QUICK = {
    "grazing-metals": (96, 48, False),
    "stained-glass": (192, 112, False),
    "ice-over-bed": (48, 24, False),
    "overlays": (192, 64, False),
    "torch-on-wall": (512, 192, True),
    "lantern-in-room": (128, 128, True),
}


@pytest.mark.parametrize("name", QUICK)
def test_cycles_agrees_with_the_tracer(name):
    ours, theirs, direct = QUICK[name]
    renders = Renders(SCENES[name], 16, direct)
    cycles, traced, regions = renders.cycled(12, ours), renders.traced(12, theirs), renders.regions()
    verdict = compare(cycles, traced, regions, LIMIT)
    print(name, verdict.differing.sum(), *verdict.regions, sep="; ")
    assert verdict.agrees
    assert not compare(cycles * 1.04, traced, regions, LIMIT).agrees


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if not case.why_it_differs])
def test_cycles_agrees_with_mitsuba(name):
    cycles, theirs, regions = against_mitsuba.both_sides(CASES[name])
    verdict = compare(cycles, theirs, regions, against_mitsuba.LIMIT)
    assert verdict.agrees, verdict.regions
    assert not compare(cycles * 1.03, theirs, regions, against_mitsuba.LIMIT).agrees


def test_mitsubas_side_uses_nothing_of_ours(request):
    code = "import sys, tools.reference.mitsuba_side; sys.exit('vsrtx_blender' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=request.config.rootpath)


def test_noise_proves_nothing():
    first, second = np.random.default_rng(5).normal(1, 0.1, (2, 12, 20, 20, 3))
    regions = np.full((20, 20), "wall")
    assert compare(first * 1.05, second, regions).regions[0].finding == "differs"
    assert not compare(first, second, np.full((20, 20), "")).agrees
    first[0] *= 13
    verdict = compare(first, second, regions)
    assert verdict.regions[0].finding == "unproven" and not verdict.agrees


def test_the_verdict_sees_through_noise_to_a_wrong_patch():
    first, second = np.random.default_rng(5).normal(1, 0.1, (2, 16, 20, 20, 3))
    regions = np.full((20, 20), "wall")
    assert compare(first, second, regions).agrees
    first[:, 3, 3:6, 0] += 0.5
    assert np.argwhere(compare(first, second, regions).differing).tolist() == [[3, 3], [3, 4], [3, 5]]
