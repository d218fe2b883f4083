"""Which textures a build can skip. It only saves time: without it, a build does the same more slowly."""

import json
import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ...files import cache_folder, digest
from ...game.mods.assets import Assets
from ...game.mods.watch import stamp_of, version_of_file
from ...problems import Problem, VsrtxError
from ..storage.files import PackFiles

_FORMAT = 2
_IN_SOURCE = re.compile(
    r"(?P<domain>[^:]*):(?:compatibility/(?P<mod>[^/]+)/)?"
    r"(?:materials/textures/(?P<map>.+)_[nm]|textures/(?P<picture>.+))\.png"
)


class BuildCache:
    def __init__(self, pack: Path) -> None:
        self._file = cache_folder() / f"pack-{_FORMAT}-{digest(os.fsencode(pack))}.json"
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


def source_versions(assets: Assets) -> dict[str, int]:
    """By texture: a number that differs once any of its pictures or maps does."""
    versions: dict[str, int] = {}
    for origin in assets.origins:
        folder, whole = f"{origin.path}{os.sep}", 0 if origin.path.is_dir() else hash(stamp_of(str(origin.path)) or 1)
        for location, member in origin.members.items():
            if found := _IN_SOURCE.fullmatch(location):
                texture = f"{found['mod'] or found['domain']}:{found['map'] or found['picture']}"
                with suppress(VsrtxError):
                    version = whole or version_of_file(folder + member, partial(origin.read_member, member))
                    versions[texture] = hash((versions.get(texture, 0), version))
    return versions


def pack_version(files: PackFiles, texture: str) -> int:
    """The same for what a pack holds of one texture."""
    domain, _, path = texture.partition(":")
    maps = f"assets/{domain}/materials/textures/{path}"
    picture = files.version(f"assets/{domain}/textures/{path}.png")
    return hash((picture, files.version(maps + "_n.png"), files.version(maps + "_m.png")))


def _problem(fields: dict[str, Any]) -> Problem:
    return replace(Problem(**fields), texels=tuple(map(tuple, fields["texels"])))
