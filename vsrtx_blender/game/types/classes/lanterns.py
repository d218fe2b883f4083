"""Lanterns pick their textures and light from their metal, lining and glass. After BlockLantern and BELantern."""

from dataclasses import replace

from ...shapes.model import Owner, Surface
from ..block_class import BlockClass, Plain
from ..blocks import find_block
from ..looks import Look
from ..pieces import Piece
from ..states import State
from ..texture_codes import TextureSet

_GLASS_HUES = {"red": 0, "brown": 5, "yellow": 11, "green": 20, "blue": 42, "violet": 48, "pink": 54}
_COLOURED_SATURATION = 4
_LINING_GAIN = 3
_BRIGHTEST = 31


class Lantern(BlockClass):
    names = ("class:blocklantern", "entity:lantern")
    choices = ("metal", "lining", "glass")
    reads = ("material", "meshAngle")

    def default_look(self) -> Look:
        return {"metal": "copper", "lining": "plain", "glass": "quartz"}

    def options(self, look: Look) -> dict[str, list[str]]:
        codes, panes = self.appearance.textures.codes, ("quartz", "plain", "smoky", *_GLASS_HUES)
        return {
            "metal": [code for code in codes if f"deco-{code}" in codes],
            "lining": ["plain", *(lining for lining in ("silver", "gold", "electrum") if lining in codes)],
            "glass": [glass for glass in panes if find_block(self.assets, f"glass-{glass}")],
        }

    def looks(self) -> list[Look]:
        stacks = [
            {"metal" if key == "material" else key: value for key, value in look.items()} for look in self.stacks()
        ]
        return super().looks() + stacks

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        metal, lining, glass = state.text("material") or state.text("metal"), state.text("lining"), state.text("glass")
        codes = {"material": metal, "material-deco": f"deco-{metal}", "material-grid": f"grid-{metal}"}
        codes["lining"] = metal if lining == "plain" else lining

        def textures(code: str) -> TextureSet | None:
            return self._glass(glass) if code == "glass" else self._metal(codes[code]) if code in codes else None

        def lit(surface: Surface, _: int) -> Surface:
            return replace(surface, owner=_lit(surface.owner, lining, glass))

        return [replace(piece, textures=textures, restyle=lit).moved(state.turn("meshAngle")) for piece in plain()]

    def _metal(self, code: str) -> TextureSet | None:
        if not (found := self.appearance.textures.own(code)):
            known = ", ".join(self.options({})["metal"]) or "none"
            self.appearance.context.warn("bad-choice", f"has no lantern texture {code!r}. Its metals: {known}.")
        return found

    def _glass(self, colour: str) -> TextureSet | None:
        block = find_block(self.assets, f"glass-{colour}")
        if block is None and self.assets.has_game:
            message = f"cannot take its panes from game:glass-{colour}: there is no such block."
            self.appearance.context.warn("bad-choice", message)
        return block.texture_set("material") if block else None


def _lit(owner: Owner, lining: str, glass: str) -> Owner:
    if owner.light_hsv is None or owner.light_hsv[2] == 0:
        return owner
    hue, saturation, level = owner.light_hsv
    if glass in _GLASS_HUES:
        hue, saturation = _GLASS_HUES[glass], _COLOURED_SATURATION
    if lining != "plain":
        level = min(level + _LINING_GAIN, _BRIGHTEST)
    return replace(owner, light_hsv=(hue, saturation, level))
