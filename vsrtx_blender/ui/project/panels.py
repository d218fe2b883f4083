"""The Project panel."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import StringProperty

from ...authoring.project.settings import relative
from ...problems import VsrtxError
from ...scene import project_link
from ...scene.working_copy import own_recipes
from .. import session
from ..base import Context, Layout, Sidebar, paragraph
from ..packs.settings import path_of, settings


def _setting(name: str, stored: Callable[[str, Any], str] = lambda text, _: text.strip()) -> dict[str, Any]:
    def read(_: Any) -> str:
        link = project_link.opened()
        return str(getattr(link.project.settings, name)) if link else ""

    def write(_: Any, text: str) -> None:
        try:
            if link := project_link.opened():
                link.project.change_settings(**{name: stored(text, link.project.folder)})
        except VsrtxError as error:
            session.add_problems([error.as_problem()])

    return {"get": read, "set": write}


def _output(text: str, folder: Any) -> str:
    text = text.strip('" ')
    return text and relative(path_of(text) if text.startswith(("//", "~")) else folder / text, folder)


class VSRTX_ProjectSettings(bpy.types.PropertyGroup):
    """They store nothing: each reads and writes the project's file."""

    if not TYPE_CHECKING:
        pack_name: StringProperty(name="Name", description="The pack's name in the game's mod list", **_setting("name"))
        version: StringProperty(name="Version", description="The pack's version, such as 1.0.0", **_setting("version"))
        output: StringProperty(
            name="Pack",
            description="The folder or .zip to build, from the project's folder",
            **_setting("output", _output),
        )


class VSRTX_PT_project(Sidebar):
    bl_label = "Project"
    bl_order = 4

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        if link := project_link.opened():
            row = layout.row(align=True)
            row.operator(
                "wm.path_open", text=link.project.folder.name, icon="FILE_FOLDER", translate=False
            ).filepath = str(link.project.folder)
            row.operator("vsrtx.close_project", text="", icon="X")
            row.operator("vsrtx.open_project", text="", icon="FILEBROWSER")
            return
        if project_link.is_linked():
            paragraph(context, layout, "This file's project has moved, or its vsrtx-project.json is broken.", "ERROR")
            layout.operator("vsrtx.close_project", text="Work Without It")
        elif own_recipes.count():
            layout.operator("vsrtx.save_as_project", text="Save as Project…", icon="FILE_TICK")
        row = layout.row(align=True)
        row.operator("vsrtx.new_project", text="New…", icon="FILE_NEW")
        row.operator("vsrtx.open_project", text="Open…", icon="FILEBROWSER")


class _ProjectSection(Sidebar):
    bl_parent_id = "VSRTX_PT_project"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return project_link.opened() is not None


class VSRTX_PT_sources(_ProjectSection):
    bl_label = "Sources"

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        link = project_link.opened()
        sources = link.project.settings.sources if link else ()
        paragraph(context, layout, "Later ones win:" if sources else "It uses those under Game and Mods.")
        column = layout.column(align=True)
        for place, source in enumerate(sources):
            row = column.row(align=True)
            row.label(text=source, translate=False)
            row.operator("vsrtx.remove_source", text="", icon="X", emboss=False).place = place
        layout.operator("vsrtx.add_source", text="Add…", icon="ADD")


class VSRTX_PT_recipes(_ProjectSection):
    bl_label = "Drafts"

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        column = layout.column(align=True)
        column.operator("vsrtx.write_drafts")
        column.prop(settings(context), "redo_drafts")
        column.prop(settings(context), "over_maps")
        column.prop(settings(context), "metal_gain")


CLASSES = (VSRTX_PT_project, VSRTX_PT_sources, VSRTX_PT_recipes)
