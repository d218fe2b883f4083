"""Armour and clothes, whose parts hang on the bones of their wearer. After BehaviorWearableAttachment."""

from ...formats.locations import GAME, qualified
from ..block_class import BlockClass, Plain
from ..blocks import find_appearance
from ..composite_shapes import CompositeShape, face_list_or_none, shape_or_none
from ..outfits import Outfit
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
        if not given.has("base"):
            return plain()
        guests = (composite, *composite.overlays)
        lists = [face_list_or_none(self.assets, guest) for guest in guests]
        if lists[0] is None:
            shape_or_none(self.assets, composite, item.context)  # says why
            return plain()
        code = self.attributes.text("wearerEntityCode", "player")
        if not any(any(each.tree.step_parents) for each in lists if each):  # It may be only painted on the body.
            body = self._body(code) if self.follows() else None
            painted = body and Piece(item, Outfit(body, (), self._paints))
            return [painted] if painted and (faces := painted.face_list()) and faces.labels else plain()
        if (body := self._body(code)) is None:
            state.left_out.append(f"its parts in their places on {qualified(code, GAME)}, which is not loaded")
            return plain()
        return [Piece(item, Outfit(body, guests, self._paints))]

    def _body(self, code: str) -> CompositeShape | None:
        entity = find_appearance(self.assets, "entity", code)
        body = entity and CompositeShape(entity.shapes[0].base, suffix=entity.shapes[0].suffix)
        return body if body and face_list_or_none(self.assets, body) else None

    def _paints(self, code: str) -> bool:
        """The body is drawn in the item's textures too, and most items make it invisible."""
        return bool((found := self.appearance.textures.own(code)) and found.pick(0).layers != (_UNSEEN,))
