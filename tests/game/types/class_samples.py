"""One invented type for each block class. The numbers are chosen so that a place or a turn shows in the bounds."""

import json
import struct
from dataclasses import replace
from pathlib import Path

from tests.game.parts import box, shape
from tests.trees import encoded
from vsrtx_blender.game.builds import Build, build_model
from vsrtx_blender.game.mods.assets import Assets
from vsrtx_blender.game.mods.origins import Origin


def bases(**paths):
    return {code.replace("_", "-"): {"base": path} for code, path in paths.items()}


def corner(code="a", name="box", **fields):
    """A quarter wide, half high and an eighth deep, in the north-west."""
    return box(name, (0, 0, 0), (4, 8, 2), code, **fields)


def kind(name, **fields):
    return {"class": name, "shape": {"base": "corner"}, "sideopaque": {"all": False}, **fields}


def entity(name, **fields):
    return kind("BlockGeneric", entityBehaviors=[{"name": name}], **fields)


def holder(name, **fields):
    """Only what it holds is drawn."""
    return kind("Block", entityClass=name, drawtype="empty", **fields)


def stacks(code, *attributes):
    return [{"stacks": [{"code": code, "attributes": each} for each in attributes]}]


def beam(start, end, block_id):
    def nested(number, data):
        return bytes([number << 3 | 2, len(data)]) + data

    def point(xyz):
        return b"".join(bytes([axis << 3 | 5]) + struct.pack("<f", value) for axis, value in enumerate(xyz, 1) if value)

    return nested(1, nested(1, point(start)) + nested(2, point(end)) + bytes([3 << 3, block_id]))


