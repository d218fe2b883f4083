"""Tapestries and wall carvings. After BlockTapestry and BETapestry."""

from dataclasses import replace

from ...formats.locations import GAME, path_of
from ...formats.textures import Composite, Overlay, texture_at
from ..block_class import BlockClass, Plain
from ..looks import Look
from ..pieces import Piece
from ..states import State
from ..texture_codes import TextureSet

_PICTURES = "game:block/cloth/tapestry/"
_CARVINGS = "game:block/stone/wallcarving/"
_FIXED = {"ropedcloth": "game:block/cloth/ropedcloth", "stone": "game:block/stone/rock/granite1"}
_ROT = [Overlay(f"game:block/cloth/tapestryoverlay/rotten{number}") for number in range(1, 5)]


class Tapestry(BlockClass):
    names = ("class:blocktapestry",)
    choices = ("type", "rotten")

    def options(self, look: Look) -> dict[str, list[str]]:
        """1.18 lists its stacks under a key that the game ignores, and only for one side."""
        stacks = self.stacks() + self.stacks("notCreativeinventoryStacks")
        folder = _CARVINGS if "carving" in self.appearance.code else _PICTURES
        pictures = [texture_at(name) for name in self.assets.under(f"textures/{path_of(folder)}", GAME)]
        types = [look["type"] for look in stacks if "type" in look] + [name.removeprefix(folder) for name in pictures]
        return {"type": list(dict.fromkeys(types)), "rotten": ["false", "true"]}

    def looks(self) -> list[Look]:
        return [{"type": name} for name in self.options({})["type"]] + [{"rotten": "true"}]

    def alternates(self, state: State) -> int:
        return len(_ROT) if state.flag("rotten") else 1

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        name = state.text("type").lower()

        def textures(code: str) -> TextureSet:
            base = _FIXED.get(code, (_CARVINGS if code == "carving" else _PICTURES) + name)
            base = base if name else _FIXED["ropedcloth"]
            return TextureSet(
                tuple(Composite(base, (rot,)) for rot in _ROT) if state.flag("rotten") else (Composite(base),)
            )

        return [replace(piece, textures=textures) for piece in plain()]
