"""Shelves, cases and racks, with what stands on them. After BlockEntityDisplay's kin and BEToolrack."""

import math

from ...shapes.matrices import Matrix, about, rotation, scaling, translation
from ..block_class import BlockClass, Plain, model_transform, moved
from ..pieces import Piece
from ..states import CENTRE, Stack, State
from .holding import as_built, displayed

_FLOOR = (0.5, 0, 0.5)
_SHELF_TRANSFORMS = ("onshelfTransform", "onDisplayTransform")
_RACK_TURNS = {"north": 180, "west": 270, "south": 0, "east": 90}


class Display(BlockClass):
    reads: tuple[str, ...] = ("inventory",)
    slots = 4
    draws_contents = True
    transforms: tuple[str, ...] = ("onDisplayTransform",)

    def place(self, state: State, slot: int, stack: Stack) -> Matrix:
        """From the middle of the block's floor to the slot."""
        raise NotImplementedError

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        pieces = plain()
        for slot, stack in state.stacks(self.appearance, self.slots).items():
            pieces += moved(displayed(self, stack, *self.transforms), about(_FLOOR, self.place(state, slot, stack)))
        return pieces

    def turn(self) -> Matrix:
        return rotation((0, self.appearance.shapes[0].rotation[1], 0))


class Shelf(Display):
    names = ("entity:shelf",)
    slots = 8
    transforms = _SHELF_TRANSFORMS

    def place(self, state: State, slot: int, stack: Stack) -> Matrix:
        layout = stack.held.attributes.text("shelvable")
        x = 0.5 if slot % 4 == 0 and layout == "SingleCenter" else 0.75 if slot % 4 >= 2 else 0.25
        z = 10 / 16 if slot % 2 else 0.4 if layout in ("Halves", "SingleCenter") else 0.25
        return self.turn() @ translation((x - 0.5, 10 / 16 if slot >= 4 else 2 / 16, z - 0.5))


class DisplayCase(Display):
    names = ("entity:displaycase",)
    reads = ("inventory", "haveCenterPlacement", *(f"rotation{slot}" for slot in range(4)))
    seeds = 30

    def place(self, state: State, slot: int, stack: Stack) -> Matrix:
        x, z = (0, 0) if state.flag("haveCenterPlacement") else ((6 * bit - 3) / 16 for bit in (slot % 2, slot // 2))
        degrees = math.degrees(state.number(f"rotation{slot}")) + 45
        if state.site and stack.held.attributes.flag("randomizeInDisplayCase", True):
            degrees += (state.site.seed + 11 * slot) % self.seeds - 15
        return translation((x, 1.01 / 16, z)) @ rotation((0, degrees, 0)) @ scaling([0.75] * 3)


class MoldRack(Display):
    names = ("entity:moldrack",)
    slots = 5
    transforms = ("onmoldrackTransform",)

    def place(self, state: State, slot: int, stack: Stack) -> Matrix:
        return self.turn() @ translation((3 / 16 * (slot + 1) - 1, 0, 0))


class OmokTable(Display):
    names = ("entity:omoktable",)
    slots = 15 * 15
    transforms = ("onOmokTransform",)

    def place(self, state: State, slot: int, stack: Stack) -> Matrix:
        return translation(((0.6 + slot % 15) / 16, 0, (0.6 + slot // 15) / 16))


class ToolRack(BlockClass):
    names = ("entity:toolrack",)
    draws_contents = True
    reads = ("inventory",)

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        pieces, degrees = plain(), _RACK_TURNS.get(self.appearance.code.rpartition("-")[2], 180)
        along = -1 if degrees % 180 else 1
        for slot, stack in state.stacks(self.appearance, 4).items():
            is_right, is_second = slot % 2, slot > 1
            drop = -1.8 / 16 * is_second
            if stack.held.fields.child("shape").flag("voxelizeTexture"):
                step = translation((-0.3 if is_right else 0.23, (0.2 if is_second else -0.3) + drop, -0.433 * along))
                place = rotation((180, degrees, 0)) @ step @ scaling([0.33] * 3)
            else:
                step = translation((-0.2 if is_second else 0.3, 0.433 + drop, (-0.2 if is_right else 0.23) * along))
                place = rotation((0, degrees + 90, 90)) @ step @ scaling([0.6] * 3)
            own = model_transform(stack.held.attributes.child("toolrackTransform"))
            pieces += moved(as_built(self, stack), about(CENTRE, place) @ own)
        return pieces


def shelved_books(shelf: BlockClass, state: State) -> list[Piece]:
    """Before the bookshelf's own turn. After BEBookshelf."""
    return [
        piece.moved(translation(((slot % 7 * 2 - 6) / 16, (slot // 7 * 7.5 + 1) / 16, -4 / 16)))
        for slot, stack in state.stacks(shelf.appearance, 14).items()
        for piece in displayed(shelf, stack, *_SHELF_TRANSFORMS)
    ]
