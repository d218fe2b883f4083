"""Every origin's files, in load order, by location: `domain:category/path.ext` in lower case."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from ...files import given_path
from ...problems import Problem, VsrtxError
from ..formats import png, relaxed_json
from . import stand_ins
from .load_order import mods_in
from .modinfo import BUILT_IN_MODS
from .origins import Origin, loose_origin, open_origin
from .watch import stamp_of

_Derived = TypeVar("_Derived")
_STAND_IN_RANK = -1


class AssetFile(NamedTuple):
    location: str
    origin: Origin
    rank: int  # its origin's place in the load order
    moved_from: str = ""  # where a compatibility file really is

    @property
    def member(self) -> str:
        return self.origin.members[self.moved_from or self.location]

    @property
    def domain(self) -> str:
        """The one that names in it take. A compatibility file keeps its own mod's."""
        return (self.moved_from or self.location).partition(":")[0]

    @property
    def path(self) -> str:
        """Where the user finds it."""
        return f"{self.origin.path}{os.sep}{self.member.replace('/', os.sep)}"  # pathlib costs as much as a read

    @property
    def is_stand_in(self) -> bool:
        return self.rank == _STAND_IN_RANK

    def read(self) -> bytes:
        try:
            return self.origin.read_member(self.member)
        except VsrtxError as error:
            self.origin.has_failed_read |= error.code == "unreadable"
            raise

    def json(self) -> Any:
        return relaxed_json.loads(self.read(), self.path)

    def png(self) -> png.Png:
        return png.decode(self.read(), self.path)


class Assets:
    def __init__(self, origins: list[Origin]) -> None:
        self.origins = origins
        self.generation = 0  # goes up whenever `refresh` finds a change
        self._unchanging = False
        self._start_afresh()

    @property
    def paths(self) -> list[Path]:
        """What `open_assets` needs to open these again."""
        return [origin.path for origin in self.origins if not origin.is_loose]

    @property
    def domains(self) -> list[str]:
        return self.derived(_sorted_locations)[1]

    @property
    def notice(self) -> str:
        """What to tell the user once, as information and not as a problem."""
        return "" if self.has_game else stand_ins.NOTICE

    def versions(self, location: str) -> list[AssetFile]:
        """Each origin's file at a location, earliest first."""
        ranked = enumerate(self.origins)
        files = [AssetFile(location, origin, rank) for rank, origin in ranked if location in origin.members]
        files += self.derived(_compatibility_files).get(location, ())
        if not files and not self.has_game and location in stand_ins.stand_in_origin().members:
            return [AssetFile(location, stand_ins.stand_in_origin(), _STAND_IN_RANK)]
        return files

    def get(self, location: str) -> AssetFile | None:
        versions = self.versions(location)
        return versions[-1] if versions else None

    def under(self, prefix: str, domain: str | None = None) -> list[str]:
        """The sorted locations whose path starts with `prefix`, in one domain or in all. Never stand-ins."""
        locations, domains = self.derived(_sorted_locations)
        found = []
        for home in domains if domain is None else [domain]:
            start = f"{home}:{prefix}"
            found += locations[bisect_left(locations, start) : bisect_left(locations, start + chr(0x10FFFF))]
        return found

    def derived(self, factory: Callable[["Assets"], _Derived]) -> _Derived:
        """`factory(self)`, kept until `refresh` finds that a file has changed."""
        if factory not in self._derived:
            self._derived[factory] = factory(self)
        made: _Derived = self._derived[factory]
        return made

    def derived_if_made(self, factory: Callable[["Assets"], _Derived]) -> _Derived | None:
        return cast("_Derived | None", self._derived.get(factory))

    def changed_on_disk(self, *, pictures: bool = True) -> bool:
        """Whether a file has been added or removed, or one that was read has been saved since.

        Without `pictures`, it does not look at the PNGs, whose number grows with every texture that is edited.
        """
        return any(origin.changed(pictures) for origin in self.origins)

    def refresh(self, *, pictures: bool = True) -> bool:
        """Catches up with the disk, and tells whether anything had changed."""
        if self._unchanging or not self.changed_on_disk(pictures=pictures):
            return False
        self.origins = self._reopened_origins()
        self.generation += 1
        self._start_afresh()
        return True

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        """Looks at the disk once for a whole batch of targets."""
        self.refresh()
        before, self._unchanging = self._unchanging, True
        try:
            yield
        finally:
            self._unchanging = before

    def _reopened_origins(self) -> list[Origin]:
        return [_reopened(origin) if origin.changed(True) else origin for origin in self.origins]

    def _start_afresh(self) -> None:
        self._derived: dict[object, Any] = {}
        self.problems: list[Problem] = [problem for origin in self.origins for problem in origin.problems]
        self.has_game = any(origin.is_game for origin in self.origins)
        self.mod_ids = BUILT_IN_MODS | {origin.info.id for origin in self.origins if origin.info}


def open_assets(paths: Iterable[str | os.PathLike[str]]) -> Assets:
    """A damaged mod among good ones is a problem; a path that is not there, or nothing usable at all, raises."""
    listed = paths if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    named = [Path(os.path.realpath(given_path(path, "mod or game"))) for path in listed]
    # A mod that is named keeps that place, even if it also lies in a folder of mods.
    places = dict.fromkeys(place for path in named for place in _places(path) if place == path or place not in named)
    origins = [_origin_or_fault(place) if os.path.exists(place) else open_origin(place) for place in places]  # noqa: PTH110
    faults = [problem for origin in origins for problem in origin.problems if problem.severity == "error"]
    if faults and not any(origin.members for origin in origins):
        raise faults[0].as_error()
    return Assets(origins)


def _places(path: Path) -> list[Path]:
    """People also pick a mod's assets folder or its modinfo.json, or a whole folder of mods."""
    marks = ("assets", "modinfo.json")
    if not os.path.exists(path) or any(child.name.lower() in marks for child in path.glob("*")):  # noqa: PTH110
        return [path]
    if path.name.lower() in marks:
        return [path.parent]
    return mods_in([path], drop_unmet=False) or [path]


def _reopened(origin: Origin) -> Origin:
    return loose_origin(origin.path, origin.members) if origin.is_loose else _origin_or_fault(origin.path)


def _origin_or_fault(path: Path) -> Origin:
    stamp = stamp_of(str(path))
    try:
        return open_origin(path)
    except VsrtxError as error:
        return Origin(
            path, {}, lambda _: b"", problems=[error.as_problem()], changed=lambda _: stamp_of(str(path)) != stamp
        )


def _compatibility_files(assets: Assets) -> dict[str, list[AssetFile]]:
    files: dict[str, list[AssetFile]] = {}
    for rank, origin in enumerate(assets.origins):
        for source in [location for location in origin.members if ":compatibility/" in location]:
            mod, _, path = source.partition(":compatibility/")[2].partition("/")
            if mod in assets.mod_ids and path:
                files.setdefault(f"{mod}:{path}", []).append(AssetFile(f"{mod}:{path}", origin, rank, source))
    return files


def _sorted_locations(assets: Assets) -> tuple[list[str], list[str]]:
    everywhere: list[Iterable[str]] = [
        *(origin.members for origin in assets.origins),
        assets.derived(_compatibility_files),
    ]
    locations = sorted(dict.fromkeys(location for members in everywhere for location in members))
    return locations, list(dict.fromkeys(location.partition(":")[0] for location in locations))
