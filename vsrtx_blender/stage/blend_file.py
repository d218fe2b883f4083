"""Saves a stage as an ordinary .blend of its own.

Blender can write part of the open file only as a library, which has no window and opens with a warning. So a second
Blender opens that, turns to the stage and saves it.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import bpy

from ..files import replacing
from ..problems import VsrtxError
from ..scene.linked_data import open_part, write_part
from ..scene.working_copy import store
from . import second_blender
from .viewport import match_render

_LIBRARY, _SCENE_NAME, _RESULT = "library.blend", "scene.txt", "stage.blend"


def save_blend(scene: bpy.types.Scene, path: Path) -> None:
    with replacing(path) as draft, tempfile.TemporaryDirectory(prefix="vsrtx-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        write_part(folder / _LIBRARY, {scene, *store.datablocks()})
        (folder / _SCENE_NAME).write_text(scene.name, encoding="utf-8")
        command, environment = second_blender.command("stage.blend_file"), second_blender.environment(folder)
        ended = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if not (folder / _RESULT).exists():
            cause = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2][:300]
            message = f"was not saved: a second Blender stopped ({cause}). Free some memory and disk space."
            raise VsrtxError(message, file=str(path), code="unwritable")
        shutil.copyfile(folder / _RESULT, draft)


def main() -> None:
    """The second Blender's side."""
    folder = second_blender.shared_folder()
    open_part(folder / _LIBRARY)
    data: Any = bpy.data
    stage = data.scenes[(folder / _SCENE_NAME).read_text(encoding="utf-8"), None]
    for window in data.window_managers[0].windows:
        window.scene = stage
    for area in (area for screen in data.screens for area in screen.areas if area.type == "VIEW_3D"):
        area.spaces.active.region_3d.view_perspective = "CAMERA"
        match_render(area.spaces.active)
    # The artist's own scene comes along, since the stage points back to it.
    data.batch_remove([scene for scene in data.scenes if scene != stage])
    data.orphans_purge(do_recursive=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / _RESULT), compress=True, relative_remap=False)
