"""The contract's fields as rows: the value or that it is unset, and where it came from."""

import re
from typing import TYPE_CHECKING, Any

from bpy.props import EnumProperty, StringProperty

from ...authoring.recipes.canvas import Canvas
from ...contract.material import EDITED
from ...contract.scalars import FIELDS, Field
from ...scene.material_report import MaterialReport
from ..base import Action, Context, Layout, paragraph
from . import focus
from .properties import property_name, starting_value

_FIELD_ITEMS = [(name, field.label, field.help) for name, field in FIELDS.items()]
_FOLDERS = re.compile(r"(^| in |over )(?:[A-Za-z]:|…)?[\\/][^,]*[\\/]")
_MAP_LABELS = {"base": "Picture", "n": "Normal and height map", "m": "Surface map"}


class _FieldAction(focus.CanvasAction):
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        field: str
    else:
        field: EnumProperty(name="Field", items=_FIELD_ITEMS)


class VSRTX_OT_set_scalar(_FieldAction):
    bl_idname = "vsrtx.set_scalar"
    bl_label = "Set Field"
    bl_description = "Give a field a value of your own, starting from the one in force"

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return f"{FIELDS[properties.field].help}.\nClick to set it"

    def changed(self, context: Context, current: Canvas) -> Canvas:
        value = focus.reading(context).fallbacks.get(self.field, starting_value(FIELDS[self.field]))
        return current.with_scalars({self.field: float(f"{value:.5g}") if isinstance(value, float) else value})


class VSRTX_OT_unset_scalar(_FieldAction):
    """Take back your value, so that a rule or the fallback decides again"""

    bl_idname = "vsrtx.unset_scalar"
    bl_label = "Unset Field"

    def changed(self, context: Context, current: Canvas) -> Canvas:
        return current.with_scalars({self.field: None})


class VSRTX_OT_copy_source(Action):
    bl_idname = "vsrtx.copy_source"
    bl_label = "Copy Source"
    bl_description = "Copy where a value came from"
    bl_options = {"INTERNAL"}

    if TYPE_CHECKING:
        source: str
    else:
        source: StringProperty(name="Source")

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return f"{properties.source}\nClick to copy"

    def run(self, context: Context) -> str:
        context.window_manager.clipboard = self.source
        return "Copied"


def draw_fields(context: Context, layout: Layout) -> None:
    canvas, reading = focus.in_hand(context).canvas, focus.reading(context)
    scalars = canvas.material.scalars
    for name, field in FIELDS.items():
        own = canvas.edit.scalars.get(name) is not None
        if own or name in reading.fields:
            column = layout.column(align=True)
            column.active = name in reading.fields
            if name in scalars:
                _draw_value(context, column, field, own)
            else:
                _draw_unset(column, field, reading)
            if source := reading.sources.get(name) if name in reading.fields else "not read here":
                _draw_source(column, source)
    if canvas.material.m is not None:
        column = layout.column(align=True)
        column.label(text="Roughness and metalness: per texel")
        _draw_source(column, reading.sources["m"])
    if reading.average_nits:
        box = layout.box().column(align=True)
        box.label(text=f"{_figure(reading.average_nits)} nits on average", icon="LIGHT", translate=False)
        if reading.lumens is not None:
            box.label(text=f"{_figure(reading.lumens)} lumens from this object", icon="BLANK1", translate=False)
        if reading.light_level:
            wanted = f"{_figure(reading.level_lumens)} for light level {reading.light_level}"
            box.label(text=wanted, icon="BLANK1", translate=False)
            row = box.row()
            row.enabled = "emissiveNits" in scalars
            row.operator("vsrtx.match_light")


def draw_origins(context: Context, layout: Layout) -> None:
    material = focus.in_hand(context).canvas.material
    for kind, label in _MAP_LABELS.items():
        column = layout.column(align=True)
        column.label(text=label)
        _draw_source(column, material.sources.get(kind, "none"))


def draw_dropped(context: Context, layout: Layout) -> None:
    for reason in focus.reading(context).dropped:
        paragraph(context, layout, f"Dropped: {_short(reason)}", "INFO")


def _draw_value(context: Context, column: Layout, field: Field, own: bool) -> None:
    settings = context.scene.vsrtx.workbench
    row = column.row(align=True)
    if field.parts:
        row.label(text=field.label)
    else:
        row.prop(settings, property_name(field))
    if own:
        row.operator(VSRTX_OT_unset_scalar.bl_idname, text="", icon="X").field = field.name
    for part in field.parts:
        column.row(align=True).prop(settings, property_name(field, part))


def _draw_unset(column: Layout, field: Field, reading: MaterialReport) -> None:
    value = reading.fallbacks.get(field.name)
    in_force = "" if value is None else f" ({value if isinstance(value, str) else _figure(value)})"
    split = column.split(factor=0.5, align=True)
    split.label(text=field.label)
    split.operator(VSRTX_OT_set_scalar.bl_idname, text=f"Unset{in_force}", translate=False).field = field.name


def _draw_source(column: Layout, source: str) -> None:
    row = column.row()
    row.alignment, row.active, row.scale_y = "LEFT", False, 0.8
    icon = "GREASEPENCIL" if source == EDITED else "FILE" if _FOLDERS.search(source) else "DOT"
    button = row.operator(VSRTX_OT_copy_source.bl_idname, text=_short(source), icon=icon, emboss=False, translate=False)
    button.source = source


def _short(source: str) -> str:
    return _FOLDERS.sub(r"\1", source)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


CLASSES = (VSRTX_OT_set_scalar, VSRTX_OT_unset_scalar, VSRTX_OT_copy_source)
