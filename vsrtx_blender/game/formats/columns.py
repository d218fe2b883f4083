"""One field of many JSON objects at a time, as an array, with the game's tolerance of case and type."""

import copy
from collections.abc import Callable
from itertools import chain
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ...problems import VsrtxError
from .fields import LARGEST_NUMBER, as_flag, as_number, as_text

_NOTHING: dict[str, Any] = {}


class Columns:
    """Null counts as left out. A value that cannot be read raises, naming its row with `describe`."""

    def __init__(self, records: list[Any], file: str, describe: Callable[[int], str]) -> None:
        self.file = file
        self.describe = describe
        self.present = np.ones(len(records), np.bool_)
        if set(map(type, records)) - {dict}:
            self._check(records, "itself", "an object", lambda record: isinstance(record, dict | None))
            self.present = np.array([record is not None for record in records])
            records = [record or _NOTHING for record in records]
        self._records = records
        self._columns: dict[str, list[Any]] = {}
        self._spellings: dict[str, list[str]] = {}
        for key in set().union(*records):
            self._spellings.setdefault(key.lower(), []).append(key)

    def subset(self, rows: NDArray[np.intp]) -> "Columns":
        if np.array_equal(rows, np.arange(len(self._records))):
            return self
        # A copy, since every further pass over a large file's objects misses the processor's cache.
        part, picked = copy.copy(self), rows.tolist()
        part.describe = lambda row: self.describe(rows[row])
        part.present = self.present[rows]
        part._records = list(map(self._records.__getitem__, picked))
        part._columns = {name: list(map(values.__getitem__, picked)) for name, values in self._columns.items()}
        return part

    def given(self, name: str) -> NDArray[np.bool_]:
        values = self._values(name)
        if None not in values:
            return np.ones(len(values), np.bool_)
        return np.array([value is not None for value in values], np.bool_)

    def lengths(self, name: str) -> NDArray[np.intp]:
        values = self._typed(name, list, [], "a list of numbers")
        return np.fromiter(map(len, values), np.intp, len(values))

    def objects(self, name: str) -> list[dict[str, Any]]:
        return self._typed(name, dict, _NOTHING, "an object")

    def texts(self, name: str) -> list[str]:
        if name.lower() not in self._spellings:
            return [""] * len(self._records)
        values = self._values(name)
        if set(map(type, values)) <= {str}:
            return values
        self._check(values, name, "text", lambda value: not isinstance(value, dict | list))
        return ["" if value is None else as_text(value) for value in values]

    def categories(self, name: str) -> tuple[list[str], NDArray[np.intp]]:
        """The different texts, and each row's index into them."""
        if name.lower() not in self._spellings:
            return [""], np.zeros(len(self._records), np.intp)
        texts = self.texts(name)
        indices = {text: index for index, text in enumerate(dict.fromkeys(texts))}
        return list(indices), np.fromiter(map(indices.__getitem__, texts), np.intp, len(texts))

    def flags(self, name: str, default: bool) -> NDArray[np.bool_]:
        if name.lower() not in self._spellings:
            return np.full(len(self._records), default)
        values = self._values(name, default)
        if not set(map(type, values)) <= {bool}:
            self._check(values, name, "true or false", lambda value: as_flag(value) is not None)
            values = list(map(as_flag, values))
        return np.array(values, np.bool_)

    def numbers(self, name: str, default: float = 0) -> NDArray[np.float64]:
        if name.lower() not in self._spellings:
            return np.full(len(self._records), default, np.float64)
        values = self._values(name, default)
        numbers = _floats(values, len(values))
        if numbers is None:
            self._fail(values, name, "a number", lambda value: as_number(value) is not None)
        return numbers

    def vectors(self, name: str, size: int, default: list[float] | None = None) -> NDArray[np.float64]:
        return self._vectors(self._values(name, default), name, size)

    def padded_vectors(self, name: str, size: int) -> NDArray[np.float64]:
        if name.lower() not in self._spellings:
            return np.zeros((len(self._records), size))
        zeros = [0] * size
        values = self._typed(name, list, zeros, "a list of numbers")
        return self._vectors([value if len(value) == size else value + zeros for value in values], name, size)

    def _vectors(self, values: list[Any], name: str, size: int) -> NDArray[np.float64]:
        def is_vector(value: Any) -> bool:
            return isinstance(value, list) and len(value) >= size and None not in map(as_number, value[:size])

        if not set(map(type, values)) <= {list} or not set(map(len, values)) <= {size}:
            self._check(values, name, f"a list of {size} numbers", is_vector)
            values = [value[:size] for value in values]
        numbers = _floats(chain.from_iterable(values), len(values) * size)
        if numbers is None:
            self._fail(values, name, f"a list of {size} numbers", is_vector)
        return numbers.reshape(-1, size)

    def _typed(self, name: str, kind: type, default: Any, wanted: str) -> list[Any]:
        values = self._values(name, default)
        if not set(map(type, values)) <= {kind}:
            self._fail(values, name, wanted, lambda value: isinstance(value, kind))
        return values

    def _values(self, name: str, default: Any = None) -> list[Any]:
        if name not in self._columns:
            first, *others = self._spellings.get(name.lower(), [name])
            if others:
                self._columns[name] = [_bound_in_turn(record, (first, *others)) for record in self._records]
            else:
                self._columns[name] = [record.get(first) for record in self._records]
        values = self._columns[name]
        return values if default is None else [default if value is None else value for value in values]

    def _check(self, values: list[Any], name: str, wanted: str, is_good: Callable[[Any], bool]) -> None:
        if not all(map(is_good, values)):
            self._fail(values, name, wanted, is_good)

    def _fail(self, values: list[Any], name: str, wanted: str, is_good: Callable[[Any], bool]) -> NoReturn:
        row = next((row for row, value in enumerate(values) if not is_good(value)), 0)
        found = "missing" if values[row] is None else f"{values[row]!r:.60}"
        subject = self.describe(row) if name == "itself" else f'"{name}" of {self.describe(row)}'
        raise VsrtxError(f"{subject} is {found}. It should be {wanted}.", file=self.file, code="bad-shape")


def _floats(values: Any, count: int) -> NDArray[np.float64] | None:
    try:
        numbers = np.fromiter(values, np.float64, count)
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers if (np.abs(numbers) <= LARGEST_NUMBER).all() else None


def _bound_in_turn(record: dict[str, Any], spellings: tuple[str, ...]) -> Any:
    bound = None
    for key, value in record.items():
        if key in spellings:
            bound = bound | value if isinstance(bound, dict) and isinstance(value, dict) else value
    return bound
