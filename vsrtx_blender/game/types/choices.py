"""What the user decides about a target that its files leave open."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from ...problems import VsrtxError
from .block_class import Look
from .classes import CLASSES


@dataclass(frozen=True)
class Choices:
    alternate: int = 0  # the game picks one by position
    variant: str = ""  # which of a type file's codes; the first by default
    look: Look = field(default_factory=dict)

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Choices":
        known = dict.fromkeys(["alternate", "variant", *(name for found in CLASSES for name in found.choices)])
        for name, value in given.items():
            if name not in known:
                raise VsrtxError(f"There is no choice called {name}. Use {', '.join(known)}.", code="bad-choice")
            if not isinstance(value, Integral if name == "alternate" else str):
                wanted = "a whole number" if name == "alternate" else "text"
                raise VsrtxError(f"The choice {name} takes {wanted}.", code="bad-choice")
        look = dict(given)
        return cls(int(look.pop("alternate", 0)), look.pop("variant", ""), look)
