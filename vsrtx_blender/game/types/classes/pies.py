"""Pies, in the pictures of their dough and filling. After MealMeshCache.GetPieMesh."""

import re

from ...formats.locations import GAME, domain_of
from ...mods.assets import Assets
from ..appearance import Appearance
from ..block_class import BlockClass, Plain
from ..looks import Look
from ..pieces import Piece
from ..states import State
from ..texture_codes import TextureSet, plain_set
from .holding import find_thing, things_with

_BAKE_LEVELS = ("raw", "partbaked", "perfect", "charred")
_SIZES = ("quarter", "half", "threefourths", "full")
_TOPS = ("full", "square", "diagonal")
_BASE = [f"origin/base/{name}/*" for name in ("crust regular", "filling", "base-quarter", "fillingquarter")]
_TOP = "origin/base/top crust {}/*"


class Pie(BlockClass):
    names = ("class:blockpie",)
    choices = ("dough", "filling", "topCrustType", "pieSize")
    reads = ("inventory",)
    draws_contents = True

    def options(self, look: Look) -> dict[str, list[str]]:
        parts = self.assets.derived(_ingredients)
        tops, sizes = ["square", "full", "diagonal", "none"], ["4", "3", "2", "1"]
        return {"dough": parts["crust"], "filling": parts["filling"], "topCrustType": tops, "pieSize": sizes}

    def looks(self) -> list[Look]:
        """Only the dough changes as it bakes."""
        is_done = self.appearance.variant.parts.get("state") == "perfect"
        return [look for look in super().looks() if is_done or "dough" in look]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        if state.is_saved:  # The block holds the pie as a stack.
            return self.draw(stack) if (stack := state.stack(self.appearance, 0)) else []
        top = "none" if state.text("topCrustType") == "none" else state.one_of("topCrustType", _TOPS)
        parts = {slot: stack.held for slot, stack in state.stacks(self.appearance, 6).items()}
        for choice, slots in () if parts else (("dough", (0, 5)), ("filling", range(1, 5))):
            if (part := find_thing(self.assets, state.text(choice))) is None or not _picture(part):
                return self.unknown(state, choice, self.options({})[choice])
            parts |= dict.fromkeys(slots, part)
        top = top if 5 in parts else "none"
        stage = self.appearance.variant.parts.get("state", "")
        level = int(state.number("bakeLevel", _BAKE_LEVELS.index(stage) if stage in _BAKE_LEVELS else 0)) + 1
        fillings = [parts[slot].code for slot in range(1, 5) if slot in parts]
        state.left_out.extend(["its mixed filling"] * (len(set(fillings)) > 1))

        def textures(code: str) -> TextureSet:
            part = parts.get({"filling": 1, "topcrust": 5}.get(code, 0))
            path = re.sub(r"(?i)\{bakelevel}", str(level), _picture(part)) if part else ""
            return plain_set(self.assets, path or f"{GAME}:block/transparent", domain_of(part.code) if part else GAME)

        name = _SIZES[(int(state.number("pieSize")) - 1) % 4] if len(fillings) == 4 else f"full-fill{len(fillings)}"
        return [self.shape(f"{GAME}:block/food/pie/{name}", textures, selective=(*_BASE, _TOP.format(top)))]


def _picture(part: Appearance) -> str:
    return part.attributes.child("inPieProperties").text("texture")


def _ingredients(assets: Assets) -> dict[str, list[str]]:
    """One code for each picture."""
    found: dict[str, dict[str, str]] = {"crust": {}, "filling": {}}
    for part in things_with(assets, "attribute:inpieproperties"):
        if picture := _picture(part):
            is_crust = part.attributes.child("inPieProperties").text("partType").lower() == "crust"
            found["crust" if is_crust else "filling"].setdefault(picture, part.code)
    return {role: list(codes.values()) for role, codes in found.items()}
