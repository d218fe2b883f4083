"""An invented game install of any size, written in the loose style of the real one, for benchmarks."""

import json
import random
from pathlib import Path
from typing import Any

import numpy as np

from vsrtx_blender.game.formats import png
from vsrtx_blender.game.shapes.model import SIDES

ROCKS = ("granite", "basalt", "chalk", "slate", "shale")
_TYPE = """\
// Generated
{
    code: "block%(index)d", class: "Block",
    variantgroups: [
        { code: "rock", loadFromProperties: "block/rock" },
        { code: "state", states: ["plain", "cracked", "mossy", "unused"] },
    ],
    skipVariants: ["*-unused"],
    behaviors: [{ name: "Lockable" }, { name: "UnstableFalling", properties: { fallSideways: true, dust: .2 } }],
    attributes: { handbook: { groupBy: ["block%(index)d-*"] }, %(attributes)s },
    shapeByType: {
        "@.*-(cracked|mossy)": { base: "block/family%(family)d/shape%(shape)d", rotateY: 90 },
        "*": { base: "block/family%(family)d/shape%(shape)d" },
    },
    textures: { a: { base: "block/family%(family)d/texture%(texture)d" } },
    drawtype: "json", blockmaterial: "Stone", sidesolid: { all: false }, sideopaque: { all: false },
    sounds: { place: "block/rock", byTool: { Pickaxe: { hit: "block/hit", break: "block/break" } } },
    guiTransform: { translation: { x: 0, y: 0, z: 0 }, rotation: { x: -22.6, y: -135, z: 0 }, scale: 1.33 },
}
"""
ATTRIBUTES = ", ".join(f'setting{index}ByType: {{ "*-granite-*": {index}, "*": 0.5 }}' for index in range(30))
_FAMILY_SIZE = 20


def large_shape(elements: int, seed: int = 0) -> dict[str, Any]:
    """Turned boxes in small trees, with two textures; every tenth is a flat sheet."""
    chance = random.Random(seed)
    roots: list[dict[str, Any]] = []
    for index in range(elements):
        start = [round(chance.uniform(0, 2 if index % 5 else 16 * (elements / 50) ** (1 / 3)), 2) for _ in range(3)]
        size = [round(chance.uniform(0.5, 3), 1) for _ in range(3)]
        size[2] *= index % 10 != 9
        element = {
            "name": f"Cube{index}",
            "from": start,
            "to": [round(low + extent, 2) for low, extent in zip(start, size, strict=True)],
            "rotationOrigin": start,
            f"rotation{chance.choice('XYZ')}": chance.choice([0.0, 22.5, 45.0, -12.0]),
            "faces": {side: {"texture": f"#{'ab'[index % 2]}", "uv": [1.0, 2.0, 1 + size[0], 4.5]} for side in SIDES},
        }
        (roots[-1].setdefault("children", []) if index % 5 else roots).append(element)
    textures = {"a": "block/family0/texture0", "b": "block/family0/texture1"}
    return {"textureWidth": 16, "textureHeight": 16, "textures": textures, "elements": roots}


def write_game(folder: Path, *, textures: int, shapes: int, types: int) -> None:
    """Each type has 15 variants."""
    pixels = np.random.default_rng(0).integers(60, 200, (32, 32, 4), np.uint8)
    pixels[..., 3] = 255
    picture, shape = png.encode(pixels), json.dumps(large_shape(11), indent=1).encode()
    rocks = {"code": "rock", "variants": [{"code": kind} for kind in ROCKS]}
    files = {"worldproperties/block/rock.json": json.dumps(rocks).encode()}
    files |= {f"textures/block/family{index // _FAMILY_SIZE}/texture{index}.png": picture for index in range(textures)}
    files |= {f"shapes/block/family{index // _FAMILY_SIZE}/shape{index}.json": shape for index in range(shapes)}
    for index in range(types):
        values = {"index": index, "family": index // _FAMILY_SIZE, "shape": index, "texture": index}
        text = _TYPE % (values | {"attributes": ATTRIBUTES})
        files[f"blocktypes/family{index // _FAMILY_SIZE}/block{index}.json"] = text.encode()
    write_files(folder, files)


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    (folder / "assets/game").mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        file = folder / "assets/survival" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
