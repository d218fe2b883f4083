"""A model shades the same however it got there. No add-on is enabled here."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from tests.conformance.formulas import LUMA, direction, facet, reflected, working
from tests.conformance.rig import GREY, element
from tests.mods import solid
from vsrtx_blender import api
from vsrtx_blender.scene.armature import play

N, SUN = (180, 150, 230, 128), direction(25, 40)
MIDDLE = Matrix.Translation((0.5, -0.5, 0))
QUARTER_TURN = Matrix.Rotation(np.pi / 2, 4, "Z")
# What each way does to the block, about its upright axis.
WAYS = {
    "posed": QUARTER_TURN,
    "applied": QUARTER_TURN,
    "bent": QUARTER_TURN,
    "mirrored": Matrix.Scale(-1, 4, (1, 0, 0)),
}


def deformed(rig, way, *maps, faces=("up",)):
    """The block, back in its place: turned a quarter, or mirrored."""
    rig.block(*maps, elements=[element(faces)])
    keys = [{"frame": 0, "elements": {"probe": {"rotationX": 0, "rotationY": 9, "rotationZ": 0}}}]
    shape = {"elements": [element(faces)], "animations": [{"code": "a", "quantityframes": 2, "keyframes": keys}]}
    rig.mod.write("test:shapes/block/b0.json", shape)
    [block] = rig.load()
    about_middle = MIDDLE @ WAYS[way] @ MIDDLE.inverted()
    if way == "posed":
        bpy.data.objects.remove(block)
        block, armature = api.load(rig.mod.open(), "test:b0", rig=True).objects
        rig.objects[:] = [block]
        play(armature, None)
        bone = armature.pose.bones[0]
        bone.matrix = about_middle @ bone.bone.matrix_local
    elif way == "applied":
        block.data.transform(about_middle)
    elif way == "bent":
        hook = block.modifiers.new("Hook", "HOOK")
        hook.object, hook.falloff_type = bpy.data.objects.new("Hook", None), "NONE"
        hook.object.matrix_world, hook.matrix_inverse = about_middle, Matrix()
        hook.vertex_indices_set(range(len(block.data.vertices)))
        rig.scene.collection.objects.link(hook.object)
    else:  # the copy takes the original's place
        block.modifiers.new("Mirror", "MIRROR").use_mirror_merge = False
        block.location.x = 1
    return block


@pytest.mark.parametrize("way", WAYS)
def test_normals_follow_a_pose_or_a_modifier(rig, close, way):
    deformed(rig, way, GREY, N)
    rig.sun(SUN)
    close(rig.middles(), reflected(working(GREY), SUN, normal=np.array(WAYS[way].to_3x3()) @ facet(N)))


@pytest.mark.parametrize("way", WAYS)
def test_a_deformed_model_is_minified(rig, close, way):
    chequer = solid((0, 0, 0, 255), 16)
    chequer[np.indices((16, 16)).sum(axis=0) % 2 == 0] = 255
    api.change_settings(minification=True)
    deformed(rig, way, chequer, None, solid((0, 0, 255, 255), 16), {"emissiveNits": 1})
    close(rig.faces(4), 0.5)


@pytest.mark.parametrize("way", WAYS)
def test_a_deformed_block_flickers_as_one(rig, close, way):
    rule = {"emissiveNits": 100, "emissiveColor": [1, 1, 1], "emissiveFlicker": {"amplitude": 0.8, "hz": 6}}
    deformed(rig, way, (0, 0, 0, 255), None, (0, 0, 255, 255), rule)
    seen = rig.faces(8)
    close(seen, seen.mean())
    assert abs(seen.mean() - 100) > 1


def test_a_rigged_emitter_is_a_clean_lamp_before_and_after_an_edit(rig, close):
    m = solid((255, 0, 0, 255), 32)
    m[15:17, 15:17, 2] = 255
    rule = {"emissiveNits": 10_000, "emissiveColor": [1, 1, 1]}
    block = deformed(rig, "posed", solid(GREY, 32), None, m, rule, faces=("down",))
    for x in (0, 0.25):
        close(rig.lux(-1, 16) @ LUMA, 10_000 / 16**2 * 1.994**2 / (1.994**2 + x**2) ** 2)
        assert all(vertex.groups for vertex in block.data.vertices)
        api.edit(rig.mod.open(), "test:b0").set_map("m", np.roll(m, 8, axis=1))
