"""An origin is one place that assets come from: a game install, a mod folder or a mod zip."""

import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..problems import VsrtxError

GAME_FOLDERS = ("game", "creative", "survival")


@dataclass(eq=False)
class Origin:
    path: Path
    members: dict[str, str] = field(repr=False)  # lower-case location -> its path inside the origin
    read_member: Callable[[str], bytes] = field(repr=False)
    is_game: bool = False

    @property
    def name(self) -> str:
        return self.path.name


def open_origin(path: Path) -> Origin:
    if path.is_dir():
        names = [
            Path(folder, name).relative_to(path).as_posix() for folder, _, names in os.walk(path) for name in names
        ]
        return _origin(path, names, lambda member: (path / member).read_bytes())
    if zipfile.is_zipfile(path):
        archive = zipfile.ZipFile(path)
        return _origin(path, archive.namelist(), archive.read)
    raise VsrtxError("is not a folder or a zip. Choose a mod or the game's folder.", file=str(path), code="bad-origin")


def _origin(path: Path, names: list[str], read: Callable[[str], bytes]) -> Origin:
    is_game = any(name.startswith("assets/survival/") for name in names)
    members = {}
    for name in sorted(names):
        parts = name.lower().split("/", 2)
        if len(parts) == 3 and parts[0] == "assets" and not name.endswith("/"):
            members[f"{'game' if is_game and parts[1] in GAME_FOLDERS else parts[1]}:{parts[2]}"] = name
    return Origin(path, members, read, is_game)
