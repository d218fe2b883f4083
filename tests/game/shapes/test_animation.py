import numpy as np
import pytest

from tests.rigs import arm, box, posed_corners
from vsrtx_blender.game.formats.fields import Context
from vsrtx_blender.game.shapes.animation import local_matrices, read_animations
from vsrtx_blender.game.shapes.rigs import rig_of
from vsrtx_blender.game.targets import open_target
from vsrtx_blender.problems import VsrtxError


def animation(keys, frames=10, **fields):
    keyframes = [{"frame": frame, "elements": poses} for frame, poses in keys.items()]
    return {"name": "a", "quantityframes": frames, "keyframes": keyframes, **fields}


def channel(keys, name, times):
    (read,) = read_animations([animation(keys)], Context())
    return read.channel("e", name, np.array(times, float))


def skeleton(mod, shape):
    mod.write("shapes/s.json", shape)
    return open_target(mod.open(), "test:shapes/s").skeleton


def test_keys_blend_linearly_and_wrap_from_last_to_first():
    keys = {2: {"e": {"rotationX": 0}}, 6: {"e": {"rotationX": 60}}}
    assert channel(keys, "rotation", [2, 3, 6, 9, 0, 1.5, 10])[:, 0] == pytest.approx([0, 15, 60, 30, 20, 5, 20])


def test_channels_are_keyed_apart_and_gaps_take_their_resting_value():
    keys = {0: {"e": {"OffsetY": "0", "stretchX": 2}}, 2: {"e": {"rotationZ": 9}}, 4: {"e": {"offsetY": 8}}}
    assert channel(keys, "offset", [2]).tolist() == [[0, 4, 0]]
    assert channel(keys, "rotation", [7]).tolist() == [[0, 0, 9]]
    assert channel(keys, "stretch", [3]).tolist() == [[2, 1, 1]]


def test_the_earlier_key_can_ask_for_the_short_way_round():
    keys = {0: {"e": {"rotationY": 10}}, 8: {"e": {"rotationY": 350, "rotShortestDistanceY": True}}}
    assert channel(keys, "rotation", [4, 9])[:, 1] == pytest.approx([180, 360])


@pytest.mark.parametrize("version", [0, 1])
def test_poses_follow_the_formula(mod, version):
    shape = arm(version, version, stretch=True, scale=True)
    read = skeleton(mod, shape)
    (wave,) = read_animations(read.animations, Context())
    times = np.array([0, 2.5, 8])
    upper, lower, hand = (local_matrices(read.elements, index, wave, times) for index in range(3))
    for matrix, time in zip(upper @ lower @ hand, times, strict=True):
        assert (matrix @ (2 / 16, 2 / 16, 1 / 16, 1))[:3] == pytest.approx(posed_corners(shape, time)["hand"][-1])


def test_of_two_elements_with_one_name_the_later_moves(mod):
    elements = [box("e", [0, 0, 0], [1, 1, 1]), box("e", [2, 0, 0], [3, 1, 1])]
    shape = {"elements": elements, "animations": [animation({0: {"e": {"offsetX": 1}}})]}
    assert rig_of(skeleton(mod, shape), Context()).bone_of_element.tolist() == [-1, 0]


def test_unplayable_animations_are_named_and_the_rest_play():
    context = Context("s.json")
    given = [animation({}, frames=0), animation({}, frames=10**8), animation({3: {}, 12: {}}, code="late"), 7]
    assert [(read.code, read.keyframes) for read in read_animations(given, context)] == [("late", (3,))]
    assert [problem.code for problem in context.problems] == ["bad-animation"] * 4


def test_too_many_poses_are_refused(mod):
    long = animation({0: {f"e{number}": {"offsetX": 1} for number in range(600)}}, frames=10_000)
    with pytest.raises(VsrtxError, match="limit of 5,000,000 poses"):
        rig_of(skeleton(mod, {"elements": [box("e0", [0, 0, 0], [1, 1, 1])], "animations": [long]}), Context())


def test_a_very_slow_spin_is_within_the_limit():
    (spin,) = read_animations([animation({0: {"e": {"rotationY": 0}}}, frames=60_000)], Context())
    assert spin.last_frame == 60_000
