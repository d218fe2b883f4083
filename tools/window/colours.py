"""Checks from screenshots that the viewports show a render's colours, and times a stroke until the viewport settles.

python -m tools.window.colours --folder DIR
"""

import argparse
import json
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

from ..timing import report
from .driver import Window, add_window_flags, opened

_LIMIT = 8  # of 255
_PLACES = {"ember": (0.5, 0, 0.75), "stone": (0.5, 0, 0.25)}  # on the block's north face

_OPEN = """
import json, time
import numpy as np
from bpy_extras import object_utils, view3d_utils
from mathutils import Vector
from vsrtx_blender import api
from vsrtx_blender.stage.output import render, render_picture
from vsrtx_blender.stage.staging import Stage

bpy.data.batch_remove(list(bpy.data.objects))
assets = api.open_assets([{mod!r}])
[block] = api.load(assets, "ember:block").objects
block.select_set(True)
bpy.context.view_layer.objects.active = block
bpy.context.scene.vsrtx.stage.azimuth, bpy.context.scene.vsrtx.stage.bloom = 0, 0
bpy.context.scene.vsrtx.stage.size = 96, 72
bpy.ops.vsrtx.open_workbench()

def view():
    area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
    return area.spaces.active, next(region for region in area.regions if region.type == "WINDOW")

def on_screen(place):
    space, region = view()
    x, y = view3d_utils.location_3d_to_region_2d(region, space.region_3d, place)
    return round(region.x + x), -round(region.y + y)  # from the bottom: the window may be taller than the screen
"""
_RENDER = """
stage = Stage(bpy.context.scene)
picture = render_picture(stage)
spots = [object_utils.world_to_camera_view(stage.scene, stage.scene.camera, Vector(place)) for place in {places}]
print(json.dumps([np.median(picture[round(72 - 72 * y) - 2 :, round(96 * x) - 3 :][:5, :7, :3], (0, 1)).tolist()
                  for x, y, _ in spots]))
render(stage, {blend!r})
"""


def _write_mod(folder: Path) -> None:
    """Dark stone, whose upper half is an ember at 1,200 K."""
    home = folder / "assets" / "ember"
    m = np.full((8, 8, 4), (242, 0, 0, 255), np.uint8)
    m[:4, :, 2] = 255
    files = {
        "textures/stone.png": np.full((8, 8, 4), (70, 64, 60, 255), np.uint8),
        "materials/textures/stone_m.png": m,
        "materials/stone.json": {
            "contract": "1.17",
            "materials": {"stone": {"emissiveNits": 505, "emissiveKelvin": 1200}},
        },
        "blocktypes/block.json": {"code": "block", "drawtype": "cube", "textures": {"all": {"base": "stone"}}},
    }
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content).save(home / name)
        else:
            (home / name).write_text(json.dumps(content))


def _settle(window: Window) -> float:
    """Waits until Blender is idle, and gives the processor seconds that it has used."""
    used = [float(window.python("print(time.process_time())"))]
    while len(used) < 3 or used[-1] - used[-3] > 0.1:
        time.sleep(1)
        used.append(float(window.python("print(time.process_time())")))
    return used[-3]


def _shown(window: Window, name: str) -> list[list[float]]:
    _settle(window)
    points = json.loads(window.python(f"print(json.dumps([on_screen(place) for place in {list(_PLACES.values())}]))"))
    (screen := window.screenshot().convert("RGB")).save(window.folder / f"{name}.png")
    return [np.median(np.array(screen)[y - 6 : y + 6, x - 6 : x + 6], (0, 1)).tolist() for x, y in points]


def _stroke(window: Window, samples: int) -> float:
    window.python(f"bpy.context.scene.vsrtx.stage.samples = {samples}")
    before = _settle(window)
    window.python(f"api.edit(assets, 'ember:block').apply(roughness={0.9 + samples / 1000})")
    return _settle(window) - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_window_flags(parser)
    args = parser.parse_args()
    folder = args.folder.resolve()
    _write_mod(folder / "mod")
    blend = str(folder / "stage.blend")
    with opened(args) as (window, _):
        window.python(_OPEN.format(mod=str(folder / "mod")))
        seen = {"workbench": _shown(window, "workbench")}
        for samples in (8, 32):  # those of a plain block, and of glass or an emitter
            print(f"A stroke, to a settled viewport: {_stroke(window, samples):.1f} processor s at {samples} samples")
        window.python("view()[0].shading.type = 'MATERIAL'")
        seen["Material Preview"] = _shown(window, "preview")[:1]  # which lights the stone in its own way
        window.python("view()[0].shading.type = 'SOLID'")
        script = _RENDER.format(places=list(_PLACES.values()), blend=blend)
        rendered = json.loads(window.python(script).splitlines()[0])
        window.python(f"bpy.app.timers.register(lambda: bpy.ops.wm.open_mainfile(filepath={blend!r}) and None)")
        _settle(window)
        window.python("view()[0].shading.type = 'RENDERED'")
        seen["saved .blend"] = _shown(window, "saved")
    worst = 0.0
    for where, colours in seen.items():
        for name, colour, wanted in zip(_PLACES, colours, rendered, strict=False):
            worst = max(worst, off := float(np.abs(np.subtract(colour, wanted)).max()))
            report(f"{where}, {name}: {np.rint(colour)} for {np.rint(wanted)}", off, _LIMIT, "/255")
    return int(worst > _LIMIT)


if __name__ == "__main__":
    sys.exit(main())
