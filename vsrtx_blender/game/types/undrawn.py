"""What the game's classes draw and VSRTX does not, from the overrides of OnTesselation in the survival mod."""

from typing import Any

from .block_class import BlockClass
from .looks import INVENTORY, VIEW
from .states import State
from .traits import names_of, traits_of

# By trait: what it is, and the keys of a tree that hold it. With no keys, it is always there.
_UNDRAWN: dict[str, tuple[str, tuple[str, ...]]] = {}


def _list(what: str, keys: str, entities: str, classes: str = "") -> None:
    traits = [f"entity:{name}" for name in entities.split()] + [f"class:{name}" for name in classes.split()]
    _UNDRAWN.update(dict.fromkeys(traits, (what, tuple(keys.split()))))


_list("what is on display", "inventory", "shelf displaycase toolrack moldrack bookshelf omoktable")
_list("its contents", "inventory", "crock cookedcontainer meal pie")
_CONTENTS = frozenset(_UNDRAWN)  # These are drawn, unless a mod gives the block a class of its own.

_list("what is on display", "inventory", "scrollrack antlermount display mannequin resonator henbox baskettrap")
_list("its contents", "inventory contents", "oven forge bloomery condenser fruitpress")
_list("its contents or its fire", "inventory firepitConstructionStage", "boiler")
_list("its contents", "inventory contents metalContent contentsLeft contentsRight", "stonecoffin")
_list("its metal or its cracks", "contents shattered", "toolmold")
_list("its metal or its cracks", "contentsLeft contentsRight shatteredLeft shatteredRight", "ingotmold")
_list("its contents", "output materialBlockCode", "", "blocksmeltedcontainer blockpan")
_list("the piece being worked", "workItemStack", "anvil")
_list("its hammer", "hammerStack", "helvehammer")
_list("its writing", "text", "sign labeledchest")
_list("its writing", "text0 text1 text2 text3 text4 text5 text6 text7", "signpost")
_list("what covers it", "wallStack", "coverable")
_list("its fertilizer", "fertilizerOverlayStrength", "farmland soilnutrition berrybushfarmland")
_list("the form of its stage of growth", "harvestable plantedFromSeed pruned", "beehive sapling berrybush")
_list("a form that its contents decide", "", "cheese cheesecurdsbundle pitkiln clayform knappingsurface")
_list("a form that its attributes decide", "", "cropprop fruitingbushmesh tileconnector", "blockfigurehead")
_list("a form that its neighbours decide", "", "", "blocksmoothtexturetransition")
_list("parts that its code adds", "", "clutch mptransmission mpcreativerotor mparchimedesscrew rightclickconstructable")
_list(
    "parts that its code adds", "", "jonashydraulicpump jonasgasifier jonaslenstower cabinetdoors grindingwheel brake"
)
_list("textures that its attributes decide", "", "", "itemshieldfromattributes")
_list("a form that is worked in the world", "", "", "itemworkitem")
_list("a form that is worked in the world", "voxels", "", "itemironbloom")
_list("its creature's own shape", "", "", "itemcreatureinventory")
_UNDRAWN["attribute:onfarmlandshape"] = "another shape once it is planted", ()
_UNDRAWN["attribute:stepparentshapes"] = "the shapes that hang on it", ()

UNDRAWN_TRAITS = frozenset(_UNDRAWN)


def undrawn_keys(traits: set[str]) -> list[str]:
    return [key for trait in sorted(traits & UNDRAWN_TRAITS) for key in _UNDRAWN[trait][1]]


def undrawn(kind: BlockClass, state: State) -> list[str]:
    def holds(key: str) -> Any:
        return state.slots() if key == "inventory" else state.values.get(key)

    appearance = kind.appearance
    possible = traits_of(appearance.variant.type) & UNDRAWN_TRAITS
    if not possible or state.text(VIEW) == INVENTORY:  # That shape is complete.
        return []
    traits = names_of(appearance.fields)
    traits |= {trait for trait in possible if appearance.attributes.has(trait.removeprefix("attribute:"))}
    if kind.draws_contents:
        traits -= _CONTENTS
    entries = (_UNDRAWN[trait] for trait in sorted(traits & UNDRAWN_TRAITS))
    return [what for what, keys in entries if not keys or any(map(holds, keys))]
