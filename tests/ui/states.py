"""The states that an artist's Blender may be in. Each starts from a file with one block of a project in hand."""

from collections.abc import Callable
from dataclasses import dataclass

import bpy

from vsrtx_blender.ui.workspaces import BOARD, WORKBENCH

PLAIN, STAGED, BENCH = "object mode", "on a stage", "on the workbench"
ON_BOARD = "on the board"


@dataclass(frozen=True)
class State:
    """`make` gets the saved files. An operator that runs must do what it does in the state `like`."""

    make: Callable
    like: str | None = PLAIN
    can_edit: bool = True  # else it is enough to say why not
    starts_as: str = "plain"
    on_load: Callable = lambda: None  # what a file does not keep


def _mode(mode):
    return State(lambda _: None, on_load=lambda: bpy.ops.object.mode_set(mode=mode))


def _activate(obj):
    for other in bpy.context.view_layer.objects:
        other.select_set(other == obj)
    bpy.context.view_layer.objects.active = obj


def activate_block():
    bpy.context.view_layer.update()
    _activate(next(obj for obj in bpy.context.view_layer.objects if obj.type == "MESH" and "vsrtx_target" in obj))


def _activate_collection(name):
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children[name]
    return layer.active_layer_collection


def _own(add, mode="OBJECT"):
    return State(lambda _: add(), None, can_edit=False, on_load=lambda: bpy.ops.object.mode_set(mode=mode))


def _brought(file, kind, link):
    with bpy.data.libraries.load(str(file), link=link) as (there, here):
        setattr(here, kind, [name for name in getattr(there, kind) if kind != "collections" or name == "Shelf"])
    return getattr(here, kind)


def _collection(files, link):
    (shelf,) = _brought(files["plain"], "collections", link)
    bpy.context.scene.collection.children.link(shelf)
    _activate_collection("Shelf")
    activate_block()
    return shelf


def _object(files, link):
    bpy.context.scene.collection.objects.link(_brought(files["plain"], "objects", link)[0])
    activate_block()


def _overridden(files):
    shelf = _collection(files, link=True)
    scene = bpy.context.scene
    shelf.override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    scene.collection.children.unlink(shelf)
    _activate_collection("Shelf")
    activate_block()


def _instanced(files):
    (shelf,) = _brought(files["plain"], "collections", link=True)
    bpy.context.scene.collection.objects.link(empty := bpy.data.objects.new("Shelf", None))
    empty.instance_type, empty.instance_collection = "COLLECTION", shelf
    _activate(empty)


def _scene(files, name, link):
    bpy.context.window.scene = max(_brought(files[name], "scenes", link), key=lambda scene: len(scene.objects))
    activate_block()


def _copied(kind):
    bpy.ops.scene.new(type=kind)
    if kind != "EMPTY":
        activate_block()


def _to_the_workbench(_):
    bpy.context.window.workspace[WORKBENCH] = True


def _to_the_board(_):
    bpy.context.window.workspace[BOARD] = True


def _linked_on_the_board(files):
    _scene(files, "plain", link=True)
    _to_the_board(files)


def _copied_workbench(files):
    _to_the_workbench(files)
    _copied("FULL_COPY")


def _appended_alone(files):
    bpy.ops.wm.read_homefile(use_empty=True)
    _object(files, link=False)


def _hidden_collection(_):
    bpy.context.scene.collection.children.link(bpy.data.collections.new("Hidden"))
    _activate_collection("Hidden").hide_viewport = True


def _units(_):
    units = bpy.context.scene.unit_settings
    units.system, units.scale_length = "IMPERIAL", 0.01


def _other_working_space(_):
    bpy.data.materials.new("Mine").use_fake_user = True
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")


def _elsewhere(make, *, can_edit, like=PLAIN):
    """In another file of the same project."""
    return State(make, like, can_edit, starts_as="empty")


STATES = {
    PLAIN: State(lambda _: None, None),
    STAGED: State(lambda _: None, None, starts_as="staged"),
    "edit mode": _mode("EDIT"),
    "sculpt mode": _mode("SCULPT"),
    "vertex paint": _mode("VERTEX_PAINT"),
    "weight paint": _mode("WEIGHT_PAINT"),
    "texture paint": _mode("TEXTURE_PAINT"),
    "edit mode on a stage": State(lambda _: None, STAGED, True, "staged", _mode("EDIT").on_load),
    BENCH: State(_to_the_workbench, None, starts_as="staged"),
    "texture paint on the workbench": State(_to_the_workbench, BENCH, True, "staged", _mode("TEXTURE_PAINT").on_load),
    "copy of the workbench's stage": State(_copied_workbench, BENCH, starts_as="staged"),
    ON_BOARD: State(_to_the_board, None),
    "edit mode on the board": State(_to_the_board, ON_BOARD, on_load=_mode("EDIT").on_load),
    "linked scene on the board": _elsewhere(_linked_on_the_board, can_edit=False, like=None),
    "posing an own rig": _own(bpy.ops.object.armature_add, "POSE"),
    "editing an own curve": _own(bpy.ops.curve.primitive_bezier_circle_add, "EDIT"),
    "empty file": State(lambda _: bpy.ops.wm.read_homefile(use_empty=True), None, can_edit=False),
    "hidden collection": State(_hidden_collection),
    "linked object": _elsewhere(lambda files: _object(files, link=True), can_edit=False),
    "linked collection": _elsewhere(lambda files: _collection(files, link=True), can_edit=False),
    "instanced collection": _elsewhere(_instanced, can_edit=False, like=None),
    "overridden collection": _elsewhere(_overridden, can_edit=False),
    "linked scene": _elsewhere(lambda files: _scene(files, "plain", link=True), can_edit=False),
    "linked stage": _elsewhere(lambda files: _scene(files, "staged", link=True), can_edit=False, like=STAGED),
    "appended object": _elsewhere(lambda files: _object(files, link=False), can_edit=True),
    "appended collection": _elsewhere(lambda files: _collection(files, link=False), can_edit=True),
    "appended scene": _elsewhere(lambda files: _scene(files, "plain", link=False), can_edit=True),
    "appended stage": _elsewhere(lambda files: _scene(files, "staged", link=False), can_edit=True, like=STAGED),
    "appended without a project": State(_appended_alone, None, can_edit=False),
    "scene's settings copied": State(lambda _: _copied("EMPTY"), None, can_edit=False),
    "linked copy of the scene": State(lambda _: _copied("LINK_COPY")),
    "full copy of the scene": State(lambda _: _copied("FULL_COPY")),
    "stage's settings copied": State(lambda _: _copied("EMPTY"), None, False, "staged"),
    "linked copy of the stage": State(lambda _: _copied("LINK_COPY"), STAGED, starts_as="staged"),
    "full copy of the stage": State(lambda _: _copied("FULL_COPY"), STAGED, starts_as="staged"),
    "another unit scale": State(_units),
    "another working space": State(_other_working_space),
    "unpacked resources": State(lambda _: bpy.ops.file.unpack_all(method="WRITE_LOCAL")),
}
