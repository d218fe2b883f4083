"""Crocks, whose label names what they hold. After BlockCrock."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

from ...formats.locations import domain_of, path_of
from ..block_class import BlockClass, Plain
from ..composite_shapes import CompositeShape
from ..looks import Look
from ..pieces import Piece
from ..states import State

_MOST_STACKS = 6


class Crock(BlockClass):
    names = ("class:blockcrock",)
    choices = ("label", "sealed")
    reads = ("inventory", "recipeCode")
    listed_once = True
    draws_contents = True

    def _part(self, name: str) -> CompositeShape:
        base = self.appearance.shapes[0]
        return replace(base, base=f"{base.base.rpartition('/')[0]}/{name}", overlays=())

    @cached_property
    def _labels(self) -> list[str]:
        start = self._part("label-").location.removesuffix(".json")
        locations = self.assets.under(path_of(start), domain_of(start))
        return [location.removeprefix(start).removesuffix(".json") for location in locations]

    def default_look(self) -> Look:
        return {"label": "empty", "sealed": "false"}

    def options(self, look: Look) -> dict[str, list[str]]:
        return {"label": self._labels, "sealed": ["false", "true"][: 1 + self._has("seal")]}

    def _has(self, name: str) -> bool:
        return self.assets.get(self._part(name).location) is not None

    def _label(self, state: State) -> str:
        stacks = state.stacks(self.appearance, _MOST_STACKS).values()
        codes, recipe = Counter(path_of(stack.held.code) for stack in stacks), state.text("recipeCode")
        if not codes or "rot" in codes:
            return "rot" if codes else state.text("label")
        code, count = codes.most_common(1)[0] if recipe else (next(iter(codes)), 3)
        named = [label for label in self._labels if label == recipe or (count >= 3 and label in code)]
        return max(named, key=lambda label: (label == recipe, len(label)), default="meal" if recipe else "empty")

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        if state.text("label") not in ("empty", *self._labels):
            return self.unknown(state, "label", self._labels)
        parts = [f"label-{self._label(state)}", *["seal"] * state.flag("sealed")]
        return plain() + [Piece(self.appearance, self._part(name)) for name in parts if self._has(name)]
