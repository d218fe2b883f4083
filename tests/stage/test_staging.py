import numpy as np
import pytest

from tests.mods import solid
from tests.stage.props import cube, middle, nits, staged, thing
from vsrtx_blender import api
from vsrtx_blender.problems import VsrtxError
from vsrtx_blender.stage.device import Device, choose_device
from vsrtx_blender.stage.options import STAGES, Options
from vsrtx_blender.stage.output import render_picture
from vsrtx_blender.stage.solids import box
from vsrtx_blender.stage.staging import Stage

KINDS = (
    "scenes",
    "objects",
    "meshes",
    "materials",
    "lights",
    "cameras",
    "worlds",
    "node_groups",
    "collections",
    "actions",
)


def census(bpy):
    pictures = [image.name for image in bpy.data.images if image.type == "IMAGE"]
    return {kind: getattr(bpy.data, kind).keys() for kind in KINDS}, pictures


def in_frame(stage, subject):
    from bpy_extras.object_utils import world_to_camera_view

    stage.scene.view_layers[0].update()
    corners = [subject.matrix_world @ vertex.co for vertex in subject.data.vertices]
    return np.array([world_to_camera_view(stage.scene, stage.scene.camera, corner)[:2] for corner in corners])


def test_a_stage_leaves_no_trace(blender):
    subject, home = cube(at=(3, 4, 5)), blender.context.scene
    subject.data.attributes.new("vsrtx_wind", "INT", "POINT")
    before = census(blender)
    with staged(subject, stage="underwater", wind=1, motion="sweep", ground=False) as stage:
        stage.update(stage.options.changed(stage="void", motion="turntable"))
        render_picture(stage)
        assert blender.context.scene == home
        assert (home.objects.keys(), home.world, home.camera) == ([subject.name], None, None)
    assert census(blender) == before
    assert (subject.parent, len(subject.modifiers), subject.animation_data) == (None, 0, None)


def test_nothing_to_show_is_refused_cleanly(blender):
    before = census(blender)
    with pytest.raises(VsrtxError, match="nothing to put on the stage"):
        staged()
    assert census(blender) == before


def test_any_subject_fits_any_picture(blender):
    random = np.random.default_rng(4)
    stage = staged(cube(), lux=1000)
    for _ in range(20):
        low, extent = random.uniform(-20, 20, 3), 10 ** random.uniform(-1.5, 1) * random.uniform(0.2, 5, 3)
        subject = thing(box(low, low + extent), lambda shader: shader.diffuse(0.5))
        view = {
            "size": random.integers(50, 200, 2),
            "azimuth": random.uniform(0, 360),
            "elevation": random.uniform(-80, 80),
        }
        stage.update(stage.options.changed(**view), [subject])
        seen = in_frame(stage, subject)
        assert seen.min() > 0 and seen.max() < 1
        assert np.ptp(seen, axis=0).max() > 0.7


@pytest.mark.parametrize("name", STAGES)
def test_every_stage_exposes_dark_bright_glass_and_glowing_subjects(blender, name):
    """And one reading serves a candle and a castle alike."""
    stage = staged(cube(0.04), stage=name)
    dark = middle(render_picture(stage))[..., :3].max()
    stage.reframe([cube(0.8, side=0.05, at=(2, 1, 1))])
    small = middle(render_picture(stage))[..., :3].max()
    stage.reframe([cube(0.8, side=30, at=(-40, 0, 7))])
    large = middle(render_picture(stage))[..., :3].max()
    # In sRGB bytes, albedo 0.04 is 56 and 0.8 is 231. The light on one face may be a stop and a half off.
    assert 25 < dark < 100
    assert 130 < large < 255
    assert abs(int(small) - int(large)) < 12

    pane = thing(box(np.zeros(3), np.ones(3)), lambda shader: shader.clear(0.9))
    stage.reframe([pane])
    assert render_picture(stage)[4:9, 6:10, :3].max() > 50

    ember = thing(box(np.zeros(3), np.ones(3)), lambda shader: shader.emission((1, 0.5, 0.1), 20_000))
    stage.update(stage.options, [ember])
    red, _, blue = middle(render_picture(stage))[0, 0, :3]
    assert red > 150 and blue < 220  # bright, and still orange


