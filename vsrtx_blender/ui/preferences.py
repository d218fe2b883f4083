"""Which game and mods the sidebar opens, in load order."""

import functools
from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, StringProperty

from .. import ADDON_ID
from ..files import SAMPLE_MOD, given_path
from ..game.mods.discovery import ModSettings, detected_origins, find_game, mod_settings, mods_stamp
from ..game.mods.origins import open_origin
from .base import Action, Context, Layout, paragraph
from .file_dialogs import ModDialog

ABOUT_DROPPED_ZIPS = "Choose a mod's zip here. If you drop it, Blender takes it for an add-on."


class VSRTX_Mod(bpy.types.PropertyGroup):
    if TYPE_CHECKING:
        path: str
        enabled: bool
    else:
        path: StringProperty(name="Path", description="A mod's folder or zip", subtype="FILE_PATH")
        enabled: BoolProperty(name="Load", description="Load this mod", default=True)


class VSRTX_Preferences(bpy.types.AddonPreferences):
    bl_idname = ADDON_ID

    if TYPE_CHECKING:
        game_path: str
        data_path: str
        use_game_mods: bool
        use_sample_mod: bool
        mods: Any
        active_mod: int
    else:
        game_path: StringProperty(
            name="Game", description="The folder that holds the game's assets. Empty: detect it", subtype="DIR_PATH"
        )
        data_path: StringProperty(
            name="Data",
            description="The folder with the game's clientsettings.json. Empty: detect it",
            subtype="DIR_PATH",
        )
        use_game_mods: BoolProperty(
            name="The Game's Enabled Mods", description="Load the mods that the game loads, in its order", default=True
        )
        use_sample_mod: BoolProperty(
            name="Sample Mod", description="Load the blocks that come with VSRTX", default=True
        )
        mods: CollectionProperty(type=VSRTX_Mod)
        active_mod: IntProperty(name="Mod")

    def draw(self, context: Context) -> None:
        draw_load_order(context, self.layout)


def _blender_preferences() -> Any:
    return bpy.context.preferences


def preferences() -> Any:
    """Blender makes the entry when it enables an add-on, but not when a script calls register()."""
    addons = _blender_preferences().addons
    if ADDON_ID not in addons:
        addons.new().module = ADDON_ID
    return addons[ADDON_ID].preferences


def typed_path(text: str) -> Path:
    """Windows' "Copy as path" adds the quotes."""
    return given_path(bpy.path.abspath(text.strip('" ')), "game or mod")


def _game(game_path: str) -> Path | None:
    return typed_path(game_path) if game_path.strip('" ') else find_game()


def _data(data_path: str) -> Path | None:
    return typed_path(data_path) if data_path.strip('" ') else None


def install_stamp() -> Hashable:
    """Differs whenever `detected` is out of date."""
    game = _game(preferences().game_path)
    return game, game and mods_stamp(game, _data(preferences().data_path))


def game_mod_settings() -> ModSettings | None:
    game = _game(preferences().game_path)
    return mod_settings(game, _data(preferences().data_path)) if game else None


def detected() -> tuple[Path | None, list[Path], Path | None]:
    """The game, its enabled mods and its data folder. Remembered, since panels ask on every redraw."""
    chosen = preferences()
    return _detected(chosen.game_path, chosen.data_path)


def forget_detected() -> None:
    _detected.cache_clear()


@functools.cache
def _detected(game_path: str, data_path: str) -> tuple[Path | None, list[Path], Path | None]:
    if (game := _game(game_path)) is None:
        return None, [], None
    data = mod_settings(game, _data(data_path)).data
    return game, [path for path in detected_origins(game, data) if path != game], data


def load_order() -> list[Path]:
    chosen = preferences()
    game, game_mods, _ = detected()
    own = [typed_path(mod.path) for mod in chosen.mods if mod.enabled and mod.path.strip('" ')]
    return [
        *([game] if game else []),
        *([SAMPLE_MOD] if chosen.use_sample_mod else []),
        *(path for path in game_mods if chosen.use_game_mods and path not in own),
        *own,
    ]


