"""Digests of what a render depends on."""

import functools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import PIL

from ..game.formats.png import fingerprint
from ..game.mods.watch import stamp_of
from ..scene import bindings
from ..scene.particles import PARTICLES
from ..scene.working_copy import store

# For each type of attribute: the field that holds it, how many numbers that has, and their type.
_FIELDS = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "INT8": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, np.bool_),
    "INT16_2D": ("value", 2, np.int32),
    "INT32_2D": ("value", 2, np.int32),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
    "QUATERNION": ("value", 4, np.float32),
    "FLOAT4X4": ("value", 16, np.float32),
}
_EDIT_MODE_STATE = (".select", ".hide", ".uv_select")
_NOT_SETTINGS = {
    *("rna_type", "original", "preview", "pixels", "select", "tag", "active", "texture_paint_slots"),
    *("texture_paint_images", "paint_active_slot", "active_uv_layer", "uv_layer_clone", "uv_layer_stencil"),
}


@functools.cache
def of_program() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return store.key_of(bpy.app.version_string, PIL.__version__, *(file.read_bytes() for file in sources))


def of_opened(objects: Sequence[Any]) -> str:
    """Of objects straight from the loader, whose meshes, bindings and edits say everything. Far quicker than a save."""
    return store.key_of(*(part for thing in objects for part in _parts(thing)))


def of_any(objects: Sequence[Any]) -> str:
    """Of every setting that the objects lead to: modifiers, keys, nodes, pictures. A saved file differs each time."""
    return store.key_of(*_Walk(objects).parts())


def _parts(thing: Any) -> Iterator[str | bytes]:
    yield np.array(thing.matrix_basis).tobytes()
    yield thing.get(PARTICLES, "")
    yield from _attributes(thing.data)
    for binding in filter(None, map(bindings.binding_of, thing.data.materials)):
        yield repr(binding)
        for edit in filter(None, map(store.read_edit, binding.draw.textures)):
            yield repr((edit.picture, edit.scalars, {kind: fingerprint(each) for kind, each in edit.maps.items()}))


def _attributes(geometry: Any) -> Iterator[str | bytes]:
    for attribute in sorted(geometry.attributes, key=lambda each: each.name):
        if attribute.data_type in _FIELDS and not attribute.name.startswith(_EDIT_MODE_STATE):
            field, width, kind = _FIELDS[attribute.data_type]
            values: Any = np.empty(len(attribute.data) * width, kind)
            attribute.data.foreach_get(field, values)
            yield from (attribute.name, values.tobytes())


class _Walk:
    """Visits each struct once. A pointer is written as its target's place in the queue."""

    def __init__(self, roots: Sequence[Any]) -> None:
        self._queue: list[Any] = []
        self._places: dict[tuple[str, int], int] = {}
        self._plain(roots)

    def parts(self) -> Iterator[str | bytes]:
        for struct in self._queue:  # which grows meanwhile
            yield repr([type(struct).__name__, *(self._plain(getattr(struct, name)) for name in _settings(struct))])
            if isinstance(struct, bpy.types.ID | bpy.types.NodesModifier):
                with suppress(TypeError):  # a modifier holds its inputs this way only in some versions
                    yield repr(self._plain(dict(struct.items())))
            yield from _bulk_data(struct)

    def _plain(self, value: Any) -> Any:
        if value is None or isinstance(value, str | bytes | int | float):
            return value
        if isinstance(value, bpy.types.Scene):  # a driver's: the stage takes its place
            return "scene"
        if isinstance(value, bpy.types.bpy_struct):
            place = self._places.setdefault((type(value).__name__, value.as_pointer()), len(self._queue))
            if place == len(self._queue):
                self._queue.append(value)
            return place
        if isinstance(value, dict) or hasattr(value, "to_dict"):
            return [(name, self._plain(value[name])) for name in sorted(value.keys())]
        return [self._plain(item) for item in (sorted(value) if isinstance(value, set) else value)]


def _settings(struct: Any) -> list[str]:
    """What can be set, and whatever leads further. The rest is derived, or is the session's own."""
    is_geometry = hasattr(struct, "attributes")
    return [
        name
        for name, field in struct.bl_rna.properties.items()
        if name not in _NOT_SETTINGS
        and not field.is_deprecated
        and (field.type in ("POINTER", "COLLECTION") or not field.is_readonly)
        and not (is_geometry and field.type == "COLLECTION" and name not in ("materials", "layers"))
    ]


def _bulk_data(struct: Any) -> Iterator[str | bytes]:
    if hasattr(struct, "attributes"):
        yield from _attributes(struct)
    if isinstance(struct, bpy.types.Mesh):
        struct.polygons.foreach_get("loop_start", starts := np.empty(len(struct.polygons), np.int32))
        yield starts.tobytes()
    if isinstance(struct, bpy.types.Object) and isinstance(struct.data, bpy.types.Mesh) and struct.vertex_groups:
        yield repr([[(each.group, each.weight) for each in vertex.groups] for vertex in struct.data.vertices])
    if packed := getattr(struct, "packed_file", None):
        yield packed.data
    elif path := getattr(struct, "filepath", ""):
        yield repr(stamp_of(bpy.path.abspath(path)))
