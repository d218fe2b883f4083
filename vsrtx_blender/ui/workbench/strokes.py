"""Takes what Blender's brushes paint into the store, and keeps the channel images in step with it.

A stroke changes only an image's buffer, under an image undo step that knows nothing of the store. So each stroke is
followed by a step of ours, which holds the truth, and undo and redo pass over the stroke's own step.
"""

import time
from dataclasses import dataclass
from typing import Any

import bpy

from ...scene import channel_images, editing
from ...scene.working_copy import own_recipes, store
from ..base import Context
from . import focus

_STROKES = "workbench strokes"  # how many have been taken
_SETTLED = 0.4  # seconds without change, after which a slider counts as let go


@dataclass
class _State:
    texture: editing.EditableTexture | None = None  # the one in the images
    shown: tuple[Any, ...] = ()  # its revision, and which images
    strokes_before_undo: int = 0
    exported: Any = None
    step_over: str = ""  # "undo" or "redo"
    step_wanted_at: float | None = None


_state = _State()


def keep_up(context: Context) -> None:
    """For between strokes."""
    direction, _state.step_over = _state.step_over, ""
    if direction and (step := getattr(bpy.ops.ed, direction)).poll():
        step()
    elif take(context):
        push_undo("Paint Channel")
    elif _state.step_wanted_at is not None and time.monotonic() > _state.step_wanted_at:
        push_undo("Change Material")
    if not _state.step_over:
        show(bpy.context)


def take(context: Context) -> bool:
    """Whether anything had been painted."""
    dirty = [view for view, image in channel_images.existing().items() if image.is_dirty]
    if not dirty or (texture := _state.texture) is None:
        return False
    before = canvas = focus.canvas(context, texture)
    for view in dirty:
        canvas = channel_images.painted(canvas, view)
    if canvas is not before:
        store.write_note(_STROKES, store.read_note(_STROKES, 0) + 1)
        focus.commit(context, canvas, texture)
    for view in dirty:
        channel_images.show(view, channel_images.pixels_of(texture.canvas, view))
    return canvas is not before


def show(context: Context, also: str = "") -> None:
    """Brings up to date the images that are on screen."""
    views = sorted(views_in_use(context) | {also} - {""})
    if not views or focus.obstacle(context):
        return
    texture = focus.in_hand(context)
    if (shown := (texture.revision, views)) != _state.shown:
        for view in views:
            channel_images.show(view, channel_images.pixels_of(texture.canvas, view))
        _state.texture, _state.shown = texture, shown


def ensure_undo_step(context: Context) -> None:
    """In most modes, Blender makes no step for a changed control."""
    if context.mode != "OBJECT" and not (context.mode == "PAINT_TEXTURE" and bpy.app.version >= (5, 2)):
        _state.step_wanted_at = time.monotonic() + _SETTLED


def views_in_use(context: Context) -> set[str]:
    areas = [area for window in context.window_manager.windows for area in window.screen.areas]
    images = [area.spaces.active.image for area in areas if area.type == "IMAGE_EDITOR"]
    if context.mode == "PAINT_TEXTURE":
        images.append(context.scene.tool_settings.image_paint.canvas)
    return {view for image in images if (view := channel_images.view_of(image))}


def push_undo(name: str) -> None:
    _state.step_wanted_at = None
    store.note_for_undo()
    bpy.ops.ed.undo_push(message=name)


def before_undo() -> None:
    _state.strokes_before_undo = store.read_note(_STROKES, 0)
    _state.exported = store.read_note(own_recipes.EXPORTS_NOTE)


def after_undo() -> None:
    if store.read_note(_STROKES, 0) == _state.strokes_before_undo - 1:
        _state.step_over = "undo"
    _start_afresh()


def after_redo() -> None:
    if any(image.is_dirty for image in channel_images.existing().values()):
        _state.step_over = "redo"  # the images stay: if no step of ours follows, the stroke is still to be taken
    else:
        _start_afresh()


def _start_afresh() -> None:
    if _state.exported != store.read_note(own_recipes.EXPORTS_NOTE) and _state.exported:
        own_recipes.write_exports(_state.exported)  # undo does not reach the pack
    channel_images.forget_buffers()
    focus.forget()
    _state.shown, _state.step_wanted_at = (), None


def forget() -> None:
    vars(_state).update(vars(_State()))
