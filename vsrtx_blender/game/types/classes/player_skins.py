"""The player's skin, eyes, hair and face. After BehaviorExtraSkinnable."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...formats.fields import Fields
from ...formats.locations import qualified
from ...formats.textures import Composite, Overlay
from ...mods.assets import Assets
from ..block_class import BlockClass, Plain
from ..composite_shapes import CompositeShape
from ..drawn_entities import entity_pieces
from ..drawn_items import readable_pixels
from ..looks import Look
from ..outfits import Inset, Outfit
from ..pieces import Piece
from ..states import State
from ..texture_codes import TextureSet


class PlayerSkin(BlockClass):
    signs = ("attribute:skinnableparts",)

    @cached_property
    def _parts(self) -> dict[str, Fields]:
        parts = self.attributes.children("skinnableParts")
        return {part.text("code"): part for part in parts if part.text("type").lower() in ("shape", "texture")}

    @cached_property
    def _variants(self) -> dict[str, dict[str, Fields]]:
        parts = self._parts.items()
        return {name: {entry.text("code"): entry for entry in part.children("variants")} for name, part in parts}

    def options(self, look: Look) -> dict[str, list[str]]:
        return {name: list(variants) for name, variants in self._variants.items()}

    def looks(self) -> list[Look]:
        """A colour of hair needs some hair to show on."""
        shapes = [name for name, part in self._parts.items() if part.has("shapeTemplate") and self._variants[name]]
        hair = {name: list(self._variants[name])[-1] for name in shapes[:1]}
        return [(hair if self._parts[next(iter(look))].has("textureTarget") else {}) | look for look in super().looks()]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        guests, targets, painted = [], {}, []
        for name, part in self._parts.items():
            if (chosen := self._variants[name].get(code := state.text(name))) is None:
                return self.unknown(state, name, self._variants[name])
            if part.text("type").lower() == "shape":
                path = (chosen.child("shape") or part.child("shapeTemplate")).text("base")
                guests.append(CompositeShape(qualified(path.replace("{code}", code), self.domain)))
                continue
            path = (part.text("textureTemplate") or chosen.text("texture")).replace("{code}", code)
            texture, place = qualified(path, self.domain), part.child("textureRenderTo")
            if part.text("textureTarget", "seraph") != "seraph":
                targets[part.text("textureTarget")] = TextureSet((Composite(texture),))
            else:
                painted.append((texture, place.integer("x"), place.integer("y")))
        pieces = entity_pieces(self.appearance, state.alternate, guests)
        if not pieces or not painted or not isinstance(outfit := pieces[0].source, Outfit):
            return [replace(piece, textures=targets.get) for piece in pieces]
        (skin, *_), *others = painted
        overlays, insets = [], []
        for texture, x, y in others:
            if (x, y) == (0, 0) and self._size(texture) == self._size(skin):
                overlays.append(Overlay(texture))
            else:
                insets.append(Inset(texture, "seraph", np.array([(x, y), self._size(texture)]) / self._size(skin)))
                targets[texture] = TextureSet((Composite(texture),))
        targets["seraph"] = TextureSet((Composite(skin, tuple(overlays)),))
        return [replace(pieces[0], source=replace(outfit, insets=tuple(insets)), textures=targets.get)]

    def _size(self, texture: str) -> tuple[int, int]:
        sizes = self.assets.derived(_sizes)
        if texture not in sizes:
            pixels = readable_pixels(self.assets, texture)
            sizes[texture] = (1, 1) if pixels is None else pixels.shape[1::-1]
        return sizes[texture]


def _sizes(_: Assets) -> dict[str, tuple[int, int]]:
    return {}
