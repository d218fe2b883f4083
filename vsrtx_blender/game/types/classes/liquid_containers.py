"""Buckets, bowls and barrels, with what they hold. After BlockLiquidContainerTopOpened and BlockBarrel."""

from dataclasses import replace

from ...formats.fields import Fields
from ...formats.locations import GAME, domain_of, qualified
from ...mods.assets import Assets
from ...shapes.matrices import translation
from ..appearance import Appearance
from ..block_class import BlockClass, Plain, moved
from ..colour_maps import colour_map
from ..looks import Look
from ..pieces import Piece
from ..states import Stack, State
from .holding import find_thing, heaped, texture_of, things_with

_FULL = 10**6  # items, for a look


class Bucket(BlockClass):
    names: tuple[str, ...] = ("class:blockbucket", "class:blockliquidcontainertopopened", "entity:bucket")
    choices: tuple[str, ...] = ("holds",)
    reads: tuple[str, ...] = ("meshAngle", "inventory")

    def default_look(self) -> Look:
        return {}

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"holds": ["", *(code for code, is_liquid in self.assets.derived(_contents).items() if is_liquid)]}

    def looks(self) -> list[Look]:
        return []  # The barrel shows every liquid.

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        stack = state.stack(self.appearance, 1) or state.stack(self.appearance, 0)
        if code := state.text("holds"):
            held = find_thing(self.assets, code)
            if held is None or not self.contents(stack := Stack(held, _FULL, State({}))):
                return self.unknown(state, "holds", self.options({})["holds"])
        return moved(plain() + (self.contents(stack) if stack else []), state.turn("meshAngle"))

    def contents(self, stack: Stack) -> list[Piece]:
        own, is_opaque = self.attributes.child("liquidContainerProps"), _liquid(stack.held).flag("isOpaque")
        key, name = ("opaqueContentShapeLoc", "contents") if is_opaque else ("liquidContentShapeLoc", "liquidcontents")
        path = own.text(key, f"{GAME}:block/wood/bucket/{name}").replace("shapes/", "", 1)
        return self.surface(stack, path, own.number("capacityLitres", 10), own.number("liquidMaxYTranslate", 7 / 16))

    def surface(self, stack: Stack, path: str, litres: float, top: float) -> list[Piece]:
        """`top` is its height when the container holds all its `litres`."""
        liquid, held = _liquid(stack.held), stack.held
        if (textures := texture_of(held, liquid.raw("texture"))) is None:
            return []
        tint, glow = colour_map(self.assets, liquid.text("climateColorMap"), held.context), liquid.integer("glowLevel")
        piece = replace(
            self.shape(path, lambda _: textures),
            restyle=lambda surface, _: replace(surface, climate=tint, glow=min(max(surface.glow + glow, 0), 255)),
        )
        full = max(liquid.number("itemsPerLitre", 1) * litres, 1)
        return [piece.moved(translation((0, min(stack.size / full, 1) * top, 0)))]


class Barrel(Bucket):
    names = ("class:blockbarrel",)
    choices = ("sealed", "holds")
    reads = ("inventory",)
    listed_once = True

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"sealed": ["false", "true"], "holds": ["", *self.assets.derived(_contents)]}

    def looks(self) -> list[Look]:
        return [{"sealed": "true"}, *({"holds": code} for code in self.assets.derived(_contents))]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        if state.flag("sealed"):
            return [self.shape(self.attributes.text("sealedShape", f"{GAME}:block/wood/barrel/closed"))]
        return super().pieces(state, plain)

    def contents(self, stack: Stack) -> list[Piece]:
        held, liquid = stack.held, _liquid(stack.held)
        path = f"{GAME}:block/wood/barrel/{'liquidcontents' if liquid and not liquid.flag('isOpaque') else 'contents'}"
        if own := held.attributes.text("inBarrelShape"):
            path = qualified(own, domain_of(held.code)).replace(":shapes/", ":")
        if liquid:
            return self.surface(stack, path, self.attributes.number("capacityLitres", 50), 10 / 16)
        textures, height = heaped(stack)
        return [self.shape(path, lambda _: textures).moved(translation((0, height, 0)))] if textures else []


def _liquid(held: Appearance) -> Fields:
    return held.attributes.child("waterTightContainerProps")


def _contents(assets: Assets) -> dict[str, bool]:
    """One code for each picture that something has only in a container, and whether that is a liquid."""
    found: dict[str, tuple[str, bool]] = {}
    for held in things_with(assets, "attribute:watertightcontainerprops", "attribute:incontainertexture"):
        picture = _liquid(held).value("texture") or held.attributes.value("inContainerTexture")
        if picture and (held.variant.kind == "item" or not _liquid(held)):  # Water in the world becomes an item.
            found.setdefault(repr(picture), (held.code, bool(_liquid(held))))
    return dict(found.values())
