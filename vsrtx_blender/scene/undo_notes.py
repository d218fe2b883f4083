"""Which materials and meshes have changed, perhaps with no undo step since. `undo_safety` acts on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from ..shading.wiring import PREFIX, RECORD


@dataclass
class Note:
    time: int = 0  # datablocks made since the change have a higher session uid
    pointers: set[tuple[str, int]] = field(default_factory=set)  # a node's name or a slot's place, with what it got


notes: dict[int, Note] = {}  # by session uid


@contextmanager
def changing(owner: Any) -> Iterator[None]:
    """Around any change to a material's shading or a mesh's slots."""
    time, before, shading = _now(), pointers(owner), _shading(owner)
    try:
        yield
    finally:
        if (given := pointers(owner) - before) or shading != _shading(owner):
            note = notes.setdefault(owner.session_uid, Note())
            note.time, note.pointers = time, note.pointers | given


def pointers(owner: Any) -> set[tuple[str, int]]:
    if isinstance(owner, bpy.types.Mesh):
        return {(str(slot), one.session_uid) for slot, one in enumerate(owner.materials) if one}
    ours = (node for node in owner.node_tree.nodes if node.name.startswith(PREFIX))
    held = ((node.name, getattr(node, "image", None) or getattr(node, "node_tree", None)) for node in ours)
    return {(name, block.session_uid) for name, block in held if block}


def _shading(owner: Any) -> object:
    is_mesh = isinstance(owner, bpy.types.Mesh)
    return None if is_mesh else (owner.node_tree.get(RECORD), [one for one in owner.values() if isinstance(one, str)])


def _now() -> int:
    time = (blank := bpy.data.lattices.new("VSRTX")).session_uid
    bpy.data.lattices.remove(blank, do_unlink=False)
    return time
