"""The workbench's panels: the texture and its scalars beside the model, and the tools beside the flat picture."""

import bpy
import numpy as np

from ...authoring.texels.channels import CHANNELS
from ...scene import bindings, editing, project_link
from ...scene.working_copy import store
from ..base import Context, Layout, Sidebar, paragraph
from . import base_colour, external_editor, finish_library, focus, icons, scalars, steps_panel, surroundings, workspace
from .options import options
from .tools import tool

_MOST_LISTED = 8  # textures
_NUDGE = 0.5  # texels


def _draw_texture_button(layout: Layout, name: str, source_key: str, held: bool, waiting: bool) -> None:
    thumbnail = icons.icon(name, source_key, lambda: store.source(source_key).base)
    text = name.rpartition("/")[2].rpartition(":")[2] + " *" * waiting
    layout.operator(
        "vsrtx.choose_texture", text=text, icon_value=thumbnail, depress=held, translate=False
    ).texture = name


def _draw_obstacle(context: Context, layout: Layout) -> bool:
    if reason := focus.obstacle(context):
        paragraph(context, layout, f"{reason.rstrip('.')}.", "INFO")
    return bool(reason)


def _draw_stale_bake(context: Context, layout: Layout) -> bool:
    if stale := focus.in_hand(context).canvas.stale:
        column = layout.column(align=True)
        column.alert = True
        column.label(text="The normals are behind the height", icon="ERROR")
        column.operator("vsrtx.bake")
    return stale


class _Beside(Sidebar):
    """In the workbench these panels come first, where a long Open panel cannot push them off the screen."""

    in_workbench = False

    @classmethod
    def poll(cls, context: Context) -> bool:
        return workspace.is_open(context) == cls.in_workbench


class _Texture(_Beside):
    bl_label = "Texture"

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        held, waiting = focus.active(context), editing.unexported()
        if not workspace.is_lit(context):
            row = layout.row()
            row.scale_y = 1.4
            row.operator("vsrtx.open_workbench", icon="TPAINT_HLT")
        listed = _draw_textures(context, layout, waiting)
        if not _draw_obstacle(context, layout):
            _draw_viewing(context, layout)
        if held and editing.is_edited(held.name):
            row = layout.row(align=True)
            if held.name in waiting:
                row.label(text="Not exported")
                row.operator("vsrtx.export_pack", text="Export…")
            elif project_link.is_linked():
                row.label(text="Saved", icon="CHECKMARK")
                row.operator("vsrtx.export_pack", text="Export…")
            else:
                row.label(text="Nothing to export", icon="CHECKMARK")
            row.operator("vsrtx.revert_texture", text="", icon="LOOP_BACK")
        if others := [name for name in waiting if name not in listed and editing.is_edited(name)]:
            column = layout.column(align=True)
            column.label(text=f"{len(others)} more not exported:")
            for name in others[:_MOST_LISTED]:
                _draw_texture_button(column, name, store.edit_origin(name)[0], held=False, waiting=True)
        if max(len(others), len(focus.textures(context))) > _MOST_LISTED:
            layout.operator("vsrtx.choose_texture", text="Find a Texture…", icon="VIEWZOOM")


def _draw_textures(context: Context, layout: Layout, waiting: list[str]) -> dict[str, str]:
    held = focus.active(context)
    listed = dict(list(focus.textures(context).items())[:_MOST_LISTED]) | ({held.name: held.source_key} if held else {})
    grid = layout.grid_flow(row_major=True, columns=1 if len(listed) < 4 else 2, even_columns=True, align=True)
    for name, key in listed.items():
        _draw_texture_button(grid, name, key, held is not None and name == held.name, name in waiting)
    return listed


def _draw_viewing(context: Context, layout: Layout) -> None:
    if (look := bindings.current_settings().look) != "authored":
        paragraph(context, layout, f"The {look.title()} look hides your edits. Choose Authored under View.", "INFO")
    if workspace.is_open(context) and focus.textures(context):
        surroundings.draw(context, layout)
    if not _draw_stale_bake(context, layout) and not workspace.is_open(context):
        layout.operator("vsrtx.bake", icon="NORMALS_FACE")


class _Scalars(_Beside):
    bl_label = "Material"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return workspace.is_open(context) == cls.in_workbench and not focus.obstacle(context)

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        scalars.draw_fields(context, layout)
        scalars.draw_dropped(context, layout)
        header, body = layout.panel("vsrtx_maps", default_closed=True)
        header.label(text="Maps")
        if body:
            scalars.draw_origins(context, body)


class VSRTX_PT_texture(_Texture):
    bl_order = 20


class VSRTX_PT_scalars(_Scalars):
    bl_order = 25


class VSRTX_PT_workbench_texture(_Texture):
    bl_order, in_workbench = 1, True


class VSRTX_PT_workbench_scalars(_Scalars):
    bl_order, in_workbench = 3, True


class _Bench(bpy.types.Panel):
    bl_space_type = "IMAGE_EDITOR"
    bl_region_type = "UI"
    bl_category = Sidebar.bl_category

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not focus.obstacle(context)


