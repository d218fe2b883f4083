"""What a texture's path says it is made of."""

import re
from dataclasses import dataclass
from typing import Literal

from ...contract.fallback import in_metal_family

Relief = Literal["none", "soft", "grain", "joints"]


@dataclass(frozen=True)
class Family:
    finish: str  # empty where nothing is known
    relief: Relief
    words: str = ""  # one of four letters or more also counts inside a longer word, as in "wornsteelplate"

    def named_in(self, words: list[str]) -> bool:
        return any(own == word or (len(own) > 3 and own in word) for own in self.words.split() for word in words)


_FALSE_FRIENDS = re.compile(
    "marigold|golden|goldfi|silver(?:y|weed|fish|back)|copperhead|brassica|environ|leader|textile|reptile|gridiron"
)

UNKNOWN = Family("", "soft")
_IRON = Family("iron", "joints", "iron metal lead zinc bismuth machinery chain")
_LIQUID = Family("glaze", "none", "liquid")

# These folders outrank any word in a name: a copper beech is no metal, nor is a silver tabby.
_REALMS = (
    _LIQUID,
    Family("leaf", "soft", "plant leaves herbs flower crop mushroom"),
    Family("food", "soft", "food fruit meat"),
    Family("bark", "soft", "seeds"),
    Family("", "none", "entity"),
)
# The first that is named wins, so a coating comes before what it coats, and "ironwood" is wood.
_SUBSTANCES = (
    Family("paint", "joints", "painted"),
    Family("glaze", "none", "glass glazed porcelain potion bottle"),
    Family("bark", "grain", "bark log"),
    Family("wood", "grain", "wood plank oak pine birch maple acacia bamboo board"),
    Family("polished-stone", "joints", "polished"),
    Family("brick", "joints", "brick tile shingle"),
    Family("gem", "none", "gem crystal diamond emerald"),
    Family("stone", "joints", "cobble ashlar"),
    Family("stone", "grain", "stone rock granite basalt andesite slate ore flint"),
    Family("gold", "joints", "gold silver electrum"),
    Family("copper", "joints", "copper bronze brass"),
    Family("steel", "joints", "steel tin nickel titanium platinum"),
    _IRON,
    Family("concrete", "grain", "concrete asphalt"),
    Family("plaster", "soft", "plaster daub chalk"),
    Family("clay", "soft", "clay ceramic pottery"),
    Family("soil", "grain", "soil dirt mud peat coal ash"),
    Family("sand", "soft", "sand gravel snow"),
    Family("leather", "soft", "leather hide"),
    Family("fur", "soft", "fur wool pelt feather"),
    Family("cloth", "soft", "cloth linen rope fabric"),
    Family("paper", "none", "paper parchment card playingcard"),
    Family("bone", "soft", "bone antler"),
    Family("wax", "none", "wax candle"),
    Family("leaf", "soft", "leaf leaves grass moss fern reed weed"),
)


def family_of(texture: str) -> Family:
    """The file's own name counts before its folders, and a nearer folder before one further out."""
    path = _FALSE_FRIENDS.sub("", texture.partition(":")[2])
    *folders, name = (re.findall("[a-z]+", part) for part in path.split("/"))
    if not in_metal_family(texture):
        for realm in _REALMS:
            if any(realm.named_in(words) for words in folders):
                return realm
    named = (family for words in (name, *reversed(folders)) for family in _SUBSTANCES if family.named_in(words))
    return next(named, UNKNOWN)
