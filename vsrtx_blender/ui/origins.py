"""Ways in from the disk: the load order in the sidebar, File > Import, and drag and drop."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import CollectionProperty, StringProperty

from ..files import given_path
from ..problems import Problem, VsrtxError, unique
from ..scene.loading import load
from ..scene.working_space import prepare_scene
from . import preferences, session
from .base import Action, Context, Result, Sidebar
from .browser import placing


class VSRTX_OT_import_file(Action):
    """Open a Vintage Story shape, type, schematic or texture, or add a mod's zip to the load order"""

    bl_idname = "vsrtx.import_file"
    bl_label = "Import Vintage Story"

    if TYPE_CHECKING:
        filepath: str
        directory: str
        files: Any
    else:
        filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
        directory: StringProperty(subtype="DIR_PATH", options={"SKIP_SAVE", "HIDDEN"})
        files: CollectionProperty(type=bpy.types.OperatorFileListElement, options={"SKIP_SAVE", "HIDDEN"})
        filter_glob: StringProperty(default="*.json;*.png;*.zip", options={"HIDDEN"})

    def invoke(self, context: Context, event: Any) -> Result:
        if self.filepath or self.directory:  # dropped
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> str:
        names = [str(Path(self.directory, file.name)) for file in self.files if file.name] or [self.filepath]
        paths = [given_path(bpy.path.abspath(name), "file to open") for name in names]
        placing.to_object_mode(context)
        objects: list[bpy.types.Object] = []
        problems: list[Problem] = []
        for path in paths:
            try:
                if path.suffix.lower() == ".zip" or path.name.lower() == "modinfo.json" or path.is_dir():
                    preferences.add_mod(path)
                    continue
                loaded = load(session.assets(), str(path))
            except VsrtxError as error:
                if len(paths) == 1:
                    raise
                problems.append(error.as_problem())
            else:
                placing.place(context, loaded.objects)
                objects += loaded.objects
                problems += loaded.problems
        session.assets()
        if objects:
            prepare_scene()
            placing.show(context, objects)
        done = f"Opened {', '.join(obj.name for obj in objects)}" if objects else "The load order is up to date"
        return session.outcome(done, unique(problems))


class VSRTX_FH_import(bpy.types.FileHandler):
    bl_label = "Vintage Story"
    bl_import_operator = VSRTX_OT_import_file.bl_idname
    bl_file_extensions = ".json;.png"  # Blender's own installer takes every dropped zip first

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"


class VSRTX_PT_origins(Sidebar):
    bl_label = "Game and Mods"
    bl_order = 5
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        preferences.draw_load_order(context, self.layout)


_IMPORT_MENU: Any = bpy.types.TOPBAR_MT_file_import


def _import_menu(menu: Any, context: Context) -> None:
    menu.layout.operator(VSRTX_OT_import_file.bl_idname, text="Vintage Story (.json, .png, .zip)")


CLASSES = (VSRTX_OT_import_file, VSRTX_FH_import, VSRTX_PT_origins)


def register() -> None:
    _IMPORT_MENU.append(_import_menu)


def unregister() -> None:
    _IMPORT_MENU.remove(_import_menu)
