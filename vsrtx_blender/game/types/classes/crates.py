"""Crates, with their wood, lid and label. After BlockCrate and BECrate."""

from dataclasses import replace

from ...formats.fields import Fields
from ...formats.locations import domain_of, qualified
from ...shapes.matrices import translation
from ..block_class import BlockClass, Plain, moved
from ..looks import Look
from ..pieces import Piece
from ..states import State, turned
from .holding import heaped, is_cube


class Crate(BlockClass):
    names = ("class:blockcrate",)
    signs = ("attribute:properties",)
    faces_south = True
    choices = ("type", "lidState", "label")
    reads = ("meshAngle", "inventory")

    def follows(self) -> bool:
        return isinstance(self.attributes.raw("properties"), dict) and self._shape(self.default["type"]).has("base")

    def default_look(self) -> Look:
        return {"type": self.attributes.text("defaultType", "wood-aged"), "lidState": "closed", "label": ""}

    def options(self, look: Look) -> dict[str, list[str]]:
        labels = ["", *self.attributes.entries("labels")]
        return {"type": self.attributes.texts("types"), "lidState": ["closed", "opened"], "label": labels}

    def looks(self) -> list[Look]:
        types = self.attributes.texts("types")
        opened = [{"type": name, "lidState": "opened"} for name in types]
        return [{"type": name} for name in types] + opened + [{"label": name} for name in self.options({})["label"][1:]]

    def _shape(self, name: str) -> Fields:
        by_type = self.attributes.entries("properties")
        return self.record(by_type.get(name, by_type.get("*"))).child("shape")

    def _contents(self, state: State) -> list[Piece] | None:
        """None for what cannot be shown, which keeps the lid shut."""
        first = min((int(slot) for slot in state.slots() if slot.isdecimal()), default=0)
        if (stack := state.stack(self.appearance, first)) is None:
            return []
        held = stack.held
        if not (held.attributes.has("inContainerTexture") or held.attributes.flag("displayInsideCrate", is_cube(held))):
            return None
        textures, height = heaped(stack)
        own = held.attributes.text("inCrateShape")
        path = qualified(own, domain_of(held.code)).replace(":shapes/", ":") if own else "block/wood/crate/contents"
        return [self.shape(path, lambda _: textures).moved(translation((0, 1.1 * height, 0)))] if textures else []

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        name, own = state.text("type", self.default["type"]), self.appearance.textures.own
        if not self._shape(name).has("base") or name not in [self.default["type"], *self.options({})["type"]]:
            return self.unknown(state, "type", self.options({})["type"])
        shape = self.composite(self._shape(name))
        contents = self._contents(state) if state.text("lidState") == "opened" else None
        if contents is not None:
            shape = replace(shape, base=shape.base.replace("closed", "opened"))
        pieces = [Piece(self.appearance, shape, textures=lambda code: own(f"{name}-{code}"))]
        pieces += moved(contents or (), turned(*shape.rotation))
        if label := self.record(self.attributes.entries("labels").get(state.text("label"))):
            sign = replace(self.composite(label.child("shape")), rotation=shape.rotation)
            pieces.append(Piece(self.appearance, sign, textures=lambda _: own(label.text("texture"))))
        return moved(pieces, state.turn("meshAngle"))
