"""Dry stone walls lose their cap under another fence. After BlockFenceStackAware."""

from dataclasses import replace

from ...shapes.primitives import UP
from ..block_class import BlockClass, Plain
from ..looks import Look
from ..pieces import Piece
from ..states import State


class StackedFence(BlockClass):
    names = ("class:blockfencestackaware",)
    choices = ("top",)
    reads_neighbours = (UP,)

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"top": ["true", "false"]}

    def looks(self) -> list[Look]:
        return [{"top": "false"}]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        above = state.site.beside[UP] if state.site else None
        if state.flag("top") and not (above and above.fields.text("class").lower().startswith("blockfence")):
            return plain()
        shape = self.appearance.shapes[0]
        return [Piece(self.appearance, replace(shape, base=shape.base.replace("-top", "")))]
