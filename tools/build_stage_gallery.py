"""Renders the picture of every stage for the manual: python -m tools.build_stage_gallery"""

from pathlib import Path

import bpy
import numpy as np
from PIL import Image

from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.scene.loading import load
from vsrtx_blender.stage.options import Options
from vsrtx_blender.stage.output import render_picture
from vsrtx_blender.stage.staging import Stage

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "stages.jpg"
SUBJECTS = {
    "studio": "gold",
    "noon": "mossy-stone",
    "sunset": "brick",
    "night": "lantern",
    "cave": "rusty-iron",
    "backlit": "glass-stained",
    "underwater": "sandstone",
    "lava": "basalt",
    "void": "glowing-ore",
}


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    assets = open_assets([SAMPLE_MOD])
    tiles = []
    for name, block in SUBJECTS.items():
        with Stage.build(
            load(assets, f"sample:{block}").objects, Options(stage=name, size=(400, 300), samples=16)
        ) as stage:
            tiles.append(render_picture(stage)[..., :3])
    rows = [np.hstack(tiles[first : first + 3]) for first in range(0, len(tiles), 3)]
    PICTURE.parent.mkdir(exist_ok=True)
    Image.fromarray(np.vstack(rows)).save(PICTURE, quality=88, subsampling=0)


if __name__ == "__main__":
    main()
