"""Plain blocks that stand at the angle they were put down at. After BEAnvil, BESign and their like."""

from ...shapes.matrices import translation
from ..block_class import BlockClass, Plain, moved
from ..pieces import Piece
from ..states import State, turned


class TurnedBlock(BlockClass):
    names = tuple(f"entity:{name}" for name in ("anvil", "forge", "wateringcan", "toolmold", "ingotmold"))
    reads = ("meshAngle", "quantityMolds")

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        pieces = plain()
        if state.number("quantityMolds") > 1:
            pieces = [piece.moved(translation((x / 16, 0, 0))) for x in (-4, 3) for piece in pieces]
        return moved(pieces, state.turn("meshAngle"))


class Sign(BlockClass):
    names = ("entity:sign",)
    reads = ("meshAngle",)

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        if not state.is_saved or self.appearance.variant.parts.get("attachment") != "ground":
            return plain()
        return moved(moved(plain(), turned(y=-self.appearance.shapes[0].rotation[1])), state.turn("meshAngle"))
