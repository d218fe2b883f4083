import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
import zstandard  # comes with bpy
from PIL import Image

from tests.tools import render_alone
from tools.build_sample_scenes.masonry import build_of
from tools.build_sample_scenes.plans import read_plan
from tools.build_sample_scenes.scenes import LAYOUTS, SCENES, build_scene
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.game.builds import build_model
from vsrtx_blender.game.mods.assets import open_assets


def pixels(path):
    with Image.open(path) as picture:
        return np.array(picture.convert("RGB"), float)


def test_each_scene_renders_the_same_moved_and_without_the_addon(tmp_path):
    moved = tmp_path / "a färm"
    moved.mkdir()
    for name in LAYOUTS:
        shutil.copy(SCENES / f"{name}.blend", moved)
    run = subprocess.run([sys.executable, "-I", render_alone.__file__], cwd=moved, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr

    for name in LAYOUTS:
        render_alone.render_small(build_scene(name).scene, tmp_path / f"{name}.png")
        alone, built = (pixels(folder / f"{name}.png") for folder in (moved, tmp_path))
        assert built.std() > 20, f"{name} shows nothing"
        assert np.abs(alone - built).mean() < 1, f"{name} differs; run python -m tools.build_sample_scenes"


@pytest.mark.parametrize("name", ["gallery", "cave", "room", "lake"])
def test_a_scene_is_small_and_opens_on_blender_5_0_and_names_no_folder(name):
    file = SCENES / f"{name}.blend"
    assert file.stat().st_size < 1_500_000
    with zstandard.open(file) as stream:
        data = stream.read()
    assert data.startswith(b"BLENDER17-01v0500")
    assert not re.findall(rb"(?:/(?:home|Users|tmp|opt|usr|work|root)/|[A-Z]:\\Users)[ -~]*", data)


def boxes(plan):
    return [[(span.start / 16, span.stop / 16) for span in box.spans] for box in read_plan(plan)]


def test_a_plan_repeats_a_box_at_every_listed_span():
    assert boxes("# Posts.\nlog 0,2:2.5 -1 0:3  # two") == [[(0, 1), (-1, 0), (0, 3)], [(2, 2.5), (-1, 0), (0, 3)]]


def test_a_relief_has_north_on_top_and_rises_or_hangs():
    assert boxes("snow 0:2 0:2 1:4\n  90\n  03") == [[(0, 1), (1, 2), (1, 4)], [(1, 2), (0, 1), (1, 2)]]
    assert boxes("snow 0 0 9:0\n  2") == [[(0, 1), (0, 1), (7, 9)]]


@pytest.mark.parametrize("plan", ["log 0 0", "log 0 0 high", "log 0 0 0 steep=1\n  1", "log 0 0 0\n  12\n  1"])
def test_a_broken_line_is_quoted(plan):
    with pytest.raises(SystemExit, match="Cannot read 'log 0 0"):
        boxes(plan)


@pytest.mark.parametrize("seed", range(5))
def test_a_build_encloses_the_volume_that_its_boxes_leave(seed):
    random, filled, lines = np.random.default_rng(seed), np.zeros((48, 48, 48), bool), []
    for block in ("granite", "brick", "air", "planks", "air"):
        spans = np.sort(random.choice(49, (3, 2), replace=False))
        filled[tuple(slice(*span) for span in spans)] = block != "air"
        lines.append(" ".join([block, *(f"{low / 16 - 1}:{high / 16 - 1}" for low, high in spans)]))
    model = build_model(open_assets([SAMPLE_MOD]), build_of(read_plan("\n".join(lines))), "boxes")
    corners = model.quads.positions.astype(float)
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0])
    assert (areas * corners[:, 0]).sum() / 3 == pytest.approx(filled.sum() / 16**3)
