"""Keeps the vectors that a mesh stores true to its faces, once the user applies a transform, joins or remodels."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from . import meshes
from .materials import OWN_SAMPLING
from .meshes import BITANGENT, TANGENT, TO_BLOCK

Vectors = NDArray[np.float32]
Indices = NDArray[Any]

_UNMOVED = 1e-3  # metres
_ROUNDING = 1e-6  # of a coordinate, which counts far from the origin


def follow_updates(depsgraph: Any) -> None:
    for update in depsgraph.updates:
        if update.is_updated_geometry and isinstance(update.id, bpy.types.Mesh):
            follow_geometry(update.id.original)


def follow_geometry(mesh: Any) -> None:
    """Writes only what differs, since each write brings another update."""
    if mesh.is_editmode or mesh.library or not (mesh.polygons and mesh.uv_layers and _takes_tangents(mesh)):
        return
    starts = np.empty(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("loop_start", starts)
    sizes = np.diff(starts, append=len(mesh.loops))
    vertex_of = meshes.read(mesh, ".corner_vert", np.int32)
    positions = meshes.read(mesh, "position", np.float32, 3).reshape(-1, 3)
    rendered = next((layer for layer in mesh.uv_layers if layer.active_render), mesh.uv_layers[0])
    uvs = meshes.read(mesh, rendered.name, np.float32, 2).reshape(-1, 2)
    corners = _spanning_corners(uvs, starts, sizes)
    triangles = vertex_of[corners]

    for name, vectors in zip((TANGENT, BITANGENT), meshes.tangents(positions[triangles], uvs[corners]), strict=True):
        _store(mesh, name, "FACE", vectors)
    if _stores(mesh, TO_BLOCK, "POINT"):
        to_block = meshes.read(mesh, TO_BLOCK, np.float32, 3).reshape(-1, 3)
        face_of = np.repeat(np.arange(len(sizes)), sizes)
        _store(mesh, TO_BLOCK, "POINT", _to_block(positions, to_block, triangles, vertex_of, face_of))


def _stores(mesh: Any, name: str, domain: str) -> bool:
    attribute = mesh.attributes.get(name)
    return attribute is not None and (attribute.data_type, attribute.domain) == ("FLOAT_VECTOR", domain)


def _takes_tangents(mesh: Any) -> bool:
    """Our meshes, and the user's own once they wear one of our materials."""
    if TANGENT in mesh.attributes or BITANGENT in mesh.attributes:
        return _stores(mesh, TANGENT, "FACE") and _stores(mesh, BITANGENT, "FACE")
    return bpy.context.mode == "OBJECT" and any(material and OWN_SAMPLING in material for material in mesh.materials)


def _store(mesh: Any, name: str, domain: str, vectors: Vectors) -> None:
    held = meshes.read(mesh, name, np.float32, 3) if name in mesh.attributes else ()
    if not np.array_equal(held, vectors.ravel(), equal_nan=True):
        meshes.write(mesh, name, "FLOAT_VECTOR", domain, vectors)


def _spanning_corners(uvs: Vectors, starts: Indices, sizes: Indices) -> Indices:
    """A corner of each face and its two neighbours: the first, unless that lies along a straight edge."""
    corners = np.column_stack([starts, starts + 1, starts + sizes - 1])

    def areas(triples: Indices) -> Vectors:
        a, b = uvs[triples[:, 1]] - uvs[triples[:, 0]], uvs[triples[:, 2]] - uvs[triples[:, 0]]
        return np.asarray(abs(a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]))

    best, faces = areas(corners), np.arange(len(sizes))
    for step in range(1, sizes.max()):
        faces = faces[sizes[faces] > step]
        tried = starts[faces, None] + (step + np.array([0, 1, -1])) % sizes[faces, None]
        area = areas(tried)
        better = area > 2 * best[faces]
        corners[faces[better]], best[faces[better]] = tried[better], area[better]
    return corners


def _to_block(positions: Vectors, stored: Vectors, triangles: Indices, vertex_of: Indices, face_of: Indices) -> Vectors:
    """The stored vectors still trace the old faces, so they tell how each has moved."""
    slack = np.maximum(_UNMOVED, _ROUNDING * (abs(positions).max() + abs(stored).max()))
    corners, to_block = positions[triangles], stored[triangles]
    old, new = to_block[:, :1] - to_block[:, 1:], corners[:, 1:] - corners[:, :1]
    ours = np.cross(old[:, 0], old[:, 1]).any(axis=1)
    moved = ours & (abs(old - new) > slack).any(axis=(1, 2))
    if not moved.any():
        return stored

    before, after = old[ours].reshape(-1, 3), new[ours].reshape(-1, 3)
    transform, _, rank, _ = np.linalg.lstsq(before, after, rcond=1e-4)
    if rank == 3 and abs(before @ transform - after).max() < slack / 2:  # the whole mesh moved as one
        return np.asarray(stored @ transform, np.float32)

    welded = np.bincount(face_of, np.bincount(vertex_of)[vertex_of] > 1) > 0
    result, loose = stored.copy(), moved & ~welded
    anchors = np.zeros_like(corners[:, 0])
    offsets = to_block[loose, :1] @ np.linalg.pinv(_axes(old[loose])) @ _axes(new[loose])
    anchors[loose] = corners[loose, 0] + offsets[:, 0]
    vertices = vertex_of[loose[face_of]]
    result[vertices] = anchors[face_of[loose[face_of]]] - positions[vertices]
    if (moved & welded).any():  # a shared vertex may belong to two blocks, so the cell beneath the surface must do
        result[vertex_of[welded[face_of]]] = 0
    return result


def _axes(edges: Vectors) -> Vectors:
    """Two edges, and a normal that grows with them."""
    normal = np.cross(edges[:, :1], edges[:, 1:])
    length = np.sqrt(np.linalg.norm(normal, axis=-1, keepdims=True))
    return np.concatenate([edges, normal / np.maximum(length, 1e-12)], axis=1)
