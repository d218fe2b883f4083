"""Which variants drew each texture when all were last read. It only saves time, in a large game."""

import json
import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from .. import VERSION
from ..files import cache_folder, digest, write_atomically
from ..problems import VsrtxError
from .mods.assets import Assets
from .mods.origins import Origin
from .mods.watch import stamp_of, version_of_file

FEWEST_VARIANTS = 1000  # fewer are read in a moment


class UserCache:
    """Variants go by their place in the catalogue."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._file = cache_folder() / f"users-{digest(repr(assets.paths).encode())}.json"
        code = [stamp_of(str(file)) for file in sorted(Path(__file__).parent.rglob("*.py"))]
        self._version = digest(repr([VERSION, code, sorted(assets.mod_ids), *map(_version, assets.origins)]).encode())

    def recall(self) -> dict[str, list[int]] | None:
        """None unless all that decides it is still the same."""
        with suppress(OSError, ValueError, TypeError):
            version, users = json.loads(self._file.read_bytes())
            if version == self._version and not self._assets.changed_on_disk(pictures=False):
                return dict(users)
        return None

    def remember(self, users: dict[str, list[int]]) -> None:
        """Not if a file could not be read: a lock goes away and leaves no mark on it."""
        is_whole = not any(origin.has_failed_read for origin in self._assets.origins)
        with suppress(VsrtxError):
            if is_whole and not self._assets.changed_on_disk(pictures=False):
                write_atomically(self._file, json.dumps([self._version, users]).encode(), durable=False)


def watch_files(assets: Assets) -> None:
    """A recalled answer rests on files that this run may never read, and `refresh` must see those change too."""
    for origin in assets.origins:
        for member in _deciding_members(origin):
            origin.watch_member(member)


def _version(origin: Origin) -> object:
    """Pictures count by their names, which wildcards match. Maps and rules do not count."""
    if origin.path.is_file():
        return stamp_of(str(origin.path))
    folder, versions = f"{origin.path}{os.sep}", []
    for member in _deciding_members(origin):
        with suppress(VsrtxError):
            versions.append(version_of_file(folder + member, partial(origin.read_member, member)))
    return [location for location in origin.members if ":materials/" not in location], versions


def _deciding_members(origin: Origin) -> list[str]:
    members = [member for location, member in origin.members.items() if ":materials/" not in location]
    members += [member for hidden in origin.replaced.values() for member in hidden]
    return [member for member in members if not member.endswith((".png", ".ogg"))]