def test_locked_options_repeat_the_camera_and_the_exposure(blender):
    first = staged(cube(), stage="studio", zoom=1.3)
    second = staged(cube(side=2), **first.locked().changed(stage="void").as_json())
    for stage in (first, second):
        stage.scene.view_layers[0].update()
    assert np.allclose(first.scene.camera.matrix_world, second.scene.camera.matrix_world, atol=1e-6)
    assert first.scene.camera.data.lens == second.scene.camera.data.lens
    assert first.scene.view_settings.exposure == second.scene.view_settings.exposure


@pytest.mark.parametrize(
    ("view", "has_floor"),
    [
        ({"elevation": -30}, False),
        ({"elevation": -1}, False),  # which is still above the floor
        ({"camera_position": (2, 2, -2)}, False),
        ({"camera_position": (2, 2, 0.1)}, True),
    ],
)
def test_looking_from_below_removes_the_ground_even_when_locked(blender, view, has_floor):
    stage = staged(cube(), lux=1000, **view)
    assert ("Floor" in stage.scene.objects) == has_floor
    stage.update(stage.locked())
    assert ("Floor" in stage.scene.objects) == has_floor


def test_a_camera_at_the_middle_of_its_subject_faces_north(blender):
    stage = staged(cube(), camera_position=(0.5, 0.5, 0.5))
    assert np.allclose(stage.view.backwards, (0, -1, 0))


def test_a_turntable_turns_the_subject_once(blender):
    def two_faced(shader):
        return shader.emission(1.0, (shader.place().split()[1] > 0.5) * 100)

    subject = thing(box(np.zeros(3), np.ones(3)), two_faced)
    stage = staged(subject, motion="turntable", seconds=1, azimuth=0, elevation=0, ground=False)
    assert [middle(nits(stage, frame)).mean().round() for frame in (1, 13, 25)] == [100, 0, 100]


def test_wind_moves_only_the_vertices_that_have_a_mode(blender):
    subject = cube()
    modes = np.array([2 * (vertex.co.z > 0.5) for vertex in subject.data.vertices], np.int32)
    subject.data.attributes.new("vsrtx_wind", "INT", "POINT").data.foreach_set("value", modes)
    rest = np.array([vertex.co for vertex in subject.data.vertices])

    def offsets(stage, frame):
        stage.scene.frame_set(frame)
        shown = next(each for each in stage.scene.view_layers[0].depsgraph.objects if each.name.startswith("Prop"))
        return np.array([vertex.co for vertex in shown.data.vertices]) - rest

    assert not offsets(staged(subject, lux=1), 10).any()
    stage = staged(subject, wind=1, lux=1)
    early, late = offsets(stage, 10), offsets(stage, 40)
    assert not early[modes == 0].any()
    assert 0.005 < np.abs(early - late)[modes > 0].max() < 0.3
    assert np.allclose(early, offsets(stage, 10 + stage.options.frames), atol=1e-5)


def test_the_choice_of_device():
    cuda, optix = Device("CUDA", ("Card",)), Device("OPTIX", ("Card",))
    assert choose_device("auto", (cuda, optix), "NONE").label == "Card (OptiX)"
    assert choose_device("gpu", (cuda, optix), "CUDA") == cuda
    assert choose_device("cpu", (cuda,), "CUDA").label == choose_device("auto", (), "NONE").label == "CPU"
    with pytest.raises(VsrtxError, match="no GPU"):
        choose_device("gpu", (), "NONE")


@pytest.mark.parametrize("kind", ["EMPTY", "LINK_COPY", "FULL_COPY"])
@pytest.mark.parametrize("change", ["stage", "zoom", "remove"])
def test_changing_a_copy_of_a_stage_leaves_the_first_as_it_was(blender, mod, kind, change):
    block = api.load(mod.open(), mod.cube("red", mod.texture("red", solid((200, 20, 20, 255))))).objects
    options = Options(size=(8, 8), samples=1, denoise=False, lux=1000)
    first = Stage.build(block, options)
    before = render_picture(first)
    blender.context.window.scene = first.scene
    blender.ops.scene.new(type=kind)
    copy = Stage(blender.context.scene)
    if change == "remove":
        copy.remove()
    else:
        copy.update(options.changed(**{"stage": {"stage": "void"}, "zoom": {"zoom": 2}}[change]))
        assert not np.array_equal(render_picture(copy), before) and len(copy.objects) == 1
    assert np.array_equal(render_picture(first), before)
