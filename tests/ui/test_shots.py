import itertools
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.mods import Mod, solid
from tests.ui.layout import drawn
from vsrtx_blender import api
from vsrtx_blender.scene import settings
from vsrtx_blender.ui import session
from vsrtx_blender.ui.shots import panel_job, panels, running_job


@pytest.fixture
def panel(addon, mod, tmp_path, monkeypatch):
    """A red block, selected, and painted green without saving."""
    mod.cube("red", mod.texture("red", solid((200, 20, 20, 255))))
    monkeypatch.setattr(session.preferences, "load_order", lambda: [mod.path])
    (block,) = api.load(session.assets(), "test:red").objects
    block.select_set(True)
    block.location = 5, 2, 1
    api.edit(session.assets(), "test:red").set_map("base", solid((20, 200, 20, 255)))
    stage, shots = addon.context.scene.vsrtx.stage, addon.context.scene.vsrtx.shots
    stage.size, stage.samples, stage.denoise = (16, 16), 1, False
    shots.folder = str(tmp_path / "shots")
    return shots


def hues_across(path):
    pixels = np.asarray(Image.open(path)).astype(int)
    least, middle, most = np.moveaxis(np.sort(pixels), -1, 0)
    vivid = (most > 2 * middle) & (most > 90) & (middle - least < 25)
    columns = [pixels[vivid[:, x], x].sum(axis=0).argmax() for x in np.nonzero(vivid.any(axis=0))[0]]
    return "".join("rgb"[hue] for hue, _ in itertools.groupby(columns))


def test_the_panel_draws_in_every_mode(panel, addon):
    addon.ops.vsrtx.add_shot_pack()
    modes = [[item.identifier for item in panel.bl_rna.properties[name].enum_items] for name in ("subjects", "sides")]
    reached = set()
    for panel.subjects, panel.sides in itertools.product(*modes):
        for kind in panels.CLASSES:
            reached |= set(drawn(kind).properties)
    assert reached >= set(type(panel).__annotations__) - {"packs"}


def test_packs_and_unsaved_edits_side_by_side_leave_the_file_alone(panel, addon, tmp_path):
    pack = Mod(tmp_path / "pack", "pack")
    pack.texture("test:red", solid((20, 20, 200, 255)))
    panel.sides, panel.packs.add().path = "packs", str(pack.path)
    before = set(addon.data.user_map()), settings.current()
    assert addon.ops.vsrtx.render_shots() == {"FINISHED"}
    assert hues_across(running_job.state.result) == "rbg"
    assert (set(addon.data.user_map()), settings.current()) == before
    assert panel_job.job_of(addon.context).output.endswith("test-red-packs-02.png")


def test_cancelling_keeps_finished_shots_for_the_next_run(panel, addon, tmp_path):
    panel.result, addon.context.scene.vsrtx.stage.seconds = "turntable", 600
    running_job.start(job := panel_job.job_of(addon.context))
    background = running_job.state.background_job
    while background.is_running() and not background.status.done:
        time.sleep(0.02)
    assert not addon.ops.vsrtx.render_shots.poll()
    assert "vsrtx.cancel_shots" in drawn(panels.VSRTX_PT_shots).operators
    addon.ops.vsrtx.cancel_shots()
    assert not background.is_running()
    assert not list((tmp_path / "shots").glob("*.mp4"))

    assert panel_job.job_of(addon.context) == job
    running_job.start(job)
    background = running_job.state.background_job
    while background.is_running() and not background.status.done:
        time.sleep(0.02)
    assert background.status.reused


def test_a_job_takes_the_stage_panels_settings(panel, addon):
    addon.context.scene.vsrtx.stage.stage = "cave"
    panel.subjects, panel.pattern, panel.sides, panel.result = "pattern", "test:*", "nothing", "sweep"
    job = panel_job.job_of(addon.context)
    assert [subject.name for subject in job.subjects] == ["test:red"]
    assert (job.options.stage, job.options.motion, job.options.samples, job.suffix) == ("cave", "sweep", 1, ".mp4")


def test_a_folder_may_begin_with_a_tilde_that_is_nobodys_home(panel, addon):
    panel.folder = "~old shots"
    assert "~old shots" in panel_job.job_of(addon.context).output


def test_trouble_in_the_second_blender_reaches_the_artist(panel, addon, tmp_path):
    (tmp_path / "shots").write_text("a file in the folder's place")
    with pytest.raises(RuntimeError, match="cannot be written"):
        addon.ops.vsrtx.render_shots()
    assert addon.ops.vsrtx.render_shots.poll()


def test_the_second_blender_ends_when_the_first_is_killed(mod, tmp_path):
    mod.cube("red", mod.texture("red", solid((200, 20, 20, 255))))
    script = """
import sys, time, bpy
from vsrtx_blender.shots.job_process import BackgroundJob
from vsrtx_blender.shots.job import Job, Side, Subject
from vsrtx_blender.stage.options import Options
options = Options(size=(16, 16), samples=1, denoise=False, seconds=600, lux=1000)
job = Job(subjects=(Subject("test:red"),), sides=(Side(""),), output="x.mp4", origins=(sys.argv[1],), options=options)
background = BackgroundJob(job)
while background.is_running() and not background.status.done:
    time.sleep(0.05)
print("rendering", flush=True)
time.sleep(600)
"""
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", script, mod.path]
    with subprocess.Popen(command, cwd=tmp_path, env=variables, stdout=subprocess.PIPE, text=True) as first:
        assert "rendering\n" in first.stdout
        first.kill()
    time.sleep(1.5)
    shots = set(tmp_path.glob(".x.mp4*/*"))
    time.sleep(1.5)
    assert shots and set(tmp_path.glob(".x.mp4*/*")) == shots
