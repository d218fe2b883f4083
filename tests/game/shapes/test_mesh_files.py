import base64

import numpy as np
import pytest

from tests.game.parts import problem_codes
from vsrtx_blender.game.targets import open_target

OBJ = "# one triangle\nv -0.5 0 0\nv 0.5 0 0\nv 0.5 0.5 0\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1/1 2/2/1 -1/-1/1\n"
_DATA = np.array([0.5, 0, 0, -0.5, 0, 0, 0.5, 0.5, 0, 1, 1, 0, 1, 1, 0], "<f4").tobytes() + bytes([1, 0, 2])
GLTF = {
    "buffers": [{"uri": "data:;base64," + base64.b64encode(_DATA).decode()}],
    "bufferViews": [{"buffer": 0, "byteOffset": start} for start in (0, 36, 60)],
    "accessors": [{"bufferView": n, "count": 3, "componentType": kind} for n, kind in enumerate((5126, 5126, 5121))],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2}]}],
}


def opened(mod, name, suffix, content):
    mod.write(f"shapes/s.{suffix}", content)
    code = mod.cube("b", "", drawtype="json", shape={"base": "s", "format": name}, textures={suffix: {"base": "t"}})
    return open_target(mod.open(), code)


@pytest.mark.parametrize("file", [("obj", "obj", OBJ), ("GltfEmbedded", "gltf", GLTF)])
def test_a_triangle_is_centred_in_the_block(mod, file):
    model = opened(mod, *file)
    assert model.quads.positions[0, :3].tolist() == [[0, 0.5, 0.5], [1, 0.5, 0.5], [1, 1, 0.5]]
    assert model.quads.uvs[0, :3].tolist() == [[0, 1], [1, 1], [1, 0]]
    assert ([surface.texture.base for surface in model.surfaces], model.problems) == (["test:t"], ())


@pytest.mark.parametrize("file", [("obj", "obj", "v 0 0 0\nf 1 2 3"), ("GltfEmbedded", "gltf", GLTF | {"buffers": []})])
def test_a_damaged_mesh_is_named(mod, file):
    assert problem_codes(opened(mod, *file)) == ["bad-shape"]
