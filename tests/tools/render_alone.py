"""Run as a script, with no add-on to import: renders each .blend in the working folder to a PNG beside it."""

import importlib.util
import sys
from pathlib import Path

import bpy

SIZE, SAMPLES, FRAME = (48, 27), 4, 9  # not the saved frame, so that the drivers have to run


def render_small(scene, path):
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.device = SAMPLES, False, "CPU"
    scene.frame_set(FRAME)
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True, scene=scene.name)


if __name__ == "__main__":
    sys.modules["vsrtx_blender"] = None  # an installed copy is out of reach too
    assert importlib.util.find_spec("vsrtx_blender") is None
    bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    for file in Path.cwd().glob("*.blend"):
        bpy.ops.wm.open_mainfile(filepath=str(file), use_scripts=False)
        render_small(bpy.context.scene, file.with_suffix(".png"))
        assert not bpy.app.autoexec_fail, f"{file.name} needs Python: {bpy.app.autoexec_fail_message}"
        assert not bpy.utils.blend_paths(), f"{file.name} needs {bpy.utils.blend_paths()}"
