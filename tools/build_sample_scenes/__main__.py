"""Builds the sample scenes. Run it on the oldest supported Blender, so that every supported one can open them."""

import argparse

from PIL import Image

from vsrtx_blender.files import replacing
from vsrtx_blender.stage.output import render_picture

from .scenes import LAYOUTS, SCENES, build_scene, save_scene

_PICTURES = SCENES.parent / "docs" / "images"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.build_sample_scenes", description=__doc__)
    parser.add_argument("--scene", action="append", choices=LAYOUTS, help="default: all")
    parser.add_argument("--pictures", action="store_true", help="also render docs/images/scene-*.jpg")
    args = parser.parse_args()
    for name in args.scene or LAYOUTS:
        stage = build_scene(name)
        save_scene(stage, SCENES / f"{name}.blend")
        if args.pictures:
            with replacing(_PICTURES / f"scene-{name}.jpg") as draft:
                # Chroma at full size keeps the texels' edges.
                Image.fromarray(render_picture(stage)[..., :3]).save(draft, quality=90, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
