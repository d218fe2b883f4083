"""Renders sample blocks without maps and as drafted, for the manual: python -m tools.build_draft_gallery"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from PIL import Image

from vsrtx_blender import cli
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.game.formats.png import Pixels
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.scene.loading import load
from vsrtx_blender.stage.options import Options
from vsrtx_blender.stage.output import render_picture
from vsrtx_blender.stage.staging import Stage

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "drafts.jpg"
BLOCKS = ("brick", "planks", "granite", "log", "gold")


def row(*sources: Path) -> Pixels:
    assets, tiles = open_assets(sources), []
    for block in BLOCKS:
        bpy.ops.wm.read_homefile(use_empty=True)
        options = Options(stage="studio", size=(280, 280), samples=12)
        with Stage.build(load(assets, f"sample:{block}").objects, options) as stage:
            tiles.append(render_picture(stage)[..., :3])
    return np.hstack(tiles)


def main() -> None:
    with TemporaryDirectory() as temporary:
        mod, recipes, pack = (Path(temporary, name) for name in ("mod", "recipes", "pack"))
        shutil.copytree(SAMPLE_MOD, mod, ignore=shutil.ignore_patterns("materials"))
        for call in (["draft", "-o", recipes], ["build", recipes, "-o", pack]):
            if cli.main([*map(str, call), "-a", str(mod)]):
                raise SystemExit(f"vsrtx {call[0]} failed")
        Image.fromarray(np.vstack([row(mod), row(mod, pack)])).save(PICTURE, quality=88, subsampling=0)


if __name__ == "__main__":
    main()
