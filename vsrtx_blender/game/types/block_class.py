"""What the game's code does to a type's look. Each kind of it is a subclass, in its own file under classes/."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..formats.fields import as_number
from ..shapes.matrices import Matrix, about, rotation
from .appearance import Appearance
from .pieces import Piece

Look = dict[str, str]  # choice -> value


@dataclass(frozen=True)
class State:
    """What the game knows of one block or stack besides its type."""

    values: Mapping[str, Any]  # a look, or the tree of a placed block
    alternate: int = 0

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) and value else default

    def turn(self, y: str) -> Matrix:
        """By the radians under this key, about the block's centre."""
        return about((0.5, 0.5, 0.5), rotation((0, math.degrees(as_number(self.values.get(y)) or 0), 0)))


class BlockClass:
    names: tuple[str, ...] = ()  # in lower case
    choices: tuple[str, ...] = ()  # what the user can pick
    reads: tuple[str, ...] = ()  # the other keys of a tree that change the look

    def __init__(self, wearer: Appearance) -> None:
        self.wearer = wearer
        self.assets = wearer.assets

    def default_look(self) -> Look:
        return {}

    def options(self, look: Look) -> dict[str, list[str]]:
        """The values that each choice can take, coming from this look."""
        return {}

    def looks(self) -> list[Look]:
        """Those worth listing, which between them should show every shape and texture."""
        return [{name: value} for name, values in self.options(self.default_look()).items() for value in values]

    def pieces(self, state: State, plain: list[Piece]) -> list[Piece]:
        """`plain` is what the type's own fields draw."""
        return plain
