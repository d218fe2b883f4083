"""Firepits, whose logs show whether they have fuel. After BEFirepit and BECharcoalPit."""

from ...formats.locations import GAME
from ...shapes.matrices import translation
from ..block_class import BlockClass, Plain, model_transform, moved
from ..composite_shapes import CompositeShape
from ..pieces import Piece
from ..states import State
from .holding import as_built

_CLOSED_POT = [
    (CompositeShape(f"{GAME}:block/clay/pot-{name}"), y / 16) for name, y in (("opened-empty", 1), ("part-lid", 6.5))
]
_MODELS = ("normal", "spit", "wide")


class Firepit(BlockClass):
    names = ("class:blockfirepit",)
    reads = ("inventory",)

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        stage = self.appearance.variant.parts.get("burnstate", "")
        if not state.is_saved or not stage or "construct" in self.appearance.code:
            return plain()
        pieces, model = [], "normal"
        if stack := state.stack(self.appearance, 1) or state.stack(self.appearance, 2):
            is_pot = stack.held.fields.text("class").lower() in ("blockcookingcontainer", "blockcookedcontainer")
            if is_pot and "1" in state.slots():  # It is on the boil, under its lid.
                pieces, model = [Piece(stack.held, shape, translation((0, y, 0))) for shape, y in _CLOSED_POT], "wide"
            elif is_pot:
                pieces, model = moved(self.draw(stack), translation((0, 1 / 16, 0))), "wide"
            elif cooking := stack.held.attributes.child("inFirePitProps"):  # Nothing else shows.
                model = State({"model": cooking.text("useFirepitModel").lower()}).one_of("model", _MODELS)
                lift = 0.6 if stack.held.variant.kind == "item" else -1 / 16 * (stage != "lit" and model != "spit")
                place = translation((0, lift, 0)) @ model_transform(cooking.child("transform"))
                pieces = moved(as_built(self, stack), place)
        stage = "extinct" if stage == "cold" and "0" not in state.slots() else stage
        return [self.shape(f"{GAME}:block/wood/firepit/{stage}-{model}"), *pieces]


class CharcoalPit(BlockClass):
    names = ("entity:charcoalpit",)
    reads = ("lit",)

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        is_cold = "lit" in state.values and not state.flag("lit")
        return [self.shape(f"{GAME}:block/wood/firepit/cold-normal")] if is_cold else plain()
