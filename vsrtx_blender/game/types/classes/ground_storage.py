"""Things put down on the ground, singly or in a stack. After BEGroundStorage and BEContainerDisplay."""

import math

from ...formats.fields import Fields
from ...formats.locations import domain_of, qualified
from ...mods.assets import Assets
from ...shapes.elements import ElementFilter
from ...shapes.matrices import translation
from ..appearance import Appearance
from ..block_class import BlockClass, Plain, first_of, moved
from ..blocks import appearance_of
from ..catalogue import Catalogue
from ..composite_shapes import CompositeShape
from ..looks import Look
from ..pieces import Piece
from ..states import Stack, State
from ..texture_codes import TextureCodes
from ..traits import traits_of
from .holding import displayed, find_thing

_HALVES = ((-0.25, 0, 0), (0.25, 0, 0))
_PLACES = {
    "halves": _HALVES,
    "wallhalves": _HALVES,
    "quadrants": ((-0.25, 0, -0.25), (-0.25, 0, 0.25), (0.25, 0, -0.25), (0.25, 0, 0.25)),
}
_LAYOUTS = ("singlecenter", "halves", "wallhalves", "quadrants", "stacking", "messy12")


class GroundStorage(BlockClass):
    names = ("class:blockgroundstorage",)
    choices = ("holds",)
    reads = ("meshAngle", "inventory", "overrideLayout")

    def options(self, look: Look) -> dict[str, list[str]]:
        """Anything else that can be put down looks there as it does by itself."""
        return {"holds": list(self.assets.derived(_stackable))}

    def default_look(self) -> Look:
        return {}

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        stacks = [state.stack(self.appearance, slot) for slot in range(4)]
        if not state.is_saved and (code := state.text("holds") or next(iter(self.options({})["holds"]), "")):
            held = find_thing(self.assets, code)
            if held is None:
                return self.unknown(state, "holds", self.options({})["holds"])
            stacks = [Stack(held, _storage(held).integer("stackingCapacity", 1), State({}))]
        if (first := next(filter(None, stacks), None)) is None:
            return []
        layout = _layout(first.held)
        if "overrideLayout" in state.values:
            layout = state.one_of("overrideLayout", _LAYOUTS)
        if layout == "stacking" and _storage(first.held).has("stackingModel"):
            return moved([self._pile(first)], state.turn("meshAngle"))
        if layout == "messy12" and first.size > 1:
            state.left_out.append("all but one of a scattered heap")
        places = zip(stacks, _PLACES.get(layout, [(0, 0, 0)]), strict=False)
        singles = ((displayed(self, stack, "groundStorageTransform"), place) for stack, place in places if stack)
        pieces = [piece.moved(translation(place)) for single, place in singles for piece in single]
        return moved(pieces, state.turn("meshAngle"))

    def _pile(self, stack: Stack) -> Piece:
        storage, domain = _storage(stack.held), domain_of(stack.held.code)
        per_model = max(storage.integer("itemsPerModel", storage.integer("transferQuantity", 1)), 1)
        # Before 1.21 there was only the ratio.
        cuboids = storage.integer("cuboidsPerModel", round(per_model * storage.number("modelItemsToStackSizeRatio", 1)))
        quantity = ElementFilter(max(cuboids * math.ceil(stack.size / per_model), 1))
        shape = CompositeShape(qualified(storage.text("stackingModel"), domain), filter=quantity)
        textures = Fields([{"textures": storage.value("stackingTextures")}], storage.context)
        stacked, own = TextureCodes(self.assets, textures, domain).own, stack.held.textures.own
        return Piece(stack.held, shape, textures=first_of(stacked, own, lambda _: own("all")))


def _storage(held: Appearance) -> Fields:
    return held.behaviour("groundstorable") or Fields([])


def _layout(held: Appearance) -> str:
    return State({"layout": _storage(held).text("layout").lower()}).one_of("layout", _LAYOUTS)


def _stackable(assets: Assets) -> dict[str, None]:
    catalogue, codes = assets.derived(Catalogue), {}
    for found in (found for kind in ("item", "block") for found in catalogue.types(kind)):
        behaviours = [value for key, value in found.document.items() if key.lower().startswith("behaviors")]
        if "behaviour:groundstorable" in traits_of(found) and "stackingmodel" in str(behaviours).lower():
            wearers = (appearance_of(assets, variant) for variant in found.variants.values())
            codes.update(
                dict.fromkeys(appearance.code for appearance in wearers if _storage(appearance).has("stackingModel"))
            )
    return codes
