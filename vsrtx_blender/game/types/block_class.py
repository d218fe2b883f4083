"""What the game's code does to a type's look. Each kind of it is a subclass, in a file under classes/."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...problems import did_you_mean
from ..formats.fields import Fields, as_text
from ..formats.locations import GAME, domain_of, qualified
from ..shapes.elements import ElementFilter
from ..shapes.matrices import Matrix, about, rotation, scaling, translation
from .appearance import Appearance
from .composite_shapes import CompositeShape, shape_alternates
from .looks import Look
from .pieces import Piece, Textures, placeholder
from .states import Stack, State
from .texture_codes import TextureCodes

Plain = Callable[[], list[Piece]]  # gives what the type's own fields draw


class BlockClass:
    """By itself, the class of a type that its fields describe in full."""

    names: tuple[str, ...] = ()  # the traits that decide it; see traits.py
    signs: tuple[str, ...] = ()  # traits of a type with another name that may yet be like it, if `follows` agrees
    choices: tuple[str, ...] = ()  # what the user can pick
    reads: tuple[str, ...] = ()  # the other keys of a tree that change the look
    placed_by: tuple[str, ...] = ()  # those that only move it as a whole; if any do, so does its seed
    reads_neighbours: Sequence[int] = ()  # the sides on which a neighbour changes the look
    seeds = 1  # how many ways its position changes it
    faces_south = False
    draws_contents = False  # whether it draws what its block entity holds; see undrawn.py
    only_listed = False  # whether its choices depend on each other, so that only `looks` are sure to exist
    listed_once = False  # whether its looks are the same on every variant, and too many to list on each

    def __init__(self, appearance: Appearance, draw: Callable[[Stack], list[Piece]]) -> None:
        self.appearance = appearance
        self.draw = draw  # for what it holds
        self.assets = appearance.assets
        self.domain = domain_of(appearance.code)

    @property
    def attributes(self) -> Fields:
        return self.appearance.attributes

    def follows(self) -> bool:
        return True

    def default_look(self) -> Look:
        return {name: values[0] for name, values in self.options({}).items() if values}

    def options(self, look: Look) -> dict[str, list[str]]:
        """The values that each choice can take, coming from this look."""
        return {}

    def looks(self) -> list[Look]:
        """Those worth listing, which between them should show every shape and texture."""
        options = self.options(self.default_look()).items()
        return [{name: value} for name, values in options if len(values) > 1 for value in values if value]

    def alternates(self, state: State) -> int:
        return self.appearance.alternates

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        """`state` has the default look under its own values."""
        return plain()

    @cached_property
    def default(self) -> Look:
        return self.default_look()

    def own_stacks(self, field: str = "creativeinventoryStacks") -> list[Fields]:
        """Those of this variant that the creative inventory offers."""
        stacks = (stack for tab in self.appearance.fields.children(field) for stack in tab.children("stacks"))
        return [stack for stack in stacks if qualified(stack.text("code"), self.domain) == self.appearance.code]

    def stacks(self, field: str = "creativeinventoryStacks") -> list[Look]:
        """The plain attributes of each of `own_stacks`."""
        return [look for stack in self.own_stacks(field) if (look := plain_values(stack.value("attributes")))]

    def shape(self, path: str, textures: Textures | None = None, **filters: Any) -> Piece:
        """Older versions of the game look for a path with no domain in their own, and mods count on that."""
        own, games = (
            CompositeShape(qualified(path, home), filter=ElementFilter(**filters)) for home in (self.domain, GAME)
        )
        composite = games if not self.assets.get(own.location) and self.assets.get(games.location) else own
        return Piece(self.appearance, composite, textures=textures)

    def composite(self, fields: Fields) -> CompositeShape:
        return shape_alternates(self.assets, fields, self.domain)[0]

    def textures_in(self, holder: Fields) -> Textures:
        return TextureCodes(self.assets, holder, self.domain).own

    def record(self, value: Any, parts: Mapping[str, str] | None = None) -> Fields:
        """An object of the type, with these placeholders filled as well as the variant's."""
        context = self.appearance.context
        return Fields([value], replace(context, parts={**parts, **context.parts}) if parts else context)

    def unknown(self, state: State, choice: str, known: Iterable[str]) -> list[Piece]:
        value = state.text(choice)
        if state.site:
            state.left_out.append(f"the {choice} {value!r:.80}, which is not loaded")
        else:
            self.appearance.context.warn("bad-choice", f"has no {choice} {value!r:.80}.{did_you_mean(value, known)}")
        return [placeholder(self.appearance)]


def plain_values(attributes: Any) -> Look:
    entries = attributes.items() if isinstance(attributes, dict) else ()
    return {key: as_text(value) for key, value in entries if isinstance(value, str | int | float)}


def first_of(*sources: Textures) -> Textures:
    return lambda code: next(filter(None, (source(code) for source in sources)), None)


def moved(pieces: Iterable[Piece], matrix: Matrix | None) -> list[Piece]:
    return [piece.moved(matrix) for piece in pieces]


def model_transform(fields: Fields) -> Matrix:
    """The game's ModelTransform."""

    def triple(name: str, default: float) -> list[float]:
        return [fields.child(name).number(axis, default) for axis in "xyz"]

    scale = scaling(triple("scaleXyz", fields.number("scale", 1)))
    origin = triple("origin", 0) if fields.has("origin") else [0.5] * 3
    return translation(triple("translation", 0)) @ about(origin, rotation(triple("rotation", 0)) @ scale)
