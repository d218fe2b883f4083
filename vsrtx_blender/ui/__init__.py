"""The sidebar, menus and preferences: thin operators over the same functions that the API and the commands call."""

from typing import Any

import bpy

from . import (
    board,
    browser,
    lifecycle,
    origins,
    other_copies,
    packs,
    preferences,
    project,
    properties,
    shots,
    stage,
    start,
    view,
    waiting,
    workbench,
    workspaces,
)

_AREAS: tuple[Any, ...] = (origins, browser, workbench, view, project, packs, board, stage, shots)


def _classes() -> list[Any]:
    return [*preferences.CLASSES, *start.CLASSES, *(cls for area in _AREAS for cls in area.CLASSES)]


def register() -> None:
    inherited = other_copies.switch_off()
    for cls in _classes():
        bpy.utils.register_class(cls)
    other_copies.adopt(inherited)
    for module in (properties, lifecycle, *_AREAS):
        module.register()


def unregister() -> None:
    waiting.stop()
    workspaces.stop()
    for module in reversed((properties, lifecycle, *_AREAS)):
        module.unregister()
    for cls in reversed(_classes()):
        bpy.utils.unregister_class(cls)
    _remove_tool_keymaps()


def _remove_tool_keymaps() -> None:
    """Unregistering a tool leaves the copy in the user's key configuration. Their own changes are stored elsewhere."""
    context: Any = bpy.context
    keymaps = context.window_manager.keyconfigs.user.keymaps
    for keymap in [keymap for keymap in keymaps if " Tool: " in keymap.name and ", VSRTX " in keymap.name]:
        keymaps.remove(keymap)
