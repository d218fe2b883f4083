"""An invented game in the proportions of 1.18, for benchmarks of whole-game work.

It has 12,300 variants of 620 types, 470 kinds of clutter,
3,300 shapes of 54,000 elements, and 2,900 textures, of which most have few faces and a few have thousands.
"""

import json
import random
from pathlib import Path
from typing import Any

import numpy as np

from vsrtx_blender.game.formats import png

from .generated_game import ATTRIBUTES, ROCKS, large_shape, write_files, write_game

_TYPE = """{
    code: "%s",
    variantgroups: [{ loadFromProperties: "block/rock" }, { code: "side", states: %s }],
    skipVariants: ["*-unused-*"],
    attributes: { %s },
    %s,
}"""
_TURNS = {"*-n": 0, "*-e": 270, "*-s": 180, "*-w": 90}
_SIDES = [32] * 16 + [16, 48, 64, 128]  # about as in the game
_TEXTURES, _SHAPES, _CLUTTER = 2_900, 3_300, 470
_COMMON = 40  # pictures, such as planks and iron, that most shapes name
_WORDS = ("stone/rock", "stone/brick", "wood/planks", "metal/plate", "cloth/linen", "plant/fern", "soil/sand", "misc")


def write_whole_game(folder: Path) -> Path:
    write_game(folder, textures=0, shapes=0, types=0)
    chance = random.Random(0)
    files = {f"textures/{_texture(index)}.png": png.encode(_picture(index)) for index in range(_TEXTURES)}
    files |= {f"shapes/block/s{index}.json": _shape(index, chance) for index in range(_SHAPES)}
    files |= {f"blocktypes/b{index}.json": _block(index) for index in range(390)}
    files |= {f"itemtypes/i{index}.json": _item(index) for index in range(230)}
    files["blocktypes/clutter.json"] = _clutter()
    pot = {"code": "pot", "class": "BlockPlantContainer", "attributes": {"plantContainerSize": "small"}}
    files["blocktypes/pot.json"] = json.dumps(pot).encode()
    write_files(folder, files)
    return folder


def _texture(index: int) -> str:
    """Four alternates have each name."""
    group = index % _TEXTURES // 4
    return f"block/{_WORDS[group % len(_WORDS)]}/t{group}-{index % 4}"


def _picture(index: int) -> png.Pixels:
    """Grain. A quarter are palette swaps, a quarter have mortar, and two in five have holes."""
    layout = index - (index % 4 == 3)
    chance, side = np.random.default_rng(layout), _SIDES[index // 4 * 7 % len(_SIDES)]
    tones = chance.integers(0, 40, (side // 4, side // 4)).repeat(4, 0).repeat(4, 1) + chance.integers(
        0, 24, (side, side)
    )
    if index // 4 % 4 == 1:
        tones[::8] = tones[:, chance.integers(16) :: 16] = -40
    pixels = np.full((side, side, 4), 255, np.uint8)
    pixels[..., :3] = tones[..., None] + np.random.default_rng(index).integers(70, 130, 3)
    pixels[-side // 4 :, : side // 2, 3] *= np.uint8(index // 4 % 5 > 1)
    return pixels


def _shape(index: int, chance: random.Random) -> bytes:
    shape = large_shape(chance.choice([3, 6, 13, 24, 36]), index)
    for element in shape["elements"][:1] if index % 3 else ():  # Most pictures are drawn whole somewhere.
        element["faces"]["up"]["uv"] = [0, 0, 16, 16]
    shape["textures"] = {"a": _texture(index), "b": _texture(chance.randrange(_COMMON))}
    return json.dumps(shape, indent="\t").encode()


def _clutter() -> bytes:
    """The longest type file. As the real one has, it has a number with a leading zero, so it takes the slow reader."""
    turn = "{ translation: { x: -0.6, y: 0.15, z: 0.8 }, rotation: { x: -2, y: -53, z: 90 }, scale: 1.48 }"
    fields = f"colSelBoxes: [{{ x1: 0, y1: 0, z1: 0, x2: 1, y2: 01, z2: 1 }}], tpTf: {turn}"
    kinds = ",\n".join(f'{{ code: "s{_SHAPES - 1 - index}", {fields} }}' for index in range(_CLUTTER))
    attributes = f'{{ shapeBasePath: "block", types: [{kinds}] }}'
    return f'{{ code: "junk", class: "BlockClutter", attributes: {attributes} }}'.encode()


def _block(index: int) -> bytes:
    """Most variants have a shape and textures of their own by ByType, many with alternates."""
    shapes = [{"base": f"block/s{(index * 5 + step) % (_SHAPES - _CLUTTER)}"} for step in range(5)]
    pictures = [_texture(index * 5 + step) for step in range(5)]
    fields: dict[str, Any] = {
        "shapeByType": {
            f"*-{rock}-*": shape | {"rotateYByType": _TURNS, "alternates": [{"rotateY": 90}, shapes[0]][: index % 3]}
            for rock, shape in zip(ROCKS, shapes, strict=True)
        },
        "texturesByType": {
            f"@.*-{rock}-.*" if index % 10 == 0 else f"*-{rock}-*": {
                "a": {"base": path[:-1] + "*" if index % 2 else path}
            }
            for rock, path in zip(ROCKS, pictures, strict=True)
        },
    }
    fields |= {"renderpass": "OpaqueNoCull"} if index % 30 else {}  # The game hardly ever draws holes as opaque.
    return _type(f"b{index}", ["n", "e", "s", "w", "up"][: 5 - (index % 4 == 0)], fields, index)


def _item(index: int) -> bytes:
    shapes = {f"*-{rock}-*": {"base": f"block/s{1_950 + index * 4 + step % 4}"} for step, rock in enumerate(ROCKS)}
    return _type(f"i{index}", ["raw", "cut", "worn"][: 3 - (index % 3 == 0)], {"shapeByType": shapes}, index)


def _type(code: str, states: list[str], fields: dict[str, Any], index: int) -> bytes:
    """One in ten repeats a key, which only the game's own dialect reads right, and a few are plants for pots."""
    attributes = ATTRIBUTES + ", weight: 1, weight: 2" * (index % 10 == 0)
    attributes += ", plantContainable: { smallContainer: {} }" * (index % 25 == 1)
    return (_TYPE % (code, json.dumps(states), attributes, json.dumps(fields, indent=1)[1:-1])).encode()
