"""The game's lantern class, which picks its textures and light from its metal, lining and glass."""

from dataclasses import replace

from ...shapes.assembly import Dresser
from ...shapes.model import Owner, Surface
from ...shapes.shape_files import FaceLabel
from ..appearance import Appearance
from ..catalogue import Catalogue, Variant
from ..choices import Choices
from ..texture_codes import TextureSet

GLASS_HUES = {"red": 0, "brown": 5, "yellow": 11, "green": 20, "blue": 42, "violet": 48, "pink": 54}
_COLOURED_SATURATION = 4
_LINING_GAIN = 3
_BRIGHTEST = 31


def is_lantern(variant: Variant) -> bool:
    return variant.fields.text("class").lower() == "blocklantern"


def metals(lantern: Appearance) -> list[str]:
    return [code for code in lantern.textures.codes if f"deco-{code}" in lantern.textures.codes]


def dresser(lantern: Appearance, choices: Choices, plain: Dresser) -> Dresser:
    owner = _lit(lantern.owner, choices)
    codes = {
        "material": choices.metal,
        "material-deco": f"deco-{choices.metal}",
        "material-grid": f"grid-{choices.metal}",
        "lining": choices.metal if choices.lining == "plain" else choices.lining,
    }

    def dress(label: FaceLabel) -> Surface:
        textures = None
        if label.code == "glass":
            textures = _glass(lantern, choices.glass)
        elif label.code in codes and not (textures := lantern.textures.own(codes[label.code])):
            known = ", ".join(metals(lantern)) or "none"
            lantern.context.warn("bad-choice", f"has no lantern texture {codes[label.code]!r}. Its metals: {known}.")
        return replace(lantern.dress(label, textures, choices.alternate) if textures else plain(label), owner=owner)

    return dress


def _glass(lantern: Appearance, colour: str) -> TextureSet | None:
    block = lantern.assets.derived(Catalogue).find("block", f"game:glass-{colour}")
    if block is None and lantern.assets.has_game:
        lantern.context.warn("bad-choice", f"cannot take its panes from game:glass-{colour}: there is no such block.")
    return Appearance(lantern.assets, block).texture_set("material") if block else None


def _lit(owner: Owner, choices: Choices) -> Owner:
    if owner.light_hsv is None or owner.light_hsv[2] == 0:
        return owner
    hue, saturation, level = owner.light_hsv
    if choices.glass in GLASS_HUES:
        hue, saturation = GLASS_HUES[choices.glass], _COLOURED_SATURATION
    if choices.lining != "plain":
        level = min(level + _LINING_GAIN, _BRIGHTEST)
    return replace(owner, light_hsv=(hue, saturation, level))
