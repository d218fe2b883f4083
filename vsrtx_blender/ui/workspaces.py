"""Making a workspace of our own. Blender changes screens between redraws, so each change is a step of a generator."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

import bpy

from ..problems import VsrtxError
from .base import Context, Sidebar

WORKBENCH, BOARD = "vsrtx_workbench", "vsrtx_board"  # each marks its workspace
NEXT_REDRAW = 0.01

_MOST_AREAS = 32
_BETWEEN_STEPS = 0.15  # seconds

_last_step = [0.0]

_running: list[Any] = []  # timers


def is_in(context: Context, mark: str) -> bool:
    """A file browser's or a render's window has the workspace of the one that opened it."""
    return context.window is not None and mark in context.window.workspace and not context.window.screen.is_temporary


def region_of(area: Any, kind: str) -> Any:
    return next(region for region in area.regions if region.type == kind)


def in_steps(context: Context, steps: Iterator[float]) -> None:
    """Goes on after it returns, waiting as long as each step yields."""
    if context.window is None or bpy.app.background:
        return
    place = list(context.window_manager.windows).index(context.window)

    def advance() -> float | None:
        _last_step[0] = time.monotonic()
        with bpy.context.temp_override(window=bpy.data.window_managers[0].windows[place]):
            try:
                return next(steps, None)
            except VsrtxError as error:
                _say(bpy.context, str(error))
                return None

    _running[:] = [*filter(bpy.app.timers.is_registered, _running), advance]
    bpy.app.timers.register(advance)


def _say(context: Context, message: str) -> None:
    """No operator is running that could report it."""
    context.window_manager.popup_menu(lambda menu, _: menu.layout.label(text=message, translate=False), icon="ERROR")


def stop() -> None:
    for advance in filter(bpy.app.timers.is_registered, _running):
        bpy.app.timers.unregister(advance)
    _running.clear()


def is_changing() -> bool:
    """Other work between redraws would hold each step up."""
    return time.monotonic() - _last_step[0] < _BETWEEN_STEPS


def find(mark: str) -> Any:
    return next((workspace for workspace in bpy.data.workspaces if workspace.get(mark)), None)


def switch(context: Context, mark: str) -> Iterator[float]:
    if not is_in(context, mark):
        context.window.workspace = find(mark)
        yield NEXT_REDRAW


def add(context: Context, name: str, mark: str) -> Iterator[float]:
    """Leaves the window in a new workspace with one editor."""
    if context.screen.show_fullscreen:
        with context.temp_override(area=context.screen.areas[0]):
            bpy.ops.screen.back_to_previous()
        yield NEXT_REDRAW
    bpy.ops.workspace.duplicate()
    yield NEXT_REDRAW
    workspace = context.window.workspace
    for other in (WORKBENCH, BOARD):
        workspace.pop(other, None)
    workspace.name, workspace[mark], workspace.object_mode, workspace.use_pin_scene = name, True, "OBJECT", False
    for _ in range(min(len(context.screen.areas) - 1, _MOST_AREAS)):
        with context.temp_override(area=min(context.screen.areas, key=lambda area: area.width * area.height)):
            bpy.ops.screen.area_close()
        yield NEXT_REDRAW


def show_our_tab(area: Any) -> None:
    """A sidebar has no tabs until it has been drawn."""
    with contextlib.suppress(TypeError, AttributeError):  # the artist has closed it
        region_of(area, "UI").active_panel_category = Sidebar.bl_category
    area.tag_redraw()
