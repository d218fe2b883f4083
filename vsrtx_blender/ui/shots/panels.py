"""The Shots panel."""

from typing import Any

from ...contract.settings import LOOKS
from ...stage.options import STAGES
from ..base import Context, Layout, Sidebar, paragraph
from ..stage.stored_options import options_of
from .panel_job import VIDEOS, what_is_missing
from .running_job import state


class VSRTX_PT_shots(Sidebar):
    bl_label = "Shots"
    bl_order = 60

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        panel = context.scene.vsrtx.shots
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(panel, "subjects")
        if panel.subjects == "pattern":
            layout.prop(panel, "pattern", placeholder="mymod:*")
        layout.prop(panel, "sides")
        _draw_sides(context, layout, panel)
        if panel.sides != "nothing":
            layout.prop(panel, "layout")
        layout.prop(panel, "result")
        if state.background_job is None:
            _draw_start(context, layout, panel)
        else:
            _draw_progress(layout)
        if state.message:
            paragraph(context, layout, state.message, "ERROR" if state.is_trouble else "NONE")
        if state.result is not None:
            row = layout.row(align=True)
            row.operator("vsrtx.show_shots", text=state.result.name, icon="IMAGE_DATA", translate=False)
            row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = str(state.result.parent)


def _draw_sides(context: Context, layout: Layout, panel: Any) -> None:
    if panel.sides in ("looks", "stages"):
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        grid.use_property_split = False
        for name in STAGES if panel.sides == "stages" else LOOKS:
            grid.prop_enum(panel, panel.sides, name)
    if panel.sides == "stages":
        layout.prop(panel, "one_exposure")
    elif panel.sides == "packs":
        column = layout.column(align=True)
        for index, pack in enumerate(panel.packs):
            row = column.row(align=True)
            row.prop(pack, "path", text="")
            row.operator("vsrtx.remove_shot_pack", text="", icon="X").index = index
        column.operator("vsrtx.add_shot_pack", icon="ADD")
    elif panel.sides == "screenshot":
        layout.prop(panel, "screenshot", text="File")
        if options_of(context.scene).camera_position is None:
            paragraph(context, layout, "Put the Stage panel's camera where the player's eye was.", "INFO")


def _draw_start(context: Context, layout: Layout, panel: Any) -> None:
    options = options_of(context.scene)
    row = layout.row()
    row.scale_y = 1.4
    row.operator("vsrtx.render_shots", icon="RENDER_ANIMATION" if panel.result in VIDEOS else "RENDER_STILL")
    facts = [
        "" if panel.sides == "stages" else options.stage.title(),
        f"{options.size[0]} x {options.size[1]}" if panel.subjects == "together" else "",
        options.quality_text,
        f"{options.frames} frames" if panel.result in VIDEOS else "",
    ]
    hint = layout.column()
    hint.active = False
    paragraph(context, hint, what_is_missing(context) or ", ".join(filter(None, facts)))


def _draw_progress(layout: Layout) -> None:
    assert state.background_job is not None
    status = state.background_job.status
    row = layout.row(align=True)
    row.scale_y = 1.4
    row.progress(factor=status.share, text=status.summary)
    row.operator("vsrtx.cancel_shots", text="", icon="X")
    layout.label(text=status.doing, translate=False)


class VSRTX_PT_shots_output(Sidebar):
    bl_label = "Output"
    bl_parent_id = "VSRTX_PT_shots"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        panel = context.scene.vsrtx.shots
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(panel, "title")
        layout.prop(panel, "folder")
        if panel.subjects == "together":
            layout.prop(context.scene.vsrtx.stage, "size")
        else:
            layout.prop(panel, "tile_size")
        layout.prop(context.scene.vsrtx.stage, "quality")
        layout.prop(panel, "minification")
        layout.prop(panel, "keep_shots")


CLASSES = (VSRTX_PT_shots, VSRTX_PT_shots_output)
