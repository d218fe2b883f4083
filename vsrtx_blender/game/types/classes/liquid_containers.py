"""Buckets and barrels, with what they hold. After BlockLiquidContainerTopOpened and BlockBarrel."""

from dataclasses import replace

from ...formats.fields import Fields
from ...formats.locations import GAME, domain_of
from ...shapes.matrices import translation
from ..block_class import BlockClass, Plain, moved
from ..colour_maps import colour_map
from ..looks import Look
from ..pieces import Piece
from ..states import Stack, State
from ..texture_codes import TextureCodes


class Bucket(BlockClass):
    names: tuple[str, ...] = ("class:blockbucket", "entity:bucket")
    reads: tuple[str, ...] = ("meshAngle", "inventory")

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        pieces, own = plain(), self.attributes.child("liquidContainerProps")
        if stack := state.stack(self.appearance, 0):
            is_opaque = _liquid(stack).flag("isOpaque")
            key, name = (
                ("opaqueContentShapeLoc", "contents") if is_opaque else ("liquidContentShapeLoc", "liquidcontents")
            )
            path = own.text(key, f"{GAME}:block/wood/bucket/{name}").replace("shapes/", "", 1)
            full, top = own.number("capacityLitres", 10), own.number("liquidMaxYTranslate", 7 / 16)
            pieces += self.surface(state, stack, path, full, top)
        return moved(pieces, state.turn("meshAngle"))

    def surface(self, state: State, stack: Stack, path: str, litres: float, top: float) -> list[Piece]:
        """`top` is its height when the container holds all its `litres`."""
        liquid, held = _liquid(stack), stack.held
        picture = liquid.raw("texture") if liquid else held.attributes.raw("inContainerTexture")
        textures = TextureCodes(self.assets, Fields([{"texture": picture}], held.context), domain_of(held.code)).own(
            "all"
        )
        if textures is None:
            state.left_out.append("its contents")
            return []
        most = liquid.number("itemsPerLitre", 1) * litres if liquid else held.fields.number("maxStackSize", 64)
        tint = colour_map(self.assets, liquid.text("climateColorMap"), held.context)
        piece = replace(self.shape(path, lambda _: textures), restyle=lambda surface, _: replace(surface, climate=tint))
        return [piece.moved(translation((0, min(stack.size / max(most, 1), 1) * top, 0)))]


class Barrel(Bucket):
    names = ("class:blockbarrel",)
    choices = ("sealed",)
    reads = ("inventory",)

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"sealed": ["false", "true"]}

    def looks(self) -> list[Look]:
        return [{"sealed": "true"}]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        if state.flag("sealed"):
            return [self.shape(self.attributes.text("sealedShape", f"{GAME}:block/wood/barrel/closed"))]
        if (stack := state.stack(self.appearance, 1) or state.stack(self.appearance, 0)) is None:
            return plain()
        is_clear = _liquid(stack) and not _liquid(stack).flag("isOpaque")
        path = f"{GAME}:block/wood/barrel/{'liquidcontents' if is_clear else 'contents'}"
        return plain() + self.surface(state, stack, path, self.attributes.number("capacityLitres", 50), 10 / 16)


def _liquid(stack: Stack) -> Fields:
    return stack.held.attributes.child("waterTightContainerProps")
