"""Types of a class that we do not know, whose creative stacks name their looks."""

from dataclasses import replace

from ..block_class import BlockClass, Plain, plain_values
from ..looks import Look
from ..pieces import Piece, with_overlays
from ..states import State
from ..texture_codes import TextureSet


class CreativeStacks(BlockClass):
    """The mod's code decides what an attribute does. Most pick a texture code, or fill a placeholder."""

    signs = ("field:creativeinventorystacks",)
    only_listed = True

    def follows(self) -> bool:
        return bool(self.looks())

    def looks(self) -> list[Look]:
        codes = self.appearance.textures.codes
        named = {word for code in codes for word in (code, *code.split("-", 1), *code.rsplit("-", 1))}
        text = str(
            [
                self.appearance.fields.raw("shape"),
                self.appearance.fields.raw("textures"),
                self.attributes.raw("textures"),
            ]
        )
        return [look for look in self.stacks() if any(v in named or f"{{{k}}}" in text for k, v in look.items())]

    def default_look(self) -> Look:
        return {}

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        if not (parts := plain_values(dict(state.values))):
            return plain()
        message = "has a class that VSRTX does not know, so this look is guessed from the names of its textures."
        self.appearance.context.warn("guessed-look", message)
        own = self.textures_in(self.record({"textures": self.appearance.fields.entries("textures")}, parts))
        listed = self.attributes.raw("textures")
        extra = self.textures_in(self.record({"textures": listed if isinstance(listed, dict) else {}}, parts))

        def textures(code: str) -> TextureSet | None:
            named = [f"{code}-{parts[code]}", parts[code]] if code in parts else []
            named += [name for value in parts.values() for name in (f"{code}-{value}", f"{value}-{code}")]
            return next(filter(None, map(own, named)), None) or extra(code) or own(code)

        shape = self.record(self.appearance.fields.raw("shape"), parts)
        has_placeholder = "{" in self.appearance.shapes[0].base
        pieces = with_overlays(self.appearance, self.composite(shape)) if has_placeholder else plain()
        return [replace(piece, textures=textures) for piece in pieces]
