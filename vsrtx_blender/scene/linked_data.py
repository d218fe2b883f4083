"""What belongs to this file, as against what is linked or overridden from another."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import bpy


def is_local(block: Any) -> bool:
    return block.library is None and block.override_library is None


def collection_for_new_objects() -> Any:
    """The active one, unless it cannot take them or would hide them."""
    context: Any = bpy.context
    active = context.view_layer.active_layer_collection
    return active.collection if is_local(active.collection) and active.is_visible else context.scene.collection


def write_part(path: Path, blocks: Collection[Any]) -> None:
    """A linked object is written only if something local holds it."""
    holder = bpy.data.collections.new("Linked")
    try:
        for block in blocks:
            if isinstance(block, bpy.types.Object) and block.library:
                holder.objects.link(block)
        bpy.data.libraries.write(str(path), {*blocks, holder}, path_remap="ABSOLUTE")
    finally:
        bpy.data.collections.remove(holder)


def open_part(path: Path, *, load_ui: bool = True) -> None:
    """Writing a part loses each override's root. Blender mends that as it opens the file, but calls it an error."""
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=load_ui, use_scripts=False)
    except RuntimeError as error:
        if not all("override hierarchy root" in line for line in str(error).strip().splitlines()):
            raise
