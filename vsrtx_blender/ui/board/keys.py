"""The board's tool, which holds its keys and shows its filters."""

from typing import Any

import bpy

from ..base import Context, Layout
from ..keys import REVIEW_KEYS, press
from .navigation import TOOL
from .options import options

_MOVES = {f"{way}_ARROW": way for way in ("LEFT", "RIGHT", "UP", "DOWN")}
_MOVES |= {way: way for way in ("PAGE_UP", "PAGE_DOWN", "HOME", "END")}
_WHEEL = {"WHEELUPMOUSE": -1, "WHEELDOWNMOUSE": 1}
_REPEATING = tuple(
    (operator, event | {"repeat": True}, properties)
    for key, way in _MOVES.items()
    for held in ("", "shift")
    for operator, event, properties in [press(key, "vsrtx.board_move", held, way=way, extend=bool(held))]
)
_KEYS = (
    press("A", "vsrtx.board_select", everything=True),
    press("A", "vsrtx.board_select", "alt"),
    press("ESC", "vsrtx.board_cancel"),
    press("C", "vsrtx.copy_recipe", "ctrl"),
    press("V", "vsrtx.paste_recipe", "ctrl"),
    press("F", "vsrtx.board_family"),
    press("V", "vsrtx.board_light"),
)
_MOUSE = (
    press("LEFTMOUSE", "vsrtx.switch_view", event="DOUBLE_CLICK"),
    press("LEFTMOUSE", "vsrtx.board_click", "any"),
    press("BACK_SPACE", "vsrtx.back"),
    press("TRACKPADPAN", "vsrtx.board_scroll", event="ANY"),
    *(press(wheel, "vsrtx.board_scroll", rows=rows) for wheel, rows in _WHEEL.items()),
    *(press(wheel, "vsrtx.board_scroll", "ctrl", rows=rows, zoom=True) for wheel, rows in _WHEEL.items()),
)


class BoardTool(bpy.types.WorkSpaceTool):
    bl_space_type = "IMAGE_EDITOR"
    bl_context_mode = "VIEW"
    bl_idname = TOOL
    bl_label = "VSRTX Board"
    bl_description = "Move about the board, in the VSRTX Board workspace"
    bl_icon = "ops.generic.select_box"
    bl_keymap = (*_MOUSE, *_REPEATING, *_KEYS, *REVIEW_KEYS)

    @staticmethod
    def draw_settings(context: Context, layout: Layout, tool: Any) -> None:
        chosen = options(context)
        for name, units, arguments in (
            ("query", 10, {"icon": "VIEWZOOM", "placeholder": "Search"}),
            ("mod", 7, {"placeholder": "All mods"}),
            ("folder", 10, {"placeholder": "All folders"}),
            ("status", 6, {}),
            ("order", 6.5, {}),
        ):
            row = layout.row()
            row.ui_units_x, row.active = units, not chosen.family or name == "order"
            row.prop(chosen, name, text="", **arguments)
        layout.prop(chosen, "heads_only", toggle=True)
        layout.prop(chosen, "lit", toggle=True)
        row = layout.row()
        row.ui_units_x = 6
        row.prop(chosen, "size")
        if chosen.family:
            layout.operator("vsrtx.board_family", text="One Family", icon="X", depress=True)


_added: list[tuple[Any, Any]] = []


def register() -> None:
    """The keys also work with the mouse over a sidebar or a header, where it is after a click on a button."""
    bpy.utils.register_tool(BoardTool)
    keymaps: Any = bpy.context.window_manager.keyconfigs.addon  # type: ignore[union-attr]
    for operator, event, given in (*_REPEATING, *_KEYS, *REVIEW_KEYS) if keymaps else ():
        keymap = keymaps.keymaps.new(name="User Interface")
        _added.append((keymap, item := keymap.keymap_items.new(operator, **event)))
        for name, value in given["properties"]:
            setattr(item.properties, name, value)


def unregister() -> None:
    while _added:
        keymap, item = _added.pop()
        keymap.keymap_items.remove(item)
        if not keymap.keymap_items:  # else another add-on shares it
            bpy.context.window_manager.keyconfigs.addon.keymaps.remove(keymap)  # type: ignore[union-attr]
    bpy.utils.unregister_tool(BoardTool)
