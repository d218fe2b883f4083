import math

import numpy as np
import pytest

from tests.mods import solid
from vsrtx_blender import api
from vsrtx_blender.scene import faces, mesh_bake


def sheet(blender, corners, elsewhere=False):
    mesh = blender.data.meshes.new("sculpt")
    mesh.from_pydata(corners, [], [range(4)])
    obj = blender.data.objects.new("sculpt", mesh)
    (blender.data.scenes.new("other") if elsewhere else blender.context.scene).collection.objects.link(obj)
    return obj


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_ramp_seen_from_above(blender, elsewhere):
    """It rises a quarter of a texel for each to the right, and an eighth for each towards the top row."""
    ramp = sheet(blender, [(0, 0, 0), (2, 0, 0.5), (2, 2, 0.75), (0, 2, 0.25)], elsewhere)
    ramp.location, ramp.rotation_euler, ramp.scale = (3, 1, 2), (0.4, 0.2, 1), (3, 3, 3)
    counts = len(blender.data.objects), len(blender.data.meshes), len(blender.data.node_groups)
    relief = mesh_bake.relief_from_above(ramp, (8, 8))
    rows, columns = np.indices((8, 8)) - 3.5
    assert relief.hit.all() and not relief.clipped
    assert relief.height == pytest.approx(columns / 4 - rows / 8, abs=1e-4)
    assert np.allclose(relief.normals, np.array([-0.25, -0.125, 1]) / math.hypot(0.25, 0.125, 1), atol=1e-5)
    assert counts == (len(blender.data.objects), len(blender.data.meshes), len(blender.data.node_groups))


def test_a_plate_over_a_face_and_one_that_misses(blender):
    corners = np.array([[(0, 0, 1), (0, 0, 0), (1, 0, 0), (1, 0, 1)]], float)  # faces -Y
    uvs = np.array([[(0, 0), (0, 1), (1, 1), (1, 0)]], float)
    plate = sheet(blender, [(0, -1 / 8, 1), (0.5, -1 / 8, 1), (0.5, -1 / 8, 0.75), (0, -1 / 8, 0.75)])
    relief = mesh_bake.relief_over_faces(plate, corners, uvs, (8, 8))
    assert np.argwhere(relief.hit).tolist() == [[row, column] for row in range(2) for column in range(4)]
    assert relief.height[relief.hit] == pytest.approx(1, abs=1e-4)
    assert np.allclose(relief.normals[relief.hit], (0, 0, 1), atol=1e-5)
    plate.location.y = -2
    with pytest.raises(api.VsrtxError, match="covers no texel"):
        mesh_bake.relief_over_faces(plate, corners, uvs, (8, 8))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_ray_finds_the_texel_that_is_shown_there(blender, mod, rotation):
    picture = solid((0, 0, 0, 255))
    picture[..., 0] = np.arange(16).reshape(4, 4)
    name = mod.texture("block/numbers", picture)
    mod.cube("numbers", "", textures={"all": {"base": "block/numbers", "rotation": rotation}})
    api.load(mod.open(), "test:numbers")
    hit = faces.first_hit((0.3, -3, 0.9), (0, 1, 0), faces.Shader())  # the south face, second texel of its top row
    column, row = faces.texel_hit(hit, name, (4, 4))
    assert picture[row, column, 0] == np.rot90(picture, rotation // 90)[0, 1, 0]


def test_a_ray_passes_through_holes(blender, mod):
    picture = solid((9, 9, 9, 255))
    picture[:, 0, 3] = 0
    name = mod.texture("block/grate", picture)
    code = mod.cube("grate", "block/grate", renderpass="OpaqueNoCull")
    api.load(mod.open(), code)
    assert faces.texel_hit(faces.first_hit((0.1, -3, 0.9), (0, 1, 0), faces.Shader()), name, (4, 4)) == (3, 0)
