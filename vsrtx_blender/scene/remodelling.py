"""Keeps the vectors that a mesh stores true to its faces, once the user applies a transform, joins or remodels."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from . import meshes
from .meshes import BITANGENT, TANGENT, TO_BLOCK

Vectors = NDArray[np.float32]

_STORED = {TANGENT: "FACE", BITANGENT: "FACE", TO_BLOCK: "POINT"}
_UNMOVED = 1e-3  # metres; more than rounding, far from the origin


def follow_updates(depsgraph: Any) -> None:
    for update in depsgraph.updates:
        if update.is_updated_geometry and isinstance(update.id, bpy.types.Mesh):
            follow_geometry(update.id.original)


def follow_geometry(mesh: Any) -> None:
    """Writes only what differs, since each write brings another update."""
    if mesh.is_editmode or mesh.library or not (mesh.polygons and mesh.uv_layers and _stores_vectors(mesh)):
        return
    starts = np.empty(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("loop_start", starts)
    sizes = np.diff(starts, append=len(mesh.loops))
    corners = np.column_stack([starts, starts + 1, starts + sizes - 1])
    vertex_of = meshes.read(mesh, ".corner_vert", np.int32)
    positions = meshes.read(mesh, "position", np.float32, 3).reshape(-1, 3)
    uvs = meshes.read(mesh, mesh.uv_layers[0].name, np.float32, 2).reshape(-1, 2)
    triangles = vertex_of[corners]

    for name, vectors in zip((TANGENT, BITANGENT), meshes.tangents(positions[triangles], uvs[corners]), strict=True):
        if not np.array_equal(meshes.read(mesh, name, np.float32, 3), vectors.ravel(), equal_nan=True):
            meshes.write(mesh, name, "FLOAT_VECTOR", "FACE", vectors)

    if np.bincount(vertex_of).max() > 1:  # a vertex that faces share may belong to two blocks
        return
    to_block = meshes.read(mesh, TO_BLOCK, np.float32, 3).reshape(-1, 3)
    moved, anchors = _moved_anchors(positions[triangles], to_block[triangles])
    if moved.any():
        vertices = vertex_of[np.repeat(moved, sizes)]
        to_block[vertices] = np.repeat(anchors, sizes[moved], axis=0) - positions[vertices]
        meshes.write(mesh, TO_BLOCK, "FLOAT_VECTOR", "POINT", to_block)


def _stores_vectors(mesh: Any) -> bool:
    found = {attribute.name: attribute.domain for attribute in mesh.attributes if attribute.data_type == "FLOAT_VECTOR"}
    return _STORED.items() <= found.items()


def _moved_anchors(corners: Vectors, to_block: Vectors) -> tuple[NDArray[np.bool_], Vectors]:
    """Which faces changed, and where that takes their point in the block. The old vectors still trace the old face."""
    old, new = to_block[:, :1] - to_block[:, 1:], corners[:, 1:] - corners[:, :1]
    moved = (abs(old - new) > _UNMOVED).any(axis=(1, 2))
    moved[moved] = np.cross(old[moved, 0], old[moved, 1]).any(axis=1)
    offsets = to_block[moved, :1] @ np.linalg.pinv(_axes(old[moved])) @ _axes(new[moved])
    return moved, corners[moved, 0] + offsets[:, 0]


def _axes(edges: Vectors) -> Vectors:
    """Two edges, and a normal that grows with them."""
    normal = np.cross(edges[:, :1], edges[:, 1:])
    length = np.sqrt(np.linalg.norm(normal, axis=-1, keepdims=True))
    return np.concatenate([edges, normal / np.maximum(length, 1e-12)], axis=1)
