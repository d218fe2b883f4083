"""Typed values out of hand-written recipe JSON. Each refusal says what was expected."""

import difflib
import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

from ..contract.scalars import FIELDS, Scalars, read_scalars
from ..limits import IMAGE_SIDE
from ..problems import VsrtxError, did_you_mean

_SPELLINGS = {"color": "colour", "colors": "colour", "colours": "colour"}
_MISSPELT = 0.8  # likeness to a known field
_NOTES = ("note", "comment", "author", "x-", "_", "$")
_HEX_COLOUR = re.compile(r"#?([0-9a-f]{6})(?:[0-9a-f]{2})?", re.IGNORECASE)


def refuse(message: str) -> NoReturn:
    raise VsrtxError(message, code="bad-recipe")


def wrong(name: str, value: Any, expected: str) -> NoReturn:
    found = "missing" if value is None else json.dumps(value, default=str)[:80]
    refuse(f"{name} is {found}. Make it {expected}.")


@contextmanager
def within(place: str = "", file: str = "") -> Iterator[None]:
    """Says where a refusal arose."""
    try:
        yield
    except VsrtxError as error:
        message = f"{place}: {error.message}" if place else error.message
        raise VsrtxError(message, file=file or error.file, code=error.code) from None


def mapping(name: str, value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict | Mapping) else wrong(name, value, "an object, between { and }")


def fields(name: str, value: Any, known: Collection[str], unknown: list[str] | None = None) -> dict[str, Any]:
    """An object's fields, in any case. A misspelt one is refused, as it would silently do nothing.

    So is any other, unless there is an `unknown` to list it in. Notes for people pass without a word.
    """
    found = {}
    for key, item in mapping(name, value).items():
        if key in known:
            found[key] = item
        elif (spelt := spelling(key, known)) in known:
            found[spelt] = item
        elif is_note(key):
            continue
        elif unknown is None or difflib.get_close_matches(spelt, known, 1, _MISSPELT):
            refuse(f"{name} has no field {key!r}." + (did_you_mean(key, known, 1) or f" Use {', '.join(known)}."))
        else:
            unknown.append(key)
    return found


def is_note(key: str) -> bool:
    return key.lower().startswith(_NOTES)


def spelling(key: str, known: Collection[str]) -> str:
    return key if key in known else _SPELLINGS.get(key.lower(), key.lower())


def items(name: str, value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else wrong(name, value, "a list, between [ and ]")


def one_or_more(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _as_float(value: Any) -> float:
    try:
        return float(str(value))  # through text, so that true and null are no numbers
    except ValueError:
        return math.nan


def number(name: str, value: Any, low: float, high: float) -> float:
    found = _as_float(value)
    return found if low <= found <= high else wrong(name, value, f"a number from {low:g} to {high:g}")


def whole(name: str, value: Any, low: int, high: int) -> int:
    if type(value) is int and low <= value <= high:
        return value
    found = _as_float(value)
    if not (low <= found <= high and found.is_integer()):
        wrong(name, value, f"a whole number from {low} to {high}")
    return int(found)


def numbers(name: str, value: Any, count: int, low: float, high: float) -> list[float]:
    if not isinstance(value, list | tuple) or len(value) != count:
        wrong(name, value, f"a list of {count} numbers from {low:g} to {high:g}")
    return [number(name, item, low, high) for item in value]


def position(name: str, value: Any) -> tuple[int, int]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        wrong(name, value, "[x, y], in texels from the top left")
    return whole(name, value[0], 0, IMAGE_SIDE), whole(name, value[1], 0, IMAGE_SIDE)


def rectangle(name: str, value: Any) -> tuple[int, int, int, int]:
    if not isinstance(value, list | tuple) or len(value) != 4:
        wrong(name, value, "[x, y, width, height], in texels from the top left")
    return (*position(name, value[:2]), *position(name, value[2:]))


def flag(name: str, value: Any) -> bool:
    text = str(value).lower()
    return text in ("true", "1") if text in ("true", "false", "1", "0") else wrong(name, value, "true or false")


def choice(name: str, value: Any, known: Collection[str]) -> str:
    text = str(value).strip().lower()
    text = _SPELLINGS.get(text, text)
    return text if text in known else wrong(name, value, f"one of {', '.join(known)}")


def colour(name: str, value: Any) -> bytes:
    """Red, green and blue. Editors copy colours with or without '#' and alpha."""
    found = _HEX_COLOUR.fullmatch(value.strip()) if isinstance(value, str) else None
    return bytes.fromhex(found[1]) if found else wrong(name, value, 'a colour such as "#a08060"')


def scalars(value: Any) -> Scalars:
    """Contract fields in their strict form. Null stays, and takes a value back."""
    given = {name: item for name, item in mapping("scalars", value).items() if not is_note(name)}
    cleared = {name: None for name, item in given.items() if item is None and name in FIELDS}
    found, problems = read_scalars({name: given[name] for name in given if name not in cleared}, "", "scalars")
    for problem in problems:
        if problem.severity == "error" or problem.code == "unknown-field":
            raise VsrtxError(problem.message, code=problem.code)
    return cleared | found
