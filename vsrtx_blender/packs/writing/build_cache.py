"""Which textures a build can skip. It only saves time: without it, a build does the same more slowly."""

import json
import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...files import digest
from ...game.mods.assets import Assets
from ...game.mods.watch import is_fresh, stamp_of
from ...problems import Problem, VsrtxError
from ..storage.files import PackFiles

_FORMAT = 2
_MAPS, _PICTURES = "materials/textures/", "textures/"


class BuildCache:
    def __init__(self, pack: Path) -> None:
        home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
        self._file = Path(home, "vsrtx", f"pack-{_FORMAT}-{digest(os.fsencode(pack))}.json")
        self._stamps: dict[str, str] = {}
        self._problems: dict[str, Any] = {}
        self._is_changed = False
        with suppress(OSError, ValueError, TypeError):
            self._stamps, self._problems = map(dict, json.loads(self._file.read_bytes()))

    def recall(self, texture: str, stamp: str) -> list[Problem] | None:
        """The problems of the last build, if all that went into it and came of it is still the same."""
        with suppress(TypeError, KeyError):
            if self._stamps.get(texture) == stamp:
                return [_problem(fields) for fields in self._problems.get(texture, ())]
        return None

    def remember(self, texture: str, stamp: str, problems: list[Problem]) -> None:
        self._stamps[texture], self._is_changed = stamp, True
        self._problems.pop(texture, None)
        self._problems |= {texture: list(map(vars, problems))} if problems else {}

    def save(self) -> None:
        with suppress(OSError):
            if self._is_changed:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.write_text(json.dumps([self._stamps, self._problems]), encoding="utf-8")


def source_versions(assets: Assets) -> dict[str, list[object]]:
    """By texture: something that differs once any of its pictures or maps does. No file is read for it."""
    versions: dict[str, list[object]] = defaultdict(list)
    for origin in assets.origins:
        folder, whole = f"{origin.path}{os.sep}", None if origin.path.is_dir() else stamp_of(str(origin.path))
        for location, member in origin.members.items():
            domain, _, path = location.partition(":")
            if path.startswith("compatibility/"):
                domain, _, path = path.removeprefix("compatibility/").partition("/")
            if texture := _texture_of(domain, path):
                stamp: object = whole or stamp_of(folder + member)
                with suppress(VsrtxError):
                    stamp = digest(origin.read_member(member)) if is_fresh(stamp) else stamp  # type: ignore[arg-type]
                versions[texture].append(stamp)
    return versions


def pack_versions(files: PackFiles) -> dict[str, dict[str, object]]:
    """By texture, then by path in the pack."""
    versions: dict[str, dict[str, object]] = defaultdict(dict)
    for name in files.names():
        parts = (name := name.lower()).split("/", 2)
        if len(parts) == 3 and parts[0] == "assets" and (texture := _texture_of(parts[1], parts[2])):
            versions[texture][name] = files.version(name)
    return versions


def _texture_of(domain: str, path: str) -> str:
    if path.startswith(_MAPS):
        return f"{domain}:{path[len(_MAPS) : -len('_n.png')]}" if path.endswith(("_n.png", "_m.png")) else ""
    return (
        f"{domain}:{path[len(_PICTURES) : -len('.png')]}"
        if path.startswith(_PICTURES) and path.endswith(".png")
        else ""
    )


def _problem(fields: dict[str, Any]) -> Problem:
    return replace(Problem(**fields), texels=tuple(map(tuple, fields["texels"])))
