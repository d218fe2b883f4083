"""The workbench's panels: the texture and its scalars beside the model, and the tools beside the flat picture."""

import numpy as np

from ...authoring.texels.channels import CHANNELS
from .. import workspaces
from ..base import Context, Layout, Sidebar, paragraph
from . import (
    base_colour,
    external_editor,
    finish_controls,
    focus,
    parts,
    scalars,
    steps_panel,
    texture_panel,
    workspace,
)
from .options import options
from .tools import tool

_NUDGE = 0.5  # texels


def _draw_obstacle(context: Context, layout: Layout) -> bool:
    if reason := focus.obstacle(context):
        paragraph(context, layout, f"{reason.rstrip('.')}.", "INFO")
    return bool(reason)


class VSRTX_PT_workspaces(Sidebar):
    """On top, where no list can push it off the screen."""

    bl_label = "Workspaces"
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not workspace.is_lit(context)

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        row = layout.split(factor=0.6, align=True)
        row.scale_y = 1.4
        row.operator("vsrtx.open_workbench", icon="TPAINT_HLT")
        row.operator("vsrtx.open_board", text="Board", icon="IMGDISPLAY")


class _Beside(Sidebar):
    """In the workbench these panels come first, where a long Open panel cannot push them off the screen."""

    in_workbench = False

    @classmethod
    def poll(cls, context: Context) -> bool:
        return workspace.is_open(context) == cls.in_workbench


class _Texture(_Beside):
    bl_label = "Texture"

    def draw(self, context: Context) -> None:
        texture_panel.draw(context, self.layout)


class _OnTexture(_Beside):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return workspace.is_open(context) == cls.in_workbench and not focus.obstacle(context)


class _Scalars(_OnTexture):
    bl_label = "Material"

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


class _Bench(Sidebar):
    bl_space_type = "IMAGE_EDITOR"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not (workspaces.is_in(context, workspaces.BOARD) or focus.obstacle(context))


class VSRTX_PT_tools(_Bench):
    bl_label = "Texels"
    bl_order = 30

    @classmethod
    def poll(cls, context: Context) -> bool:
        """In the workbench it always stays, since a sidebar with no panel of ours turns to another tab for good."""
        return workspace.is_open(context) or super().poll(context)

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
        if chosen.view in ("translucency", "alpha") and focus.reading(context).shade.material_class == "opaque":
            trace.label(text="Its Class, opaque, ignores this", icon="INFO")
        else:
            trace.prop(chosen, "trace")
        row.prop(chosen, "show_uvs", text="", icon="UV")
        tools = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        tools.scale_y = 1.2
        tools.prop(chosen, "tool", expand=True)
        tool(context).draw(context, layout)


class VSRTX_PT_finish(_Bench):
    bl_label = "Finish"
    bl_order = 28

    def draw(self, context: Context) -> None:
        finish_controls.draw(context, self.layout)


class VSRTX_PT_parts(_Bench):
    bl_label = "Parts"
    bl_order = 29

    def draw(self, context: Context) -> None:
        parts.draw(context, self.layout)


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
        row = layout.row(align=True)
        row.prop(settings, "auto_bake")
        if canvas.stale:
            row.alert = True
            row.operator("vsrtx.bake")
        row, count = layout.row(align=True), np.count_nonzero(canvas.hand_set)
        row.enabled = bool(count)
        row.operator("vsrtx.select_texels", text=f"{count:,} Hand-Set").action = "HAND_SET"
        row.operator("vsrtx.release_normals", text="Release")


class _Steps(_OnTexture):
    bl_label = "Steps"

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
    VSRTX_PT_workspaces,
    VSRTX_PT_texture,
    VSRTX_PT_steps,
    VSRTX_PT_scalars,
    VSRTX_PT_tools,
    VSRTX_PT_finish,
    VSRTX_PT_parts,
    VSRTX_PT_relief,
    VSRTX_PT_mesh_bake,
    VSRTX_PT_base_colour,
    VSRTX_PT_outside,
    VSRTX_PT_workbench_texture,
    VSRTX_PT_workbench_steps,
    VSRTX_PT_workbench_scalars,
)
