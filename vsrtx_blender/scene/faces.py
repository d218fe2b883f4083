"""Where a texture is on the loaded objects: the faces that draw it, and the texel that a ray meets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from mathutils.interpolate import poly_3d_calc

from ..contract.colour import Floats
from ..contract.maps import TexelKind, texel_kinds
from ..game.shapes.model import Quads, Surface
from . import emitters, meshes
from .bindings import Binding, Shader, binding_of

Texel = tuple[int, int]  # column and row, from the top left

_MOST_LAYERS = 64  # of holes and scenery that a ray looks through
_FAIR_SHARE = 0.25  # of what the best side shows
_STEP_PAST = 1e-5  # metres


@dataclass(frozen=True)
class Faces:
    """Those of one material on one object."""

    binding: Binding
    corners: Floats  # n x 4 x 3, in the world
    uvs: Floats  # n x 4 x 2 over the composited picture, v downwards


@dataclass(frozen=True)
class Hit:
    object_name: str
    binding: Binding
    uv: tuple[float, float]  # over the composited picture, v downwards


def faces_drawing(texture: str, objects: Iterable[Any]) -> Iterator[Faces]:
    """Leaves out meshes that have been remodelled, and takes one object of those that share a mesh."""
    for mesh, obj in {obj.data: obj for obj in reversed(list(objects)) if obj.type == "MESH"}.items():
        slots = {slot: binding_of(material) for slot, material in enumerate(mesh.materials)}
        ours = {slot: found for slot, found in slots.items() if found and texture in found.draw.surface.texture.layers}
        if not ours or (quads := _whole_faces(obj)) is None:
            continue
        matrix = np.array(obj.matrix_world)
        for slot, binding in ours.items():
            if len(chosen := quads[quads.surface == slot]):
                yield Faces(binding, meshes.to_blender(chosen.positions) @ matrix[:3, :3].T + matrix[:3, 3], chosen.uvs)


def _whole_faces(obj: Any) -> Quads | None:
    """In Edit Mode only a copy of the mesh can be read, which is as it was when that began."""
    mesh = obj.to_mesh() if obj.data.is_editmode else obj.data
    loose_quads = len(mesh.vertices) == len(mesh.loops) == 4 * len(mesh.polygons)
    quads = emitters.whole_faces(mesh) if loose_quads and meshes.ELEMENT in mesh.attributes else None
    obj.to_mesh_clear()
    return quads


def quads_drawing(texture: str, objects: Iterable[Any]) -> tuple[Floats, Floats]:
    """Their corners, and their UVs over the texture's own picture."""
    found = list(faces_drawing(texture, objects))
    return (
        np.concatenate([np.empty((0, 4, 3)), *(faces.corners for faces in found)]),
        np.concatenate([np.empty((0, 4, 2)), *(own_uvs(faces.uvs, faces.binding.draw.surface) for faces in found)]),
    )


def turn_to_see(corners: Floats, to_eye: Any) -> float:
    """Radians about the vertical that bring an eye in front of these faces: none if it sees a fair share already."""
    fronts = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    turns = np.array([0, 1, -1, 2]) * np.pi / 2
    around = complex(to_eye[0], to_eye[1]) * np.exp(1j * turns)
    seen = np.maximum(fronts @ [around.real, around.imag, np.full(4, to_eye[2])], 0).sum(axis=0)
    return float(turns[seen.round(9).argmax()]) if seen[0] < _FAIR_SHARE * seen.max() else 0.0


def own_uvs(uvs: Any, surface: Surface) -> Floats:
    """Takes back the turn that compositing gave the picture."""
    turned = np.asarray(uvs, np.float64)
    for _ in range(surface.texture.rotation // 90 % 4):
        turned = np.stack([1 - turned[..., 1], turned[..., 0]], axis=-1)
    return turned


def texel_at(uv: Any, shape: tuple[int, ...]) -> Texel:
    column, row = np.clip(np.floor(np.asarray(uv) * shape[1::-1]), 0, np.array(shape[1::-1]) - 1).astype(int).tolist()
    return column, row


def texel_hit(hit: Hit, texture: str, shape: tuple[int, ...]) -> Texel | None:
    """None where the face does not draw that texture."""
    surface = hit.binding.draw.surface
    if texture in surface.texture.layers:
        return texel_at(own_uvs(hit.uv, surface), shape)
    if surface.grass and texture in surface.grass.layers:
        return texel_at(((hit.uv[0] + surface.grass_half) / 2, hit.uv[1]), shape)
    return None


def first_hit(origin: Any, direction: Any, shader: Shader) -> Hit | None:
    """The first of our texels along a ray that is there to be seen."""
    depsgraph: Any = bpy.context.evaluated_depsgraph_get()
    origin, direction = Vector(origin), Vector(direction).normalized()
    for _ in range(_MOST_LAYERS):
        found, place, normal, index, obj, matrix = depsgraph.scene.ray_cast(depsgraph, origin, direction)
        if not found:
            break
        origin = place + direction * _STEP_PAST
        hit = _hit_on(obj.evaluated_get(depsgraph), index, matrix.inverted_safe() @ place)
        if hit is None or not shader.can_shade(hit.binding):
            continue
        shade = shader.shade(hit.binding)
        column, row = texel_at(hit.uv, shade.base.shape)
        kind = texel_kinds(shade.base[row, column][None], None, shade.material_class)[0]
        if kind != TexelKind.ABSENT and not (shade.paired and normal.dot(direction) > 0):
            return hit
    return None


def _hit_on(obj: Any, index: int, place: Any) -> Hit | None:
    mesh = obj.data
    if obj.type != "MESH" or not (mesh.uv_layers and obj.material_slots) or index >= len(mesh.polygons):
        return None
    face = mesh.polygons[index]
    material = obj.material_slots[min(face.material_index, len(obj.material_slots) - 1)].material
    if (binding := binding_of(material and material.original)) is None:
        return None
    weights = poly_3d_calc([mesh.vertices[vertex].co for vertex in face.vertices], place)
    u, v = np.array(weights) @ [mesh.uv_layers[0].uv[corner].vector[:] for corner in face.loop_indices]
    return Hit(obj.original.name, binding, (float(u), 1 - float(v)))
