"""The words that names and types use for materials, and what each says."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

Relief = Literal["none", "soft", "rough", "built", "masonry", "ore"]

METALS = ("iron", "steel", "copper", "gold", "polished-metal")  # finishes
WOODS = ("wood", "varnished-wood")
GROWN = ("leaf", "food")  # finishes


class Rank(IntEnum):
    """A higher one decides, so what a thing is comes before what it is made from."""

    OBJECT = 1  # a door is wood unless another word says otherwise
    SUBSTANCE = 2
    THING = 3  # oak bark is bark
    COATING = 4


@dataclass(frozen=True)
class Meaning:
    rank: Rank
    finish: str
    relief: Relief


_TABLE: dict[Rank, dict[tuple[str, Relief], str]] = {
    Rank.COATING: {
        ("paint", "built"): "painted enamel enameled enamelled lacquered",
        ("glaze", "built"): "glazed",
        ("polished-stone", "built"): "polished",
        ("varnished-wood", "built"): "varnished",
        ("wood", "built"): "debarked stripped",
    },
    Rank.THING: {
        ("bark", "rough"): "bark log trunk branch twig firewood driftwood",
        ("brick", "masonry"): "brick brickwork shingle masonry",
        ("stone", "masonry"): "cobble cobbled cobblestone ashlar drystone flagstone paving pavement",
        ("stone", "ore"): "ore nugget",
        ("sand", "soft"): "sand powder dust flour crushed",
        ("sand", "rough"): "gravel pebble rubble",
        ("clay", "soft"): "flowerpot planter",
        ("wood", "built"): "plank planking parquet",
        (
            "leaf",
            "soft",
        ): "leaf leaves foliage sapling seedling sprout flower sunflower blossom petal fern bush shrub vine needle"
        " plant crop herb weed seaweed kelp seagrass tallgrass lily waterlily cactus frond",
        ("food", "soft"): "bread dough pie cake meat cheese sausage soup stew meal porridge jam candy pasta dumpling",
        ("leather", "soft"): "leather hide rawhide jerkin backpack",
        ("glaze", "none"): "glass pane potion display screen gauge dial",
        ("paper", "none"): "paper parchment card playingcard scroll painting poster label",
        ("wax", "soft"): "candle",
    },
    Rank.SUBSTANCE: {
        ("wood", "built"): "wood wooden timber lumber oak pine birch maple acacia bamboo kapok larch ebony walnut"
        " cypress baldcypress purpleheart spruce cedar willow beech mahogany teak",
        ("stone", "rough"): "stone rock boulder granite basalt andesite diorite gabbro gneiss schist slate shale flint"
        " chert conglomerate peridotite phyllite bauxite kimberlite suevite scoria tuff pumice dolomite travertine"
        " sandstone claystone limestone bedrock stalactite stalagmite coral",
        ("polished-stone", "built"): "marble quartz alabaster jade calcite halite rocksalt",
        ("gem", "rough"): "obsidian",
        ("gem", "built"): "gem crystal diamond emerald ruby sapphire amethyst peridot olivine garnet topaz opal amber"
        " lapis lapislazuli ice glacier",
        ("gold", "built"): "gold silver electrum",
        ("copper", "built"): "copper bronze brass molybdochalkos",
        ("steel", "built"): "steel tin nickel cupronickel titanium platinum chromium chrome aluminium aluminum",
        ("iron", "built"): "iron metal metallic lead leaded zinc bismuth pewter solder uranium machine machinery",
        ("concrete", "built"): "concrete cement asphalt",
        ("plaster", "soft"): "plaster daub chalk stucco lime whitewash",
        ("mortar", "soft"): "mortar grout",
        ("clay", "built"): "clay ceramic pottery terracotta earthenware",
        ("glaze", "built"): "porcelain",
        ("soil", "rough"): "soil dirt earth mud peat cob compost farmland coal charcoal coke ash lignite anthracite",
        ("sand", "soft"): "snow salt",
        ("fur", "soft"): "fur wool pelt fleece feather",
        ("cloth", "soft"): "cloth linen rope twine fabric textile silk canvas burlap felt carpet rug",
        ("bark", "rough"): "hay straw thatch wicker wattle root",
        ("bone", "soft"): "bone antler horn ivory shell skull egg",
        ("wax", "soft"): "wax beeswax fat soap honey honeycomb resin pitch tar slime",
        ("paint", "built"): "rubber plastic",
        ("leaf", "soft"): "grass moss lichen reed sedge papyrus algae",
        ("food", "soft"): "food fruit berry fish mushroom fungus pumpkin melon apple carrot onion turnip cabbage potato"
        " grain spelt rye wheat rice flax seed nut",
    },
    Rank.OBJECT: {
        ("wood", "built"): "door trapdoor gate fence table chair stool bed shelf bookshelf crate chest barrel bucket"
        " ladder sign board beam trough manger cabinet stick handle press rack",
        ("iron", "built"): "anvil chain chainmail cauldron hopper chute pipe cog rail nail rivet"
        " ingot wire grate grating mesh bar boiler engine lantern bell blade plate sheet",
        ("clay", "soft"): "pot jar jug crock bowl vase urn vessel crucible mold",
        ("glaze", "none"): "bottle flask vial",
        ("brick", "masonry"): "tile tiled roof chimney",
        ("stone", "masonry"): "path road wall pillar column furnace oven kiln",
        ("bark", "rough"): "basket",
        ("cloth", "soft"): "sack bag banner clothes",
        ("wood", "soft"): "torch",
        ("", "built"): "panel frame lattice hatch chiseled chiselled carved cut slab",
    },
}
MEANINGS = {
    word: Meaning(rank, *kind)
    for rank, kinds in _TABLE.items()
    for kind, words in kinds.items()
    for word in words.split()
}

# Nothing in these folders is what its name would otherwise say: a copper beech is no metal, nor is a silver tabby.
REALMS = {
    word: Meaning(Rank.COATING, *kind)
    for kind, words in dict[tuple[str, Relief], str](
        {
            ("glaze", "none"): "liquid",
            ("leaf", "soft"): "plant leaves herb flower crop mushroom",
            ("food", "soft"): "food fruit meat",
            ("bark", "soft"): "seed",
            ("", "none"): "entity",
        }
    ).items()
    for word in words.split()
}

FIRES = frozenset(("fire", "flame", "torch", "candle", "campfire", "firepit", "wick"))
EMBERS = frozenset(("lava", "magma", "ember", "molten"))
LAMPS = frozenset(("lamp", "light", "lantern", "bulb", "glow", "glowing"))
UNLIT = frozenset(("off", "unlit", "extinct", "burnedout", "cold", "dead"))
FROSTED = frozenset(("frosted", "etched", "sandblasted"))
RUSTY = frozenset(("rust", "rusty", "rusted", "corroded"))
PATINATED = frozenset(("oxidized", "oxidised", "verdigris", "patina"))
METAL_COLOURS = frozenset(("gold", "silver", "copper", "bronze"))  # of cloth, they name its dye
_COLOURS = "black white grey gray red orange yellow green blue purple violet pink brown tan teal cyan magenta"
# These say nothing of the material, but let a run-together name be read to its end.
_OTHERS = (
    "dark pale bright deep worn aged old new raw burnt burned charred cracked broken mossy dirty clean shiny rough"
    " smooth plain cast wrought meteoric stainless blister native reinforced fired dry dried wet loose packed small"
    " large big tall short top bottom side end front back inside outside inner outer upper lower left right block"
    " stair layer pile port overlay base trim cap lit hot tool work ware"
)
WORDS = frozenset(
    (
        *MEANINGS,
        *REALMS,
        *FIRES,
        *EMBERS,
        *LAMPS,
        *UNLIT,
        *FROSTED,
        *RUSTY,
        *PATINATED,
        *_COLOURS.split(),
        *_OTHERS.split(),
    )
)
# They begin or end like a material, and are none.
FALSE_FRIENDS = frozenset(
    (
        "copperhead",
        "silverback",
        "silverside",
        "leadwort",
        "template",
        "brimstone",
        "woodpecker",
        "waterbed",
        "stonecrop",
    )
)

# A type's `blockmaterial`, and the names of its sounds, as words of the table.
TYPE_WORDS = {"chop": "wood", "plank": "wood", "saucer": "ceramic", "mantle": "rock"}
