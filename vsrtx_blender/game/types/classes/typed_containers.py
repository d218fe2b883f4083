"""Chests, trunks, baskets and storage vessels. After BlockGenericTypedContainer and its block entity."""

from ...formats.locations import qualified
from ..block_class import BlockClass, Plain
from ..composite_shapes import CompositeShape
from ..looks import Look
from ..pieces import Piece
from ..states import State, turned


class TypedContainer(BlockClass):
    names = ("class:blockgenerictypedcontainer", "class:blockgenerictypedcontainertrunk", "class:blocklabeledchest")
    signs = ("attribute:shape",)
    choices = ("type",)
    reads = ("meshAngle",)

    def follows(self) -> bool:
        shapes = self.attributes.raw("shape")
        return isinstance(shapes, dict) and isinstance(shapes.get(self.default["type"]), str)

    def default_look(self) -> Look:
        return {"type": self.attributes.text("defaultType", "normal-generic")}

    def options(self, look: Look) -> dict[str, list[str]]:
        shapes = self.attributes.entries("shape")
        return {"type": [name for name in dict.fromkeys([*self.attributes.texts("types"), *shapes]) if name in shapes]}

    def alternates(self, state: State) -> int:
        """A placed one keeps to its first pictures, unless its type says how many to pick from."""
        if state.site is None:
            return self.appearance.alternates
        return max(self.attributes.child("rndTexNum").integer(state.text("type", self.default["type"])), 1)

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        name, shapes = state.text("type", self.default["type"]), self.attributes.child("shape")
        if not (path := shapes.text(name)):
            return plain() if name == self.default["type"] else self.unknown(state, "type", self.options({})["type"])
        location = CompositeShape(qualified(path, self.domain)).location
        if not self.assets.get(location) and self.assets.get(location.replace(".json", "1.json")):
            path += "1"
        piece = self.shape(path, lambda code: self.appearance.textures.own(f"{name}-{code}"))
        return [piece.moved(state.turn("meshAngle") if state.is_saved else turned(*self.appearance.shapes[0].rotation))]
