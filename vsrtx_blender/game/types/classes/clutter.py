"""Clutter and banners: one block with hundreds of shapes. After BlockClutter and BEBehaviorShapeFromAttributes."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...formats.fields import Fields
from ...formats.locations import qualified
from ...shapes.matrices import scaling, translation
from ..block_class import BlockClass, Plain, first_of, moved
from ..looks import Look
from ..pieces import Piece, Textures
from ..states import State, turned

_HEIGHT_JITTER = 0.02
_PIPES = ("pipes/", "pipe-veryrusted-")  # before 1.19, and since


class Clutter(BlockClass):
    names: tuple[str, ...] = ("class:blockclutter",)
    signs: tuple[str, ...] = ("attribute:shapebasepath",)
    choices: tuple[str, ...] = ("type", "overrideTextureCode")
    reads = placed_by = ("rotateX", "meshAngle", "rotateZ", "offsetX", "offsetY", "offsetZ")
    seeds = 5

    def follows(self) -> bool:
        return isinstance(self.attributes.raw("types"), list) and bool(self.types)

    @cached_property
    def types(self) -> dict[str, Fields]:
        listed = self.attributes.raw("types")
        entries = [self.record(entry) for entry in listed] if isinstance(listed, list) else []
        return {entry.text("code"): entry for entry in entries if entry.text("code")}

    def _overrides(self, entry: Fields) -> dict[str, Any]:
        group = entry.text("textureFlipGroupCode") if entry.has("textureFlipCode") else ""
        return self.attributes.child("overrideTextureGroups").entries(group) if group else {}

    def options(self, look: Look) -> dict[str, list[str]]:
        code = look.get("type", "")
        if (entry := self.types.get(self._loaded(code))) is None:
            return {"type": list(self.types), "overrideTextureCode": []}
        return {"type": list(self.types | {code: entry}), "overrideTextureCode": ["", *self._overrides(entry)]}

    def _loaded(self, code: str) -> str:
        """As these files spell it."""
        for one, other in (_PIPES, _PIPES[::-1]):
            if code not in self.types and code.startswith(one):
                return other + code.removeprefix(one)
        return code

    def looks(self) -> list[Look]:
        """Each other texture is listed on the first type that can take it."""
        takers = {entry.text("textureFlipGroupCode"): code for code, entry in reversed(self.types.items())}
        others = [(code, other) for code in takers.values() for other in self._overrides(self.types[code])]
        return [{"type": code} for code in self.types] + [dict(zip(self.choices, pair, strict=True)) for pair in others]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        code = self._loaded(state.text("type"))
        if (entry := self.types.get(code)) is None:
            stand_in = self.unknown(state, "type", self.types)
            return [] if state.is_saved else stand_in  # The game draws nothing.
        textures = first_of(self.textures_in(entry), self.shared_textures)
        if override := self._overrides(entry).get(state.text("overrideTextureCode")):
            flipped = self.record({"textures": {entry.text("textureFlipCode"): override}})
            textures = first_of(self.textures_in(flipped), textures)
        piece = self.under_base(entry.text("shapePath") or code, textures)
        if entry.has("lightHsv"):
            owner = replace(self.appearance.owner, light_hsv=self.appearance.light_in(entry))
            piece = replace(piece, restyle=lambda surface, _: replace(surface, owner=owner))
        return self.placed([piece], state, entry)

    @cached_property
    def shared_textures(self) -> Textures:
        return self.textures_in(self.attributes)

    def under_base(self, path: str, textures: Textures | None) -> Piece:
        domain, _, path = qualified(path, self.domain).partition(":")
        base = self.attributes.text("shapeBasePath").lower().rpartition(":")[2].strip("/")
        whole = path[1:] if path.startswith("/") else f"{base}/{path}".lstrip("/")
        return replace(self.shape(f"{domain}:{whole}", textures), is_bare=True)

    def placed(self, pieces: list[Piece], state: State, entry: Fields) -> list[Piece]:
        x, y, z = (math.degrees(state.number(key)) for key in ("rotateX", "meshAngle", "rotateZ"))
        pieces = moved(pieces, turned(x, y + entry.child("rotation").number("y"), z))
        if state.site is None:
            return pieces
        jitter = _HEIGHT_JITTER * entry.flag(entry.last_of("randomize", "randomizeYSize") or "randomize", True)
        height = 1 + jitter * (2 * state.site.seed / (self.seeds - 1) - 1)
        return moved(pieces, translation([state.number(f"offset{axis}") for axis in "XYZ"]) @ scaling((1, height, 1)))
