"""Narrows many wildcard patterns down to the few that could match a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

_BETWEEN_LITERALS = re.compile(r"\*+/?")


class PatternIndex(Generic[T]):
    """Files each pattern under its rarest run of literal characters, which any name that it matches must hold."""

    def __init__(self, patterns: Iterable[tuple[str, T]]) -> None:
        split = [(_BETWEEN_LITERALS.split(pattern), item) for pattern, item in patterns]
        counts = Counter(run for runs, _ in split for run in runs)
        self._items: dict[str, list[T]] = defaultdict(list)
        for runs, item in split:
            self._items[min(runs, key=lambda run: (not run, counts[run], -len(run)))].append(item)
        self._lengths = sorted(set(map(len, self._items)))

    def candidates(self, name: str) -> list[T]:
        if len(self._items) <= len(self._lengths) * len(name):
            return [item for run, items in self._items.items() if run in name for item in items]
        runs = {name[start : start + length] for length in self._lengths for start in range(len(name) - length + 1)}
        return [item for run in sorted(runs & self._items.keys()) for item in self._items[run]]
