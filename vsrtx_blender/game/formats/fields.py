"""Reads JSON objects as the game binds them: names in any case, loose types, ByType and placeholders."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, TypeVar, cast

from ...problems import Problem, VsrtxError
from .patterns import matcher, matches

_Enum = TypeVar("_Enum", bound=IntEnum)
_Made = TypeVar("_Made")
_BY_TYPE = "bytype"
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
LARGEST_NUMBER = 1e9


@dataclass(eq=False, slots=True)
class Context:
    """The file being read, the variant that it is read for, and what was wrong with it."""

    file: str = ""
    code: str = ""  # in lower case, without its domain
    parts: Mapping[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    # What the variants of one type work out only once. Each entry holds the objects whose ids are in its key.
    shared: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def warn(self, code: str, message: str) -> None:
        if (problem := Problem("warning", code, self.file, message)) not in self.problems:
            self.problems.append(problem)

    def refuse(self, name: str, value: Any, wanted: str) -> None:
        self.warn("bad-field", f"{name} is {value!r:.60}, so it is left at its default. Write {wanted}.")

    def member(self, enum: type[_Enum], name: str, value: Any) -> _Enum | None:
        member = as_member(enum, value)
        if member is None and value is not None:
            self.refuse(name, value, "one of " + ", ".join(map(_plain_name, enum.__members__)))
        return member

    def matches(self, pattern: str, code: str) -> bool:
        try:
            return matches(pattern, code)
        except VsrtxError as error:
            self.warn(error.code, error.message)
            return False

    def first_case(self, cases: dict[str, Any]) -> str | None:
        """What is read before there are variants, such as `enabled`, has no cases."""
        code = self.code
        for pattern in cases if code else ():
            try:
                if matcher(pattern)(code):
                    return pattern
            except VsrtxError as error:
                self.warn(error.code, error.message)
        return None

    def filled(self, text: str) -> str:
        if "{" not in text:
            return text
        pieces = _PLACEHOLDER.split(text)
        pieces[1::2] = map(self.part, pieces[1::2])
        return "".join(pieces)

    def part(self, placeholder: str) -> str:
        """For what stands between the braces."""
        for name in placeholder.split("|"):
            if name in self.parts:
                return self.parts[name]
        return f"{{{placeholder}}}"


class _Keys:
    """Those of one object, by their stems: in lower case, and without ByType."""

    def __init__(self, layer: dict[str, Any]) -> None:
        self.layer = layer  # also keeps its id from being reused
        self.spellings: dict[str, list[str]] = {}
        self.plain: dict[str, Any] = {}  # the values that need no choosing
        self.contested: set[str] = set()
        for key, value in layer.items():
            stem = (lower := key.lower()).removesuffix(_BY_TYPE)
            if stem in self.spellings or stem != lower:
                self.contested.add(stem)
                self.plain.pop(stem, None)
            else:
                self.plain[stem] = value
            self.spellings.setdefault(stem, []).append(key)

    @cached_property
    def variables(self) -> tuple[list[str], list[dict[str, Any]]]:
        """The placeholders and the ByType tables at any depth."""
        placeholders: dict[str, None] = {}
        tables: list[dict[str, Any]] = []
        values: list[Any] = [self.layer]
        for value in values:
            if isinstance(value, dict):
                values += value.values()
                cases = (item for name, item in value.items() if name.lower().endswith(_BY_TYPE))
                tables += (item for item in cases if isinstance(item, dict))
            elif isinstance(value, list):
                values += value
            elif isinstance(value, str) and "{" in value:
                placeholders.update(dict.fromkeys(_PLACEHOLDER.findall(value)))
        return list(placeholders), tables


class Fields:
    """Objects that bind in turn to one record. Only what is asked for is resolved, as types can be very long."""

    __slots__ = ("_keys", "context", "layers")

    def __init__(self, layers: Iterable[Any], context: Context | None = None) -> None:
        self.context = context = context or Context()
        self.layers: list[dict[str, Any]] = []
        self._keys: list[_Keys] = []
        for layer in layers:
            if isinstance(layer, dict):
                if (keys := context.shared.get(id(layer))) is None:
                    keys = context.shared[id(layer)] = _Keys(layer)
                self.layers.append(layer)
                self._keys.append(keys)

    def __bool__(self) -> bool:
        return bool(self.layers)

    def once(self, purpose: Hashable, make: Callable[[], _Made]) -> _Made:
        """`make()`, which reads only these fields, for all the variants that resolve them alike."""
        context, key = self.context, [purpose]
        for keys in self._keys:
            placeholders, tables = keys.variables
            key += (keys, *map(context.part, placeholders), *map(context.first_case, tables))
        if (found := tuple(key)) in context.shared:
            known: _Made = context.shared[found]
            return known
        before, made = len(context.problems), make()
        if len(context.problems) == before:  # Else the next variant has to meet the problem too.
            context.shared[found] = made
        return made

    def has(self, name: str) -> bool:
        return self.raw(name) is not None

    def has_only(self, name: str) -> bool:
        return len(self._keys) == 1 and len(stems := self._keys[0].spellings) == 1 and name.lower() in stems

    def sets(self, name: str) -> bool:
        """Like `has`, but null counts."""
        return bool(self._values(name))

    def raw(self, name: str) -> Any:
        """A field with nothing inside it resolved."""
        if len(self._keys) == 1:  # the commonest case, a quarter of a million times for the whole game
            keys, stem = self._keys[0], name.lower()
            if stem not in keys.contested:
                return keys.plain.get(stem)
        values = self._values(name) if self.layers else None
        return values[-1] if values else None

    def value(self, name: str) -> Any:
        """A field as plain JSON, resolved all the way down."""
        return None if (value := self.raw(name)) is None else self._resolved(value)

    def child(self, name: str) -> "Fields":
        values = self._values(name)
        if values and not isinstance(values[-1], dict | None):
            self.context.refuse(name, values[-1], "an object in { }")
        return Fields(values if values and values[-1] is not None else (), self.context)

    def children(self, name: str) -> list["Fields"]:
        return [Fields([item], self.context) for item in self._list(name, dict, "an object in { }")]

    def entries(self, name: str) -> dict[str, Any]:
        """A dictionary, whose keys keep their case. Values are left for `Fields` to resolve."""
        entries: dict[str, Any] = {}
        for keys in self.child(name)._keys:
            entries |= self._chosen(keys.layer, keys.layer) if keys.contested else keys.layer
        return entries

    def last_of(self, *names: str) -> str:
        """Which of several fields that set one thing binds last."""
        if len(given := list(filter(self.has, names))) < 2:
            return "".join(given)
        order = [stem for keys in self._keys for stem in keys.spellings]
        return next(name for stem in reversed(order) for name in given if name.lower() == stem)

    def text(self, name: str, default: str = "") -> str:
        if (value := self.raw(name)) is None:
            return default
        if isinstance(value, str):
            return self.context.filled(value)
        if isinstance(value, dict | list):
            self.context.refuse(name, value, "text")
            return default
        return as_text(value)

    def texts(self, name: str) -> list[str]:
        return [self.context.filled(as_text(item)) for item in self._list(name, (str, int, float), "text")]

    def number(self, name: str, default: float = 0.0) -> float:
        if (value := self.raw(name)) is None:
            return default
        if (number := as_number(value := self._resolved(value))) is None:
            self.context.refuse(name, value, "a number")
        return default if number is None else number

    def integer(self, name: str, default: int = 0) -> int:
        return round(self.number(name, default))

    def flag(self, name: str, default: bool = False) -> bool:
        if (value := self.raw(name)) is None:
            return default
        if (flag := as_flag(value := self._resolved(value))) is None:
            self.context.refuse(name, value, "true or false")
        return default if flag is None else flag

    def choice(self, name: str, default: _Enum) -> _Enum:
        member = None if (value := self.value(name)) is None else self.context.member(type(default), name, value)
        return default if member is None else member

    def _list(self, name: str, kind: type | tuple[type, ...], wanted: str) -> list[Any]:
        value = self.raw(name)
        if not isinstance(value, list):
            if value is not None:
                self.context.refuse(name, value, "a list in [ ]")
            return []
        if strays := [item for item in value if item is not None and not isinstance(item, kind)]:
            self.context.warn("bad-field", f"{name} holds {strays[0]!r:.60}, which is left out. Write {wanted}.")
        return [item for item in value if isinstance(item, kind)]

    def _values(self, name: str) -> list[Any]:
        stem = name.lower()
        values: list[Any] = []
        for keys in self._keys:
            if stem in keys.plain:
                values.append(keys.plain[stem])
            elif stem in keys.contested:
                spellings = keys.spellings[stem]
                if len(spellings) > 1 or not isinstance(cases := keys.layer[spellings[0]], dict):
                    values += self._chosen(keys.layer, spellings).values()
                elif (pattern := self.context.first_case(cases)) is not None:
                    values.append(cases[pattern])
        return values

    def _chosen(self, layer: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
        """These keys of an object, with each ByType key replaced by its first matching case."""
        chosen = {key: layer[key] for key in keys}
        for key in [key for key in chosen if key[-len(_BY_TYPE) :].lower() == _BY_TYPE]:
            cases = chosen.pop(key)
            if not isinstance(cases, dict | None):
                self.context.refuse(key, cases, "an object of patterns in { }")
            elif cases and (pattern := self.context.first_case(cases)) is not None:
                stem, value = key[: -len(_BY_TYPE)], cases[pattern]
                if isinstance(plain := chosen.get(stem), dict):
                    if (pair := (id(plain), id(value))) not in self.context.shared:
                        self.context.shared[pair] = plain, value, merged(plain, value)
                    value = self.context.shared[pair][2]
                chosen[stem] = value
        return chosen

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.context.filled(value)
        if isinstance(value, list):
            return [self._resolved(item) for item in value]
        if isinstance(value, dict):
            return {key: self._resolved(item) for key, item in self._chosen(value, value).items()}
        return value


def merged(target: Any, value: Any) -> Any:
    """Newtonsoft's default merge, on a copy: objects recursively, lists appended, null ignored."""
    if isinstance(target, dict) and isinstance(value, dict):
        return target | {key: merged(target.get(key), item) for key, item in value.items()}
    if isinstance(target, list) and isinstance(value, list):
        return target + value
    return target if value is None else value


def as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and abs(number) <= LARGEST_NUMBER else None


def as_flag(value: Any) -> bool | None:
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value.strip().lower())
    return bool(value) if isinstance(value, int | float) else None


def as_member(enum: type[_Enum], value: Any) -> _Enum | None:
    """Takes a name in any case, a number or a number in quotes."""
    if value is None:
        return None
    return cast("_Enum | None", _member_named(enum, str(int(value) if isinstance(value, bool) else value)))


@lru_cache(1024)
def _member_named(enum: type[_Enum], text: str) -> _Enum | None:
    name, number = _plain_name(text), as_number(text)
    return next((member for member in enum if member == number or _plain_name(member.name) == name), None)


def _plain_name(name: str) -> str:
    return name.strip().lower().replace("_", "")
