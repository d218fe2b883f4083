"""The Start panel, which a file shows until something is opened in it. The Project panel comes right below."""

from pathlib import Path

from ..game.first_target import first_target
from ..problems import VsrtxError
from ..scene.working_copy import store
from . import preferences, session
from .base import Action, Context, Layout, Sidebar, call, paragraph
from .file_dialogs import FolderDialog, ModDialog

_SAMPLE = "sample:brick"


def _show_on_workbench(target: str) -> None:
    call("open", target=target)
    call("open_workbench")


class VSRTX_OT_try_sample(Action):
    """Open the sample's brick, lit, on the workbench. It needs neither the game nor any set-up"""

    bl_idname = "vsrtx.try_sample"
    bl_label = "Try the Sample"

    def run(self, context: Context) -> None:
        preferences.preferences().use_sample_mod = True
        _show_on_workbench(_SAMPLE)


class VSRTX_OT_open_mod(ModDialog):
    """Load a mod's zip or folder, list its blocks under Open, and put one on the workbench"""

    bl_idname = "vsrtx.open_mod"
    bl_label = "Open Mod"

    def run(self, context: Context) -> str:
        path = preferences.add_mod(preferences.typed_path(self.filepath))
        if path not in (assets := session.assets()).paths:
            raise VsrtxError("is none of this project's sources. Add it under Project > Sources.", file=path.name)
        if (found := first_target(assets, path)) is None:
            return f"Added {path.name}. It has no pictures of its own"
        browser = context.window_manager.vsrtx_browser
        browser.query, browser.kind, browser.domain = "", found.kind, found.domain
        _show_on_workbench(found.target)
        return f"Added {path.name}"


class VSRTX_OT_find_game(FolderDialog):
    """Choose the folder that Vintage Story is installed in. VSRTX only reads it"""

    bl_idname = "vsrtx.find_game"
    bl_label = "Find the Game"
    bl_options = {"REGISTER"}  # preferences are outside undo

    def run(self, context: Context) -> str:
        preferences.preferences().game_path = str(game := _game_near(preferences.typed_path(self.directory)))
        context.preferences.is_dirty = True
        session.assets()
        return f"The game is in {game}"


def _game_near(folder: Path) -> Path:
    """The chosen folder, one that it lies in, or one just inside it."""
    for place in (folder, *folder.parents):
        if (place / "assets" / "game").is_dir():
            return place
    if inside := next(folder.glob("[Vv]intage*/assets/game"), None):
        return inside.parents[1]
    is_data = (folder / "clientsettings.json").exists()
    message = "holds the game's saves and settings" if is_data else "does not hold the game"
    raise VsrtxError(f"{message}. Choose the folder with the game's program and its assets folder.", file=str(folder))


class VSRTX_PT_start(Sidebar):
    bl_label = "Start"
    bl_order = 0

    @classmethod
    def poll(cls, context: Context) -> bool:
        try:
            return not store.identity()
        except VsrtxError:
            return False

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        first = layout.column()
        first.scale_y = 1.4
        first.operator("vsrtx.try_sample", icon="PLAY")
        first.operator("vsrtx.open_mod", text="Open a Mod…", icon="FILE_ARCHIVE")
        paragraph(context, layout, preferences.ABOUT_DROPPED_ZIPS)
        if preferences.detected()[0]:
            layout.label(text="The game's blocks are under Open", icon="CHECKMARK")
        else:
            layout.operator("vsrtx.find_game", text="Find the Game…", icon="VIEWZOOM")


CLASSES = (VSRTX_OT_try_sample, VSRTX_OT_open_mod, VSRTX_OT_find_game, VSRTX_PT_start)
