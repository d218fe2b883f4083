import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix

from vsrtx_blender import api
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.scene import meshes, remodelling


def opened(target):
    (obj,) = api.load(api.open_assets([SAMPLE_MOD]), target).objects
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    return obj


def in_world(obj):
    """The stored vectors, as the shader turns them."""
    bpy.context.view_layer.update()
    names = (meshes.TANGENT, meshes.BITANGENT, meshes.TO_BLOCK)
    turn = np.array(obj.matrix_world.to_3x3()).T
    return [meshes.read(obj.data, name, np.float32, 3).reshape(-1, 3) @ turn for name in names]


@pytest.mark.parametrize("seed", range(3))
def test_applying_a_transform_changes_nothing_that_the_shader_reads(addon, seed):
    rng = np.random.default_rng(seed)
    torch = opened("sample:torch")
    torch.matrix_basis = Matrix.LocRotScale(rng.normal(size=3), Euler(rng.uniform(-3, 3, 3)), [rng.uniform(0.5, 3)] * 3)
    before = in_world(torch)
    bpy.ops.object.transform_apply()
    for now, expected in zip(in_world(torch), before, strict=True):
        assert now == pytest.approx(expected, abs=2e-3)


def test_joining_keeps_each_objects_own_turn_and_takes_in_a_users_mesh(addon):
    turned, plain = opened("sample:brick"), opened("sample:gold")
    turned.rotation_euler.z, turned.location.x = 1, 3
    before = [np.vstack(pair) for pair in zip(in_world(plain), in_world(turned), strict=True)]
    bpy.ops.object.join()
    for now, expected in zip(in_world(plain), before, strict=True):
        assert now == pytest.approx(expected, abs=1e-5)

    bpy.ops.mesh.primitive_cone_add()
    plain.select_set(True)
    bpy.context.view_layer.objects.active = plain
    bpy.ops.object.join()
    for now, expected in zip(in_world(plain), before, strict=True):
        assert now[: len(expected)] == pytest.approx(expected, abs=1e-5)


def test_tangents_follow_uvs_turned_in_edit_mode(addon):
    import bmesh

    brick = opened("sample:brick")
    along, up, _ = in_world(brick)
    bpy.ops.object.mode_set(mode="EDIT")
    edited = bmesh.from_edit_mesh(brick.data)
    for corner in (loop[edited.loops.layers.uv[0]] for face in edited.faces for loop in face.loops):
        corner.uv = corner.uv.yx
    bpy.ops.object.mode_set(mode="OBJECT")
    assert np.array(in_world(brick)[:2]) == pytest.approx(np.array([up, along]))


def test_a_mesh_as_loaded_is_left_alone(addon):
    torch = opened("sample:torch")
    before = in_world(torch)
    remodelling.follow_geometry(torch.data)
    assert all(map(np.array_equal, in_world(torch), before))
