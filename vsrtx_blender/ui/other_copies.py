"""Replacing a VSRTX from another repository: a zip installs into one, and the download page into another."""

from typing import Any

import addon_utils
import bpy

from .. import ADDON_ID
from .preferences import preferences

_SETTINGS = ("game_path", "data_path", "use_game_mods", "use_sample_mod")


def switch_off() -> dict[str, Any]:
    """Two cannot be enabled at once, as their classes have the same names. Returns the settings that the other had."""
    blender: Any = bpy.context.preferences
    found: dict[str, Any] = {}
    for name in [name for name in blender.addons.keys() if _is_another(name)]:  # noqa: SIM118
        if (theirs := blender.addons[name].preferences) is not None:  # else it is not loaded
            found = {key: getattr(theirs, key) for key in _SETTINGS if hasattr(theirs, key)}
            found["mods"] = [(mod.path, mod.enabled) for mod in theirs.mods]
            disable: Any = addon_utils.disable
            disable(name, default_set=True, refresh_handled=True)
    return found


def _is_another(name: str) -> bool:
    return name != ADDON_ID and name.startswith("bl_ext.") and name.endswith(".vsrtx")


def adopt(settings: dict[str, Any]) -> None:
    if not settings:
        return
    ours = preferences()
    for key in settings.keys() & _SETTINGS:
        setattr(ours, key, settings[key])
    ours.mods.clear()
    for path, enabled in settings["mods"]:
        mod = ours.mods.add()
        mod.path, mod.enabled = path, enabled
    blender: Any = bpy.context.preferences
    blender.is_dirty = True
