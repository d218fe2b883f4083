"""Firepits, whose logs show whether they have fuel. After BEFirepit."""

from ...formats.locations import GAME
from ...shapes.matrices import translation
from ..block_class import BlockClass, Plain, moved
from ..pieces import Piece
from ..states import State


class Firepit(BlockClass):
    names = ("class:blockfirepit",)
    reads = ("inventory",)

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        stage = self.appearance.variant.parts.get("burnstate", "")
        if not state.is_saved or not stage or "construct" in self.appearance.code:
            return plain()
        pieces, model = [], "normal"
        if stack := state.stack(self.appearance, 1) or state.stack(self.appearance, 2):
            if "container" in stack.held.fields.text("class").lower():  # a pot or a crucible
                pieces, model = moved(self.draw(stack), translation((0, 1 / 16, 0))), "wide"
            else:
                state.left_out.append("what is cooking")
        stage = "extinct" if stage == "cold" and "0" not in state.slots() else stage
        return [self.shape(f"{GAME}:block/wood/firepit/{stage}-{model}"), *pieces]
