"""What runs unasked: a timer that notices strokes and saved files, and the handlers for undo, saving and loading."""

import traceback
from collections.abc import Callable
from typing import Any

import bpy

from ...problems import VsrtxError
from .. import session
from ..base import Context
from . import brushes, external_editor, focus, strokes, workspace

_INTERVAL, _AFTER_A_FAULT = 0.1, 2.0  # seconds

_held: list[Any] = []


def _tick() -> float:
    context: Context = bpy.context
    if bpy.app.is_job_running("RENDER") or strokes.is_painting(context):
        return _INTERVAL
    with context.temp_override(window=workspace.main_window()):
        try:
            if external_editor.fetch(context):
                strokes.push_undo("Reload Channel")
            strokes.keep_up(context)
            _follow_texture(context)
        except VsrtxError as error:
            session.show_problems([error.as_problem()])
        except Exception:  # a timer that raises is dropped, and later strokes would go unnoticed
            traceback.print_exc()
            return _AFTER_A_FAULT
    return _INTERVAL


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
            session.show_problems([error.as_problem()])

    return bpy.app.handlers.persistent(handle)


_HANDLERS = {
    "undo_pre": _handler(strokes.before_undo),
    "redo_pre": _handler(strokes.before_undo),
    "undo_post": _handler(strokes.after_undo),
    "redo_post": _handler(strokes.after_redo),
    "save_pre": _handler(lambda: strokes.take(bpy.context)),
    "load_post": _handler(_after_load),
    "depsgraph_update_post": _handler(focus.forget),
}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)
    bpy.app.timers.register(_tick, first_interval=_INTERVAL, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
