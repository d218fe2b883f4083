import numpy as np
import pytest

from tests.mods import solid
from tests.rigs import arm, posed_corners, xyz
from vsrtx_blender import api
from vsrtx_blender.scene.armature import actions_of, play


def rigged(mod, shape, target="test:shapes/arm"):
    mod.texture("skin", solid((200, 100, 50, 255)))
    mod.write("shapes/arm.json", shape)
    return api.load(mod.open(), target, rig=True).objects


def evaluated(blender, body, frame):
    """Elements x 24 vertices, in the game's axes."""
    blender.context.scene.frame_set(frame)
    mesh = body.evaluated_get(blender.context.evaluated_depsgraph_get()).data
    return np.array([(x, z, -y) for x, y, z in (vertex.co for vertex in mesh.vertices)]).reshape(-1, 24, 3)


def assert_same_corners(vertices, expected):
    for own, corners in zip(vertices, expected.values(), strict=True):
        distances = np.linalg.norm(own[:, None] - corners, axis=2)
        assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 5e-5


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize(("stretch", "scale"), [(False, False), (True, False), (True, True)])
def test_evaluated_vertices_follow_the_formula(blender, mod, version, stretch, scale):
    shape = arm(3, version, stretch, scale)
    body, rig = rigged(mod, shape)
    for frame in range(14):
        assert_same_corners(evaluated(blender, body, frame), posed_corners(shape, frame % 10))
    if not stretch:
        assert rig.data.bones.keys() == ["upper", "hand"]


@pytest.mark.parametrize("stretch", [(0, 0, 0), (1, 0, 1), (-1, 1, 1)])
def test_parts_may_vanish_or_mirror(blender, mod, stretch):
    shape = arm(4, 1)
    shape["animations"][0]["keyframes"][1]["elements"]["upper"] |= xyz("stretch", stretch)
    shape["animations"][0]["keyframes"][0]["elements"]["upper"] |= xyz("stretch", (1, 1, 1))
    body, _ = rigged(mod, shape)
    for frame in (3, 6):
        assert_same_corners(evaluated(blender, body, frame), posed_corners(shape, frame))


def test_an_entity_moves_in_its_own_placement(blender, mod):
    mod.write("entities/bot.json", {"code": "bot", "client": {"shape": {"base": "arm"}, "size": 2}})
    shape = arm(5, 0)
    body, _ = rigged(mod, shape, "test:bot")
    centred = {name: (corners - (0.5, 0, 0.5)) * 2 for name, corners in posed_corners(shape, 4).items()}
    turned = {name: corners[:, ::-1] * (1, 1, -1) for name, corners in centred.items()}
    assert_same_corners(evaluated(blender, body, 4), turned)


def test_each_animation_is_an_action_that_leaves_nothing_of_the_last(blender, mod):
    shape = arm(6, 0)
    shape["animations"].append({"code": 'sit "still"', "quantityframes": 5, "onAnimationEnd": "Hold", "keyframes": []})
    body, rig = rigged(mod, shape)
    wave, sit = actions_of(rig).values()
    assert (tuple(wave.frame_range), tuple(sit.frame_range)) == ((0, 10), (0, 4))
    play(rig, None)
    rest = evaluated(blender, body, 3)
    play(rig, wave)
    assert np.abs(evaluated(blender, body, 3) - rest).max() > 0.1
    play(rig, sit)
    assert evaluated(blender, body, 3) == pytest.approx(rest, abs=1e-5)


def test_a_held_animation_stays_on_its_last_frame(blender, mod):
    shape = arm(7, 1)
    shape["animations"][0]["onAnimationEnd"] = "Hold"
    body, _ = rigged(mod, shape)
    assert_same_corners(evaluated(blender, body, 25), posed_corners(shape, 9))


def test_with_no_animations_there_is_no_armature(blender, mod):
    assert [obj.type for obj in rigged(mod, arm(0, 0) | {"animations": []})] == ["MESH"]


def test_the_cat_has_its_fourteen_actions(blender, corpus):
    loaded = api.load(api.open_assets([corpus / "cats"]), "cats:cat-male-ocelot", rig=True)
    assert len(actions_of(loaded.objects[1])) == 14
