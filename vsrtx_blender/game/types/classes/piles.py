"""The piles that had a block of their own before ground storage. After BEFireWoodPile and its kin."""

import math
from dataclasses import replace
from functools import cached_property

from ...formats.locations import GAME, path_of
from ..block_class import BlockClass, Plain
from ..looks import Look
from ..pieces import Piece
from ..states import State

# By class: the shape, how many items a pile holds and an element shows, and whether the item's code picks a texture.
_PILES = {
    "class:blockfirewoodpile": ("block/wood/firewoodpile", 32, 2, False),
    "class:blockpeatpile": ("block/peatpile", 32, 1, False),
    "class:blockplankpile": ("block/wood/plankpile", 48, 1, True),
    "class:blockingotpile": ("block/metal/ingotpile", 64, 1, True),
    "class:blockplatepile": ("block/metal/platepile", 16, 1, True),
}
_BURNING_GLOW = 196


class Pile(BlockClass):
    names = tuple(_PILES)
    choices = ("material",)
    reads = ("inventory",)

    @cached_property
    def _pile(self) -> tuple[str, int, int, bool]:
        return _PILES["class:" + self.appearance.fields.text("class").lower()]

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"material": self.appearance.textures.codes if self._pile[3] else []}

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        path, most, per_element, has_material = self._pile
        stack = state.stack(self.appearance, 0)
        if state.is_saved and not state.slots():
            return []
        size = min(max(next(iter(state.slots().values()))["size"], 1), most) if state.is_saved else most
        material = stack.held.code.rpartition("-")[2] if stack else state.text("material")
        if has_material and not self.appearance.textures.own(material):
            return self.unknown(
                replace(state, values={"material": material}), "material", self.appearance.textures.codes
            )
        textures = (lambda _: self.appearance.textures.own(material)) if has_material else None
        return [self.shape(f"{GAME}:{path}", textures, quantity=math.ceil(size / per_element))]


class CoalPile(BlockClass):
    names = ("class:blockcoalpile",)
    choices = ("material",)
    reads = ("inventory", "burning")

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"material": self.appearance.textures.codes}

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        stack = state.stack(self.appearance, 0)
        if state.is_saved and stack is None:
            return []
        code = "ember" if state.flag("burning") else path_of(stack.held.code) if stack else state.text("material")
        height = min(max(stack.size // 2 * 2, 2), 16) if stack else 8
        piece = self.shape(f"{GAME}:block/basic/layers/{height}voxel", lambda _: self.appearance.textures.own(code))
        if state.flag("burning"):
            piece = replace(piece, restyle=lambda surface, _: replace(surface, glow=_BURNING_GLOW))
        return [piece]
