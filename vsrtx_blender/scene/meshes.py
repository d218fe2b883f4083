"""Quads to and from a Blender mesh, in bulk. Every quad has four vertices of its own."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..contract.sampling import face_normals
from ..game.shapes.model import Quads
from ..shading.flicker import FACING, IN_BLOCK, TO_BLOCK
from ..shading.texels import SLIVER

UV_LAYER = "UVMap"
ELEMENT = "vsrtx_element"
ELEMENT_NAMES = "vsrtx_elements"
WIND = "vsrtx_wind"

_INSIDE_BLOCK = np.array([0.37, 0.37, 0.63], np.float32)  # off-centre, so that half-block moves stay clear of its walls
_BUILT_IN = {"position", "material_index", "sharp_face", UV_LAYER}
_VALUE_NAMES = {"FLOAT_VECTOR": "vector", "FLOAT2": "vector"}


def to_blender(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """Game axes to Blender's: (x, -z, y)."""
    turned = np.empty(vectors.shape, np.float32)
    turned[..., 0], turned[..., 1], turned[..., 2] = vectors[..., 0], -vectors[..., 2], vectors[..., 1]
    return turned


def to_game(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.stack([vectors[..., 0], vectors[..., 2], -vectors[..., 1]], axis=-1)


def set_faces(mesh: bpy.types.Mesh, positions: ArrayLike, slots: ArrayLike) -> None:
    """Replaces the geometry with flat, loose quads, in Blender's axes."""
    points = np.asarray(positions, np.float32).reshape(-1, 3)
    corners, count = np.arange(len(points), dtype=np.int32), len(points) // 4
    mesh.clear_geometry()
    for elements in (mesh.vertices, mesh.edges, mesh.loops):
        elements.add(len(points))
    mesh.polygons.add(count)
    if not count:
        return
    mesh.polygons.foreach_set("loop_start", corners[::4].copy())
    write(mesh, "position", "FLOAT_VECTOR", "POINT", points)
    write(mesh, ".edge_verts", "INT32_2D", "EDGE", corners.reshape(-1, 4)[:, [0, 1, 1, 2, 2, 3, 3, 0]])
    write(mesh, ".corner_vert", "INT", "CORNER", corners)
    write(mesh, ".corner_edge", "INT", "CORNER", corners)
    write(mesh, "material_index", "INT", "FACE", np.full(count, slots, np.int32))
    write(mesh, "sharp_face", "BOOLEAN", "FACE", np.ones(count, np.bool_))
    mesh.update()


def fill(mesh: bpy.types.Mesh, quads: Quads) -> None:
    """Replaces the geometry. The `surface` column holds material slots."""
    positions, uvs = to_blender(quads.positions), _flipped(quads.uvs)
    set_faces(mesh, positions, quads.surface)
    if not len(quads):
        return
    write(mesh, UV_LAYER, "FLOAT2", "CORNER", uvs)
    mesh.uv_layers.active = mesh.uv_layers[0]
    mesh.uv_layers[0].active_render = True
    write(mesh, ELEMENT, "INT", "FACE", quads.element.astype(np.int32))
    in_block = to_blender(quads.cell + _INSIDE_BLOCK)
    write(mesh, TO_BLOCK, "FLOAT_VECTOR", "POINT", in_block[:, None] - positions)
    write(mesh, IN_BLOCK, "FLOAT_VECTOR", "FACE", in_block)
    write(mesh, FACING, "FLOAT_VECTOR", "FACE", face_normals(positions))
    across, down = uvs[:, 1] - uvs[:, 0], uvs[:, 3] - uvs[:, 0]
    if (slivers := across[:, 0] * down[:, 1] == across[:, 1] * down[:, 0]).any():
        write(mesh, SLIVER, "FLOAT", "FACE", slivers.astype(np.float32))
    if quads.wind.any():
        write(mesh, WIND, "INT", "POINT", quads.wind.astype(np.int32))


def can_refill(mesh: bpy.types.Mesh) -> bool:
    """Whether `fill` would bring back all that the mesh holds: not so once the user has remodelled it."""
    names = {attribute.name for attribute in mesh.attributes}
    own = all(name in _BUILT_IN or name.startswith((".", "vsrtx_")) for name in names)
    if mesh.is_editmode or mesh.library or mesh.shape_keys or not own or not {ELEMENT, TO_BLOCK, UV_LAYER} <= names:
        return False
    loose_quads = len(mesh.vertices) == len(mesh.edges) == len(mesh.loops) == 4 * len(mesh.polygons)
    return loose_quads and np.array_equal(read(mesh, ".corner_vert", np.int32), np.arange(len(mesh.loops)))


def quads_of(mesh: bpy.types.Mesh) -> Quads:
    """The inverse of `fill`, for a mesh that passes `can_refill`."""
    positions, to_block = (
        to_game(read(mesh, name, np.float32, 3).reshape(-1, 4, 3)) for name in ("position", TO_BLOCK)
    )
    in_block = positions + to_block
    if IN_BLOCK in mesh.attributes:  # which counts for a face that has done more than move
        is_turned = np.ptp(in_block, axis=1).max(axis=1) > 1e-3
        in_block[is_turned] = to_game(read(mesh, IN_BLOCK, np.float32, 3).reshape(-1, 1, 3))[is_turned]
    return Quads.of(
        positions,
        _flipped(read(mesh, UV_LAYER, np.float32, 2).reshape(-1, 4, 2)),
        surface=read(mesh, "material_index", np.int32) if "material_index" in mesh.attributes else 0,
        element=read(mesh, ELEMENT, np.int32),
        cell=np.floor(in_block[:, 0]),
        wind=read(mesh, WIND, np.int32).reshape(-1, 4) if WIND in mesh.attributes else 0,
    )


def write(mesh: bpy.types.Mesh, name: str, kind: Any, domain: Any, values: NDArray[Any]) -> None:
    attribute: Any = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
    attribute.data.foreach_set(_VALUE_NAMES.get(kind, "value"), values.ravel())


def read(mesh: bpy.types.Mesh, name: str, dtype: type, width: int = 1) -> NDArray[Any]:
    """An attribute's values, flat."""
    attribute: Any = mesh.attributes[name]
    values: NDArray[Any] = np.empty(len(attribute.data) * width, dtype)
    attribute.data.foreach_get(_VALUE_NAMES.get(attribute.data_type, "value"), values)
    return values


def _flipped(uvs: NDArray[np.float32]) -> NDArray[np.float32]:
    flipped = uvs.copy()
    flipped[..., 1] = 1 - uvs[..., 1]
    return flipped
