"""Blocks that were opened only to look at a texture. Each goes when the next comes, unless the artist changed it."""

from collections.abc import Collection, Iterable
from typing import Any

import bpy
import numpy as np

from ..game.formats.png import fingerprint
from . import bindings, emitters, meshes, tiling

_AS_OPENED = "vsrtx_temporary"


def is_temporary(obj: Any) -> bool:
    return _AS_OPENED in obj and obj[_AS_OPENED] == _state(obj)


def mark(objects: Iterable[Any]) -> None:
    for obj in objects:
        if state := _state(obj):
            obj[_AS_OPENED] = state


def remove_all(but: Collection[Any]) -> None:
    if going := [obj for obj in bpy.data.objects if is_temporary(obj) and obj not in but]:
        tiling.remove_with_meshes([*going, *(copy for obj in going for copy in tiling.copies_of(obj))])
        bindings.forget_unused()


def _state(obj: Any) -> str:
    """Nothing for what is more than a plain block. Editing its textures leaves it the same."""
    attached = obj.parent or obj.modifiers or obj.constraints or obj.animation_data
    if obj.type != "MESH" or attached or len(obj.children) > len(tiling.copies_of(obj)):
        return ""
    if not (meshes.can_refill(obj.data) and all(bindings.binding_of(slot.material) for slot in obj.material_slots)):
        return ""
    faces = emitters.whole_faces(obj.data)
    numbers = np.concatenate([np.ravel(obj.matrix_basis), np.sort(faces.positions, None), np.sort(faces.uvs, None)])
    return str(obj.name) + fingerprint(np.round(numbers, 5).view(np.uint8).reshape(1, -1, 4))