def mod_at(path: Path) -> Path:
    """The mod itself, or the one whose modinfo.json it is. Raises VsrtxError if it cannot be read."""
    return open_origin((path.parent if path.name.lower() == "modinfo.json" else path).resolve()).path


def add_mod(path: Path) -> Path:
    """Puts the mod at this path last in the load order."""
    path, chosen = mod_at(path), preferences()
    paths = [Path(mod.path) for mod in chosen.mods]
    if path in paths:
        chosen.mods.remove(paths.index(path))
    chosen.mods.add().path = str(path)
    chosen.active_mod = len(chosen.mods) - 1
    _blender_preferences().is_dirty = True
    return path


def draw_load_order(context: Context, layout: Layout) -> None:
    chosen = preferences()
    game, _, data = detected()
    layout.prop(chosen, "game_path", placeholder=str(game or "Not found"))
    column = layout.column()
    column.active = game is not None
    column.prop(chosen, "data_path", placeholder=str(data or "Not found"))
    column.prop(chosen, "use_game_mods")
    layout.prop(chosen, "use_sample_mod")
    paragraph(context, layout, "Your mods and packs. Later ones win:")
    row = layout.row()
    row.template_list("VSRTX_UL_mods", "", chosen, "mods", chosen, "active_mod", rows=4)
    buttons = row.column(align=True)
    buttons.operator("vsrtx.add_mod", text="", icon="ADD")
    buttons.operator("vsrtx.remove_mod", text="", icon="REMOVE")
    buttons.separator()
    buttons.operator("vsrtx.move_mod", text="", icon="TRIA_UP").direction = "UP"
    buttons.operator("vsrtx.move_mod", text="", icon="TRIA_DOWN").direction = "DOWN"
    if not chosen.mods:
        paragraph(context, layout, ABOUT_DROPPED_ZIPS)


class VSRTX_UL_mods(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Layout, data: Any, item: Any, icon: int, active_data: Any, active_name: str
    ) -> None:
        layout.prop(item, "enabled", text="")
        zipped = item.path.lower().endswith(".zip")
        layout.label(text=Path(item.path).name, icon="FILE_ARCHIVE" if zipped else "FILE_FOLDER", translate=False)


class VSRTX_OT_add_mod(ModDialog):
    """Add a mod's folder or zip to the end of the load order"""

    bl_idname = "vsrtx.add_mod"
    bl_label = "Add Mod"
    bl_options = {"REGISTER"}  # preferences are outside undo

    def run(self, context: Context) -> str:
        return f"Added {add_mod(typed_path(self.filepath)).name}"


class _ModAction(Action):
    bl_options = {"INTERNAL"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if 0 <= preferences().active_mod < len(preferences().mods) else "Select a mod in the list"


class VSRTX_OT_remove_mod(_ModAction):
    """Take the selected mod out of the load order. Its files stay"""

    bl_idname = "vsrtx.remove_mod"
    bl_label = "Remove Mod"

    def run(self, context: Context) -> None:
        chosen = preferences()
        chosen.mods.remove(chosen.active_mod)
        chosen.active_mod = max(chosen.active_mod - 1, 0)
        context.preferences.is_dirty = True


class VSRTX_OT_move_mod(_ModAction):
    """Load the selected mod earlier or later"""

    bl_idname = "vsrtx.move_mod"
    bl_label = "Move Mod"

    if TYPE_CHECKING:
        direction: str
    else:
        direction: EnumProperty(name="Direction", items=[("UP", "Earlier", ""), ("DOWN", "Later", "")])

    def run(self, context: Context) -> None:
        chosen = preferences()
        place = min(max(chosen.active_mod + (-1 if self.direction == "UP" else 1), 0), len(chosen.mods) - 1)
        chosen.mods.move(chosen.active_mod, place)
        chosen.active_mod = place
        context.preferences.is_dirty = True


CLASSES = (VSRTX_Mod, VSRTX_Preferences, VSRTX_UL_mods, VSRTX_OT_add_mod, VSRTX_OT_remove_mod, VSRTX_OT_move_mod)
