"""Shading that changes with no undo step of its own, as when a recipe changes on disk or a draft arrives.

Undo keeps a datablock as it is if the two steps agree on it, and frees whatever the step it goes to lacks. A kept
material or mesh could then point to freed memory, and Blender would crash. So those pointers are taken out before an
undo, and put back after it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Any

import bpy

from ..shading import groups
from . import bindings
from .undo_notes import changing, notes, pointers
from .working_copy import store

_KEPT = "vsrtx_kept"  # set during an undo, so a datablock that undo has read anew lacks it

_PutBack = Callable[[Any, bindings.Shader], None]  # takes the material or mesh


@dataclass
class _State:
    taken: dict[int, list[_PutBack]] = field(default_factory=dict)  # by session uid
    probe: str = ""  # a datablock that no step holds. The undo of a stroke or a mesh edit leaves it


_state = _State()


def before_undo(*_: Any) -> None:
    for owner in _noted():
        take = _take_slot if isinstance(owner, bpy.types.Mesh) else _take_node
        given = notes[owner.session_uid].pointers & pointers(owner)
        # Back in the reverse order, since a link between two groups goes with the first.
        _state.taken[owner.session_uid] = [_take_sources(owner), *[take(owner, place) for place, _ in given][::-1]]
        owner[_KEPT] = True
    _state.probe = bpy.data.lattices.new(_KEPT).name if _state.taken else ""


def after_undo() -> None:
    taken, probe = _state.taken, bpy.data.lattices.get(_state.probe)
    vars(_state).update(vars(_State()))
    # The step that undo went to was made after its newest datablock, so it holds every change before that.
    held_until = max((one.session_uid for one in (*bpy.data.images, *bpy.data.objects)), default=0) if taken else 0
    if probe:
        held_until = 0
        bpy.data.lattices.remove(probe)
    shader, stale = bindings.Shader(), set[str]()
    for owner in _noted():  # materials first, as filling a slot may shade one
        uid, is_kept = owner.session_uid, owner.pop(_KEPT, False)
        is_held = notes[uid].time < held_until
        with changing(owner):
            for put_back in taken[uid] if is_kept else ():
                put_back(owner, shader)
        if is_held or not is_kept:
            del notes[uid]
        if not is_held and isinstance(owner, bpy.types.Material) and (binding := bindings.binding_of(owner)):
            stale.update(binding.sources)
    if stale:
        bindings.refresh(stale)


def _noted() -> list[Any]:
    return [one for one in (*bpy.data.materials, *bpy.data.meshes) if one.session_uid in notes] if notes else []


def _take_sources(owner: Any) -> _PutBack:
    """Undo may take the store back to before they were loaded."""
    materials = owner.materials if isinstance(owner, bpy.types.Mesh) else [owner]
    keys = {key for binding in filter(None, map(bindings.binding_of, materials)) for key in binding.source_keys}
    sources = {key: store.source(key) for key in filter(store.has_source, keys)}

    def put_back(*_: Any) -> None:
        for key in filterfalse(store.has_source, sources):
            store.keep_source(sources[key])

    return put_back


def _take_slot(mesh: Any, place: str) -> _PutBack:
    material = mesh.materials[slot := int(place)]
    uid, binding, mesh.materials[slot] = material.session_uid, bindings.binding_of(material), None

    def put_back(mesh: Any, shader: bindings.Shader) -> None:
        same = next((one for one in bpy.data.materials if one.session_uid == uid), None)
        mesh.materials[slot] = same or (binding and shader.material_for(binding))

    return put_back


def _take_node(material: Any, name: str) -> _PutBack:
    node = material.node_tree.nodes[name]
    if node.type != "GROUP":
        image, node.image = node.image.name, None
        return lambda material, _: setattr(material.node_tree.nodes[name], "image", bpy.data.images.get((image, None)))
    # Its sockets go with the group, and the artist may have set or linked them.
    values = {at: _copy(one.default_value) for at, one in enumerate(node.inputs) if hasattr(one, "default_value")}
    links = [link for link in material.node_tree.links if node in (link.from_node, link.to_node)]
    ends = [(link.from_socket.path_from_id(), link.to_socket.path_from_id(), link.is_muted) for link in links]
    group, node.node_tree = groups.BY_NAME[node.node_tree[groups.NAME_KEY]], None

    def put_back(material: Any, _: bindings.Shader) -> None:
        tree = material.node_tree
        tree.nodes[name].node_tree = group.tree()
        for at, value in values.items():
            tree.nodes[name].inputs[at].default_value = value
        for start, end, is_muted in ends:
            tree.links.new(tree.path_resolve(start), tree.path_resolve(end)).is_muted = is_muted

    return put_back


def _copy(value: Any) -> Any:
    return value if isinstance(value, int | float | str) else tuple(value)
