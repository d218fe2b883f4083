"""Our own substitutes for the plain game files that mods lean on. They are used only when no game is loaded."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..formats import png
from .origins import Origin

NOTICE = (
    "No game is loaded, so textures and shapes that mods borrow from it are missing, and basic shapes, variant "
    "lists and plant tints are VSRTX's own stand-ins."
)

_SIDES = ("north", "east", "south", "west", "up", "down")
_Box = tuple[int, int, int, int, int, int]
_SHAPES: dict[str, list[_Box]] = {
    "cube": [(0, 0, 0, 16, 16, 16)],
    "invisible": [],
    "nothing": [],
    "slab/slab-down": [(0, 0, 0, 16, 8, 16)],
    "slab/slab-up": [(0, 8, 0, 16, 16, 16)],
    "slab/slab-north": [(0, 0, 0, 16, 16, 8)],
    "slab/slab-east": [(8, 0, 0, 16, 16, 16)],
    "slab/slab-south": [(0, 0, 8, 16, 16, 16)],
    "slab/slab-west": [(0, 0, 0, 8, 16, 16)],
    "stairs/normal": [(0, 0, 0, 16, 8, 16), (0, 8, 0, 16, 16, 8)],
    **{f"layers/{height}voxel": [(0, 0, 0, 16, height, 16)] for height in range(1, 16)},
}
_PROPERTIES = {
    "abstract/horizontalorientation": "north east south west",
    "abstract/verticalorientation": "up down",
    "block/wood": "birch oak maple pine acacia kapok baldcypress larch redwood ebony walnut purpleheart",
    "block/rock": "andesite chalk chert conglomerate limestone claystone granite sandstone shale basalt peridotite "
    "phyllite slate bauxite",
    "block/metal": "bismuth bismuthbronze blackbronze brass chromium copper cupronickel electrum gold iron "
    "meteoriciron lead molybdochalkos platinum nickel silver stainlesssteel steel tin tinbronze titanium uranium zinc",
    "block/fruit": "blueberry cranberry redcurrant whitecurrant blackcurrant saguaro pineapple redapple pinkapple "
    "yellowapple cherry peach pear orange mango breadfruit lychee pomegranate",
    "block/flower": "catmint cornflower forgetmenot edelweiss heather horsetail orangemallow wilddaisy westerngorse "
    "cowparsley goldenpoppy lilyofthevalley woad",
}
_Rgb = tuple[int, int, int]
# Climate maps run cold to hot across and dry to wet down; season maps run through the year.
_SEASONS: list[_Rgb] = [(150, 140, 105), (140, 185, 80), (115, 165, 65), (200, 150, 60), (150, 140, 105)]
_TINTS: dict[str, list[list[_Rgb]]] = {
    "planttint": [[(150, 165, 125), (205, 185, 95)], [(95, 155, 105), (95, 180, 45)]],
    "watertint": [[(105, 145, 195), (105, 175, 200)], [(80, 125, 185), (80, 170, 185)]],
    "seasons/grasstint": [_SEASONS, _SEASONS],
    "seasons/foliagetint": [_SEASONS, _SEASONS],
}
COLOUR_MAPS = [
    {"code": code, "texture": {"base": f"environment/{picture}"}}
    for code, picture in zip(
        ("climatePlantTint", "climateWaterTint", "seasonalGrass", "seasonalFoliage"), _TINTS, strict=True
    )
]


@cache
def stand_in_origin() -> Origin:
    makers: dict[str, Callable[[], bytes]] = {
        "textures/unknown.png": _checker,
        "shapes/block/basic/cross.json": _cross,
        **{f"shapes/block/basic/{name}.json": partial(_shape, boxes) for name, boxes in _SHAPES.items()},
        **{f"worldproperties/{name}.json": partial(_property, name) for name in _PROPERTIES},
        **{f"textures/environment/{name}.png": partial(_gradient, stops) for name, stops in _TINTS.items()},
    }
    return Origin(Path("VSRTX stand-ins"), {f"game:{name}": name for name in makers}, lambda name: makers[name]())


def _json(document: Any) -> bytes:
    return json.dumps(document).encode()


def _shape(boxes: list[_Box]) -> bytes:
    return _json({"elements": [_element(box) for box in boxes]})


def _element(box: _Box) -> dict[str, Any]:
    x1, y1, z1, x2, y2, z2 = box
    rectangles = (
        (16 - x2, 16 - y2, 16 - x1, 16 - y1),
        (16 - z2, 16 - y2, 16 - z1, 16 - y1),
        (x1, 16 - y2, x2, 16 - y1),
        (z1, 16 - y2, z2, 16 - y1),
        (x1, z1, x2, z2),
        (16 - x2, z1, 16 - x1, z2),
    )
    faces = {side: {"texture": f"#{side}", "uv": list(uv)} for side, uv in zip(_SIDES, rectangles, strict=True)}
    return {"name": "Cube", "from": list(box[:3]), "to": list(box[3:]), "faces": faces}


def _cross() -> bytes:
    sheet = {"name": "Sheet", "from": [0, 0, 8], "to": [16, 16, 8], "rotationOrigin": [8, 0, 8]}
    turns = {"north": 45, "south": -45}
    sheets = [sheet | {"rotationY": turn, "faces": {side: {"texture": f"#{side}"}}} for side, turn in turns.items()]
    return _json({"elements": sheets})


def _property(name: str) -> bytes:
    return _json({"code": name.partition("/")[2], "variants": [{"code": code} for code in _PROPERTIES[name].split()]})


def _checker() -> bytes:
    squares = (np.indices((32, 32)) // 8).sum(axis=0) % 2
    return png.encode(np.array([(255, 0, 255, 255), (40, 40, 40, 255)], np.uint8)[squares])


def _gradient(stops: list[list[_Rgb]], size: int = 64) -> bytes:
    def weights(count: int) -> Any:
        return np.maximum(0, 1 - np.abs(np.linspace(0, count - 1, size)[:, None] - np.arange(count)))

    colours = np.einsum("yr,xc,rck->yxk", weights(len(stops)), weights(len(stops[0])), np.array(stops))
    return png.encode(np.dstack([colours.round(), np.full((size, size), 255)]).astype(np.uint8))
