"""What belongs to this file, as against what is linked or overridden from another."""

from typing import Any

import bpy


def is_local(block: Any) -> bool:
    return block.library is None and block.override_library is None


def collection_for_new_objects() -> Any:
    """The active one, unless it cannot take them or would hide them."""
    context: Any = bpy.context
    active = context.view_layer.active_layer_collection
    return active.collection if is_local(active.collection) and active.is_visible else context.scene.collection
