"""What the tests of projects share."""

import json

import numpy as np
from PIL import Image

from vsrtx_blender.cli import main

A, B = "test:block/a", "test:block/b"


def bricks(shade, side=16):
    pixels = np.full((side, side, 4), (shade, shade, shade, 255), np.uint8)
    pixels[3::8, :, :3] = shade // 2
    return pixels


def start(mod, folder, *flags):
    """A project on a mod with two blocks of one layout."""
    for name, shade in (("a", 200), ("b", 120)):
        mod.cube(name, mod.texture(f"block/{name}", bricks(shade)))
    assert main(["init", str(folder), "-a", str(mod.path), "--name", "Mine", *map(str, flags)]) == 0
    return folder


def put(folder, name, texture, *steps, **fields):
    file = folder / f"{name}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"recipe": 2, "texture": texture, "steps": steps, **fields}, indent=1))
    return file


def map_in(pack, name):
    """Such as "a_m". None if the pack has none."""
    file = pack / f"assets/test/materials/textures/block/{name}.png"
    return np.array(Image.open(file)) if file.exists() else None
