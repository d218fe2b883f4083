"""What rendering leaves for the layouts: paths, so that pictures are in memory only while they are placed."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from .job import Job
from .screenshots import read_screenshot
from .style import failure_tile


@dataclass(frozen=True)
class Shot:
    """One subject on one side."""

    frames: tuple[Path, ...] = ()
    lux: float = 0.0
    failure: str = ""
    screenshot: str = ""

    def picture(self, size: tuple[int, int], index: int = 0) -> Image.Image:
        if self.failure:
            return failure_tile(size, self.failure)
        if self.screenshot:
            return read_screenshot(self.screenshot, size)
        with Image.open(self.frames[index]) as file:
            return file.convert("RGB")


@dataclass(frozen=True)
class Row:
    name: str
    shots: tuple[Shot, ...]  # one for each side


def shared_domain(job: Job) -> str:
    domains = {subject.name.rpartition(":")[0] for subject in job.subjects}
    return domains.pop() if len(domains) == 1 else ""


def title_of(job: Job) -> str:
    if job.title or len(job.subjects) == 1:
        return job.title or job.subjects[0].name
    return f"{len(job.subjects)} subjects" + (f" from {domain}" if (domain := shared_domain(job)) else "")


def conditions_of(job: Job) -> str:
    """The small print: what all the shots have in common."""
    by_stage = any(side.stage for side in job.sides)
    metered = by_stage and not job.one_exposure and job.options.lux is None
    shared = "one camera, each stage metered" if metered else "one camera and exposure"
    facts = [
        "" if by_stage else f"{job.options.stage.title()} stage",
        "" if job.settings.view == "shaded" else f"{job.settings.view} view",
        shared if len(job.rendered_sides) > 1 else "",
        "" if len(job.sides) > 1 else job.look_of(job.sides[0]),
        job.options.quality_text,
    ]
    text = "  ·  ".join(filter(None, facts))
    return text[0].upper() + text[1:]
