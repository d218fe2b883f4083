"""Digests of what a render depends on."""

import functools
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import PIL

from ...game.png import fingerprint
from ...game.watch import stamp_of
from ...scene import bindings, store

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
}


@functools.cache
def of_program() -> str:
    sources = sorted(Path(__file__).parents[2].rglob("*.py"))
    return store.key_of(bpy.app.version_string, PIL.__version__, *(file.read_bytes() for file in sources))


def of_opened(objects: Sequence[Any]) -> str:
    """Of objects straight from the loader, whose meshes, bindings and edits say everything. Far quicker than a save."""
    return store.key_of(*(part for thing in objects for part in _parts(thing)))


def of_any(objects: Sequence[Any]) -> str:
    """Of the objects as Blender would save them, with every modifier, key and node, and of the files that they read."""
    with tempfile.TemporaryDirectory() as folder:
        bpy.data.libraries.write(str(path := Path(folder, "subject.blend")), set(objects), path_remap="ABSOLUTE")
        saved = path.read_bytes()
    return store.key_of(saved, repr([stamp_of(file) for file in bpy.utils.blend_paths(absolute=True)]))


def _parts(thing: Any) -> Iterator[str | bytes]:
    yield np.array(thing.matrix_basis).tobytes()
    for attribute in sorted(thing.data.attributes, key=lambda each: each.name):
        field, width, kind = _FIELDS[attribute.data_type]
        values = np.empty(len(attribute.data) * width, kind)
        attribute.data.foreach_get(field, values)
        yield from (attribute.name, values.tobytes())
    for binding in filter(None, map(bindings.binding_of, thing.data.materials)):
        yield repr(binding)
        for edit in filter(None, map(store.read_edit, binding.draw.textures)):
            yield repr((edit.picture, edit.scalars, {kind: fingerprint(each) for kind, each in edit.maps.items()}))
