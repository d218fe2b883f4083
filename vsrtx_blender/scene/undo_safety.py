"""Shading that changes with no undo step of its own, as when a recipe changes on disk.

Undo keeps a datablock as it is if the two steps agree on it, and frees whatever the step it goes to lacks. A kept
material or mesh could then point to freed memory, and Blender would crash. So those pointers are taken out before an
undo, and put back after it.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import bpy

from ..shading.wiring import PREFIX
from . import bindings


@dataclass
class _State:
    """Keys are session uids."""

    nodes: dict[int, set[str]] = field(default_factory=dict)  # of a material: those that were given another datablock
    slots: dict[int, int] = field(default_factory=dict)  # of a mesh: the first that was added
    textures_to_shade: set[str] = field(default_factory=set)
    slots_to_fill: dict[int, dict[int, bindings.Binding]] = field(default_factory=dict)


_state = _State()


def refresh(textures: Collection[str]) -> None:
    """As `bindings.refresh`."""
    before = [(material, _pointers(material)) for material, _ in bindings.materials_showing(textures)]
    slot_counts = [(mesh, len(mesh.materials)) for mesh in bpy.data.meshes] if before else []
    bindings.refresh(textures)
    for material, pointers in before:
        if changed := {name for name, _ in _pointers(material) - pointers}:
            _state.nodes.setdefault(material.session_uid, set()).update(changed)
    for mesh, count in slot_counts:
        if len(mesh.materials) > count:
            _state.slots.setdefault(mesh.session_uid, count)


def before_undo(*_: Any) -> None:
    for material, binding in bindings.bound_materials() if _state.nodes else ():
        nodes: Any = material.node_tree.nodes  # type: ignore[union-attr]
        for node in filter(None, map(nodes.get, _state.nodes.get(material.session_uid, ()))):
            _state.textures_to_shade.update(binding.sources)
            if node.type == "GROUP":
                nodes.remove(node)
            else:
                node.image = None
    for mesh in bpy.data.meshes if _state.slots else ():
        slots: Any = mesh.materials
        for slot in range(_state.slots.get(mesh.session_uid, len(slots)), len(slots)):
            if added := bindings.binding_of(slots[slot]):
                _state.slots_to_fill.setdefault(mesh.session_uid, {})[slot] = added
                slots[slot] = None
    _state.nodes.clear()


def after_undo() -> None:
    textures, to_fill = _state.textures_to_shade, _state.slots_to_fill
    _state.textures_to_shade, _state.slots_to_fill = set(), {}
    if to_fill:
        shader = bindings.Shader()
        for mesh in bpy.data.meshes:
            slots: Any = mesh.materials
            for slot, binding in to_fill.get(mesh.session_uid, {}).items():
                if slot < len(slots) and slots[slot] is None and shader.can_shade(binding):
                    slots[slot] = material = shader.material_for(binding)
                    _state.nodes.setdefault(material.session_uid, set()).update(name for name, _ in _pointers(material))
    if textures:
        refresh(textures)


def _pointers(material: Any) -> set[tuple[str, int]]:
    ours = (node for node in material.node_tree.nodes if node.name.startswith(PREFIX))
    held = ((node.name, getattr(node, "image", None) or getattr(node, "node_tree", None)) for node in ours)
    return {(name, block.session_uid) for name, block in held if block}
