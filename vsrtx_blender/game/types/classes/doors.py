"""Doors and trapdoors that swing. After BEBehaviorDoor and BEBehaviorTrapDoor."""

from dataclasses import replace

from ...shapes.matrices import about, scaling
from ...shapes.primitives import DOWN, UP
from ..block_class import BlockClass, Plain, moved
from ..looks import Look
from ..pieces import Piece
from ..states import CENTRE, State, turned

_WALL_TURNS = (180, 90, 0, 270)


class Door(BlockClass):
    names: tuple[str, ...] = ("entity:door",)
    choices = ("opened",)
    reads: tuple[str, ...] = ("rotateYRad", "invertHandles")

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"opened": ["false", "true"]}

    def looks(self) -> list[Look]:
        return []  # An open door shows nothing that a shut one does not.

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        pose = "opened" if state.flag("opened") else ""
        return self.hung([piece if piece.is_overlay else replace(piece, pose=pose) for piece in plain()], state)

    def hung(self, pieces: list[Piece], state: State) -> list[Piece]:
        mirror = about(CENTRE, scaling((-1, 1, 1))) if state.flag("invertHandles") else None
        return moved(moved(pieces, mirror), state.turn("rotateYRad"))


class TrapDoor(Door):
    names = ("entity:trapdoor",)
    reads = ("attachedFace", "rotDeg")

    def hung(self, pieces: list[Piece], state: State) -> list[Piece]:
        face, degrees = int(state.number("attachedFace", UP)) % 6, state.number("rotDeg")
        if face in (UP, DOWN):
            return moved(pieces, turned(y=degrees, z=180 * (face == DOWN)))
        return moved(pieces, turned(y=_WALL_TURNS[face], z=degrees))
