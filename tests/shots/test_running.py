"""Jobs, on real renders of a few pixels."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.mods import Mod, solid
from vsrtx_blender import api
from vsrtx_blender.contract.settings import LOOKS, Settings
from vsrtx_blender.problems import VsrtxError
from vsrtx_blender.shots import fingerprints, running
from vsrtx_blender.shots.job import Job, Side, Subject, look_sides, pack_sides, screenshot_side, stage_sides
from vsrtx_blender.shots.running import run
from vsrtx_blender.shots.typed_subjects import subjects_of
from vsrtx_blender.shots.video import write_video
from vsrtx_blender.stage.options import Options

TINY = Options(size=(16, 16), samples=1, denoise=False, bloom=0, device="cpu")
PAINTS = {"red": (200, 20, 20, 255), "green": (20, 200, 20, 255), "blue": (20, 20, 200, 255)}


@pytest.fixture
def job(blender, mod, tmp_path):
    for name, paint in PAINTS.items():
        mod.cube(name, mod.texture(name, solid(paint)))
    return Job(
        subjects=tuple(Subject(f"test:{name}") for name in PAINTS),
        sides=(Side(""),),
        output=str(tmp_path / "out" / "sheet.png"),
        origins=(str(mod.path),),
        options=TINY,
    )


@pytest.fixture
def shoot(tmp_path, monkeypatch):
    """Runs a job, and gives its outcome and the rows that were laid out."""
    rows, draw = [], running.draw_sheet
    monkeypatch.setattr(running, "draw_sheet", lambda job, given, *rest: rows.append(given) or draw(job, given, *rest))
    return lambda job, **fields: (run(replace(job, keep_in=str(tmp_path / "kept"), **fields)), rows[-1])


def pixels(shot, index=0):
    return np.asarray(shot.picture(TINY.size, index)).astype(int)


def hue(take):
    return list(PAINTS)[pixels(take)[6:10, 6:10].mean(axis=(0, 1)).argmax()]


def blue_pack(folder):
    pack = Mod(folder / "pack", "pack")
    pack.texture("test:red", solid(PAINTS["blue"]))
    return pack


def test_only_the_authored_look_gets_the_pack(job, shoot, tmp_path):
    sides = look_sides(LOOKS, (str(blue_pack(tmp_path).path),))
    _, (row,) = shoot(job, subjects=job.subjects[:1], sides=sides)
    assert list(map(hue, row.shots)) == ["red", "red", "blue"]
    assert len({shot.lux for shot in row.shots}) == 1


def test_a_block_that_only_the_pack_has_shows_in_every_look(job, shoot, tmp_path):
    pack = blue_pack(tmp_path)
    subject = Subject(pack.cube("own", "test:green"))
    _, (row,) = shoot(job, subjects=(subject,), sides=look_sides(["vanilla", "authored"], (str(pack.path),)))
    assert list(map(hue, row.shots)) == ["green", "green"]


def test_sides_share_camera_seed_and_exposure(job, shoot):
    """With no maps, these two looks are one material, so even the noise must agree."""
    outcome, _ = shoot(job, subjects=job.subjects[:1], sides=look_sides(LOOKS[1:]), layout="difference")
    assert [(each.mean_delta_e, each.noticeable_share) for each in outcome.differences] == [(0, 0)]
    assert outcome.reused == 0


def test_a_pack_that_changes_the_shape_keeps_the_camera(job, shoot, tmp_path):
    pack = Mod(tmp_path / "pack", "pack")
    faces = {side: {"texture": "#all", "uv": [0, 0, 16, 16]} for side in ("north", "west", "up")}
    pack.write("shapes/big.json", {"elements": [{"from": [-16, 0, -16], "to": [32, 48, 32], "faces": faces}]})
    block = {"code": "red", "shape": {"base": "pack:big"}, "textures": {"all": {"base": "test:red"}}}
    pack.write("test:blocktypes/red.json", block)
    _, (row,) = shoot(job, subjects=job.subjects[:1], sides=pack_sides([str(pack.path)]))
    small, big = ((each[..., 0] > each[..., 1] + 50).sum() for each in map(pixels, row.shots))
    assert 0 < small < big / 4


@pytest.mark.parametrize("one_exposure", [False, True])
def test_stages_are_metered_apart_unless_told_otherwise(job, shoot, one_exposure):
    sides = stage_sides(["cave", "studio"])
    _, (row,) = shoot(job, subjects=job.subjects[:1], sides=sides, one_exposure=one_exposure)
    cave, studio = row.shots
    assert (cave.lux == pytest.approx(studio.lux)) == one_exposure
    assert not np.array_equal(pixels(cave), pixels(studio))


def test_a_screenshot_is_a_side_and_wants_its_camera(job, shoot, tmp_path):
    Image.new("RGB", (32, 32), PAINTS["green"][:3]).save(tmp_path / "game.jpg")
    sides = screenshot_side(str(tmp_path / "game.jpg")), Side("Ours")
    outcome, (row,) = shoot(job, subjects=job.subjects[:1], sides=sides)
    assert list(map(hue, row.shots)) == ["green", "red"]
    assert [problem.code for problem in outcome.problems] == ["no-camera"]


def test_a_failed_subject_is_marked_and_the_rest_go_on(job, shoot):
    outcome, rows = shoot(job, subjects=(Subject("test:gren"), job.subjects[2]))
    assert "test:green" in rows[0].shots[0].failure
    assert hue(rows[1].shots[0]) == "blue"
    assert [(problem.severity, problem.code) for problem in outcome.problems] == [("error", "unknown-target")]


def test_nothing_is_written_if_every_subject_fails(job, tmp_path):
    with pytest.raises(VsrtxError, match="test:green"):
        run(replace(job, subjects=(Subject("test:gren"),)))
    assert not list((tmp_path / "out").iterdir())


def test_a_stopped_job_resumes_and_comes_out_the_same(job, tmp_path):
    def stop_after_two(status):
        if status.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(job, stop_after_two)
    assert not (tmp_path / "out" / "sheet.png").exists()
    damaged = next((tmp_path / "out").glob(".*/*.png"))
    damaged.write_bytes(damaged.read_bytes()[:-20])
    assert run(job).reused == 1
    resumed = (tmp_path / "out" / "sheet.png").read_bytes()
    assert run(job).reused == 0
    assert {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()} == {"sheet.png": resumed}


def test_a_shot_that_two_sides_share_is_not_from_an_earlier_run(job, shoot):
    outcome, _ = shoot(job, subjects=job.subjects[:1], sides=(Side("One"), Side("Other")))
    assert outcome.reused == 0


def test_no_stale_shot_is_reused(job, shoot, mod):
    job = replace(job, subjects=job.subjects[:2])
    shoot(job)
    assert shoot(job, subjects=job.subjects[::-1])[0].reused == 2
    for change in (
        lambda: mod.texture("red", solid(PAINTS["blue"])),
        lambda: mod.texture("red", m=solid((9, 255, 0, 255))),
        lambda: mod.rules({"red": {"ior": 1.9}}),
        lambda: mod.cube("red", "test:red", drawtype="cross"),
        lambda: api.edit(mod.open(), "test:textures/red").set_channel("roughness", np.full((4, 4), 77)),
    ):
        change()
        assert shoot(job)[0].reused == 1
    assert shoot(job, options=TINY.changed(seed=1))[0].reused == 0
    assert shoot(job, settings=Settings(view="base"))[0].reused == 0


def test_any_change_to_the_users_own_objects_is_noticed(blender):
    blender.ops.mesh.primitive_cube_add()
    cube, material = blender.context.object, blender.data.materials.new("Own")
    cube.data.materials.append(material)
    nodes = material.node_tree.nodes
    seen = {fingerprints.of_any([cube])}
    assert fingerprints.of_any([cube]) in seen
    for change in (
        lambda: setattr(cube, "location", (1, 0, 0)),
        lambda: setattr(cube.data.vertices[0], "co", (3, 3, 3)),
        lambda: setattr(cube.modifiers.new("Bevel", "BEVEL"), "width", 0.2),
        lambda: setattr(cube.modifiers[0], "width", 0.3),
        lambda: setattr(nodes["Principled BSDF"].inputs["Roughness"], "default_value", 0.1),
        material.node_tree.links.clear,
        lambda: cube.keyframe_insert("location", frame=9),
        lambda: cube.__setitem__("vsrtx_glow", 3.0),
        lambda: cube.vertex_groups.new().add([0], 0.5, "REPLACE"),
        lambda: cube.vertex_groups[0].add([0], 0.7, "REPLACE"),
    ):
        change()
        latest = fingerprints.of_any([cube])
        assert latest not in seen
        seen.add(latest)


def test_a_contact_sheet_holds_one_subject_at_a_time(job, blender):
    kinds, counts = ("objects", "meshes", "materials", "images", "collections", "node_groups"), {}

    def count(status):
        counts.setdefault(status.done, [len(getattr(blender.data, kind)) for kind in kinds])

    run(job, count)
    assert counts[1] == counts[2] == counts[3]


def test_in_the_dark_only_a_lamp_gets_its_own_exposure(job, shoot, mod):
    mod.texture("green", m=solid((200, 0, 255, 255)))
    mod.rules({"green": {"emissiveNits": 500}})
    _, rows = shoot(job, options=TINY.changed(studio_lux=1))
    red, green, blue = (row.shots[0].lux for row in rows)
    assert red == pytest.approx(blue)
    assert green > 50 * red


def test_patterns_find_blocks_or_the_kind_that_they_name(job, mod):
    def names(*texts):
        return [subject.name for subject in subjects_of(mod.open(), texts)]

    assert sorted(names("TEST:*e*e*", "test:green", "b*")) == ["test:blue", "test:green"]
    assert names("test:textures/r*") == ["test:textures/red"]
    with pytest.raises(VsrtxError, match="Did you mean test"):
        names("tset:*")


def decoded(blender, path):
    """Each frame of a video, through Blender's sequencer."""
    scene = blender.data.scenes.new("Player")
    strip = scene.sequence_editor_create().strips.new_movie("Video", str(path), 1, 1)
    scene.render.resolution_x, scene.render.resolution_y = strip.elements[0].orig_width, strip.elements[0].orig_height
    scene.view_settings.view_transform, scene.frame_end = (
        "Standard",
        blender.data.movieclips.load(str(path)).frame_duration,
    )
    scene.render.filepath = str(path.with_name("frame"))
    blender.ops.render.render(animation=True, scene=scene.name)
    return [np.asarray(Image.open(file).convert("RGB")).astype(int) for file in sorted(path.parent.glob("frame*"))]


def test_a_video_keeps_its_frames_colours(blender, tmp_path):
    api.prepare_scene()
    colours = [(200, 40, 40), (30, 30, 30), (128, 128, 128), (60, 180, 230)]
    write_video(tmp_path / "take #1.mp4", (Image.new("RGB", (33, 17), colour) for colour in colours), 4)
    frames = decoded(blender, (tmp_path / "take #1.mp4").rename(tmp_path / "plain.mp4"))
    assert {frame.shape for frame in frames} == {(18, 34, 3)}
    assert np.abs([frame[8, 16] for frame in frames] - np.array(colours)).max() <= 4  # 8-bit YUV, then lossy


@pytest.mark.parametrize("motion", ["turntable", "sweep"])
def test_a_video_moves(job, blender, tmp_path, motion):
    options = TINY.changed(motion=motion, seconds=1, fps=3, stage="cave" if motion == "sweep" else "studio")
    path = tmp_path / "video.mp4"
    run(replace(job, subjects=job.subjects[:1], labelled=False, output=str(path), options=options))
    first, second, _ = decoded(blender, path)
    assert np.abs(first - second).max() > 40
