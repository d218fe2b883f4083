"""Mods that use Attribute Rendering Library. After its ShapeTexturesFromAttributes."""

from dataclasses import replace
from typing import Any

from ..block_class import BlockClass, Plain, plain_values
from ..composite_shapes import shape_or_none
from ..looks import Look
from ..outfits import attached
from ..pieces import Piece, with_overlays
from ..states import State

_BEHAVIOURS = tuple(f"attributerenderinglibrary.{kind}shapetexturesfromattributes" for kind in ("", "block", "item"))


class AttributeRendering(BlockClass):
    names = tuple(f"{trait}:{name}" for trait in ("class", "behaviour") for name in _BEHAVIOURS)
    signs = ("attribute:shape", "attribute:textures")
    reads = ("types",)
    only_listed = True

    def follows(self) -> bool:
        return bool(self.looks())

    def looks(self) -> list[Look]:
        own = self.own_stacks()
        return [look for stack in own if (look := plain_values(stack.child("attributes").value("types")))]

    def default_look(self) -> Look:
        return next(iter(self.looks()), {})

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        parts = plain_values(state.values["types"] if "types" in state.values else dict(state.values))
        holder, words = (
            self.appearance.behaviour(*_BEHAVIOURS) or self.attributes,
            [f"{k}-{v}" for k, v in parts.items()],
        )

        def chosen(name: str) -> Any:
            for key, value in holder.entries(name).items():
                if all(any(holder.context.matches(part, word) for word in words or [""]) for part in key.split("::")):
                    return value
            return None

        shape = self.record(chosen("shape") or self.appearance.fields.raw("shape"), parts)
        textures = self.textures_in(self.record({"textures": chosen("textures")}, parts))
        if not shape.has("base"):
            return [replace(piece, textures=textures) for piece in plain()]
        composite = self.composite(shape)
        pieces = with_overlays(self.appearance, composite)
        if composite.overlays and (host := shape_or_none(self.assets, composite, self.appearance.context)):
            pieces = pieces[:1]
            for overlay in composite.overlays:
                guest = shape_or_none(self.assets, overlay, self.appearance.context)
                if guest and any(guest.elements.step_parents):
                    host = attached(host, guest, self.appearance.context)
                    pieces[0] = Piece(self.appearance, host, composite.matrix)
                else:
                    pieces.append(Piece(self.appearance, overlay, is_overlay=True))
        return [replace(piece, textures=textures) for piece in pieces]
