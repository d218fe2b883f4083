from contextlib import contextmanager

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from tests.mods import solid
from vsrtx_blender import api


@contextmanager
def edit_mode(obj):
    import bmesh

    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    yield bmesh.from_edit_mesh(obj.data)
    bpy.ops.object.mode_set(mode="OBJECT")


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
