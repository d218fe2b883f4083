"""While a project is open, a timer keeps the blocks up with its files."""

import logging
import time

import bpy

from ...problems import VsrtxError
from ...scene import project_link
from ...scene.recipe_store import RecipeStore
from .. import background, session
from ..base import redraw
from ..workbench import finish_library

_INTERVAL = 0.4  # seconds

log = logging.getLogger(__name__)


def follow() -> None:
    if link := project_link.current():
        if link.follow():
            finish_library.reload()
            redraw(bpy.context)
        if link.assets.derived(RecipeStore).read_skips():
            redraw(bpy.context)
        session.take_notices()


def _tick() -> float | None:
    began = time.monotonic()
    if project_link.opened() is None:
        return None
    if not background.must_wait():
        try:
            follow()
        except VsrtxError as error:
            session.add_problems([error.as_problem()])
        except Exception:  # a timer that raises is dropped, and the blocks would fall behind unnoticed
            log.exception("Could not follow the project")
    return max(_INTERVAL, 4 * (time.monotonic() - began))


def start() -> None:
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick, first_interval=0, persistent=True)


def stop() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
