"""The review board: which textures it shows and in what order, where the cursor is, and what is selected."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, Protocol

from ...game.search import SearchIndex
from .families import Families, Family

Status = Literal["todo", "draft", "accepted", "skipped", "mapped"]
STATUSES: dict[Status, str] = {
    "todo": "To do",
    "draft": "Draft",
    "accepted": "Accepted",
    "skipped": "Skipped",
    "mapped": "Has maps",  # from the game or a mod
}
WAITING: tuple[Status, ...] = ("todo", "draft")


class Facts(Protocol):
    def status(self, texture: str) -> Status: ...
    def has_problems(self, texture: str) -> bool: ...
    def uses(self, texture: str) -> int: ...
    def certainty(self, texture: str) -> float: ...


@dataclass(frozen=True)
class Filter:
    query: str = ""
    mod: str = ""
    folder: str = ""
    status: str = "all"  # one of STATUSES, "waiting" or "problems"
    family: str = ""  # any of its members
    heads_only: bool = False
    order: str = "name"  # "use", "family" or "certainty"


class Board:
    """The cards keep their places until `show` is called again, whatever becomes of their textures."""

    def __init__(self, textures: Iterable[str], facts: Facts) -> None:
        self.textures = sorted(textures, key=_natural)
        self.facts = facts
        self.families = Families()
        self.filter = Filter()
        self.shown = list(self.textures)
        self.cursor = 0
        self.selected: set[str] = set()
        self._index = SearchIndex(self.textures)
        self._anchor = 0
        self._trail: list[str] = []
        self._stands_for: dict[str, list[str]] = {}

    @property
    def current(self) -> str:
        return self.shown[self.cursor] if self.shown else ""

    @property
    def chosen(self) -> list[str]:
        """The selected cards, or the one under the cursor."""
        return [name for name in self.shown if name in self.selected] or self.shown[self.cursor : self.cursor + 1]

    def stands_for(self, card: str) -> list[str]:
        """While only heads show, a card stands for all of its family that passes the filter."""
        return self._stands_for.get(card) or [card]

    def targets(self) -> list[str]:
        return [texture for card in self.chosen for texture in self.stands_for(card)]

    def split_chosen(self, heads_of: Callable[[str], list[str]]) -> None:
        """Leaves the chosen cards standing only for what follows them. The rest get cards of their own, after them."""
        current = self.current
        for card in self.chosen:
            members, groups = self.stands_for(card), {card: [card]}
            for member in members[1:]:
                heads = [head for head in (member, *heads_of(member)) if head in members]
                leader = card if card in heads else heads[-1]
                groups.setdefault(leader, [leader]).extend([member] * (member != leader))
            if len(groups) > 1:
                place = self.shown.index(card)
                self.shown[place : place + 1] = groups
                self._stands_for |= groups
        self.cursor = self._anchor = self._place(current) or 0

    def status(self, card: str) -> Status:
        """A family waits while any of it does."""
        statuses = list(map(self.facts.status, self.stands_for(card)))
        return next((status for status in statuses if status in WAITING), statuses[0])

    def folders(self, mod: str = "") -> list[str]:
        paths = {name.partition(":")[2].rpartition("/")[0] for name in self.textures if name.startswith(mod)}
        return sorted({path.rsplit("/", up)[0] for path in paths if path for up in range(path.count("/") + 1)})

    def show(self, wanted: Filter) -> None:
        """The cursor stays on its texture, if that still shows and the order is the same."""
        before = self.current if wanted.order == self.filter.order else ""
        self.filter, self._stands_for, names = wanted, {}, self._passing(wanted)
        if wanted.heads_only and not wanted.family:
            groups: dict[str, list[str]] = {}
            for name in names:
                groups.setdefault(self.families.family_of(name).head, []).append(name)
            ordered = [sorted(group, key=head.__ne__) for head, group in groups.items()]
            self._stands_for = {group[0]: group for group in ordered}
            names = list(self._stands_for)
        self.shown = sorted(names, key=self._order(wanted))
        self.selected.intersection_update(self.shown)
        self.cursor = self._anchor = self._place(before) or 0

    def go(self, place: int, *, extend: bool = False, toggle: bool = False) -> None:
        if not self.shown:
            return
        before, self.cursor = self.current, min(max(place, 0), len(self.shown) - 1)
        if extend:
            low, high = sorted((self._anchor, self.cursor))
            self.selected = set(self.shown[low : high + 1])
            return
        self._anchor = self.cursor
        self.selected = (self.selected or {before} - {self.current}) ^ {self.current} if toggle else set()

    def go_to(self, texture: str) -> bool:
        if (place := self._place(texture)) is not None:
            self.go(place)
        return place is not None

    def advance(self) -> bool:
        """To the next card that waits, going round at the end. False if no other does."""
        left, count = self.current, len(self.shown)
        start = self.shown.index(self.chosen[-1]) if self.selected else self.cursor
        places = ((start + step) % count for step in range(1, count + 1))
        waiting = (place for place in places if self.shown[place] != left and self.status(self.shown[place]) in WAITING)
        self.go(next(waiting, self.cursor))
        self._trail += [left] * (self.current != left)
        return self.current != left

    def back(self) -> None:
        """To where `advance` came from, else to the card before."""
        while self._trail:
            if self.go_to(self._trail.pop()):
                return
        self.go(self.cursor - 1)

    def _place(self, texture: str) -> int | None:
        return next((place for place, card in enumerate(self.shown) if texture in self.stands_for(card)), None)

    def _passing(self, wanted: Filter) -> list[str]:
        if wanted.family:
            return list(self.families.family_of(wanted.family).textures)
        found, mod = set(self._index.find(wanted.query)), wanted.mod.strip().lower()
        folder = wanted.folder.strip().lower().replace("\\", "/").strip("/")
        tests: list[Callable[[str], bool]] = [found.__contains__]
        if mod:
            tests.append(lambda name: name.startswith(f"{mod}:"))
        if folder:
            tests.append(lambda name: name.partition(":")[2].startswith(f"{folder}/"))
        if wanted.status == "problems":
            tests.append(self.facts.has_problems)
        elif wanted.status != "all":
            statuses = WAITING if wanted.status == "waiting" else (wanted.status,)
            tests.append(lambda name: self.facts.status(name) in statuses)
        return [name for name in self.textures if all(test(name) for test in tests)]

    def _order(self, wanted: Filter) -> Callable[[str], tuple[float, str, bool]]:
        def key(card: str) -> tuple[float, str, bool]:
            if wanted.order == "family":
                family: Family = self.families.family_of(card)
                size = len(self.stands_for(card)) if self._stands_for else len(family.textures)
                return -size, family.head if family.members else "", card != family.head
            if wanted.order == "use":
                return -sum(map(self.facts.uses, self.stands_for(card))), "", False
            return self.facts.certainty(card) if wanted.order == "certainty" else 0, "", False

        return key


def _natural(name: str) -> list[str]:
    """So that brick2 comes before brick10."""
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]
