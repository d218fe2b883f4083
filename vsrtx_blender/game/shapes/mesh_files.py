"""OBJ and embedded glTF shapes, which the game centres in the block and draws in one texture."""

import base64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...problems import VsrtxError
from ..mods.assets import AssetFile
from .model import Quads

SUFFIXES = {"obj": ".obj", "1": ".obj", "gltfembedded": ".gltf", "2": ".gltf"}  # by a composite shape's `format`

_COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_FARTHEST = 1e6


def code_of(location: str) -> str:
    """The texture code of all its faces."""
    return location.rpartition(".")[2]


def read_mesh(file: AssetFile) -> Quads:
    try:
        corners = _obj(file.read().decode(errors="replace")) if code_of(file.location) == "obj" else _gltf(file.json())
        triangles = np.asarray(corners, np.float64).reshape(-1, 3, 5)
        if not (np.abs(triangles) < _FARTHEST).all():
            raise ValueError
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        message = "is not a mesh that the game reads. Export it again, with UVs, and a glTF with its data embedded."
        raise VsrtxError(message, file=file.path, code="bad-shape") from error
    # A fourth corner halfway along the last edge makes a quad of the same outline.
    quads = np.concatenate([triangles, triangles[:, ::2].mean(axis=1, keepdims=True)], axis=1)
    return Quads.of(quads[..., :3] + 0.5, quads[..., 3:], shaded=False)


def _obj(text: str) -> list[list[float]]:
    """Rows of x, y, z, u and v, three to a triangle."""
    points, uvs, corners = [], [], []
    for kind, *words in filter(None, map(str.split, text.splitlines())):
        if kind == "v":
            points.append([float(words[axis]) for axis in range(3)])
        elif kind == "vt":
            uvs.append([float(words[0]), 1 - float(words[1])])
        elif kind == "f":
            pairs = [[int(number) - (int(number) > 0) for number in word.split("/")[:2]] for word in words]
            face = [points[point] + uvs[uv] for point, uv in pairs]
            corners += [face[index] for second in range(1, len(face) - 1) for index in (0, second, second + 1)]
    return corners


def _gltf(document: Any) -> NDArray[np.float64]:
    buffers = [base64.b64decode(buffer["uri"].split(",")[1]) for buffer in document["buffers"]]

    def values(index: int, width: int) -> NDArray[Any]:
        accessor = document["accessors"][index]
        view, kind = document["bufferViews"][accessor["bufferView"]], np.dtype(_COMPONENTS[accessor["componentType"]])
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (max(view.get("byteStride", 0), width * kind.itemsize), kind.itemsize)
        return np.ndarray((accessor["count"], width), kind, buffers[view["buffer"]], start, strides)

    parts = []
    for primitive in (primitive for mesh in document["meshes"] for primitive in mesh["primitives"]):
        rows = np.hstack(
            [values(primitive["attributes"]["POSITION"], 3), values(primitive["attributes"]["TEXCOORD_0"], 2)]
        )
        parts.append(rows[values(primitive["indices"], 1)[:, 0]] if "indices" in primitive else rows)
    return np.concatenate(parts).astype(np.float64)
