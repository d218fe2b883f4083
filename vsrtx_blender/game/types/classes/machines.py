"""The fixed parts that machines add to their shape, or take in its place. After their block entities."""

from ...formats.locations import qualified
from ...shapes.primitives import DOWN, EAST, NORTH, SOUTH, UP, WEST
from ..block_class import BlockClass, Plain, moved
from ..composite_shapes import CompositeShape
from ..looks import Look
from ..pieces import Piece
from ..states import State, turned

_FOLDER = "game:block/wood/mechanics/"
_FACING_TURNS = {"north": 180, "east": 90, "west": 270}


class Pulverizer(BlockClass):
    names = ("class:blockpulverizer",)
    reads = ("hasAxle", "hasLPounder", "hasRPounder")

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        if any(map(state.flag, self.reads)):
            state.left_out.append("its axle and pounders")
        turn = turned(y=_FACING_TURNS.get(self.appearance.variant.parts.get("side", ""), 0))
        return moved([self.shape(f"{_FOLDER}pulverizer-{part}") for part in ("base", "top")], turn)


class Translocator(BlockClass):
    names = ("entity:statictranslocator",)
    choices = ("repairState",)
    listed_once = True

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"repairState": list("43210")}

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        if (done := int(state.number("repairState"))) not in range(4):
            return plain()
        shape = self.shape(f"game:block/machine/statictranslocator/{f'repairstate{done}' if done else 'broken'}")
        return [shape.moved(turned(y=self.appearance.shapes[0].rotation[1]))]


class Toggle(BlockClass):
    names = ("entity:mptoggle",)

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        stand = self.shape(self.attributes.text("toggleStandLoc", f"{_FOLDER}toggle-stand"))
        return [*plain(), stand.moved(turned(y=90 * (self.appearance.variant.parts.get("orientation") == "ns")))]


class Axle(BlockClass):
    """It has a stand at each end that meets no other axle, on the first solid block that lies beside it."""

    names = ("entity:mpaxle",)
    reads_neighbours = range(6)

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        way = self.appearance.variant.parts.get("rotation", "")
        if way not in _ENDS:
            return plain()
        beside = state.site.beside if state.site else [None] * 6
        solid = [bool(block and block.side_solid[_OPPOSITE[side]]) for side, block in enumerate(beside)]
        turns = [turn for side, turn in _HOLDS[way].items() if solid[side] or (not state.site and side == DOWN)]
        stands = []
        for side, end in zip(_ENDS[way], ("West", "East"), strict=True):
            other = beside[side]
            if turns and not (
                other and other.variant.type is self.appearance.variant.type and other.code.endswith(way)
            ):
                stand = self.shape(self.attributes.text(f"axleStandLoc{end}", f"{_FOLDER}axle-stand-{end}"))
                stands.append(stand.moved(turned(y=-90 * (way == "ns"))).moved(turned(*turns[0])))
        return plain() + stands


_OPPOSITE = (SOUTH, WEST, NORTH, EAST, DOWN, UP)
_ENDS = {"ns": (NORTH, SOUTH), "we": (WEST, EAST), "ud": (DOWN, UP)}
_HOLDS = {
    "ns": {DOWN: (0, 0, 0), UP: (0, 0, 180), EAST: (0, 0, 90), WEST: (0, 0, -90)},
    "we": {DOWN: (0, 0, 0), UP: (180, 0, 0), NORTH: (90, 0, 0), SOUTH: (-90, 0, 0)},
    "ud": {NORTH: (0, 90, 90), EAST: (0, 0, 90), SOUTH: (0, 270, 90), WEST: (0, 180, 90)},
}


class Windmill(BlockClass):
    names = ("entity:mpwindmillrotor",)
    choices = ("sailLength",)

    def _path(self, length: int) -> str:
        path = self.attributes.child("sailedShapes").text("wildcardPath", _FOLDER + "windmill-{length}blade")  # 1.18's
        return qualified(path.replace("{length}", str(length)), self.domain)

    def options(self, look: Look) -> dict[str, list[str]]:
        lengths = [length for length in range(1, 17) if self.assets.get(CompositeShape(self._path(length)).location)]
        return {"sailLength": ["0", *map(str, lengths)]}

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        length = int(state.number("sailLength"))
        return (
            [self.shape(self._path(length)).moved(turned(*self.appearance.shapes[0].rotation))] if length else plain()
        )
