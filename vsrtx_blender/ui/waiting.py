"""Operators that take seconds. In a window they work between redraws, and from a script to the end in one call."""

import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import bpy

from ..long_work import LongWork, PointOfNoReturn, Preparation, Progress, finished
from ..problems import VsrtxError
from . import background, session
from .base import Action, Context, Result, redraw

Outcome = str | Result | None  # what to tell the user, or else what to tell Blender

_STATUS_EVERY = 0.5  # seconds. Each time costs a redraw
_LOOKING = ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE", "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "TIMER", "WINDOW")


class Task:
    """Long work as a window takes it: `steps` is all of it, with its preparations."""

    def __init__(self, work: LongWork[Outcome]) -> None:
        self.outcome: Outcome = None
        self.can_cancel = True
        self.steps = self._steps()
        self._work = self._keeping_outcome(work)
        self._doing, self._share = "Starting", 0.0

    @property
    def status(self) -> str:
        return f"{self._doing.lower()}, {self._share:.0%}. " + ("Esc cancels" if self.can_cancel else "Nearly done")

    def stop(self) -> None:
        """Cancels it, or finishes it now if it is too late for that."""
        if self.can_cancel:
            self._work.close()
        try:
            finished(self._work)
        except VsrtxError as error:
            session.add_problems([error.as_problem()])

    def _keeping_outcome(self, work: LongWork[Outcome]) -> LongWork[None]:
        self.outcome = yield from work

    def _steps(self) -> Iterator[bool]:
        with closing(self._work):
            for pause in self._work:
                if isinstance(pause, Preparation):
                    for share in pause.shares:
                        self._doing, self._share = pause.doing, share
                        yield True
                elif isinstance(pause, Progress):
                    self._doing, self._share = pause.doing, pause.done / pause.total
                    yield False
                else:
                    self.can_cancel &= not isinstance(pause, PointOfNoReturn)
                    yield True


_timers: dict[Task, Any] = {}  # of the one that a window is waiting for


def is_waiting() -> bool:
    return bool(_timers)


def stop() -> None:
    """Also before another file loads, and before the add-on goes."""
    context: Context = bpy.context
    while _timers:
        task, timer = _timers.popitem()
        background.hold(False)
        context.window_manager.event_timer_remove(timer)
        if context.workspace:
            context.workspace.status_text_set(None)
        task.stop()


class WaitingAction(Action):
    """Subclasses write `work`, which must hold no Blender data across a yield. Or `preparation` and a quick `run`."""

    what_stays = ""  # for work that changes things as it goes. Esc then makes an undo step of what is done

    _task: Task | None = None
    _shown = 0.0  # when its status last was

    def preparation(self, context: Context) -> Iterator[float]:
        """Work that makes `run` quick. It yields the share done."""
        return iter(())

    def work(self, context: Context) -> LongWork[Outcome]:
        def shares() -> Iterator[float]:
            yield from self.preparation(context)

        yield Preparation("Reading the game", shares())
        return self.run(context) if not is_waiting() or self.poll(context) else {"CANCELLED"}

    def execute(self, context: Context) -> Result:
        return self.start(context, self.work(bpy.context))

    def start(self, context: Context, work: LongWork[Outcome]) -> Result:
        options: Any = self.options
        is_by_hand = options.is_invoke and not (options.is_repeat or options.is_repeat_last or bpy.app.background)
        try:
            if not is_by_hand:
                return self._end(context, finished(work))
            if is_waiting():
                raise VsrtxError("Another window is at work. Wait for it, or press Esc there.")
            self._task = task = Task(work)
            if background.run_slice(task.steps):
                return self._end(context, task.outcome)
        except VsrtxError as error:
            return self.refuse(error)
        background.hold(True)
        _timers[task] = context.window_manager.event_timer_add(0.001, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Any) -> Result:
        """Keys and clicks are held off, as they could change what it was asked to act on."""
        if (task := self._task) is None or task not in _timers:
            return {"CANCELLED"}
        if event.type == "ESC" and event.value == "PRESS" and task.can_cancel:
            stop()
            self.report({"INFO"}, f"{self.bl_label} was cancelled. {self.what_stays}".rstrip(". "))
            redraw(context)
            return {"FINISHED"} if self.what_stays else {"CANCELLED"}
        if event.type == "TIMER":
            is_over = True
            try:
                if is_over := background.run_slice(task.steps):
                    return self._end(context, task.outcome)
            except VsrtxError as error:
                return self.refuse(error)
            finally:
                if is_over:
                    stop()
            if time.monotonic() > self._shown + _STATUS_EVERY:
                self._shown = time.monotonic()
                context.workspace.status_text_set(f"{self.bl_label}: {task.status}")
        return {"PASS_THROUGH"} if event.type.startswith(_LOOKING) else {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        if self._task in _timers:  # else it was a dialog that was cancelled
            stop()

    def _end(self, context: Context, outcome: Outcome) -> Result:
        if isinstance(outcome, set):
            redraw(context)
            return outcome
        return self.succeed(context, outcome)
