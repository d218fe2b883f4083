"""Runs every registered operator, draws every panel and changes every setting, in a state of Blender.

An operator joins by being registered, and runs with its defaults. `ARGUMENTS` only lets it get further.
`python -m tests.ui.matrix STATE FOLDER` writes FOLDER/outcomes.json, for states that need a Blender of their own.
"""

import contextlib
import hashlib
import io
import json
import os
import shutil
import sys
import traceback
from pathlib import Path

import bpy
import numpy as np

import vsrtx_blender
from tests.mods import Mod, solid
from tests.ui.layout import drawn
from tests.ui.states import STAGED, STATES, activate_block
from vsrtx_blender import ui
from vsrtx_blender.scene.working_copy import store
from vsrtx_blender.stage.staging import Stage
from vsrtx_blender.ui import background, preferences
from vsrtx_blender.ui.stage.stored_options import options_of, set_options

ARGUMENTS = {
    "add_mod": {"filepath": "mod"},
    "add_source": {"filepath": "mod"},
    "apply_finish": {"finish": "iron"},
    "choose_texture": {"texture": "test:item/card"},
    "export_pack": {"filepath": "work/pack.zip"},
    "import_file": {"filepath": "mod/assets/test/blocktypes/rock.json"},
    "new_project": {"directory": "work/second"},
    "open": {"target": "test:rock"},
    "open_mod": {"filepath": "mod"},
    "open_texture": {"texture": "test:block/rock"},
    "open_project": {"directory": "work/project"},
    "save_stage": {"filepath": "work/stage.blend"},
    "send_channels": {"directory": "work/channels"},
    "switch_variant": {"target": "test:card-b"},
    "tile": {"pattern": "WALL"},
}
SLOW = {"render_shots", "save_stage", "meter_stage", "stage settings"}  # they render, or start a second Blender


def registered(kind):
    return [cls for cls in ui._classes() if issubclass(cls, kind)]


def operator_names():
    return [cls.bl_idname.removeprefix("vsrtx.") for cls in registered(bpy.types.Operator)]


def action_names(slow=False):
    return [name for name in (*_BESIDE_OPERATORS, *operator_names()) if slow or name not in SLOW]


@contextlib.contextmanager
def registered_add_on():
    vsrtx_blender.register()
    try:
        yield
    finally:
        chosen = preferences.preferences()
        chosen.mods.clear()
        chosen.use_sample_mod = True
        vsrtx_blender.unregister()


def _write_mod(path):
    """A model with two UV islands, which bake apart."""
    mod, sheet = Mod(path, version="1.0.0"), solid((210, 200, 170, 255), 8)
    sheet[:, :4], sheet[2] = (50, 45, 40, 255), (120, 90, 60, 255)
    mod.texture("item/card", sheet)
    faces = {"up": {"texture": "#card", "uv": [0, 0, 8, 16]}, "down": {"texture": "#card", "uv": [8, 0, 16, 16]}}
    elements = [{"from": [0, 0, 0], "to": [8, 4, 16], "faces": faces}]
    mod.write("shapes/block/card.json", {"textures": {"card": "item/card"}, "elements": elements})
    variants = [{"code": "kind", "states": ["a", "b"]}]
    mod.write("blocktypes/card.json", {"code": "card", "variantgroups": variants, "shape": {"base": "block/card"}})
    mod.cube("rock", mod.texture("block/rock", sheet.transpose(1, 0, 2).copy()))


