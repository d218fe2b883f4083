"""The Pack panel."""

from ...scene import editing, project_link
from ...scene.working_copy import own_recipes
from ..base import Context, Layout, Sidebar, counted
from .progress import latest_tally
from .settings import settings


class VSRTX_PT_pack(Sidebar):
    bl_label = "Pack"
    bl_order = 70

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        chosen = settings(context)
        if project_link.opened():
            project = context.scene.vsrtx.project
            layout.prop(project, "output", text="", placeholder="Folder or .zip")
            row = layout.split(factor=0.7, align=True)
            row.prop(project, "pack_name", text="", placeholder="Name")
            row.prop(project, "version", text="", placeholder="1.0.0")
        else:
            layout.prop(chosen, "destination", text="", placeholder="Folder or .zip")
            layout.prop(chosen, "pack_name", text="", placeholder="Name (optional)")
            if waiting := editing.unexported():
                layout.label(text=f"{counted(len(waiting), 'edit')} to export", icon="GREASEPENCIL")
            elif own_recipes.count():
                layout.label(text="All edits are exported", icon="CHECKMARK")
        column = layout.column(align=True)
        column.scale_y = 1.2
        column.operator("vsrtx.export_pack", text="Export…", icon="EXPORT")
        column.operator("vsrtx.export_to_game", icon="PLAY")
        column.operator("vsrtx.export_parts", text="One for Each Mod…", icon="DUPLICATE")
        layout.prop(chosen, "overwrite")
        row = layout.row(align=True)
        if not project_link.is_linked():
            row.operator("vsrtx.open_pack", text="Open Pack…", icon="FILE_FOLDER")
        row.operator("vsrtx.remember_pictures")


class _Section(Sidebar):
    bl_parent_id = "VSRTX_PT_pack"


class VSRTX_PT_coverage(_Section):
    bl_label = "Coverage"

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        layout.prop(settings(context), "pattern", text="", icon="FILTER", placeholder="All textures")
        total, bars = sum(latest_tally.values()), layout.column(align=True)
        for status, count in latest_tally.items():
            bars.progress(text=f"{count:,} {status.replace('-', ' ')}", factor=count / (total or 1))
        layout.operator("vsrtx.next_unfinished", icon="FORWARD")
        row = layout.row(align=True)
        row.operator("vsrtx.count_coverage", icon="FILE_REFRESH")
        row.operator("vsrtx.coverage_report", text="Report…", icon="URL")
