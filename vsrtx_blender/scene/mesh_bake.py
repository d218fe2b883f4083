"""Reads a sculpted or modelled mesh into height and normals: one ray through the centre of each texel."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..contract.colour import Floats
from ..contract.maps import HEIGHT_RANGE
from ..problems import VsrtxError
from ..shading.builder import Graph
from . import meshes

SURFACE_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")

_REACH = HEIGHT_RANGE  # texels either side of a face; twice what height holds, so that peaks clip rather than vanish


@dataclass(frozen=True)
class Relief:
    hit: NDArray[np.bool_]  # h x w; the other two mean nothing elsewhere
    height: Floats  # texels
    normals: Floats  # unit vectors in tangent space

    @property
    def clipped(self) -> int:
        return int((np.abs(self.height[self.hit]) > HEIGHT_RANGE / 2).sum())


def relief_from_above(sculpt: bpy.types.Object, shape: tuple[int, ...]) -> Relief:
    """Seen down its own Z axis, the mesh fills the picture. Its median height becomes zero."""
    with _caster(sculpt, np.zeros((1, 3)), np.ones((1, 3))):  # has it evaluated, from any scene
        box = np.array(sculpt.evaluated_get(bpy.context.evaluated_depsgraph_get()).bound_box)
    (left, bottom, floor), (right, top, ceiling) = box.min(axis=0), box.max(axis=0)
    if right == left or top == bottom:
        raise VsrtxError(f"{sculpt.name} has no area seen down its Z axis. Lay it flat and apply its rotation.")
    matrix = np.array(sculpt.matrix_world)
    corners = np.array([[left, top, ceiling], [right, top, ceiling], [left, bottom, ceiling]])
    corners = corners @ matrix[:3, :3].T + matrix[:3, 3]
    depth = float((ceiling - floor) * np.linalg.norm(matrix[:3, 2]))
    frames = np.array([[corners[0], corners[1] - corners[0], corners[2] - corners[0]]])
    outward = matrix[None, :3, 2] / np.linalg.norm(matrix[:3, 2])
    relief = _cast(sculpt, frames, outward, np.zeros(shape[:2], int), depth)
    return Relief(relief.hit, relief.height - np.median(relief.height[relief.hit]), relief.normals)


def relief_over_faces(sculpt: bpy.types.Object, corners: Floats, uvs: Floats, shape: tuple[int, ...]) -> Relief:
    """The mesh as it lies over quads in world space, with v downwards. Where quads share texels, the first decides."""
    spans = uvs[:, [1, 3]] - uvs[:, :1]
    usable = np.abs(np.linalg.det(spans)) * shape[0] * shape[1] > 1e-3
    corners, uvs, spans = corners[usable], uvs[usable], spans[usable]
    edges = corners[:, [1, 3]] - corners[:, :1]
    axes = np.linalg.solve(spans, edges)
    frames = np.concatenate([corners[:, :1] - uvs[:, :1] @ axes, axes], axis=1)
    owners = np.full(shape[:2], -1)
    bounds = np.rint(np.clip([uvs.min(axis=1), uvs.max(axis=1)], 0, 1) * shape[1::-1]).astype(int)
    for face, (left, top, right, bottom) in reversed(list(enumerate(np.hstack(list(bounds))))):
        owners[top:bottom, left:right] = face
    return _cast(sculpt, frames, _unit(np.cross(edges[:, 0], edges[:, 1])), owners)


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return unit


def _cast(sculpt: bpy.types.Object, frames: Floats, outward: Floats, owners: NDArray[Any], depth: float = 0) -> Relief:
    """A frame is where the picture's top left lies, then its top and left edges. `owners` picks each texel's frame."""
    high, wide = owners.shape
    rows, columns = np.nonzero(owners >= 0)
    origin, across, down = frames[owners[rows, columns]].transpose(1, 0, 2)
    normal = outward[owners[rows, columns]]
    texel = np.sqrt(np.linalg.norm(across, axis=-1) / wide * np.linalg.norm(down, axis=-1) / high)
    centres = origin + across * ((columns + 0.5) / wide)[:, None] + down * ((rows + 0.5) / high)[:, None]
    lift = _REACH * texel
    distance, found = _rays(sculpt, centres + normal * lift[:, None], -normal)
    hit = (distance > 0) & (distance <= 2 * lift + depth)
    if not hit.any():
        raise VsrtxError(f"{sculpt.name} covers no texel. Move it onto the faces, or bake it from above.")
    local = np.einsum("nij,nj->ni", np.stack([_unit(across), -_unit(down), normal], axis=1), found)
    relief = Relief(np.zeros((high, wide), bool), np.zeros((high, wide)), np.zeros((high, wide, 3)))
    relief.hit[rows, columns] = hit
    relief.height[rows, columns] = (lift - distance) / texel
    relief.normals[rows, columns] = _unit(np.where(local[:, 2:] < 0, -local, local))  # a face may point inwards
    return relief


def _rays(sculpt: bpy.types.Object, starts: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """Distances, 0 for a miss, and shading normals. Geometry Nodes casts them all at once."""
    with _caster(sculpt, starts, directions) as caster:
        cast = caster.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        return meshes.read(cast, "distance", np.float32), meshes.read(cast, "found", np.float32, 3).reshape(-1, 3)


@contextmanager
def _caster(sculpt: bpy.types.Object, starts: Floats, directions: Floats) -> Iterator[Any]:
    with ExitStack() as stack:
        tree: Any = bpy.data.node_groups.new("VSRTX Rays", "GeometryNodeTree")
        stack.callback(bpy.data.node_groups.remove, tree)
        _build_caster(Graph(tree), sculpt)
        mesh: Any = bpy.data.meshes.new("VSRTX Rays")
        stack.callback(bpy.data.meshes.remove, mesh)
        mesh.vertices.add(len(starts))
        for name, vectors in (("position", starts), ("direction", directions)):
            meshes.write(mesh, name, "FLOAT_VECTOR", "POINT", vectors.astype(np.float32))
        caster: Any = bpy.data.objects.new("VSRTX Rays", mesh)
        caster.modifiers.new("Rays", "NODES").node_group = tree
        scene: Any = bpy.context.scene
        scene.collection.objects.link(caster)
        yield caster


def _build_caster(g: Graph, sculpt: bpy.types.Object) -> None:
    points = g.input("Geometry", "Geometry", "Where the rays start")
    target = g.node("GeometryNodeObjectInfo", {"Object": sculpt}, transform_space="RELATIVE")["Geometry"]
    inputs: dict[str | int, Any] = {
        "Target Geometry": g.node("GeometryNodeRealizeInstances", {0: target})[0],
        "Attribute": g.node("GeometryNodeInputNormal")[0],
        "Ray Direction": g.node("GeometryNodeInputNamedAttribute", {"Name": "direction"}, data_type="FLOAT_VECTOR")[0],
        "Ray Length": 1e6,
    }
    ray = g.node("GeometryNodeRaycast", inputs, data_type="FLOAT_VECTOR")
    results = ("distance", "FLOAT", ray["Hit Distance"] * ray["Is Hit"]), ("found", "FLOAT_VECTOR", ray["Attribute"])
    for name, kind, value in results:
        points = g.node("GeometryNodeStoreNamedAttribute", {0: points, "Name": name, "Value": value}, data_type=kind)[0]
    g.output("Geometry", "Geometry", "The same points, with what they hit", points)
