"""Traders and villagers, with what they wear. After EntityDressedHumanoid and HumanoidOutfits."""

from dataclasses import replace
from functools import cached_property

from ....problems import VsrtxError
from ...formats.fields import Fields
from ...formats.locations import json_location, qualified
from ...mods.assets import Assets
from ...shapes.elements import ElementFilter
from ..block_class import BlockClass, Plain
from ..catalogue import Catalogue, Variant
from ..composite_shapes import face_list_or_none
from ..drawn_entities import entity_pieces
from ..looks import Look
from ..outfits import Outfit
from ..pieces import Piece
from ..states import State
from ..texture_codes import plain_set
from ..traits import traits_of


class Wardrobe(BlockClass):
    """The game draws lots for each slot. Here a slot stays empty, unless the type or the look fills it."""

    names = ("class:entitytrader", "class:entitydressedhumanoid", "class:entityvillager")

    @cached_property
    def _config(self) -> Fields:
        try:
            return self.assets.derived(Catalogue).world_property(_config_of(self.appearance.variant))
        except VsrtxError:
            return Fields([])

    @cached_property
    def _garments(self) -> dict[str, Fields]:
        listed = self._config.entries("variants") or self._config.entries("shapes")  # 1.22's name, then 1.18's
        return {code: Fields([entry]) for code, entry in listed.items()}

    @cached_property
    def _slots(self) -> dict[str, list[str]]:
        slots = {
            slot.text("code"): slot.texts("variants") or slot.texts("shapes")
            for slot in self._config.children("bySlot")
        }
        return {name: ["", *(code for code in codes if self._garments.get(code))] for name, codes in slots.items()}

    def default_look(self) -> Look:
        return {slot: self.attributes.child("outfit").text(slot) for slot in self.attributes.entries("outfit")}

    def options(self, look: Look) -> dict[str, list[str]]:
        return self._slots

    def looks(self) -> list[Look]:
        """On the first of those who share a wardrobe."""
        if self.assets.derived(_first_wearers).get(_config_of(self.appearance.variant)) != self.appearance.code:
            return []
        slots = {code: slot for slot, codes in self._slots.items() for code in codes if code}
        return [{slot: code} for code, slot in slots.items() if self._garments[code].has("base")]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        guests, prefixes, hidden, paths = [], [], list[str](), dict[str, str]()
        for slot in filter(state.text, self.default | self._slots):
            if (garment := self._garments.get(state.text(slot))) is None:
                return self.unknown(state, slot, self._slots.get(slot, ()))
            hidden += garment.texts("disableElements")
            paths |= _paths(garment, "overrideTextures")
            if garment.has("base"):
                guests.append(self.composite(garment))
                prefixes.append(f"{slot}-")
                own = faces.textures if (faces := face_list_or_none(self.assets, guests[-1])) else {}
                paths |= {f"{slot}-{code}": path for code, path in (own | _paths(garment, "textures")).items()}
        pieces = entity_pieces(self.appearance, state.alternate, guests)
        if guests and pieces and isinstance(outfit := pieces[0].source, Outfit):
            body = replace(outfit.body, filter=ElementFilter(ignored=tuple(hidden))) if hidden else outfit.body
            apart = ("",) * (len(outfit.guests) - len(guests)) + tuple(prefixes)
            pieces = [replace(pieces[0], source=replace(outfit, body=body, prefixes=apart))]
        textures = {code: plain_set(self.assets, path, self.domain) for code, path in paths.items()}
        return [replace(piece, textures=textures.get) for piece in pieces]


def _paths(garment: Fields, name: str) -> dict[str, str]:
    return {code: path for code, path in garment.entries(name).items() if isinstance(path, str)}


def _config_of(variant: Variant) -> str:
    name = variant.fields.child("attributes").text("outfitConfigFileName", "traderaccessories")
    return json_location(qualified(name, variant.code.partition(":")[0]).replace(":", ":config/", 1))


def _first_wearers(assets: Assets) -> dict[str, str]:
    types = [
        found for found in assets.derived(Catalogue).types("entity") if not traits_of(found).isdisjoint(Wardrobe.names)
    ]
    return {_config_of(variant): variant.code for found in types[::-1] for variant in [*found.variants.values()][::-1]}
