from contextlib import contextmanager

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix

from tests.mods import solid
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


@contextmanager
def edit_mode(obj):
    import bmesh

    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    yield bmesh.from_edit_mesh(obj.data)
    bpy.ops.object.mode_set(mode="OBJECT")


def has_settled():
    """Whether the handler has stopped bringing updates of its own."""
    bpy.context.view_layer.update()
    updates = []
    bpy.app.handlers.depsgraph_update_post.append(lambda *_: updates.append(1))
    bpy.context.view_layer.update()
    bpy.app.handlers.depsgraph_update_post.pop()
    return not updates


@pytest.mark.parametrize(("scale", "triangles"), [((2, 2, 2), False), ((-1, 0.5, 3), False), ((1, 1, 1), True)])
def test_applying_a_transform_changes_nothing_that_the_shader_reads(addon, scale, triangles):
    torch = opened("sample:torch")
    if triangles:
        with edit_mode(torch):
            bpy.ops.mesh.quads_convert_to_tris()
    torch.matrix_basis = Matrix.LocRotScale((1, -2, 0.5), Euler((1, 2, -0.5)), scale)
    before = in_world(torch)
    bpy.ops.object.transform_apply()
    for now, expected in zip(in_world(torch), before, strict=True):
        assert now == pytest.approx(expected, abs=2e-3)
    assert has_settled()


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
    brick = opened("sample:brick")
    along, up, _ = in_world(brick)
    with edit_mode(brick) as edited:
        for corner in (loop[edited.loops.layers.uv[0]] for face in edited.faces for loop in face.loops):
            corner.uv = corner.uv.yx
    assert np.array(in_world(brick)[:2]) == pytest.approx(np.array([up, along]))


def test_a_mesh_as_loaded_is_left_alone(addon):
    torch = opened("sample:torch")
    before = in_world(torch)
    remodelling.follow_geometry(torch.data)
    assert all(map(np.array_equal, in_world(torch), before))


def test_tangents_follow_the_uv_map_that_renders(addon):
    brick = opened("sample:brick")
    along, up, _ = in_world(brick)
    swapped = meshes.read(brick.data, meshes.UV_LAYER, np.float32, 2).reshape(-1, 2)[:, ::-1]
    meshes.write(brick.data, "Mine", "FLOAT2", "CORNER", swapped)
    brick.data.uv_layers["Mine"].active_render = True
    assert np.array(in_world(brick)[:2]) == pytest.approx(np.array([up, along]))


def test_a_face_that_starts_along_a_straight_edge_keeps_its_tangents(addon):
    import bmesh

    brick = opened("sample:brick")
    before = in_world(brick)[0]
    with edit_mode(brick) as edited:
        bpy.ops.mesh.subdivide(number_cuts=2)
        bmesh.ops.dissolve_faces(edited, faces=edited.faces[:])
    assert sorted(in_world(brick)[0].round(4).tolist()) == sorted(before.round(4).tolist())


def test_welded_faces_that_were_reshaped_flicker_by_the_cell_beneath_them(addon):
    brick = opened("sample:brick")
    with edit_mode(brick):
        bpy.ops.mesh.inset(thickness=0.1, depth=-0.2, use_individual=True)
    assert not in_world(brick)[2].any() and has_settled()


def test_the_users_own_mesh_gets_tangents_with_one_of_our_materials(addon):
    material = opened("sample:brick").active_material
    bpy.ops.mesh.primitive_plane_add(size=3)
    plane = bpy.context.object.data
    assert has_settled() and meshes.TANGENT not in plane.attributes
    plane.materials.append(material)
    assert has_settled()
    tangents = [meshes.read(plane, name, np.float32, 3).tolist() for name in (meshes.TANGENT, meshes.BITANGENT)]
    assert tangents == [[3, 0, 0], [0, 3, 0]]


@pytest.mark.parametrize("action", ["move", "delete", "dress", "turn the UVs"])
def test_cutting_an_emitter_again_keeps_what_was_modelled(blender, mod, action):
    m = solid((9, 0, 0, 255), 8)
    m[3:5, 3:5, 2] = 255
    target = mod.cube("ore", mod.texture("ore", solid((9, 9, 9, 255), 8), None, m))
    (ore,) = api.load(mod.open(), target).objects
    bpy.context.view_layer.objects.active = ore
    ore.data.materials.append(bpy.data.materials.new("Mine"))
    with edit_mode(ore) as edited:
        lit = next(face for face in edited.faces if face.material_index == 0)
        if action == "move":
            for vertex in lit.verts:
                vertex.co += lit.normal
        elif action == "delete":
            for vertex in lit.verts[:]:
                edited.verts.remove(vertex)
        elif action == "dress":
            lit.material_index = 2
        else:
            for corner in (loop[edited.loops.layers.uv[0]] for face in edited.faces for loop in face.loops):
                corner.uv = Matrix.Rotation(0.4, 2) @ corner.uv

    def moments():
        """Area, and area times place, of our faces and of the user's."""
        rows = [(face.material_index == 2, face.area * np.r_[1, face.center]) for face in ore.data.polygons]
        return np.array([sum((row for mine, row in rows if mine == whose), np.zeros(4)) for whose in (False, True)])

    before = moments()
    for look in ("vanilla", "authored"):
        api.change_settings(look=look)
        assert moments() == pytest.approx(before, abs=1e-5)
