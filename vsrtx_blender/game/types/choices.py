"""What the user decides about a target that its files leave open."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

from ...problems import Problem, VsrtxError, did_you_mean
from ..formats.fields import as_text
from ..mods.assets import Assets
from ..shapes.model import Model
from .block_class import BlockClass
from .blocks import appearance_of
from .catalogue import Variant
from .classes import CLASSES
from .looks import INVENTORY, VIEW, Look, with_look
from .states import State
from .type_models import class_of, inventory_shape, looks_of, model_of

_OF_SOME_CLASS = {VIEW, *(name for kind in CLASSES for name in kind.choices)}


@dataclass(frozen=True)
class Choices:
    alternate: int = 0  # the game picks one by position
    look: Look = field(default_factory=dict)

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Choices":
        for name, value in given.items():
            if not isinstance(value, Integral if name == "alternate" else str | Integral):
                wanted = "a whole number" if name == "alternate" else "text"
                raise VsrtxError(f"The choice {name} takes {wanted}.", code="bad-choice")
        look = {name: as_text(value) for name, value in given.items() if name != "alternate"}
        return cls(int(given.get("alternate", 0)), look)


def only_looks(kind: BlockClass) -> list[Look]:
    """For a class with no others. Mods list them on one variant, and the game gives them to all."""
    variant = kind.appearance.variant
    listed = (looks_of(kind.assets, each) for each in (variant, *variant.type.variants.values()))
    return next(filter(None, listed), []) if kind.only_listed else []


def options_of(kind: BlockClass, look: Look) -> dict[str, list[str]]:
    """The values that each choice can take, coming from this look."""
    options = dict(kind.options(kind.default | look))
    for listed in only_looks(kind):
        for name, value in listed.items():
            options.setdefault(name, []).append(value)
    if inventory_shape(kind.appearance):
        options[VIEW] = ["world", INVENTORY]
    return {name: list(dict.fromkeys(values)) for name, values in options.items()}


def spelled(kind: BlockClass, look: Look) -> Look:
    """In the case and order that the type has. A choice that only other classes offer is left out."""
    found: Look = {}
    offered = list(dict.fromkeys([*options_of(kind, {}), *kind.choices])) if look else []
    given = {name.lower(): value for name, value in look.items()}
    for name in (name for name in offered if name.lower() in given):
        value, values = given.pop(name.lower()), options_of(kind, found).get(name, [])
        found[name] = value if value in values else next((v for v in values if v.lower() == value.lower()), value)
    for name in (name for name in look if name.lower() in given):
        if kind.only_listed and not offered:  # Nothing says what its attributes are called.
            found[name] = look[name]
        else:
            refuse_unknown({name: ""}, offered)
            kind.appearance.context.warn("bad-choice", f"has no choice called {name}, so that is ignored.")
    return found


def refuse_unknown(look: Look, offered: list[str]) -> None:
    for name in look.keys() - _OF_SOME_CLASS:
        raise VsrtxError(
            f"There is no choice called {name}. Use {', '.join(['alternate', *offered])}.", code="bad-choice"
        )


def variant_model(assets: Assets, variant: Variant, choices: Choices, name: str) -> Model:
    kind = class_of(appearance_of(assets, variant))
    look = spelled(kind, choices.look)
    model = model_of(kind, State(look, choices.alternate))
    is_told = any(problem.code == "bad-choice" for problem in model.problems)
    problems = model.problems if is_told else (*model.problems, *_unoffered(kind, look))
    return replace(model, name=with_look(name, look), problems=problems)


def _unoffered(kind: BlockClass, look: Look) -> Iterator[Problem]:
    """A choice of a block or item takes more codes than it offers, so its class checks those."""
    options = options_of(kind, look) if look and not kind.only_listed else {}
    for name, value in look.items():
        if value and name in options and value not in options[name] and not any(":" in each for each in options[name]):
            message = f"has no {name} {value!r:.80}.{did_you_mean(value, options[name])}"
            yield Problem("warning", "bad-choice", kind.appearance.context.file, message)
