"""Every origin's files, in load order, by location: `domain:category/path.ext` in lower case."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..problems import Problem
from . import png, relaxed_json
from .origins import Origin, open_origin


@dataclass(frozen=True)
class AssetFile:
    location: str
    origin: Origin
    rank: int  # its origin's place in the load order

    @property
    def path(self) -> str:
        """Where the user finds it."""
        return str(self.origin.path / self.origin.members[self.location])

    def read(self) -> bytes:
        return self.origin.read_member(self.origin.members[self.location])

    def json(self) -> Any:
        return relaxed_json.loads(self.read(), self.path)

    def png(self) -> png.Png:
        return png.decode(self.read(), self.path)


class Assets:
    def __init__(self, origins: list[Origin]) -> None:
        self.origins = origins
        self.problems: list[Problem] = []

    @property
    def paths(self) -> list[Path]:
        """What `open_assets` needs to open these again."""
        return [origin.path for origin in self.origins]

    @property
    def has_game(self) -> bool:
        return any(origin.is_game for origin in self.origins)

    def versions(self, location: str) -> list[AssetFile]:
        """Each origin's file at a location, earliest first."""
        ranked = enumerate(self.origins)
        return [AssetFile(location, origin, rank) for rank, origin in ranked if location in origin.members]

    def get(self, location: str) -> AssetFile | None:
        versions = self.versions(location)
        return versions[-1] if versions else None

    def under(self, prefix: str, domain: str | None = None) -> list[str]:
        """The sorted locations whose path starts with `prefix`, in one domain or in all."""
        split = {tuple(location.split(":", 1)) for origin in self.origins for location in origin.members}
        return sorted(f"{home}:{path}" for home, path in split if path.startswith(prefix) and domain in (None, home))


def open_assets(paths: Iterable[str | os.PathLike[str]]) -> Assets:
    return Assets([open_origin(path) for path in dict.fromkeys(Path(path).resolve() for path in paths)])
