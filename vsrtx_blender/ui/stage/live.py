"""Keeps an open stage in step with its panel."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...problems import VsrtxError
from ...stage.held_light import moved_to
from ...stage.options import Options
from ...stage.staging import Stage
from .. import session
from ..base import redraw
from .stored_options import options_of, set_options

_PAUSE = 0.2  # seconds, so that dragging a slider rebuilds once and not at every step


def wanted(scene: Any) -> Options:
    """The panel's options, with the held light wherever the artist has dragged it."""
    place = moved_to(scene)
    options = options_of(scene)
    if place is None or options.held_position != Stage(scene).options.held_position:
        return options
    return options.changed(held_position=place)


def update_stage(scene: Any) -> None:
    if Stage.is_stage(scene) and options_of(scene) != Stage(scene).options:
        set_options(scene, wanted(scene))
        Stage(scene).update(options_of(scene))


def update_stages_soon() -> None:
    if bpy.app.background:  # where no timer runs
        _update_stages()
        return
    _cancel()
    bpy.app.timers.register(_update_stages, first_interval=_PAUSE)


def _update_stages() -> float | None:
    if bpy.app.is_job_running("RENDER"):
        return 1.0
    for scene in list(bpy.data.scenes):
        try:
            update_stage(scene)
        except VsrtxError as error:
            set_options(scene, Stage(scene).options)
            session.add_problems([error.as_problem()])
    redraw(bpy.context)
    return None


def _cancel() -> None:
    if bpy.app.timers.is_registered(_update_stages):
        bpy.app.timers.unregister(_update_stages)


@persistent  # type: ignore[untyped-decorator]
def _after_undo(*_: object) -> None:
    """An undo step is taken when a value changes, a moment before the stage follows it."""
    if any(map(Stage.is_stage, bpy.data.scenes)):
        update_stages_soon()


@persistent  # type: ignore[untyped-decorator]
def _after_update(scene: Any, depsgraph: Any) -> None:
    """An edit may have made the subject glass, or a lamp."""
    if depsgraph.id_type_updated("MATERIAL") and depsgraph.mode == "VIEWPORT" and Stage.is_stage(scene):
        with suppress(VsrtxError):  # a stage from a later VSRTX stays as it is
            Stage(scene).choose_sampling()


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_after_update)
    bpy.app.handlers.undo_post.append(_after_undo)
    bpy.app.handlers.redo_post.append(_after_undo)


def unregister() -> None:
    _cancel()
    bpy.app.handlers.depsgraph_update_post.remove(_after_update)
    bpy.app.handlers.undo_post.remove(_after_undo)
    bpy.app.handlers.redo_post.remove(_after_undo)
