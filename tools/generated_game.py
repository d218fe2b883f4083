"""An invented game install of any size, written in the loose style of the real one, for benchmarks."""

import json
import random
from pathlib import Path
from typing import Any

import numpy as np

from vsrtx_blender.game.formats import png
from vsrtx_blender.game.shapes.model import SIDES

_KINDS = ("granite", "basalt", "chalk", "slate", "shale")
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
_VARIED_TYPE = """{
    code: "b%d",
    variantgroups: [{ loadFromProperties: "block/rock" }, { code: "side", states: ["n", "e", "s", "w"] }],
    attributes: { %s },
    %s,
}"""
_TURNS = {"*-n": 0, "*-e": 270, "*-s": 180, "*-w": 90}
_ATTRIBUTES = ", ".join(f'setting{index}ByType: {{ "*-granite-*": {index}, "*": 0.5 }}' for index in range(30))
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
    rocks = {"code": "rock", "variants": [{"code": kind} for kind in _KINDS]}
    files = {"worldproperties/block/rock.json": json.dumps(rocks).encode()}
    files |= {f"textures/block/family{index // _FAMILY_SIZE}/texture{index}.png": picture for index in range(textures)}
    files |= {f"shapes/block/family{index // _FAMILY_SIZE}/shape{index}.json": shape for index in range(shapes)}
    for index in range(types):
        values = {"index": index, "family": index // _FAMILY_SIZE, "shape": index, "texture": index}
        text = _TYPE % (values | {"attributes": _ATTRIBUTES})
        files[f"blocktypes/family{index // _FAMILY_SIZE}/block{index}.json"] = text.encode()
    _write(folder, files)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    (folder / "assets/game").mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        file = folder / "assets/survival" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)


def write_whole_game(folder: Path) -> Path:
    """In the proportions of 1.18: 12,300 variants of 620 types, 470 kinds of clutter, 3,300 shapes, 2,900 textures.

    As there, most variants have shapes and textures of their own by ByType, many with alternates.
    """
    write_game(folder, textures=0, shapes=0, types=0)
    chance, files = random.Random(0), {}
    for index in range(2_900):
        tones = np.random.default_rng(index).integers(0, 6, (16, 16)).repeat(2, 0).repeat(2, 1) * 20 + 60
        pixels = np.dstack([tones, tones, tones, np.full_like(tones, 255)]).astype(np.uint8)
        pixels[:4, :4, 3] *= np.uint8(index % 3 > 0)  # Holes make the validator ask who draws it.
        files[f"textures/block/t{index // 4}-{index % 4}.png"] = png.encode(pixels)
    for index in range(3_300):
        shape = large_shape(chance.choice([3, 6, 10, 20, 50]), index)
        shape["textures"] = {"a": f"block/t{index % 725}-0", "b": f"block/t{index * 7 % 725}-{index % 4}"}
        files[f"shapes/block/s{index}.json"] = json.dumps(shape, separators=(", ", ": ")).encode()
    for index in range(615):
        shapes = [{"base": f"block/s{(index * 5 + step) % 2_830}"} for step in range(5)]
        textures = [{"a": {"base": f"block/t{(index + 100 * step) % 725}-*"}} for step in range(5)]
        fields = {
            "shapeByType": {
                f"*-{kind}-*": shape | {"rotateYByType": _TURNS, "alternates": shapes[: index % 3]}
                for kind, shape in zip(_KINDS, shapes, strict=True)
            },
            "texturesByType": {f"@.*-{kind}-.*": own for kind, own in zip(_KINDS, textures, strict=True)},
        }
        files[f"blocktypes/b{index}.json"] = (_VARIED_TYPE % (index, _ATTRIBUTES, json.dumps(fields)[1:-1])).encode()
    kinds = {"shapeBasePath": "block", "types": [{"code": f"s{index}"} for index in range(2_830, 3_300)]}
    clutter = {"code": "clutter", "class": "BlockClutter", "attributes": kinds}
    files["blocktypes/clutter.json"] = json.dumps(clutter).encode()
    _write(folder, files)
    return folder
