"""The one job that is running, and what came of the last. It outlives undo and the opening of another file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ...problems import VsrtxError
from ...shots.job import Job
from ...shots.job_process import BackgroundJob
from .. import session

_POLL_SECONDS = 0.3
_RESULT_IMAGE = "VSRTX Shot"


@dataclass
class JobState:
    background_job: BackgroundJob | None = None
    result: Path | None = None
    message: str = ""
    is_trouble: bool = False


state = JobState()


def start(job: Job) -> None:
    state.background_job, state.message, state.is_trouble = BackgroundJob(job), "", False
    bpy.app.timers.register(_check, first_interval=_POLL_SECONDS, persistent=True)


def cancel() -> None:
    if (background := _release()) is not None:
        background.is_running()
        background.cancel()
        kept = f" Render again to take up after shot {background.status.done} of {background.status.total}."
        state.message = "Cancelled." + (kept if background.status.done else "")


def finish() -> bool:
    """Waits for the job, and tells whether it wrote its file."""
    if (background := _release()) is None:
        return False
    try:
        outcome = background.outcome()
    except VsrtxError as error:
        state.message, state.is_trouble = str(error), True
        return False
    if outcome.problems:
        session.show_problems(outcome.problems)
    notes = [f"Mean ΔE {each.mean_delta_e:.1f} for {each.side}." for each in outcome.differences[:3]]
    notes = notes if len(background.job.subjects) == 1 else []
    if outcome.reused:
        notes.append(f"Shots reused from an earlier run: {outcome.reused}.")
    if outcome.problems:
        notes.append("See the Problems panel.")
    state.result, state.message, state.is_trouble = Path(background.job.output), " ".join(notes), bool(outcome.problems)
    return True


def show(path: Path) -> None:
    """A picture opens in a window of its own; a page or a video in the system's program for it."""
    if path.suffix != ".png":
        bpy.ops.wm.path_open(filepath=str(path))
        return
    area = _viewer()
    if (earlier := bpy.data.images.get(_RESULT_IMAGE)) is not None:
        bpy.data.images.remove(earlier)
    area.spaces.active.image = image = bpy.data.images.load(str(path))
    image.name = _RESULT_IMAGE
    area.tag_redraw()
    bpy.app.timers.register(_fit, first_interval=_POLL_SECONDS)  # a new window has no size until it is drawn


def _fit() -> None:
    """Actual pixels if there is room, else all of the picture."""
    for window, area in _viewers():
        region = next(region for region in area.regions if region.type == "WINDOW")
        width, height = area.spaces.active.image.size
        with bpy.context.temp_override(window=window, area=area, region=region):
            bpy.ops.image.view_all(fit_view=width > region.width or height > region.height)


def _viewers() -> list[tuple[Any, Any]]:
    context: Any = bpy.context
    return [
        (window, area)
        for window in context.window_manager.windows
        for area in window.screen.areas
        if area.type == "IMAGE_EDITOR" and getattr(area.spaces.active.image, "name", "") == _RESULT_IMAGE
    ]


def _viewer() -> Any:
    context: Any = bpy.context
    windows = context.window_manager.windows
    for _, area in _viewers():
        return area
    largest = max(windows[0].screen.areas, key=lambda area: area.width * area.height)
    with context.temp_override(window=windows[0], area=largest):
        bpy.ops.wm.window_new()
    area = windows[-1].screen.areas[0]
    area.ui_type = "IMAGE_EDITOR"
    return area


def _release() -> BackgroundJob | None:
    background, state.background_job = state.background_job, None
    if bpy.app.timers.is_registered(_check):
        bpy.app.timers.unregister(_check)
    return background


def _check() -> float | None:
    if state.background_job is None:
        return None
    before = state.background_job.status
    running = state.background_job.is_running()
    if not running or state.background_job.status != before:
        _redraw_sidebars()
    if running:
        return _POLL_SECONDS
    if finish() and state.result is not None:
        show(state.result)
    return None


def _redraw_sidebars() -> None:
    """Not the whole area, which would be felt beside a rendered viewport."""
    context: Any = bpy.context
    for area in (area for window in context.window_manager.windows for area in window.screen.areas):
        for region in area.regions:
            if region.type == "UI":
                region.tag_redraw()


def register() -> None:
    state.result, state.message, state.is_trouble = None, "", False


def unregister() -> None:
    cancel()
    if bpy.app.timers.is_registered(_fit):
        bpy.app.timers.unregister(_fit)
