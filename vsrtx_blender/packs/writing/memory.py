"""What this computer remembers of its exports to one pack. It stays outside, so the pack's bytes carry no history."""

import json
import os
from contextlib import suppress
from pathlib import Path

from ...files import write_atomically
from ...problems import Problem, VsrtxError
from ..storage.records import digest

_FORMAT = 1
_VERSIONS_KEPT = 4
_OURS = "ours"
_BY_HAND = "by hand"  # in place of a stamp, until a recipe builds the texture


class PackMemory:
    """Without it, the next build does all its work again and takes the pack's records at their word."""

    def __init__(self, pack: Path) -> None:
        home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
        self._file = Path(home, "vsrtx", f"pack-{_FORMAT}-{digest(os.fsencode(pack))}.json")
        self._built: dict[str, tuple[str, list[Problem]]] = {}
        self._known: dict[str, list[str]] = {}
        with suppress(OSError, ValueError, TypeError, AttributeError):
            built, known = json.loads(self._file.read_bytes())
            self._built = {name: (stamp, list(map(_problem, found))) for name, (stamp, found) in built.items()}
            self._known = dict(known)
        self.exported_before = any(not name.startswith("id ") for name in self._known)

    def recall(self, texture: str, stamp: str) -> list[Problem] | None:
        """The problems of the last build, if all that went into it and came of it is still the same."""
        remembered, problems = self._built.get(texture, ("", []))
        return problems if remembered == stamp else None

    def remember(self, texture: str, stamp: str, problems: list[Problem]) -> None:
        self._built[texture] = stamp, problems

    def remember_by_hand(self, texture: str) -> None:
        self._built[texture] = _BY_HAND, []

    def came_by_hand(self, texture: str) -> bool:
        return self._built.get(texture, ("",))[0] == _BY_HAND

    def knows(self, name: str, version: str) -> bool:
        return version in self._known.get(name, ())

    def learn(self, name: str, version: str) -> None:
        earlier = [known for known in self._known.get(name, ()) if known != version]
        self._known[name] = [*earlier, version][-_VERSIONS_KEPT:]

    def had_id(self, mod_id: str) -> bool:
        """An unnamed pack's id changes as it grows, while copies of it keep the old one."""
        return self.knows(f"id {mod_id}", _OURS)

    def learn_id(self, mod_id: str) -> None:
        self.learn(f"id {mod_id}", _OURS)

    def save(self) -> None:
        with suppress(VsrtxError):
            write_atomically(self._file, json.dumps([self._built, self._known], default=vars).encode())


def _problem(fields: dict[str, list[list[int]]]) -> Problem:
    return Problem(**fields | {"texels": tuple(map(tuple, fields["texels"]))})  # type: ignore[arg-type]