class Matrix:
    """Needs the add-on registered, and `folder` as the current one."""

    def __init__(self, folder):
        self.folder, self.work = folder, folder / "work"
        self.files = {name: folder / f"{name}.blend" for name in ("empty", "plain", "staged")}
        _write_mod(folder / "mod")
        bpy.context.preferences.filepaths.save_version = 0
        self._start_file()
        bpy.ops.vsrtx.new_project(directory=str(self.work / "project"))
        self._save(self.files["empty"])

        self._start_file()
        bpy.ops.vsrtx.open_project(directory=str(self.work / "project"))
        bpy.context.scene.collection.children.link(bpy.data.collections.new("Shelf"))
        bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children["Shelf"]
        bpy.ops.vsrtx.open(target="test:card-a")
        self._save(self.files["plain"])
        shutil.copytree(self.work, folder / "work unedited")

        bpy.ops.vsrtx.open_stage()
        activate_block()
        bpy.ops.vsrtx.apply_finish(finish="brick")
        bpy.ops.vsrtx.select_texels(action="ALL")
        self._save(self.files["staged"])
        shutil.copytree(self.work, folder / "work edited")

    def _start_file(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self._set_preferences()
        self._keep_renders_small()

    def _set_preferences(self):
        chosen = preferences.preferences()
        chosen.use_sample_mod = False
        chosen.mods.clear()
        chosen.mods.add().path = str(self.folder / "mod")

    def _keep_renders_small(self):
        stage = bpy.context.scene.vsrtx.stage
        stage.size, stage.samples, stage.denoise = (16, 16), 1, False
        bpy.context.scene.vsrtx.shots.sides = "nothing"
        set_options(bpy.context.scene, options_of(bpy.context.scene).changed(stage="studio", lux=1000))

    def _save(self, file):
        bpy.ops.wm.save_as_mainfile(filepath=str(file), compress=False)

    def _load(self, file, state):
        shutil.rmtree(self.work)
        is_edited = state.starts_as == "staged" or state.like == STAGED
        shutil.copytree(self.folder / ("work edited" if is_edited else "work unedited"), self.work)
        self._set_preferences()
        bpy.ops.wm.open_mainfile(filepath=str(file))

    def outcomes(self, name, actions):
        """For each action: what it refused with, its traceback, or what it did."""
        state, file = STATES[name], self.folder / "state.blend"
        self._load(self.files[state.starts_as], state)
        state.make(self.files)
        if not Stage.is_stage(bpy.context.scene):
            self._keep_renders_small()
        self._save(file)
        found, is_fresh, before = {}, False, None
        for operator in actions:
            if not is_fresh:
                self._load(file, state)
                state.on_load()
                before = before or self._facts()
            found[operator] = (
                _BESIDE_OPERATORS[operator]() if operator in _BESIDE_OPERATORS else self._run(operator, before)
            )
            is_fresh = found[operator].get("at once", False)
        return found

    def _run(self, name, before):
        arguments = {
            key: str(self.folder / value) if key in ("filepath", "directory") else value
            for key, value in ARGUMENTS.get(name, {}).items()
        }
        try:
            result = getattr(bpy.ops.vsrtx, name)(**arguments)
            background.finish()
        except RuntimeError as error:
            said = str(error).strip()
            if any(sign in said for sign in ("Traceback", "context is incorrect", "Blender stopped")):
                return {"fault": said}
            return {"refused": said, "at once": ".poll()" in said}
        if "FINISHED" not in result:
            return {"refused": "it needs the mouse"}
        after = self._facts()
        return {"did": {kind: sorted(after[kind] - before[kind]) for kind in after}}

    def _facts(self):
        """What an artist would notice, in terms that are the same from state to state."""
        bpy.context.view_layer.update()
        blocks = [obj for obj in bpy.context.view_layer.objects if "vsrtx_target" in obj and obj.visible_get()]
        written = [file for file in self.work.rglob("*") if file.is_file() and ".vsrtx" not in file.parts]
        materials = {slot.material for obj in blocks for slot in obj.material_slots if slot.material}
        nodes = [node for material in materials for node in material.node_tree.nodes if node.type == "TEX_IMAGE"]
        edits = map(store.read_edit, store.edited_textures())
        return {
            "blocks": {f"{obj['vsrtx_target']} {np.round(obj.dimensions[:], 3)}" for obj in blocks},
            "maps": {
                f"{edit.texture} {kind} {_digest(pixels)}" for edit in edits for kind, pixels in edit.maps.items()
            },
            "shown": {_digest(np.array(node.image.pixels[:])) for node in nodes if node.image},
            "files": {_file_fact(file, self.work) for file in written},
        }


def _file_fact(file, top):
    name = file.relative_to(top).as_posix()
    return f"{name} {_digest(file.read_bytes())}" if name.startswith("project/") or file.suffix == ".zip" else name


def _digest(data):
    return hashlib.sha256(bytes(data)).hexdigest()[:8]


def _draw_panels():
    try:
        for panel in registered(bpy.types.Panel):
            parent = getattr(bpy.types, getattr(panel, "bl_parent_id", ""), None)
            if getattr(parent, "poll", lambda _: True)(bpy.context):
                drawn(panel)
    except Exception:
        return {"fault": traceback.format_exc()}
    return {"did": {}, "at once": True}


def _change_settings():
    manager, own = bpy.context.window_manager, bpy.context.scene.vsrtx
    groups = [getattr(manager, name) for name in dir(manager) if name.startswith("vsrtx")]
    return _change([*groups, *(getattr(own, name) for name in type(own).__annotations__ if name != "stage")])


def _change(groups):
    """Each switch and choice, once. Blender prints what their callbacks raise."""
    with contextlib.redirect_stderr(io.StringIO()) as printed:
        for group in (group for group in groups if group.id_data.is_editable):
            for prop in group.bl_rna.properties:
                if (other := _another_value(group, prop)) is not None:
                    before = getattr(group, prop.identifier)
                    setattr(group, prop.identifier, other)
                    setattr(group, prop.identifier, before)
    return {"fault": printed.getvalue()} if "Traceback" in printed.getvalue() else {"did": {}}


def _another_value(group, prop):
    if prop.is_readonly or getattr(prop, "is_array", False):
        return None
    if prop.type == "ENUM" and not prop.is_enum_flag and (present := getattr(group, prop.identifier)):
        return next((item.identifier for item in prop.enum_items if item.identifier not in ("", present)), None)
    return not getattr(group, prop.identifier) if prop.type == "BOOLEAN" else None


_BESIDE_OPERATORS = {
    "panels": _draw_panels,
    "settings": _change_settings,
    "stage settings": lambda: _change([bpy.context.scene.vsrtx.stage]),
}

if __name__ == "__main__":
    os.chdir(sys.argv[2])
    with registered_add_on():
        Path("outcomes.json").write_text(json.dumps(Matrix(Path.cwd()).outcomes(sys.argv[1], action_names())))
