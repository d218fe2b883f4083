"""The board: every texture as a lit card, to accept, skip or edit."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from .. import background, live_problems
from . import bench, drafts, drawing, keys, navigation, panels, sharing, state, verdicts
from .options import PROPERTY, VSRTX_BoardOptions

CLASSES = (
    VSRTX_BoardOptions,
    *(cls for module in (navigation, bench, verdicts, sharing, drafts, panels) for cls in module.CLASSES),
)

_drawers: list[Any] = []


def _after_undo(*_: Any) -> None:
    if review := state.if_open():
        review.proposal = None
        review.recipes.read_skips()


def _before_load(*_: Any) -> None:
    """The next file has other recipes, though it may have the same assets."""
    background.stop()
    live_problems.forget()
    if review := state.if_open():
        review.is_started, review.proposal = False, None


_HANDLERS = {"undo_post": _after_undo, "redo_post": _after_undo, "load_pre": _before_load}


def register() -> None:
    setattr(bpy.types.WindowManager, PROPERTY, PointerProperty(type=VSRTX_BoardOptions))
    keys.register()
    _drawers.append(bpy.types.SpaceImageEditor.draw_handler_add(drawing.draw, (), "WINDOW", "POST_PIXEL"))
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(handler))


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    background.stop()
    bpy.types.SpaceImageEditor.draw_handler_remove(_drawers.pop(), "WINDOW")
    keys.unregister()
    delattr(bpy.types.WindowManager, PROPERTY)
    drawing.forget()
    state.forget()
