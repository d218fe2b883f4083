"""Starting, opening and closing a project, and choosing its sources."""

from pathlib import Path
from typing import TYPE_CHECKING

from bpy.props import BoolProperty, IntProperty, StringProperty

from ...authoring.project.settings import PROJECT_FILE
from ...files import SAMPLE_MOD
from ...packs.projects import ProjectAssets, init_project, open_project, source_name
from ...problems import VsrtxError
from ...scene import exporting, project_link
from ...scene.working_copy import own_recipes, store
from .. import preferences, session
from ..base import Action, Context, counted
from ..file_dialogs import FolderDialog, ModDialog
from ..packs.settings import pack_path, path_of, settings
from ..workbench import finish_library


def _installed() -> list[Path]:
    game, mods, _ = preferences.detected()
    return [game, *mods] if game else []


def _sources() -> list[Path]:
    """What is loaded. The sample mod is in no player's game, so it counts only where it is worked on, or is all."""
    paths = session.assets().paths
    is_used = len(paths) == 1 or any(name.startswith("sample:") for name in own_recipes.textures())
    return [path for path in paths if is_used or path != SAMPLE_MOD.resolve()]


def _opened(folder: Path) -> ProjectAssets:
    return open_project(folder, installed=preferences.load_order)


def _outcome(done: str) -> str:
    finish_library.reload()
    session.assets()
    session.take_notices()
    aside = len(store.edited_textures(store.SET_ASIDE))
    return done + (f". {counted(aside, 'texture')} of this file's own: see Conflicts" if aside else "")


class _FolderAction(FolderDialog):
    def folder(self) -> Path:
        if not self.directory:
            raise VsrtxError("Choose the project's folder.")
        return path_of(self.directory)


class _NewFolderAction(_FolderAction):
    if TYPE_CHECKING:
        filename: str
        name: str
    else:
        filename: StringProperty(name="New Folder", subtype="FILE_NAME", options={"HIDDEN", "SKIP_SAVE"})
        filter_folder: BoolProperty(default=True, options={"HIDDEN"})
        name: StringProperty(
            name="Name", description="The pack's name in the game. Empty: the folder's", options={"SKIP_SAVE"}
        )

    def folder(self) -> Path:
        folder = super().folder() / self.filename
        # The dialog opens in one of these, so one hasty Enter would choose it.
        if folder.resolve() in [(Path.home() / name).resolve() for name in ("", "Documents", "Desktop", "Downloads")]:
            message = "holds your other files. Type a name for a new folder, in the field at the bottom of the dialog."
            raise VsrtxError(message, file=str(folder))
        return folder


class VSRTX_OT_new_project(_NewFolderAction):
    """Start a folder of recipes for what is loaded. From then on, every change is saved there as you make it"""

    bl_idname = "vsrtx.new_project"
    bl_label = "New Project"

    def run(self, context: Context) -> str:
        init_project(self.folder(), _sources(), name=self.name, installed=_installed())
        project_link.attach(_opened(self.folder()), move_in=True)
        return _outcome(f"Started {self.folder().name}")


class VSRTX_OT_open_project(_FolderAction):
    """Work in a folder of recipes. Blocks wear its recipes, and every change is saved there as you make it"""

    bl_idname = "vsrtx.open_project"
    bl_label = "Open Project"

    def run(self, context: Context) -> str:
        project_link.attach(_opened(self.folder()))
        return _outcome(f"Opened {self.folder().name}")


class VSRTX_OT_save_as_project(_NewFolderAction):
    """Move this file's recipes into a new or an existing project, and go on there"""

    bl_idname = "vsrtx.save_as_project"
    bl_label = "Save as Project"

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "This file is in a project already" if project_link.is_linked() else ""

    def run(self, context: Context) -> str:
        folder, count = self.folder(), len(own_recipes.textures())
        if not (folder / PROJECT_FILE).exists():
            name = self.name or settings(context).pack_name
            init_project(folder, _sources(), name=name, output=pack_path(context), installed=_installed())
        exporting.save_as_project(_opened(folder))
        return _outcome(
            f"Moved {counted(count - len(store.edited_textures(store.SET_ASIDE)), 'recipe')} to {folder.name}"
        )


class VSRTX_OT_close_project(Action):
    """Stop following the project. Its files stay. If it is lost, what this file shows of it becomes its own"""

    bl_idname = "vsrtx.close_project"
    bl_label = "Close Project"

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if project_link.is_linked() else "No project is open"

    def run(self, context: Context) -> None:
        project_link.detach()
        finish_library.reload()


class ProjectAction(Action):
    bl_options = {"REGISTER"}  # outside undo

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if project_link.opened() else "Start or open a project first"

    def assets(self) -> ProjectAssets:
        if not isinstance(assets := session.assets(), ProjectAssets):
            raise VsrtxError("Start or open a project first.")
        return assets

    def names(self) -> list[str]:
        """The project's sources. A bare folder of recipes has had the user's own load order."""
        assets = self.assets()
        loaded = (source_name(path, assets.project.folder, set(_installed())) for path in assets.paths)
        return list(assets.project.settings.sources or loaded)


class VSRTX_OT_add_source(ProjectAction, ModDialog):
    """Add a mod's folder or zip to the end of the project's sources"""

    bl_idname = "vsrtx.add_source"
    bl_label = "Add Source"

    def run(self, context: Context) -> str:
        path, project = preferences.typed_path(self.filepath), self.assets().project
        name = source_name(preferences.mod_at(path), project.folder, set(_installed()))
        project.change_settings(sources=(*(other for other in self.names() if other != name), name))
        session.assets()
        return f"Added {name}"


class VSRTX_OT_remove_source(ProjectAction):
    """Take this out of the project's sources. Its files and the recipes for it stay"""

    bl_idname = "vsrtx.remove_source"
    bl_label = "Remove Source"

    if TYPE_CHECKING:
        place: int
    else:
        place: IntProperty(name="Source", min=0)

    def run(self, context: Context) -> None:
        kept = tuple(name for place, name in enumerate(self.names()) if place != self.place)
        self.assets().project.change_settings(sources=kept)
        session.assets()


CLASSES = (
    VSRTX_OT_new_project,
    VSRTX_OT_open_project,
    VSRTX_OT_save_as_project,
    VSRTX_OT_close_project,
    VSRTX_OT_add_source,
    VSRTX_OT_remove_source,
)