_SWING = {"frame": 0, "elements": {"box": {"rotationY": 90}}}
_LOGS = shape(*(box(f"log{n}", (0, n, 0), (16, n + 1, 16)) for n in range(16)))
_FOLIAGE = [box(name, code=name, children=[]) for name in ("sticks", "leaves", "blossom")]
_BONES = [box(name, (8, y, 8), (9, y + 1, 9), "seraph") for name, y in (("Hip", 8), ("Neck", 24))]
_PIE = [box(name, code=code) for name, code in (("crust regular", "dough"), ("filling", "filling"))]
_PIE += [box(f"top crust {name}", end=(16, y, 16), code="topcrust") for name, y in (("full", 20), ("square", 24))]
_STEW = [box(name, end=(16, y, 16), code=code) for name, y, code in (("broth", 9, "wet"), ("a", 12, "bits"))]
SHAPES = {
    **{
        f"block/machine/statictranslocator/{name}": shape(textures={"a": name})
        for name in ("broken", "repairstate1", "repairstate2", "repairstate3")
    },
    "stew": shape(*_STEW, box("b", end=(16, 16, 16), code="bits")),
    **{f"block/clay/pot-{name}": shape(corner(), textures={"a": name}) for name in ("opened-empty", "part-lid")},
    "block/wood/firepit/cold-wide": shape(corner(), textures={"a": "wide"}),
    **{
        f"block/food/pie/{name}": shape(box("origin", sides=(), children=[box("base", sides=(), children=_PIE)]))
        for name in ("full", "half", "quarter", "threefourths", "full-fill1")
    },
    **{f"jar/{name}": shape(corner(), textures={"a": name}) for name in ("base", "label-empty", "label-meal")},
    **{f"jar/{name}": shape(corner(), textures={"a": name}) for name in ("label-tin", "seal")},
    "block/clutter/stool-book": shape(box(start=(0, 0, 8), end=(4, 8, 12)), textures={"a": "book"}),
    "block/wood/firepit/cold-spit": shape(corner(), textures={"a": "spit"}),
    **{f"block/wood/{name}": shape(box(end=(16, 0, 16))) for name in ("crate/contents", "barrel/contents")},
    "block/wood/bucket/liquidcontents": shape(box(end=(16, 4, 16))),
    "corner": shape(corner(), animations=[{"code": "opened", "quantityframes": 1, "keyframes": [_SWING]}]),
    **dict.fromkeys(["junk/stool", "junk/pipe-veryrusted-bend", "bin-closed", "tall1", "wall"], shape(corner())),
    **dict.fromkeys(
        ["junk/back", "bin-opened", "wall-top", "block/wood/barrel/closed"], shape(box(code="b"), textures={"b": "b"})
    ),
    **dict.fromkeys(["block/wood/firewoodpile", "block/metal/ingotpile"], _LOGS),
    **{f"block/wood/firepit/{name}-normal": shape(textures={"a": name}) for name in ("cold", "extinct")},
    **{
        f"block/wood/mechanics/{name}": shape(corner(), textures={"a": name})
        for name in (
            "axle-stand-west",
            "axle-stand-east",
            "windmill-2blade",
            "toggle-stand",
            "pulverizer-base",
            "pulverizer-top",
        )
    },
    "block/wood/barrel/liquidcontents": shape(box(end=(16, 0, 16))),
    "block/basic/layers/4voxel": shape(box(end=(16, 4, 16))),
    "feed": shape(box(code="contents")),
    "beam": shape(box(start=(0, 0, 6), end=(16, 4, 10))),
    "foliage": shape(*_FOLIAGE),
    "body": shape(*_BONES, textures={"seraph": "skin"}),
    "scarf": shape(corner(stepParentName="Hip", children=[box("End", (1, 0, 0), (2, 1, 1), stepParentName="neck")])),
    "suit": shape(*(corner(name=f"On{name}", stepParentName=name) for name in ("Hip", "Neck"))),
}
_CLUTTER = {
    "shapeBasePath": "junk",
    "overrideTextureGroups": {"paint": bases(red="red")},
    "types": [
        {"code": "stool", "textureFlipCode": "a", "textureFlipGroupCode": "paint"},
        {
            "code": "lamp",
            "shapePath": "/corner",
            "rotation": {"y": 90},
            "lightHsv": [1, 2, 3],
            "textures": bases(a="wax"),
        },
        {"code": "pipe-veryrusted-bend", "randomize": False},
    ],
}
_SHELVES = {"half": {"types": [{"code": "stool"}]}, "full": {"types": [{"code": "stool"}]}}
_CRATE = {
    "defaultType": "elm",
    "types": ["elm", "ash"],
    "properties": {"*": {"shape": {"base": "bin-closed", "rotateY": 180}}},
    "labels": {"tools": {"texture": "paper", "shape": {"base": "corner"}}},
}
_TREES = {
    "base": {"textures": bases(leaves="leaf", leaves_ripe="old", sticks="twig", blossom="bloom")},
    "pear": {"texturesBasePath": "pear/"},
}
_FEED = {"code": "rye", "quantityPerFillLevel": 2, "shapesPerFillLevel": ["corner", "feed"], "textureCode": "grain"}
_PATTERNS = {"shape": {"size-big::wood-*": {"base": "wall-top"}}, "textures": {"wood-*": bases(a="{wood}", b="{wood}")}}
_STACKING = {"layout": "Stacking", "stackingModel": "block/metal/ingotpile", "stackingTextures": {"a": "tin"}}
BLOCKS = {
    "junk": kind("BlockClutter", attributes=_CLUTTER),
    "rubble": kind(
        "BlockRockTyped", attributes={"types": [{"code": "heap", "shapePath": "corner", "textures": bases(a="{rock}")}]}
    ),
    "modjunk": kind("SomeModsClass", attributes=_CLUTTER),
    "books": kind(
        "BlockClutterBookshelf",
        attributes={"shapeBasePath": "junk", "woodbackPanelShapePath": "back", "variantGroups": _SHELVES},
    ),
    "chest": kind(
        "BlockGenericTypedContainer",
        shape={"base": "corner", "rotateY": 180},
        attributes={"defaultType": "plain", "types": ["plain", "rich"], "shape": {"plain": "corner", "rich": "tall"}},
        textures=bases(plain_a="plain", rich_a="rich"),
    ),
    "urn": kind(
        "BlockGenericTypedContainer",
        attributes={"defaultType": "old", "shape": {"old": "corner", "odd": "corner"}, "rndTexNum": {"odd": 2}},
        textures={f"{name}-a": {"base": "1", "alternates": [{"base": "2"}, {"base": "3"}]} for name in ("old", "odd")},
    ),
    "crate": kind("BlockCrate", attributes=_CRATE, textures=bases(elm_a="elm", ash_a="ash", paper="paper")),
    "rack": kind(
        "BlockScrollRack",
        entityClass="ScrollRack",
        attributes={
            "types": ["stool"],
            "materials": {"states": ["ash", "elm"]},
            "shape": {"base": "junk/{type}"},
            "textures": bases(a="{material}"),
        },
    ),
    "cloth": kind("BlockTapestry", notCreativeinventoryStacksByType={"*": stacks("cloth", {"type": "hunt"})}),
    "door": entity("Door"),
    "hatch": entity("TrapDoor"),
    "pot": kind(
        "BlockPlantContainer",
        attributes={"plantContainerSize": "small", "fillHeight": 1, "filledShape": {"base": "corner"}},
    ),
    "herb": kind(
        "BlockPlant",
        attributes={"plantContainable": {"smallContainer": {"textures": bases(a="herb"), "randomRotate": False}}},
    ),
    "ground": kind("BlockGroundStorage"),
    "jug": kind(
        "Block",
        behaviors=[{"name": "GroundStorable", "properties": {"layout": "Quadrants"}}],
        attributes={
            "groundStorageTransform": {"translation": {"y": 1}},
            "randomizeInDisplayCase": False,
            "inFirePitProps": {"useFirepitModel": "Spit", "transform": {"translation": {"y": 1}}},
        },
    ),
    "logs": kind("BlockFirewoodPile"),
    "ingots": kind("BlockIngotPile", textures=bases(gold="gold", tin="tin")),
    "coal": kind("BlockCoalPile", textures=bases(ingot_tin="coal")),
    "beam": entity("SupportBeam", shape={"base": "beam"}),
    "chiseledblock": entity("SupportBeam"),
    "foliage": kind(
        "BlockDynamicTreeFoliage",
        attributes={"foliageProperties": _TREES, "shapes": {"foliage-ver": {"base": "foliage"}}},
    ),
    "barrel": kind("BlockBarrel"),
    "bucket": kind("BlockBucket"),
    "fire": kind("BlockFirepit", variantgroups=[{"code": "burnstate", "states": ["cold"]}]),
    "wall": kind("BlockFenceStackAware", shape={"base": "wall-top"}),
    "trough": kind("BlockTrough", attributes={"contentConfig": [_FEED]}, textures=bases(grain="grain")),
    "axle": entity("MPAxle", variantgroups=[{"code": "rotation", "states": ["we"]}]),
    "toggle": entity("MPToggle"),
    "mill": entity("MPWindmillRotor"),
    "crusher": kind("BlockPulverizer"),
    "shelf": holder("Shelf", shape={"base": "corner", "rotateY": 90}),
    "case": holder("DisplayCase"),
    "molds": holder("MoldRack"),
    "omok": holder("OmokTable"),
    "tools-south": holder("ToolRack"),
    "library": holder("Bookshelf") | {"class": "BlockBookshelf"},
    "anvil": kind("BlockAnvil", entityClass="Anvil"),
    "mold": kind("BlockIngotMold", entityClass="IngotMold"),
    "sign": kind(
        "BlockSign",
        entityClass="Sign",
        shape={"base": "corner", "rotateY": 180},
        variantgroups=[{"code": "attachment", "states": ["ground", "wall"]}],
    ),
    "jar": kind("BlockCrock", shape={"base": "jar/base"}),
    "bowl": kind("BlockMeal"),
    "claypot-cooked": kind(
        "BlockCookedContainer",
        attributes={"textureMapping": {"water": ["wet", "one"], "plum": ["bits", "two"]}},
        textures=bases(one="broth", two="stewed"),
    ),
    "gate": kind("Block", entityClass="StaticTranslocator"),
    "pit": kind("Block", entityClass="CharcoalPit"),
    "field": {"class": "BlockFarmland", "drawtype": "empty"},
    "cheese": kind("BlockCheese", entityClass="Cheese", shapeInventory={"base": "wall"}),
    "pie": kind("BlockPie", entityClass="Pie", variantgroups=[{"code": "state", "states": ["raw", "perfect"]}]),
    "board": kind(
        "ModBoard", textures=bases(a="plain", a_oak="oak"), creativeinventoryStacks=stacks("board", {"a": "oak"})
    ),
    "gear": kind("Block", shapeInventory={"base": "wall-top"}, texturesInventory=bases(b="held")),
    "stone": {"drawtype": "cube", "textures": bases(all="stone")},
}
ITEMS = {
    "suit": {"class": "ItemWearable", "shape": {"base": "suit"}, "textures": bases(seraph="block/transparent")},
    "scarf": {"class": "ItemWearable", "shape": {"base": "scarf"}},
    "belt": {
        "class": "ItemWearable",
        "shape": {"base": "corner"},
        "attributes": {"wearableAttachment": True},
        "textures": bases(seraph="belt"),
    },
    "ingot-tin": {
        "behaviors": [{"name": "GroundStorable", "properties": _STACKING | {"cuboidsPerModel": 2, "itemsPerModel": 3}}],
        "texture": {"base": "tin"},
    },
    "dough": {
        "attributes": {"inPieProperties": {"texture": "crust{bakeLevel}", "partType": "Crust"}},
        "texture": {"base": "dough"},
    },
    "plum": {
        "maxstacksize": 14,
        "attributes": {"inPieProperties": {"texture": "jam"}, "inContainerTexture": {"base": "plums"}},
        "texture": {"base": "plum"},
    },
    "water": {
        "attributes": {"waterTightContainerProps": {"itemsPerLitre": 100, "texture": {"base": "water"}}},
        "texture": {"base": "water"},
    },
    "pawn": {
        "shape": {"base": "corner"},
        "behaviors": [{"name": "AttributeRenderingLibrary.ShapeTexturesFromAttributes", "properties": _PATTERNS}],
        "creativeinventoryStacks": stacks(
            "pawn", {"types": {"size": "small", "wood": "ash"}}, {"types": {"size": "big", "wood": "elm"}}
        ),
    },
}
_SKIN = [
    {"code": "baseskin", "type": "texture", "variants": [{"code": name, "texture": name} for name in ("pale", "dark")]},
    {"code": "hair", "type": "shape", "shapeTemplate": {"base": "{code}"}, "variants": [{"code": "suit"}]},
    {
        "code": "haircolor",
        "type": "texture",
        "textureTarget": "a",
        "textureTemplate": "hair/{code}",
        "variants": [{"code": "red"}],
    },
]
DOCUMENTS = {
    **{f"shapes/{name}.json": document for name, document in SHAPES.items()},
    **{f"blocktypes/{code}.json": {"code": code, **fields} for code, fields in BLOCKS.items()},
    **{f"itemtypes/{code}.json": {"code": code, **fields} for code, fields in ITEMS.items()},
    "config/traderaccessories.json": {
        "shapes": {"suit": {"base": "suit"}, "gilt": {"base": "suit", "textures": {"a": "gold"}}, "empty": {}},
        "bySlot": [{"code": "chest", "shapes": ["suit", "empty"]}, {"code": "back", "shapes": ["gilt"]}],
    },
    "recipes/cooking/stew.json": {
        "code": "stew",
        "shape": {"base": "stew"},
        "ingredients": [
            {"minQuantity": 1, "maxQuantity": 1, "validStacks": [{"code": "water", "shapeElement": "broth"}]},
            *({"maxQuantity": 1, "validStacks": [{"code": "pl*", "shapeElement": name}]} for name in "ab"),
        ],
    },
    "entities/trader.json": {
        "code": "trader",
        "class": "EntityTrader",
        "client": {"shape": {"base": "body"}, "texture": {"base": "tan"}},
    },
    "entities/player.json": {
        "code": "player",
        "class": "EntityPlayer",
        "attributes": {"skinnableParts": _SKIN},
        "client": {"shape": {"base": "body"}},
    },
}
_IDS = {101: "game:herb", 102: "game:jug", 103: "game:beam", 104: "game:stone"}
_IDS |= {105: "game:pie-perfect", 106: "game:cheese", 107: "game:jar", 108: "game:claypot-cooked"}
_ITEM_IDS = {1: "game:ingot-tin", 2: "game:water", 3: "game:dough", 4: "game:plum"}


def assets_of(documents=DOCUMENTS):
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    return Assets([Origin(Path("mod"), {f"game:{name}": name for name in files}, files.__getitem__)])


def placed(assets, code, tree=None, others=None, copies=1):
    cells = [(0, 0, 2 * copy) for copy in range(copies)]
    build = Build.from_blocks(dict.fromkeys(cells, code) | (others or {}))
    trees = dict.fromkeys(cells, encoded(tree)) if tree else {}
    return build_model(assets, replace(build, codes=build.codes | _IDS, trees=trees, item_codes=_ITEM_IDS), "build")


def slots(*held):
    return {str(slot): stack for slot, stack in enumerate(held) if stack}


def holding(*held, **tree):
    return {"inventory": {"slots": slots(*held)}, **tree}
