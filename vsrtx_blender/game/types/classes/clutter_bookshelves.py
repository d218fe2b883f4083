"""Bookshelves of ruins: one shelf, or two back to back. After BlockClutterBookshelf."""

from functools import cached_property

from ...formats.fields import Fields
from ...formats.locations import GAME
from ...shapes.matrices import translation
from ..block_class import Plain
from ..composite_shapes import CompositeShape, shape_or_none
from ..looks import Look
from ..pieces import Piece
from ..states import State, turned
from .clutter import Clutter


class ClutterBookshelf(Clutter):
    names = ("class:blockclutterbookshelf", "class:blockclutterbookshelfwithlore")
    signs = ("attribute:woodbackpanelshapepath",)
    faces_south = True
    choices = ("variant", "type", "type2", "loreCode")

    def follows(self) -> bool:
        return bool(self._groups)

    @cached_property
    def _groups(self) -> dict[str, Fields]:
        return {name: self.record(group) for name, group in self.attributes.entries("variantGroups").items()}

    @cached_property
    def _shelves(self) -> dict[str, dict[str, Fields]]:
        groups = self._groups.items()
        return {name: {entry.text("code"): entry for entry in group.children("types")} for name, group in groups}

    def default_look(self) -> Look:
        return {"variant": next(iter(self._groups), "")}

    def options(self, look: Look) -> dict[str, list[str]]:
        variant = look.get("variant", "")
        types = list(self._shelves.get(variant, ()))
        has_two = variant in self._groups and self._groups[variant].flag("doubleSided")
        lore = ["", "book"] if self._book(look.get("type") or next(iter(types), "")) else []
        return {"variant": list(self._groups), "type": types, "type2": types if has_two else [], "loreCode": lore}

    def _book(self, code: str) -> CompositeShape | None:
        """The one that can be taken out and read."""
        book = CompositeShape(f"{GAME}:block/clutter/{code}-book")
        return book if self.assets.get(book.location) else None

    def _on_shelf(self, book: CompositeShape) -> Piece:
        """1.22 expects it to be modelled half a block in front of its shelf, where 1.18's are not."""
        shape = shape_or_none(self.assets, book, self.appearance.context)
        is_in_front = shape is not None and len(shape.quads) > 0 and shape.quads.positions[..., 2].mean() > 0.5
        return Piece(self.appearance, book, translation((0, 0, -0.5)) if is_in_front else None)

    def looks(self) -> list[Look]:
        looks = [{"variant": variant, "type": code} for variant, types in self._shelves.items() for code in types]
        firsts = {look["type"]: look for look in reversed(looks)}
        return looks + [look | {"loreCode": "book"} for code, look in firsts.items() if self._book(code)][::-1]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        variant = state.text("variant")
        if not (types := self._shelves.get(variant)):
            return self.unknown(state, "variant", self._groups)
        has_two = self._groups[variant].flag("doubleSided")
        front = state.text("type") or state.text("type1") or next(iter(types))
        if front not in types and not (has_two and state.site):
            return self.unknown(state, "type", types)
        front = front if front in types else next(iter(types))
        pieces = [self.under_base(front, self.shared_textures)]
        if variant == "full" or has_two:
            second = state.text("type2") if state.text("type2") in types else front
            back = self.under_base(
                self.attributes.text("woodbackPanelShapePath") if variant == "full" else second, None
            )
            pieces = [
                pieces[0].moved(translation((0, 0, 0.5))),
                back.moved(turned(y=180)).moved(translation((0, 0, -0.5))),
            ]
        if state.text("loreCode") and (book := self._book(front)):
            pieces.append(self._on_shelf(book).moved(pieces[0].matrix))
        return self.placed(pieces, state, types[front])
