"""Operator bases that ask for a file or a folder first."""

from typing import TYPE_CHECKING, Any

from bpy.props import StringProperty

from .base import Action, Context, Result


class FileDialog(Action):
    def invoke(self, context: Context, event: Any) -> Result:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class ModDialog(FileDialog):
    if TYPE_CHECKING:
        filepath: str
    else:
        filepath: StringProperty(name="Mod", subtype="FILE_PATH", options={"SKIP_SAVE"})
        filter_glob: StringProperty(default="*.zip;modinfo.json", options={"HIDDEN"})


class FolderDialog(FileDialog):
    if TYPE_CHECKING:
        directory: str
    else:
        directory: StringProperty(name="Folder", subtype="DIR_PATH", options={"SKIP_SAVE", "HIDDEN"})
