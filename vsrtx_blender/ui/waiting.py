"""Operators that need the result of long work, such as a texture's users, and keep the window alive meanwhile."""

import time
from collections.abc import Iterator
from typing import Any

import bpy

from ..game.usage import TICK, usage_of
from ..problems import VsrtxError
from . import background, session
from .base import Action, Context, Result

_LOOKING = ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE", "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "TIMER", "WINDOW")


class WaitingAction(Action):
    """Subclasses write `preparation`. From a script nothing waits, and `run` does all the work itself."""

    _timer: Any = None

    def preparation(self, context: Context) -> Iterator[float]:
        """Work that makes `run` quick. It yields the share done, and must not keep the context."""
        return iter(())

    def invoke(self, context: Context, event: Any) -> Result:
        return {"RUNNING_MODAL"} if self.begins_to_wait(context) else self.execute(context)

    def after_waiting(self, context: Context) -> Result:
        return self.execute(context)

    def begins_to_wait(self, context: Context) -> bool:
        try:
            work, due = self.preparation(context), time.perf_counter() + TICK
            is_long = not bpy.app.background and any(time.perf_counter() > due for _ in work)
        except VsrtxError:
            is_long = False  # `run` meets it too, and reports it
        if is_long:
            background.start(self.bl_label, work, urgent=True)
            self._timer = context.window_manager.event_timer_add(TICK, window=context.window)
            context.window_manager.modal_handler_add(self)
        return is_long

    def modal(self, context: Context, event: Any) -> Result:
        """Keys and clicks are held off, as they could change what it was asked to act on."""
        if event.type == "ESC":
            self.cancel(context)
            return {"CANCELLED"}
        if (share := background.share(self.bl_label)) is None:
            self.cancel(context)
            return self.after_waiting(context) if self.poll(context) else {"CANCELLED"}
        context.workspace.status_text_set(f"{self.bl_label}: reading the game, {share:.0%}. Esc cancels")
        return {"PASS_THROUGH"} if event.type.startswith(_LOOKING) else {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        if self._timer is None:  # it was a dialog that was cancelled
            return
        background.stop(self.bl_label)
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)


class UsersAction(WaitingAction):
    """One that may ask for the users of any texture."""

    def preparation(self, context: Context) -> Iterator[float]:
        return usage_of(session.assets()).in_steps()
