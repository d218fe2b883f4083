"""What the user decides about a target that its files leave open."""

from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

from ...problems import VsrtxError


@dataclass(frozen=True)
class Choices:
    alternate: int = 0  # the game picks one by position
    variant: str = ""  # which of a type file's codes; the first by default
    metal: str = "copper"  # these three are a lantern's
    lining: str = "plain"
    glass: str = "quartz"

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Choices":
        defaults = {choice.name: choice.default for choice in fields(cls)}
        given = {name: int(value) if isinstance(value, Integral) else value for name, value in given.items()}
        for name, value in given.items():
            if name not in defaults:
                raise VsrtxError(f"There is no choice called {name}. Use {', '.join(defaults)}.", code="bad-choice")
            if not isinstance(value, type(defaults[name])):
                raise VsrtxError(f"The choice {name} takes a value like {defaults[name]!r}.", code="bad-choice")
        return cls(**given)
