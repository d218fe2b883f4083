"""The Stage panel, with a sub-panel for each group of options."""

from typing import Any

from ...stage.device import can_denoise, find_device
from ...stage.exposure import lux_text
from ...stage.options import DIMMABLE, OPTIONS, STAGES, Options
from ...stage.staging import Stage
from ..base import Context, Layout, Sidebar, paragraph
from .properties import OPTIONAL
from .stored_options import options_of

_UNDER_A_ROOF = ("studio", "cave", "lava", "void")
_BUTTONS = {
    "Held Light": ("vsrtx.move_held_light", "VIEW_PAN"),
    "Camera": ("vsrtx.stage_camera_from_view", "VIEW_CAMERA"),
    "Exposure": ("vsrtx.meter_stage", "FILE_REFRESH"),
}


def _matters(name: str, options: Options) -> bool:
    match name:
        case "studio_lux":
            return options.stage in DIMMABLE
        case "hour" | "sun_azimuth" | "weather":
            return options.stage not in _UNDER_A_ROOF
        case "water_level" | "waves" | "rain" | "murk":
            return bool(options.chosen("water"))
        case "held_lumens" | "held_position":
            return bool(options.chosen("held_light") != "none")
        case "cats_eye":
            return options.f_stop > 0
        case "azimuth" | "elevation" | "zoom":
            return options.camera_position is None
    return True


def _draw_group(context: Context, layout: Layout, group: str) -> None:
    settings, options = context.scene.vsrtx.stage, options_of(context.scene)
    layout.use_property_split, layout.use_property_decorate = True, False
    for name, option in OPTIONS.items():
        if option.group != group or name == "stage":
            continue
        column = layout.column(align=True)
        column.active = _matters(name, options)
        if name not in OPTIONAL:
            column.prop(settings, name)
            continue
        column.prop(settings, f"use_{name}", text=f"Set {option.label}")
        if getattr(options, name) is not None:
            column.prop(settings, name)


class VSRTX_PT_stage(Sidebar):
    bl_label = "Stage"
    bl_order = 50

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        staged, options = Stage.is_stage(context.scene), options_of(context.scene)
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        grid.scale_y = 1.2
        for name in STAGES:
            grid.operator("vsrtx.open_stage", text=name.title(), depress=staged and name == options.stage).stage = name
        if staged:
            column = layout.column(align=True)
            row = column.row(align=True)
            row.operator("vsrtx.leave_stage", text="Leave", icon="BACK")
            row.operator("vsrtx.open_stage", text="Restage", icon="RESTRICT_SELECT_OFF")
            row = column.row(align=True)
            row.operator("render.render", text="Render", icon="RENDER_STILL")
            row.operator("vsrtx.save_stage", text="To File…", icon="FILE_TICK")
            reading = lux_text(Stage(context.scene).lux)
            layout.label(text=f"{reading}, on the {find_device('cpu' if options.device == 'cpu' else 'auto').label}")
            if options.denoise and not can_denoise():
                paragraph(context, layout, "This Blender has no denoiser. Use more samples.", "INFO")
        _draw_group(context, layout.column(), "Stage")


def _sub_panel(group: str) -> Any:
    def draw(self: Any, context: Context) -> None:
        _draw_group(context, self.layout, group)
        if group in _BUTTONS:
            operator, icon = _BUTTONS[group]
            self.layout.operator(operator, icon=icon)

    members = {"bl_label": group, "bl_parent_id": "VSRTX_PT_stage", "bl_options": {"DEFAULT_CLOSED"}, "draw": draw}
    return type(f"VSRTX_PT_stage_{group.lower().replace(' ', '_')}", (Sidebar,), members)


_GROUPS = dict.fromkeys(option.group for option in OPTIONS.values() if option.group != "Stage")
CLASSES = (VSRTX_PT_stage, *map(_sub_panel, _GROUPS))
