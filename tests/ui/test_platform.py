"""What Blender's extension platform asks of an add-on."""

import ast
import contextlib
import re
import warnings
from pathlib import Path

import bpy
import bpy.utils.previews
from bl_ui.space_toolsystem_common import ToolSelectPanelHelper

import vsrtx_blender
from tests.ui import matrix
from tests.ui.states import STAGED

SOURCES = {file: file.read_text(encoding="utf-8") for file in Path(vsrtx_blender.__file__).parent.rglob("*.py")}
WITHOUT_SUCCESSOR = {"compositing_node_group"}  # before 5.3, and used only there


def everything_registered():
    types = {name: getattr(bpy.types, name) for name in dir(bpy.types) if not name.startswith("_")}
    handlers = {
        name: held for name in dir(bpy.app.handlers) if isinstance(held := getattr(bpy.app.handlers, name), list)
    }
    keyconfigs = bpy.context.window_manager.keyconfigs
    keyconfigs.update()
    keymaps = [(config.name, keymap) for config in keyconfigs for keymap in config.keymaps]
    return {
        "types": {name for name in types if "vsrtx" in name.lower()},
        "properties": {
            f"{name}.{prop.identifier}"
            for name, kind in types.items()
            if issubclass(kind, bpy.types.ID)
            for prop in kind.bl_rna.properties
            if prop.is_runtime
        },
        "handlers": {(name, handler) for name, held in handlers.items() for handler in held},
        "menus": {
            draw
            for kind in types.values()
            for draw in getattr(getattr(kind, "draw", None), "_draw_funcs", ())
            if draw.__module__.startswith("vsrtx")
        },
        "keymaps": {(config, keymap.name) for config, keymap in keymaps},
        "keys": {(config, item.idname) for config, keymap in keymaps for item in keymap.keymap_items},
        "tools": {
            tool.idname
            for panel in ToolSelectPanelHelper.__subclasses__()
            for tools in panel._tools.values()
            for tool in ToolSelectPanelHelper._tools_flatten(tools)
            if tool is not None
        },
        "previews": set(bpy.utils.previews._uuid_open),
    }


def test_nothing_is_left_after_a_day_s_work_and_nothing_deprecated_was_used(blender, tmp_path, monkeypatch):
    timers, register_timer = [], bpy.app.timers.register
    monkeypatch.setattr(
        bpy.app.timers, "register", lambda work, **how: (timers.append(work), register_timer(work, **how))[1]
    )
    before = everything_registered()
    with contextlib.chdir(tmp_path), warnings.catch_warnings(record=True) as warned, matrix.registered_add_on():
        warnings.simplefilter("always", DeprecationWarning)
        matrix.Matrix(tmp_path).outcomes(STAGED, matrix.action_names())
        during = everything_registered()
        assert [kind for kind in before if not during[kind] - before[kind]] == [], "these kinds are not being seen"
    after = everything_registered()
    assert [name for _, name in after["keymaps"] if "VSRTX" in name] == []
    assert {kind: left for kind, held in after.items() if (left := held - before[kind])} == {}
    assert timers and [work for work in timers if bpy.app.timers.is_registered(work)] == []
    assert [str(each.message) for each in warned if Path(each.filename) in SOURCES] == []


def test_no_deprecated_property_is_named():
    """For the code that only a window runs. A name that another type still uses cannot be judged."""
    properties = [prop for name in dir(bpy.types) for prop in _properties(getattr(bpy.types, name))]
    deprecated = {prop.identifier for prop in properties if prop.is_deprecated}
    deprecated -= {prop.identifier for prop in properties if not prop.is_deprecated} | WITHOUT_SUCCESSOR
    nodes = (node for text in SOURCES.values() for node in ast.walk(ast.parse(text)) if type(node) is ast.Attribute)
    named = {node.attr for node in nodes if getattr(node.value, "id", "") != "np"}
    assert named & deprecated == set()


def _properties(kind):
    return kind.bl_rna.properties if hasattr(kind, "bl_rna") else ()


def test_no_threads_network_or_changes_to_python_s_paths():
    imports = r"^\s*(import|from) (threading|_thread|concurrent|socket|http|urllib\.request|requests|pip)\b"
    changes = r"sys\.path\.(insert|append|extend)\(|sys\.modules\[.*\] = "
    assert [file.name for file, text in SOURCES.items() if re.search(f"{imports}|{changes}", text, re.MULTILINE)] == []
