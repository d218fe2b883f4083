"""Renders every subject on every side, under one camera and exposure for each subject."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np

from ..problems import Problem, VsrtxError
from ..scene.working_copy import store
from ..stage.contents import has_lamps, studio_lux
from ..stage.device import find_device
from ..stage.options import DIMMABLE, Options
from ..stage.output import render_picture
from ..stage.staging import Stage
from . import fingerprints
from .job import Job, Side, Subject
from .progress import Progress
from .shot_cache import ShotCache
from .shot_files import Row, Shot
from .subjects import Shown, SubjectLoader

_OUTSHINES_LAMPS = 500.0  # lux; in less, a subject that emits needs a reading of its own


class ShotRenderer:
    def __init__(self, job: Job, cache: ShotCache, progress: Progress, cleanup: ExitStack) -> None:
        self._job, self._cache, self._progress, self._cleanup = job, cache, progress, cleanup
        self._loader = SubjectLoader(job, cleanup)
        self._failures: list[Problem] = []
        self._rendered: set[str] = set()  # keys, since two sides or subjects may be one shot
        self._stage: Stage | None = None
        self._plain: Stage | None = None  # the same stage, while it is set for a plain block
        is_placed = job.options.camera_position is not None or any(side.stage for side in job.sides)
        self._shares_stage = len(job.subjects) > 1 and (len(job.sides) == 1 or not is_placed)

    @property
    def problems(self) -> list[Problem]:
        return [*self._failures, *self._loader.problems, *(self._stage.problems if self._stage else ())]

    def row(self, subject: Subject) -> Row:
        shots: dict[Side, Shot] = {}
        locked: Options | None = None
        for side in self._job.rendered_sides:
            self._progress.update(doing=subject.name + (f", {side.label}" if len(self._job.sides) > 1 else ""))
            due = self._progress.status.done + len(self._job.frames)
            try:
                with self._loader.showing(subject, side) as shown:
                    stage = self._follow(shown, side, locked) if locked else self._set_up(shown, side)
                    locked = locked or stage.locked()
                    shots[side] = self._shot(stage, shown)
            except VsrtxError as error:
                if error.code == "unwritable":
                    raise
                file = error.file or ("" if subject.name in error.message else subject.name)
                self._failures.append(Problem("error", error.code, file, error.message))
                shots[side] = Shot(failure=error.message)
                self._progress.update(done=due)
        return Row(subject.name, tuple(shots.get(side) or Shot(screenshot=side.screenshot) for side in self._job.sides))

    def _set_up(self, shown: Shown, side: Side) -> Stage:
        """A stage for many subjects is built on a plain block, so that it owes nothing to the first subject."""
        options = shown.options.changed(stage=side.stage or shown.options.stage)
        if self._shares_stage:
            if self._plain is None or self._plain.options != options:
                with _plain_block() as block:
                    self._plain = self._rebuilt([block], options)
            same_light = options.stage not in DIMMABLE or studio_lux(shown.objects, options) == self._plain.studio_lux
            if same_light and (self._plain.lux >= _OUTSHINES_LAMPS or not has_lamps(shown.objects)):
                self._plain.reframe(shown.objects)
                return self._plain
            self._plain = None
        return self._rebuilt(shown.objects, options)

    def _follow(self, shown: Shown, side: Side, locked: Options) -> Stage:
        """Keeps the first shot's camera, even if a pack has changed the shape."""
        if side.stage is not None and side.stage != locked.stage:
            lux = locked.lux if self._job.one_exposure else self._job.options.lux
            return self._rebuilt(shown.objects, locked.changed(stage=side.stage, lux=lux))
        if self._stage is not None:
            self._stage.reframe(shown.objects)
            if np.allclose(self._stage.view.position, locked.camera_position or (), rtol=0, atol=1e-6):
                return self._stage
        return self._rebuilt(shown.objects, locked)

    def _rebuilt(self, objects: list[Any], options: Options) -> Stage:
        if self._stage is None:
            self._stage = self._cleanup.enter_context(Stage.build(objects, options))
        else:
            self._stage.update(options, objects)
        return self._stage

    def _shot(self, stage: Stage, shown: Shown) -> Shot:
        options = stage.options
        setting = repr((options, stage.view, f"{stage.lux:.4g}", stage.studio_lux, find_device(options.device)))
        paths = []
        for frame in self._job.frames:
            key = store.key_of(fingerprints.of_program(), shown.fingerprint, setting, str(frame))
            if not self._cache.has(key):
                with self._progress.following_cycles():
                    self._cache.put(key, render_picture(stage, frame))
                self._rendered.add(key)
            self._progress.count(reused=key not in self._rendered)
            paths.append(self._cache.path(key))
        return Shot(tuple(paths), stage.lux)


@contextmanager
def _plain_block() -> Iterator[Any]:
    """Only its extent is needed: two opposite corners."""
    mesh = bpy.data.meshes.new("Block")
    mesh.from_pydata([(0, -1, 0), (1, 0, 1)], [], [])
    block = bpy.data.objects.new("Block", mesh)
    try:
        yield block
    finally:
        bpy.data.batch_remove([block, mesh])
