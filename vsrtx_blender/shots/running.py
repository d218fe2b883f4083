"""Carries out a job in the open file, which must be a spare one: a command's, or a copy of the artist's."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from ..files import replacing
from ..problems import Problem, unique
from ..scene.working_space import switch_to_rec2020
from ..stage.device import find_device
from ..stage.output import render
from ..stage.staging import Stage
from .difference import Difference
from .job import Job
from .page import write_page
from .progress import Progress, Watcher
from .sheets import draw_sheet
from .shooting import ShotRenderer
from .shot_cache import ShotCache
from .shot_files import Row
from .subjects import SubjectLoader
from .video import check_encoder, write_video


@dataclass(frozen=True)
class SideDifference:
    """How far one side is from the first."""

    subject: str
    side: str
    against: str
    mean_delta_e: float
    noticeable_share: float


@dataclass(frozen=True)
class Outcome:
    problems: tuple[Problem, ...] = ()
    differences: tuple[SideDifference, ...] = ()
    reused: int = 0  # shots from an earlier run


def run(job: Job, watcher: Watcher = lambda _: None) -> Outcome:
    """A subject that fails is a marked tile and an error among the problems; if all fail, nothing is written."""
    job.check()
    find_device(job.options.device)
    if job.suffix == ".mp4":
        check_encoder()
    cache, progress = ShotCache(job), Progress(len(job.subjects) * len(job.rendered_sides) * len(job.frames), watcher)
    switch_to_rec2020()
    if not job.labelled and job.suffix != ".mp4":
        return Outcome(tuple(unique(_render_bare(job, progress))))

    problems = _warnings(job)
    job = replace(job, options=job.options.changed(hdr=False))
    with ExitStack() as cleanup:
        renderer = ShotRenderer(job, cache, progress, cleanup)
        rows = [renderer.row(subject) for subject in job.subjects]
        problems = unique([*renderer.problems, *problems])
    if not any(shot.frames for row in rows for shot in row.shots):
        raise problems[0].as_error()
    progress.update(doing=f"Writing {Path(job.output).name}")
    _write(job, rows)
    outcome = Outcome(tuple(problems), _differences(job, rows), progress.status.reused)
    cache.clear()
    return outcome


def _render_bare(job: Job, progress: Progress) -> list[Problem]:
    progress.update(doing=job.subjects[0].name)
    with ExitStack() as cleanup:
        loader = SubjectLoader(job, cleanup)
        shown = cleanup.enter_context(loader.showing(job.subjects[0], job.sides[0]))
        stage = cleanup.enter_context(Stage.build(shown.objects, shown.options))
        # Elsewhere at first, so that a process that is stopped leaves no draft among the user's files.
        result = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), f"render{job.suffix}")
        with progress.following_cycles():
            problems = render(stage, result)
        with replacing(Path(job.output)) as draft:
            shutil.copyfile(result, draft)
    progress.count()
    return [*loader.problems, *problems]


def _warnings(job: Job) -> list[Problem]:
    found = []
    if job.options.hdr:
        message = "is in sRGB, as sheets, pages and videos always are. Render a single PNG for HDR."
        found.append(Problem("warning", "no-hdr", job.output, message))
    if job.options.camera_position is None:
        message = "will not line up with the render until you give the camera that took it."
        found += [Problem("warning", "no-camera", side.screenshot, message) for side in job.sides if side.screenshot]
    return found


def _write(job: Job, rows: Sequence[Row]) -> None:
    if job.suffix == ".html":
        write_page(job, rows)
    elif job.suffix == ".mp4":
        pictures = (
            draw_sheet(job, rows, index) if job.labelled else rows[0].shots[0].picture(job.options.size, index)
            for index in range(len(job.frames))
        )
        write_video(Path(job.output), pictures, job.options.fps)
    else:
        with replacing(Path(job.output)) as draft:
            draw_sheet(job, rows).save(draft, "PNG")


def _differences(job: Job, rows: Sequence[Row]) -> tuple[SideDifference, ...]:
    found, size = [], job.options.size
    for row in rows if job.layout == "difference" else ():
        for side, shot in list(zip(job.sides, row.shots, strict=True))[1:]:
            if not (shot.failure or row.shots[0].failure):
                difference = Difference.between(row.shots[0].picture(size), shot.picture(size))
                numbers = round(difference.mean, 3), round(difference.noticeable_share, 4)
                found.append(SideDifference(row.name, side.label, job.sides[0].label, *numbers))
    return tuple(found)
