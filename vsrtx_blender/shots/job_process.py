"""Runs a job in a second Blender, on a copy of what it needs, so that the artist's own stays free and untouched."""

import json
import logging
import os
import subprocess
import tempfile
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import bpy

from ..problems import VsrtxError
from ..scene.linked_data import write_part
from ..scene.working_copy import store
from ..scene.working_copy.plain_data import from_plain, to_plain
from ..stage.second_blender import command, environment
from . import worker
from .job import Job
from .progress import Status
from .running import Outcome


class BackgroundJob:
    """Starts at once. Ask `status` while `is_running`, then take the `outcome`; or `cancel`."""

    def __init__(self, job: Job) -> None:
        job.check()
        self.job = job
        self.status = Status()
        self._scratch = tempfile.TemporaryDirectory(prefix="vsrtx-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name)
        try:
            self._write_request()
            self._held = (self._folder / worker.HELD).open("wb")
            with (self._folder / "log").open("wb") as log:
                arguments, variables = command("shots.worker"), environment(self._folder)
                self._process = subprocess.Popen(arguments, env=variables, stdin=DEVNULL, stdout=log, stderr=log)
        except OSError as error:
            self._scratch.cleanup()
            message = f"A second Blender could not be started ({error}). Free some memory and disk space."
            raise VsrtxError(message, code="render-failed") from error

    def is_running(self) -> bool:
        """Also brings `status` up to date."""
        running = self._process.poll() is None
        if (file := self._folder / worker.STATUS).exists():
            for line in file.read_text(encoding="utf-8").split("\n")[-2:-1]:  # the last whole one
                self.status = from_plain(Status, json.loads(line))
        return running

    def outcome(self) -> Outcome:
        """Waits for it. Raises VsrtxError if nothing was written."""
        try:
            self._process.wait()
            if not (file := self._folder / worker.RESULT).exists():
                raise VsrtxError(self._failure_message(), code="render-failed")
            result = json.loads(file.read_text(encoding="utf-8"))
        finally:
            self.cancel()
        if "error" in result:
            raise VsrtxError(**result["error"])
        return from_plain(Outcome, result["outcome"])

    def cancel(self) -> None:
        """Finished shots stay in the cache."""
        self._process.kill()
        self._process.wait()
        self._held.close()
        self._scratch.cleanup()

    def _write_request(self) -> None:
        names = {name for subject in self.job.subjects for name in subject.objects}
        objects = [thing for thing in bpy.data.objects if thing.name_full in names]
        for thing in objects:
            if thing.mode == "EDIT":
                thing.update_from_editmode()
        write_part(self._folder / worker.COPY, {*objects, *store.datablocks()})
        context: Any = bpy.context
        cycles = context.preferences.addons.get("cycles")
        backend = cycles.preferences.compute_device_type if cycles else "NONE"
        request = {"job": to_plain(self.job), "backend": backend, "parent": os.getpid()}
        (self._folder / worker.REQUEST).write_text(json.dumps(request), encoding="utf-8")

    def _failure_message(self) -> str:
        lines = (self._folder / "log").read_text(encoding="utf-8", errors="replace").strip().splitlines()
        logging.getLogger(__name__).error("The rendering Blender stopped:\n%s", "\n".join(lines[-30:]))
        cause = lines[-1][:300] if lines else f"exit code {self._process.returncode}"
        return f"The rendering Blender stopped ({cause}). Try again, or a smaller size: finished shots are kept."
