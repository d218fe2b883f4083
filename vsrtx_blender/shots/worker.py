"""The second Blender's side of an errand. The two talk through files in one folder."""

import json
import os
import sys
import threading
from typing import Any

import bpy

from ..files import write_atomically
from ..problems import VsrtxError
from ..scene.working_copy.plain_data import from_plain, to_plain
from ..stage.second_blender import shared_folder
from .job import Job
from .progress import Status
from .running import run

REQUEST, COPY, STATUS, RESULT = "request.json", "copy.blend", "status.jsonl", "result.json"


def main() -> None:
    threading.Thread(target=_end_with_the_first_blender, daemon=True).start()
    if sys.platform != "win32":
        os.nice(5)  # the artist's brush comes first
    folder = shared_folder()
    request = json.loads((folder / REQUEST).read_text(encoding="utf-8"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / COPY), load_ui=False, use_scripts=False)
    context: Any = bpy.context
    context.preferences.addons["cycles"].preferences.compute_device_type = request["backend"]
    with (folder / STATUS).open("w", encoding="utf-8") as statuses:

        def tell(status: Status) -> None:
            print(json.dumps(to_plain(status)), file=statuses, flush=True)

        try:
            result = {"outcome": to_plain(run(from_plain(Job, request["job"]), tell))}
        except VsrtxError as error:
            result = {"error": {"message": error.message, "file": error.file, "code": error.code}}
    write_atomically(folder / RESULT, json.dumps(result).encode())


def _end_with_the_first_blender() -> None:
    """Its end of our input closes when it quits, even by a crash."""
    os.read(0, 1)
    os._exit(1)
