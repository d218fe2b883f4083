"""Long work, done in short slices between redraws. No timer runs while there is none."""

import logging
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import bpy

from ..problems import VsrtxError
from . import session, workspaces
from .base import is_painting, redraw

_SLICE, _LONGEST_SLICE = 0.04, 0.2  # seconds


@dataclass
class _Job:
    work: Iterator[float]
    is_urgent: bool
    is_quiet: bool
    share: float = 0.0
    paused: float = field(default_factory=time.perf_counter)


log = logging.getLogger(__name__)
_jobs: dict[str, _Job] = {}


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
        _run(name, _SLICE)
        yield share(name) or 0.0


def stop(*names: str) -> None:
    """These jobs, or all."""
    for name in names or list(_jobs):
        _jobs.pop(name, None)
    if not _jobs and bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def _tick() -> float | None:
    """Where redrawing is slow, the slices are longer, so that the work still gets half of the time."""
    if bpy.app.is_job_running("RENDER") or is_painting(bpy.context):
        return _LONGEST_SLICE
    if workspaces.is_changing():
        return _SLICE
    if _jobs:
        name = min(_jobs, key=lambda name: (not _jobs[name].is_urgent, _jobs[name].is_quiet))
        job = _jobs[name] = _jobs.pop(name)  # they take turns
        before = job.share
        _run(name, min(max(time.perf_counter() - job.paused, _SLICE), _LONGEST_SLICE))
        if not job.is_quiet and (name not in _jobs or int(before * 10) != int(job.share * 10)):
            redraw(bpy.context)
        for other in _jobs.values():
            other.paused = time.perf_counter()
    return 0.0 if _jobs else None


def _run(name: str, seconds: float) -> None:
    job, due = _jobs[name], time.perf_counter() + seconds
    try:
        for done in job.work:
            job.share = done
            if time.perf_counter() > due:
                return
    except VsrtxError as error:
        session.add_problems([error.as_problem()])
    except Exception:  # a timer that raises is dropped, and the other jobs with it
        log.exception("%s failed", name)
    if _jobs.get(name) is job:
        del _jobs[name]