class VSRTX_PT_tools(_Bench):
    bl_label = "Texels"
    bl_order = 30

    @classmethod
    def poll(cls, context: Context) -> bool:
        """In the workbench it always stays, since a sidebar with no panel of ours turns to another tab for good."""
        return workspace.is_open(context) or not focus.obstacle(context)

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        if _draw_obstacle(context, layout):
            return
        chosen = options(context)
        external_editor.draw_conflicts(context, layout)
        layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True).prop(chosen, "view", expand=True)
        row = layout.row(align=True)
        trace = row.row(align=True)
        trace.active = chosen.view in CHANNELS
        trace.prop(chosen, "trace")
        row.prop(chosen, "show_uvs", text="", icon="UV")
        tools = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        tools.scale_y = 1.2
        tools.prop(chosen, "tool", expand=True)
        tool(context).draw(context, layout)
        if chosen.view in ("translucency", "alpha") and focus.reading(context).shade.material_class == "opaque":
            paragraph(context, layout, "An opaque texture ignores this. Set its Class under Material.", "INFO")


class VSRTX_PT_finish(_Bench):
    bl_label = "Finish"
    bl_order = 31

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        chosen = options(context)
        column = layout.column(align=True)
        row = column.row(align=True)
        row.prop(chosen, "finish", text="")
        row.operator("vsrtx.save_finish", text="", icon="ADD")
        finish = finish_library.finishes().get(chosen.finish)
        for name in ("kelvin", "nits"):
            if finish and name in finish.values:
                column.prop(chosen, name)
        row = column.row(align=True)
        row.scale_y = 1.2
        button = row.operator("vsrtx.apply_finish", text=f"Apply to {focus.scope(context)}")
        button.finish, button.kelvin, button.nits = chosen.finish, chosen.kelvin, chosen.nits


class VSRTX_PT_relief(_Bench):
    bl_label = "Height and Normals"
    bl_order = 32

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        settings, canvas = context.scene.vsrtx.workbench, focus.in_hand(context).canvas
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.operator("vsrtx.start_height", text="From Brightness").by = "luminance"
        grid.operator("vsrtx.start_height", text="Dome").by = "inset"
        grid.operator("vsrtx.shift_height", text="Lower", icon="TRIA_DOWN").amount = -_NUDGE
        grid.operator("vsrtx.shift_height", text="Raise", icon="TRIA_UP").amount = _NUDGE
        column = layout.column(align=True)
        column.row(align=True).prop(settings, "mode", expand=True)
        column.prop(settings, "strength")
        if settings.mode == "smooth":
            column.prop(settings, "radius")
        for label, names in (("Wrap", ("wrap_x", "wrap_y")), ("Stop at", ("cutout", "islands"))):
            split = column.split(factor=0.25, align=True)
            split.label(text=label)
            row = split.row(align=True)
            for name in names:
                row.prop(settings, name, toggle=True)
        layout.prop(settings, "auto_bake")
        _draw_stale_bake(context, layout)
        if count := np.count_nonzero(canvas.hand_set):
            row = layout.row(align=True)
            row.operator("vsrtx.select_texels", text=f"{count:,} Hand-Set").action = "HAND_SET"
            row.operator("vsrtx.release_normals", text="Release")


class _Steps(_Beside):
    bl_label = "Steps"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return workspace.is_open(context) == cls.in_workbench and not focus.obstacle(context)

    def draw(self, context: Context) -> None:
        steps_panel.draw(context, self.layout)


class VSRTX_PT_steps(_Steps):
    bl_order = 22
    bl_options = {"DEFAULT_CLOSED"}


class VSRTX_PT_workbench_steps(_Steps):
    bl_order, in_workbench = 2, True


class VSRTX_PT_mesh_bake(_Bench):
    bl_label = "From a Mesh"
    bl_order = 33
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        chosen = options(context)
        layout.prop(chosen, "sculpt", text="", icon="OUTLINER_OB_MESH", placeholder="Sculpt or model")
        row = layout.row(align=True)
        row.enabled = bool(chosen.sculpt)
        for projection, text in (("ABOVE", "From Above"), ("FACES", "Onto the Faces")):
            button = row.operator("vsrtx.bake_mesh", text=text)
            button.mesh, button.projection = chosen.sculpt, projection


class VSRTX_PT_base_colour(_Bench):
    bl_label = "Base Colour"
    bl_order = 34
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        base_colour.draw(context, self.layout)


class VSRTX_PT_outside(_Bench):
    bl_label = "Outside Editor"
    bl_order = 35
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        external_editor.draw(context, self.layout)


PANELS = (
    VSRTX_PT_texture,
    VSRTX_PT_steps,
    VSRTX_PT_scalars,
    VSRTX_PT_tools,
    VSRTX_PT_finish,
    VSRTX_PT_relief,
    VSRTX_PT_mesh_bake,
    VSRTX_PT_base_colour,
    VSRTX_PT_outside,
    VSRTX_PT_workbench_texture,
    VSRTX_PT_workbench_steps,
    VSRTX_PT_workbench_scalars,
)
