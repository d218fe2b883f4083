"""Armour and clothes, whose parts hang on the bones of their wearer. After BehaviorWearableAttachment."""

from dataclasses import replace

import numpy as np

from ...formats.locations import GAME, qualified
from ..block_class import BlockClass, Plain
from ..blocks import find_appearance
from ..composite_shapes import attached, shape_or_none
from ..pieces import Piece
from ..states import State

_UNSEEN = "game:block/transparent"


class Wearable(BlockClass):
    names = ("class:itemwearable", "behaviour:wearable", "behaviour:wearableattachment")
    signs = ("attribute:wearableattachment",)

    def follows(self) -> bool:
        return self.attributes.flag("wearableAttachment")

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        item = self.appearance
        if path := self.attributes.text("wearableInvShape"):
            return [self.shape(qualified(path, GAME))]
        given = self.attributes.child("attachShape") or item.fields.child("shape")
        composite = self.composite(given)
        parts = [shape_or_none(self.assets, part, item.context) for part in (composite, *composite.overlays)]
        guests = [shape for shape in parts if shape] if given.has("base") and parts[0] else []
        if not any(name for guest in guests for name in guest.elements.step_parents):
            return plain()
        code = self.attributes.text("wearerEntityCode", "player")
        entity = find_appearance(self.assets, "entity", code)
        body = entity and shape_or_none(self.assets, entity.shapes[0], entity.context)
        if not body:
            state.left_out.append(f"its parts in their places on {qualified(code, GAME)}, which is not loaded")
            return plain()
        # The body is drawn in the item's textures too, and most items make it invisible.
        sets = [item.textures.own(label.code) for label in body.labels]
        painted = np.array([bool(found and found.pick(0).layers != (_UNSEEN,)) for found in sets], np.bool_)
        body = replace(body, textures={}, quads=body.quads[painted[body.quads.surface]])
        for guest in guests:
            body = attached(body, guest, item.context)
        return [Piece(item, body)]
