"""What the game knows of one block or stack besides its type."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from ..formats.fields import as_flag, as_number
from ..shapes.matrices import Matrix, about, rotation
from .appearance import Appearance
from .blocks import Block, find_appearance

CENTRE = (0.5, 0.5, 0.5)


class Stack(NamedTuple):
    held: Appearance
    size: int
    state: "State"


@dataclass(frozen=True)
class Site:
    """A block's place in a build."""

    code_of: Callable[[str, int], str]  # from "block" or "item", and an id
    has_tree: bool = False
    beside: Sequence[Block | None] = (None,) * 6  # only on the sides that its class reads
    seed: int = 0  # from its position, below the class's `seeds`


@dataclass(slots=True)
class State:
    values: Mapping[str, Any]  # a look, or the tree of a placed block
    alternate: int = 0
    site: Site | None = None
    left_out: list[str] = field(default_factory=list)  # what the game would also draw, as it turns up
    in_site: Site | None = None  # of the block that holds this stack

    @property
    def is_saved(self) -> bool:
        return self.site is not None and self.site.has_tree

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) and value else default

    def number(self, key: str, default: float = 0) -> float:
        number = as_number(self.values.get(key))
        return default if number is None else number

    def flag(self, key: str) -> bool:
        return bool(as_flag(self.values.get(key)))

    def one_of(self, key: str, names: Sequence[str]) -> str:
        """A tree holds the number, and a look the name."""
        return self.text(key) if self.text(key) in names else names[int(self.number(key)) % len(names)]

    def turn(self, y: str, x: str = "", z: str = "") -> Matrix | None:
        """By the radians under these keys."""
        return turned(*(math.degrees(self.number(key)) for key in (x, y, z)))

    def slots(self) -> dict[str, Any]:
        """A block's inventory, or a stack's contents."""
        inventory = self.values.get("inventory")
        slots = inventory.get("slots") if isinstance(inventory, dict) else self.values.get("contents")
        return {slot: held for slot, held in slots.items() if _is_stack(held)} if isinstance(slots, dict) else {}

    def stacks(self, holder: Appearance, count: int) -> dict[int, Stack]:
        """What its first `count` slots hold."""
        filled = self.slots()
        return {slot: stack for slot in range(count) if str(slot) in filled and (stack := self.stack(holder, slot))}

    def stack(self, holder: Appearance, slot: int) -> Stack | None:
        saved, site = self.slots().get(str(slot)), self.site or self.in_site
        if saved is None or site is None:
            return None
        kind = "item" if saved["class"] else "block"
        code = site.code_of(kind, saved["id"])
        if held := find_appearance(holder.assets, kind, code):
            return Stack(held, max(saved["size"], 1), State(saved["attributes"], left_out=self.left_out, in_site=site))
        self.left_out.append(f"the {kind} {code}, which is not loaded")
        return None


@lru_cache(256)
def turned(x: float = 0, y: float = 0, z: float = 0) -> Matrix | None:
    """By degrees, about the block's centre."""
    return about(CENTRE, rotation((x, y, z))) if x or y or z else None


def _is_stack(value: Any) -> bool:
    has_numbers = isinstance(value, dict) and all(isinstance(value.get(key), int) for key in ("class", "id", "size"))
    return has_numbers and isinstance(value.get("attributes"), dict)
