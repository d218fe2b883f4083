"""Bookshelves, scroll racks and antler mounts. After BlockShapeMaterialFromAttributes and its kin."""

from dataclasses import replace
from functools import cached_property

from ....problems import VsrtxError
from ..block_class import BlockClass, Plain, moved
from ..catalogue import Catalogue
from ..looks import Look
from ..pieces import Piece, with_overlays
from ..states import State
from ..variants import group_states
from .displays import shelved_books


class ShapeAndMaterial(BlockClass):
    names = (
        *("class:blockshapematerialfromattributes", "class:blockmaterialfromattributes"),
        *("class:blockbookshelf", "class:blockscrollrack", "class:blockantlermount"),
    )
    signs = ("attribute:materials",)
    faces_south = True
    draws_contents = True
    choices = ("type", "material")
    reads = ("meshAngleX", "meshAngleRad", "meshAngleZ", "inventory")

    def follows(self) -> bool:
        return "{material}" in str(self.attributes.raw("textures")) and isinstance(
            self.attributes.raw("materials"), dict
        )

    @cached_property
    def _options(self) -> dict[str, list[str]]:
        group = self.attributes.child("materials")
        try:
            listed = group_states(group, self.assets.derived(Catalogue).world_property)[1]
        except VsrtxError as error:
            self.appearance.context.warn(
                "missing-property", f"takes materials from {error.file}, which {error.message}"
            )
            listed = []
        return {"type": self.attributes.texts("types"), "material": listed + group.texts("states")}

    def options(self, look: Look) -> dict[str, list[str]]:
        return self._options

    def looks(self) -> list[Look]:
        types, materials = self._options.values()
        if not types:
            return super().looks()
        return [{"type": name, "material": material} for name in types for material in materials]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        parts = {name: state.text(name, self.default.get(name, "")) for name in self.choices}
        filled = self.record({key: self.attributes.raw(key) for key in ("shape", "textures")}, parts)
        own = with_overlays(self.appearance, self.composite(filled.child("shape"))) if filled.has("shape") else plain()
        pieces = [replace(piece, textures=self.textures_in(filled), is_bare=True) for piece in own]
        if self.appearance.fields.text("entityClass").lower() == "bookshelf":
            pieces += shelved_books(self, state)
        return moved(pieces, state.turn("meshAngleRad", "meshAngleX", "meshAngleZ"))
