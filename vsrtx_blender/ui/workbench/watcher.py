"""The handlers for undo, saving and loading, and while the workbench is open a timer that notices strokes."""

import logging
from collections.abc import Callable
from typing import Any

import bpy

from ...problems import VsrtxError
from .. import background, live_problems, session
from ..base import Context
from ..workspaces import WORKBENCH
from . import brushes, external_editor, focus, strokes, workspace

_INTERVAL, _SETTLED, _AFTER_A_FAULT = 0.1, 0.5, 2.0  # seconds

log = logging.getLogger(__name__)
_held: list[Any] = []


def wake() -> None:
    """For whatever draws an image editor, so that the timer needs no other sign of the workbench opening."""
    if not bpy.app.timers.is_registered(_tick) and _is_needed(bpy.context):
        bpy.app.timers.register(_tick, first_interval=_INTERVAL)


def _is_needed(context: Context) -> bool:
    is_open = WORKBENCH in workspace.main_window().workspace
    return is_open or bool(strokes.views_in_use(context)) or external_editor.is_watching(context)


def _tick() -> float | None:
    context: Context = bpy.context
    if background.must_wait():
        return _INTERVAL
    with context.temp_override(window=workspace.main_window()):
        try:
            if external_editor.fetch(context):
                strokes.push_undo("Reload Channel")
            strokes.keep_up(context)
            _follow_texture(context)
        except VsrtxError as error:
            session.add_problems([error.as_problem()])
        except Exception:  # a timer that raises is dropped, and later strokes would go unnoticed
            log.exception("Could not follow the workbench")
            return _AFTER_A_FAULT
        return _INTERVAL if _is_needed(context) else None


def _follow_texture(context: Context) -> None:
    if not workspace.is_open(context):
        return
    if focus.obstacle(context):
        workspace.put_picture_away(context)
        _held.clear()
        return
    if workspace.lacks_picture(context):
        workspace.follow_options(context)
        _held.clear()
    brushes.mask_faces(context)
    live_problems.keep_up(focus.in_hand(context).name, _SETTLED)
    if _held != [shape := focus.in_hand(context).canvas.source.base.shape]:
        _held[:] = [shape]
        workspace.frame(context)


def _after_load() -> None:
    strokes.forget()
    external_editor.forget()
    focus.forget()
    workspace.resume()


def _handler(work: Callable[[], object]) -> Any:
    def handle(*_: Any) -> None:
        try:
            work()
        except VsrtxError as error:
            session.add_problems([error.as_problem()])

    return bpy.app.handlers.persistent(handle)


_HANDLERS = {
    "undo_pre": _handler(strokes.before_undo),
    "redo_pre": _handler(strokes.before_undo),
    "undo_post": _handler(strokes.after_undo),
    "redo_post": _handler(strokes.after_redo),
    "save_pre": _handler(lambda: strokes.take(bpy.context)),
    "load_post": _handler(_after_load),
    "depsgraph_update_post": bpy.app.handlers.persistent(lambda _, depsgraph: focus.follow(depsgraph)),
}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
