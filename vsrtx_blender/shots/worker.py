"""The second Blender's side of a background job. The two talk through files in one folder."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import bpy

from ..files import write_atomically
from ..problems import VsrtxError
from ..scene.linked_data import open_part
from ..scene.working_copy.plain_data import from_plain, to_plain
from ..stage.second_blender import shared_folder
from .job import Job
from .progress import Status
from .running import run

REQUEST, COPY, STATUS, RESULT, HELD = "request.json", "copy.blend", "status.jsonl", "result.json", "held"


def main() -> None:
    if sys.platform != "win32":
        os.nice(5)  # the artist's brush comes first
    folder = shared_folder()
    request = json.loads((folder / REQUEST).read_text(encoding="utf-8"))
    open_part(folder / COPY, load_ui=False)
    context: Any = bpy.context
    context.preferences.addons["cycles"].preferences.compute_device_type = request["backend"]
    with (folder / STATUS).open("w", buffering=1, encoding="utf-8") as statuses:

        def report(status: Status) -> None:
            if _is_orphaned(folder, request["parent"]):
                os._exit(1)  # an exception would not stop Cycles
            statuses.write(json.dumps(to_plain(status)) + "\n")

        try:
            result = {"outcome": to_plain(run(from_plain(Job, request["job"]), report))}
        except VsrtxError as error:
            result = {"error": {"message": error.message, "file": error.file, "code": error.code}}
    write_atomically(folder / RESULT, json.dumps(result).encode())


def _is_orphaned(folder: Path, parent: int) -> bool:
    """Whether the first Blender has gone, even by a crash."""
    if sys.platform != "win32":
        return os.getppid() != parent
    try:
        (folder / HELD).unlink(missing_ok=True)  # Windows refuses while the first Blender has it open
    except PermissionError:
        return False
    return True
