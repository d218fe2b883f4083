"""Troughs and their feed. After BETrough."""

from functools import cached_property

from ...formats.fields import Fields
from ...formats.locations import GAME, qualified
from ...shapes.matrices import translation
from ...shapes.model import SIDES
from ...shapes.primitives import NORMALS
from ..block_class import BlockClass, Plain
from ..looks import Look
from ..pieces import Piece
from ..states import State, turned


class Trough(BlockClass):
    names = ("class:blocktrough", "class:blocktroughdoubleblock", "entity:trough")
    choices = ("contentCode", "fill")
    reads = ("inventory",)
    listed_once = True

    @cached_property
    def _feeds(self) -> dict[str, Fields]:
        return {feed.text("code"): feed for feed in self.attributes.children("contentConfig")}

    def default_look(self) -> Look:
        return {"contentCode": ""}

    def options(self, look: Look) -> dict[str, list[str]]:
        feed = self._feeds.get(look.get("contentCode", ""))
        levels = range(len(feed.texts("shapesPerFillLevel")) if feed else 0, 0, -1)
        return {"contentCode": ["", *self._feeds], "fill": list(map(str, levels))}

    def looks(self) -> list[Look]:
        """Each feed when full, and each shape of a lower level once."""
        lower = {
            path: {"contentCode": code, "fill": str(level)}
            for code, feed in reversed(self._feeds.items())
            for level, path in enumerate(feed.texts("shapesPerFillLevel")[:-1], 1)
        }
        return [{"contentCode": code} for code in self._feeds] + list(lower.values())

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        stack, feed = state.stack(self.appearance, 0), self._feeds.get(state.text("contentCode"))
        if feed is None or not (paths := feed.texts("shapesPerFillLevel")) or (state.is_saved and not state.slots()):
            state.left_out.extend(["its contents"] * bool(stack))
            return plain()
        level = (
            stack.size // max(feed.integer("quantityPerFillLevel"), 1) if stack else state.number("fill", len(paths))
        )
        own, code = self.appearance.textures.own, feed.text("textureCode", "contents")
        if code == "*":
            first = next((code for code in self.appearance.textures.codes if code.startswith("contents-")), "")
            code = f"contents-{stack.held.code.removeprefix('game:')}" if stack else first
        path = qualified(paths[min(max(int(level), 1), len(paths)) - 1], GAME)
        half = self.shape(path, lambda asked: own(code) if asked == "contents" else None)
        halves, parts = [half.moved(turned(*self.appearance.shapes[0].rotation))], self.appearance.variant.parts
        if state.site and "large" in parts.get("part", "") and parts.get("side") in SIDES:
            step = NORMALS[SIDES.index(parts["side"])] * (-1 if parts["part"] == "large-feet" else 1)
            halves.append(halves[0].moved(turned(y=180)).moved(translation(step)))
        return plain() + halves
