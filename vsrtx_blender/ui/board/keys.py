"""The board's tool, which holds its keys and shows its filters."""

from typing import Any

import bpy

from ..base import Context, Layout
from .navigation import TOOL
from .options import options

Key = tuple[str, dict[str, Any], dict[str, Any]]


def _press(key: str, operator: str, held: str = "", event: str = "PRESS", **properties: Any) -> Key:
    given = {"type": key, "value": event, "repeat": operator == "vsrtx.board_move"} | ({held: True} if held else {})
    return operator, given, {"properties": list(properties.items())}


_MOVES = {f"{way}_ARROW": way for way in ("LEFT", "RIGHT", "UP", "DOWN")}
_MOVES |= {way: way for way in ("PAGE_UP", "PAGE_DOWN", "HOME", "END")}
_WHEEL = {"WHEELUPMOUSE": -1, "WHEELDOWNMOUSE": 1}
_KEYS = (
    *(_press(key, "vsrtx.board_move", way=way) for key, way in _MOVES.items()),
    *(_press(key, "vsrtx.board_move", "shift", way=way, extend=True) for key, way in _MOVES.items()),
    _press("A", "vsrtx.board_select", everything=True),
    _press("A", "vsrtx.board_select", "alt"),
    _press("ESC", "vsrtx.board_select"),
    _press("F", "vsrtx.board_family"),
    _press("V", "wm.context_toggle", data_path="window_manager.vsrtx_board.lit"),
)
_MOUSE = (
    _press("LEFTMOUSE", "vsrtx.board_click", "any"),
    _press("TRACKPADPAN", "vsrtx.board_scroll", event="ANY"),
    *(_press(wheel, "vsrtx.board_scroll", rows=rows) for wheel, rows in _WHEEL.items()),
    *(_press(wheel, "vsrtx.board_scroll", "ctrl", rows=rows, zoom=True) for wheel, rows in _WHEEL.items()),
)


class BoardTool(bpy.types.WorkSpaceTool):
    bl_space_type = "IMAGE_EDITOR"
    bl_context_mode = "VIEW"
    bl_idname = TOOL
    bl_label = "VSRTX Board"
    bl_description = "Move about the board, in the VSRTX Board workspace"
    bl_icon = "ops.generic.select_box"
    bl_keymap = (*_MOUSE, *_KEYS)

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
