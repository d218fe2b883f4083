"""The wood and foliage of fruit trees. After BEFruitTreePart and BEFruitTreeBranch."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from ...formats.fields import Fields
from ...formats.locations import GAME, path_of, qualified
from ...shapes.elements import ElementFilter
from ...shapes.model import SIDES
from ...shapes.primitives import UP
from ..block_class import BlockClass, Plain, moved
from ..blocks import find_block
from ..colour_maps import colour_map
from ..looks import Look
from ..pieces import Piece
from ..states import State, turned
from ..texture_codes import TextureSet

_STATES = ("bare", "plain", "flowering", "fruiting", "ripe", "dead")
_PARTS = ("stem", "branch", "cutting", "leaves")
# By the way that a branch grows: which of its shape's twigs points to each side.
_TWIGS = {"n": "uwdens", "s": "uwdens", "w": "ndsuwe", "e": "ndsuwe"}
_CUTTINGS = {"n": "ns", "s": "ns", "e": "we", "w": "we", "u": "ud", "d": "ud"}


class FruitTreeFoliage(BlockClass):
    names: tuple[str, ...] = ("class:blockdynamictreefoliage",)
    choices = ("type", "foliageState")
    reads: tuple[str, ...] = ("treeType", "growthDir", "fruitingSide")
    seeds = 3

    def _kin(self, key: str) -> Fields:
        block = find_block(self.assets, qualified(self.attributes.text(key), self.domain))
        return block.attributes if block else self.attributes

    @cached_property
    def _trees(self) -> dict[str, Any]:
        return self._kin("foliageBlock").entries("foliageProperties")

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"type": [name for name in self._trees if name != "base"], "foliageState": [*_STATES[1:], _STATES[0]]}

    def looks(self) -> list[Look]:
        return [{"type": name, "foliageState": state} for name in self.options({})["type"] for state in _STATES]

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        tree = state.text("treeType") or state.text("type")
        if tree not in self._trees:
            return self.unknown(replace(state, values={"type": tree}), "type", self._trees)
        return self.parts(state, tree, SIDES[int(state.number("growthDir", UP)) % 6][0])

    def parts(self, state: State, tree: str, way: str) -> list[Piece]:
        return self.foliage(state, tree, way, with_sticks=True)

    def foliage(self, state: State, tree: str, way: str, *, with_sticks: bool) -> list[Piece]:
        stage, key = state.one_of("foliageState", _STATES), "foliage-ver" if way in "ud" else f"foliage-hor-{way}"
        branch, own = self._kin("branchBlock"), self._properties(tree)
        cycle = branch.child("fruittreeProperties").child(tree).text("cycleType").lower()
        climate = colour_map(self.assets, own.text("climateColorMap", "climatePlantTint"), self.appearance.context)
        season = colour_map(self.assets, own.text("seasonColorMap", "seasonalFoliage"), self.appearance.context)
        green = self.part(state, tree, key, "blossom/*") if stage == "flowering" else []
        if stage not in ("bare", "dead") and (stage != "flowering" or cycle in ("evergreen", "1")):
            for piece in self.part(state, tree, key, "leaves/*"):
                green.append(
                    replace(piece, restyle=lambda surface, _: replace(surface, climate=climate, season=season))
                )
        pieces = moved(green, turned(y=22.5 * (state.site.seed - 1)) if state.site else None)
        if stage in ("fruiting", "ripe"):
            sides, ripe = int(state.number("fruitingSide", 15)), f"fruit-{tree}-ripe"
            fruit = ripe if stage == "ripe" and branch.child("shapes").has(ripe) else f"fruit-{tree}"
            bunches = [f"fruits-{side}/*" for bit, side in enumerate("nesw") if sides >> bit & 1]
            pieces += self.part(state, tree, fruit, *bunches) if bunches else []
        return pieces + (self.part(state, tree, key, "sticks/*") if with_sticks else [])

    def _properties(self, tree: str) -> Fields:
        return Fields([self._trees.get("base"), self._trees[tree]], self.appearance.context)

    def part(self, state: State, tree: str, key: str, *elements: str) -> list[Piece]:
        stage, own = state.one_of("foliageState", _STATES), self._properties(tree)
        folder, listed = qualified(own.text("texturesBasePath"), GAME), self.textures_in(own)

        def inside(texture: str) -> str:
            return texture if texture.startswith(folder) else folder + path_of(texture)

        def textures(code: str) -> TextureSet | None:
            code = "deadtree" if stage == "dead" and code in ("bark", "treetrunk") else code
            if (found := listed(f"{code}-{stage}") or listed(code)) is None:
                return self.appearance.textures.own(code)
            picture = found.pick(0)
            overlays = tuple(replace(overlay, texture=inside(overlay.texture)) for overlay in picture.overlays)
            return TextureSet((replace(picture, base=inside(picture.base), overlays=overlays),))

        if not (given := self._kin("branchBlock").child("shapes").child(key)):
            return []
        shape = replace(self.composite(given), filter=ElementFilter(selective=elements or None))
        return [Piece(self.appearance, shape, textures=textures)]


class FruitTreeBranch(FruitTreeFoliage):
    names = ("class:blockdynamictreebranch",)
    reads = (*FruitTreeFoliage.reads, "partType", "sideGrowth", "height")
    reads_neighbours = range(6)

    def looks(self) -> list[Look]:
        return [{"type": name} for name in self.options({})["type"]] + [{"foliageState": "dead"}]

    def parts(self, state: State, tree: str, way: str) -> list[Piece]:
        part = state.one_of("partType", _PARTS) if state.is_saved else self.appearance.code.rpartition("-")[2]
        if part == "cutting":
            return self.part(state, tree, f"cutting-{_CUTTINGS[way]}")
        key, grown = "leaves" if part == "leaves" else "stem", int(state.number("sideGrowth"))
        if part == "branch":
            ahead = state.site.beside["neswud".index(way)] if state.site else None
            goes_on = ahead and ahead.fields.text("class") == self.appearance.fields.text("class")
            key = f"branch-{'ud' if way in 'ud' else way}{'' if goes_on else '-end'}"
        letters = _TWIGS.get(way, "neswud") if part == "branch" else "neswud"
        twigs = [
            f"{root}branch-{twig}" for bit, twig in enumerate(letters) if grown >> bit & 1 for root in ("", "root/")
        ]
        has_leaves = part == "branch" and state.number("height", 1) > 0
        leaves = self.foliage(state, tree, way, with_sticks=False) if has_leaves else []
        return self.part(state, tree, key, "stem", "root/branch", *twigs) + leaves
