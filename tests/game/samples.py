"""A small mod that uses every feature, and random damage to it."""

import copy
import json
from pathlib import Path

import numpy as np

from tests.game.parts import box, shape
from tests.mods import solid
from vsrtx_blender.game.formats import png
from vsrtx_blender.game.mods.assets import Assets
from vsrtx_blender.game.mods.origins import Origin
from vsrtx_blender.game.targets import KINDS, list_targets, open_target
from vsrtx_blender.game.types.blocks import find_block
from vsrtx_blender.problems import VsrtxError

_FACE = {"texture": "#a", "uv": [0, 0, 4, 4], "rotation": 90, "glow": 9, "enabled": True, "windMode": [0, 1, 1, 0]}
_CHILD = box("b", faces={"up": _FACE | {"reflectiveMode": 1}}, scaleX=2, renderPass=1, zOffset=1, shade=False)
_ROOT = box("a", sides=["up"], rotationOrigin=[1, 1, 1], rotationY=5, children=[_CHILD], stepParentName="b")
_SHAPE = {"base": "s*", "rotateY": 90, "scale": 2, "selectiveElements": ["a/*"], "quantityElements": 2}
_SHAPE |= {"overlays": [{"base": "s", "offsetX": 1}], "alternates": [{"ignoreElements": ["b"]}]}
_TEXTURE = {"base": "t*", "blendedOverlays": [{"base": "t1", "blendMode": 3}], "rotation": 90, "alpha": 200}
_TEXTURE |= {"alternates": [{"base": "t1++t1@90"}], "tiles": [{"base": "t*"}], "tilesWidth": 1}
_GROUPS = [
    {"code": "k", "states": ["a"], "loadFromProperties": "m:p", "loadFromPropertiesCombine": ["m:p"]},
    {"code": "a", "states": ["x"], "combine": "SelectiveMultiply", "onVariant": "k"},
]
DOCUMENTS = {
    "shapes/s.json": shape(_ROOT, textureWidth=16, textureSizes={"a": [8, 8]}, animations=[{"code": "x"}]),
    "worldproperties/p.json": {"code": "p", "variants": [{"code": "b"}]},
    "config/colormaps.json": [{"code": "c", "texture": {"base": "t1"}, "padding": 1, "extraFlags": 1}],
    "blocktypes/parent.json": {"enabled": False, "vertexFlags": {"glowLevel": 1, "zOffset": 1, "windMode": 1}},
    "blocktypes/b.json": {
        "code": "b",
        "enabled": True,
        "inheritFrom": "blocktypes/parent",
        "class": "BlockLantern",
        "variantgroups": _GROUPS,
        "skipVariants": ["*-z"],
        "allowedVariants": ["@b-.*"],
        "lightHsv": [1, 2, 3],
        "drawtypeByType": {"*-b": "topsoil", "*": "json"},
        "shape": _SHAPE,
        "lod0Shape": {"base": "s"},
        "textures": {"all": _TEXTURE},
        "sideopaque": {"all": False},
        "climateColorMap": "c",
        "liquidLevel": 1,
        "attributes": {"vsrtxMaterial": {"all": {"roughness": 1}}},
    },
    "itemtypes/i.json": {"code": "i", "texture": _TEXTURE},
    "entities/e.json": {"code": "e", "client": {"shape": _SHAPE, "size": 2, "texture": {"base": "t1"}}},
    "patches/p.json": [
        {
            "file": "blocktypes/b",
            "op": "addeach",
            "path": "/variantgroups/0/states/-",
            "value": ["c"],
            "side": "server",
        },
        {"file": "shapes/*", "op": "move", "fromPath": "/elements/0/children/0", "path": "/elements/0"},
        {"file": "itemtypes/i", "op": "addmerge", "path": "/texture", "value": {}, "dependsOn": [{"modid": "game"}]},
    ],
}
ODD_VALUES = [
    *(None, True, 0, -1, 300, 1e9, 1e-300, 1e300, 10**400, float("nan"), [], {}, [[]], [None], [0, 0], {"*": None}),
    *(
        "",
        "*",
        ":",
        "@(",
        "{k}",
        "#",
        "/",
        "-",
        "1_0",
        "²",
        "\0",
        "\ud800",
        "a:b:c",
        "../x",
        "inherit",
        "copy",
        "remove",
    ),
    *("/elements", "/elements/0/children/-", "/code", "t" + "9" * 5000, "blocktypes/b"),
]


def slots_in(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from slots_in(node[key])


def mutated(chance):
    """The documents with a few values replaced or removed, and a note of what was done."""
    documents, changes = json.loads(json.dumps(DOCUMENTS)), []
    for _ in range(chance.randint(1, 3)):
        slots = list(slots_in(documents))
        (holder, key), (other, other_key) = chance.choice(slots), chance.choice(slots)
        value = copy.deepcopy(chance.choice(ODD_VALUES) if chance.random() < 0.8 else other[other_key])
        changes.append((key, value))
        if chance.random() < 0.1:
            del holder[key]
        else:
            holder[key] = value
    return documents, changes


def open_everything(documents):
    """The models that open. Refusals are fine; any other exception is a fault."""
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    files["textures/t1.png"] = png.encode(solid(255))
    assets, models = Assets([Origin(Path("mod"), {f"m:{name}": name for name in files}, files.__getitem__)]), []
    for target in (target for kind in KINDS for target in list_targets(assets, kind)):
        try:
            models += [open_target(assets, target, alternate=alternate) for alternate in (0, 1)]
        except VsrtxError:
            continue
        if block := find_block(assets, target):
            assert len(block.side_opaque) == 6
            assert block.alternates >= 1
            block.tiles("up", 4, np.zeros((1, 3), int))
    for model in models:
        assert np.isfinite(model.quads.positions).all()
        assert np.isfinite(model.quads.uvs).all()
        assert model.quads.surface.max(initial=-1) < len(model.surfaces)
        assert model.quads.element.max(initial=-1) < len(model.element_names)
        # Blender and a terminal take only text that can be encoded.
        names = [model.name, *model.element_names, *map(str, model.problems)]
        "".join(names + [surface.code + surface.texture.name for surface in model.surfaces]).encode()
    return models
