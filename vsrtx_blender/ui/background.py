"""Long work, done in short slices between redraws. No timer runs while there is none."""

import gc
import logging
import math
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

import bpy

from ..problems import VsrtxError
from . import session, workspaces
from .base import is_painting, redraw

_SLICE = 0.03  # seconds. With its last step, a slice must stay under 0.1
_PAUSE = 0.2


@dataclass
class _Job:
    work: Iterator[float]
    is_urgent: bool
    is_quiet: bool
    share: float = 0.0

    def steps(self) -> Iterator[bool]:
        for share in self.work:
            self.share = share
            yield False


@dataclass
class _State:
    is_held: bool = False
    most_blocks: int = 5_000_000  # of memory. One reading of the game is about 1,200,000


log = logging.getLogger(__name__)
_jobs: dict[str, _Job] = {}
_state = _State()


def start(name: str, work: Iterator[float], *, urgent: bool = False, quiet: bool = False) -> None:
    """`work` yields the share that is done. It replaces a job of that name.

    While one is urgent, the others wait. A quiet one changes nothing on the screen, and comes after the others.
    """
    _jobs[name] = _Job(work, urgent, quiet)
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick, persistent=True)


def share(name: str) -> float | None:
    """None for a job that is not running."""
    return _jobs[name].share if name in _jobs else None


def finish(name: str = "") -> None:
    """Runs a job, or all of them, to the end now."""
    while name in _jobs or (_jobs and not name):
        _run(name or next(iter(_jobs)), math.inf)


def helping(name: str) -> Iterator[float]:
    """For a job that needs another's result: it gives that one its turns."""
    while name in _jobs:
        _run(name, 0)
        yield share(name) or 0.0


def stop(*names: str) -> None:
    """These jobs, or all."""
    for name in names or list(_jobs):
        _jobs.pop(name, None)
    if not _jobs and bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def hold(is_held: bool) -> None:
    """While an operator takes the slices."""
    _state.is_held = is_held


def must_wait() -> bool:
    """For any timer that does work of its own accord."""
    return _state.is_held or bpy.app.is_job_running("RENDER") or is_painting(bpy.context)


def run_slice(steps: Iterator[bool], seconds: float = _SLICE) -> bool:
    """Tells whether they are over. A step yields whether the next may be long, and needs most of a slice."""
    began = time.perf_counter()
    _put_off_full_collection()
    if is_over := not any(time.perf_counter() - began > seconds / (6 if is_long else 1) for is_long in steps):
        _collect_if_overdue()
    return is_over


def _put_off_full_collection() -> None:
    """With a game in memory it takes over 0.1 s. This starts the count towards it again, and leaves nothing frozen."""
    gc.freeze()
    gc.unfreeze()


def _collect_if_overdue() -> None:
    """Each time the game is read again, the earlier reading becomes garbage that only a full collection frees."""
    if sys.getallocatedblocks() > _state.most_blocks:
        gc.collect()
        _state.most_blocks = max(2 * sys.getallocatedblocks(), _State.most_blocks)


def _tick() -> float | None:
    if must_wait():
        return _PAUSE
    if workspaces.is_changing():
        return _SLICE
    if _jobs:
        name = min(_jobs, key=lambda name: (not _jobs[name].is_urgent, _jobs[name].is_quiet))
        job = _jobs[name] = _jobs.pop(name)  # they take turns
        before = job.share
        _run(name, _SLICE)
        if not job.is_quiet and (name not in _jobs or int(before * 10) != int(job.share * 10)):
            redraw(bpy.context)
    return 0.0 if _jobs else None


def _run(name: str, seconds: float) -> None:
    job = _jobs[name]
    try:
        if not run_slice(job.steps(), seconds):
            return
    except VsrtxError as error:
        session.add_problems([error.as_problem()])
    except Exception:  # a timer that raises is dropped, and the other jobs with it
        log.exception("%s failed", name)
    if _jobs.get(name) is job:
        del _jobs[name]
