"""A pack's files, as a folder or a zip, and the changes that are planned for them."""

import functools
import os
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ... import limits
from ...game.mods.containers import Listed, read_file
from ...game.mods.origins import Origin, origin_of
from ...game.mods.watch import stamp_of, version_of_file
from ...problems import VsrtxError

STRAY_FILES = 1000  # a folder that is no pack yet and holds more than this was chosen by mistake

_FAULTS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_SPOOL_IN_MEMORY = 32 * limits.MIB


class Updates(dict[str, Callable[[], bytes] | None]):
    """By path in the pack: its new content, or None to remove it. Content waits in a spool, so memory stays flat."""

    def __init__(self) -> None:
        self._spool = tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY)  # noqa: SIM115 (see close)

    def put(self, name: str, data: bytes | None, present: bytes | None) -> None:
        if data is None and present is not None:
            self[name] = None
        elif data is not None and data != present:
            self[name] = functools.partial(self._spooled, self._spool.seek(0, 2), len(data))
            self._spool.write(data)

    def close(self) -> None:
        self._spool.close()

    def _spooled(self, start: int, length: int) -> bytes:
        self._spool.seek(start)
        return self._spool.read(length)


class PackFiles:
    """What is at `path` now, which may be nothing. Names are matched in any case, as the game does.

    What is planned from a file holds only while it stays the same, so reading one that has changed since raises.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_zip = is_zip(path)
        self._folder = f"{path}{os.sep}"
        self._archive: zipfile.ZipFile | None = None
        self._entries: dict[str, zipfile.ZipInfo] = {}
        self._zip_stamp = self._time_and_size()
        self._hashes: dict[str, int] = {}  # of a folder's files, as they were first read
        self._versions: dict[str, int] = {}
        self.is_wrapped = False  # zipped with its folder, which the next update leaves out
        if any(folder.name.lower() == "assets" and _is_mod(folder.parent) for folder in (path, *path.parents)):
            raise self._refusal("lies among a mod's assets")
        self._names = {name.lower(): name for name in self._list()}
        if any(name.startswith("assets/survival/") for name in self._names) and "modinfo.json" not in self:
            raise self._refusal("is the game itself")
        self.has_assets = any(name.startswith("assets/") for name in self._names)
        if not self.has_assets and "modinfo.json" not in self:
            if any(name.partition("/")[2] == "modinfo.json" for name in self._names):
                raise self._refusal("holds other mods")
            if len(self._names) > STRAY_FILES:
                raise self._refusal("is full of other files")

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names

    def names(self) -> list[str]:
        return list(self._names.values())

    def spelling(self, name: str) -> str:
        return self._names.get(name.lower(), name)

    def shown(self, name: str) -> str:
        return f"{self.path}{os.sep}{self.spelling(name).replace('/', os.sep)}"

    def read(self, name: str) -> bytes | None:
        spelling = self._names.get(name.lower())
        return None if spelling is None else self._read(spelling)

    def close(self) -> None:
        if self._archive:
            self._archive.close()

    def version(self, name: str) -> int:
        """Differs once the file does, and costs less than reading it. It is of the file as first asked for."""
        if (spelling := self._names.get(name)) is None:
            return 0
        if self._archive:
            return hash((self._entries[spelling].CRC, self._entries[spelling].file_size))
        if spelling not in self._versions:
            self._versions[spelling] = version_of_file(self._folder + spelling, lambda: self._read(spelling))
        return self._versions[spelling]

    def check_no_arrival(self, names: Iterable[str]) -> None:
        """Raises if the zip has been replaced, or if the folder has gained one of these files."""
        if self.is_zip:
            if self._time_and_size() != self._zip_stamp:
                raise _changed(str(self.path))
        elif new := {name.lower() for name in names}.difference(self._names):
            for name in self._list():
                if name.lower() in new:
                    raise _changed(self.shown(name))

    def as_origin(self) -> Origin:
        """As `open_origin` would give it, without listing it again."""
        names = [name for name in self._names.values() if "/." not in name]
        return origin_of(Listed(names, self._read), self.path)

    def include(self, updates: Updates) -> None:
        """Catches up with updates that have been written."""
        for name, content in updates.items():
            spelling = self._names.pop(name.lower(), name)
            self._names |= {name.lower(): spelling} if content else {}
            self._hashes.pop(spelling, None)
            self._versions.pop(spelling, None)

    def zip_entries(self, changed: Mapping[str, Callable[[], bytes] | None]) -> Iterator[tuple[str, bytes]]:
        for name in sorted({*changed, *self._entries}):
            if self._archive and name not in changed:
                yield name, self._read(name)
            elif content := changed[name]:
                yield name, content()

    def _time_and_size(self) -> tuple[int, ...] | None:
        return (stamp := stamp_of(str(self.path))) and stamp[::2]

    def _read(self, spelling: str) -> bytes:
        if not self._archive:
            data = read_file(self._folder + spelling)
            if self._hashes.setdefault(spelling, hash(data)) != hash(data):
                raise _changed(self.shown(spelling))
            return data
        try:
            return self._archive.read(self._entries[spelling])
        except _FAULTS as error:
            self.check_no_arrival(())
            message = "is damaged or encrypted in its zip. Restore the zip, or export to another place."
            raise VsrtxError(message, file=self.shown(spelling), code="unreadable") from error

    def _list(self) -> Iterator[str]:
        if self.path.is_dir():
            seen = 0
            for folder, inner, names in os.walk(self.path):
                inner[:] = [name for name in inner if not name.startswith(".")]
                prefix = f"{folder}{os.sep}".removeprefix(self._folder).replace(os.sep, "/")
                yield from [prefix + name for name in names]
                seen += len(names)
                if seen > STRAY_FILES and not (self.path / "assets").is_dir():
                    return
        elif self.path.exists():
            with suppress(*_FAULTS):
                self._archive = zipfile.ZipFile(self.path) if self.is_zip else None
            if self._archive is None:
                raise self._refusal("is a file, and not a zip that can be read")
            entries = self._archive.infolist()
            if len(entries) > limits.ZIP_ENTRIES or any(entry.file_size > limits.FILE_BYTES for entry in entries):
                raise self._refusal("is too large to be a pack")
            stored = {entry.filename.replace("\\", "/").removeprefix("./"): entry for entry in entries}
            self._entries = _unwrapped(stored)
            self.is_wrapped = self._entries is not stored or "./modinfo.json" in self._archive.namelist()
            yield from self._entries

    def _refusal(self, cause: str) -> VsrtxError:
        self.close()
        message = f"{cause}. Name a pack, or a folder or .zip that does not exist yet."
        return VsrtxError(message, file=str(self.path), code="bad-destination")


def _changed(file: str) -> VsrtxError:
    message = "was changed while VSRTX worked on the pack, so it was left as it is. Try again."
    return VsrtxError(message, file=file, code="busy")


def _unwrapped(entries: dict[str, zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """What "Compress" makes of a pack's folder on Windows and macOS, as the game needs it."""
    own = {name: entry for name, entry in entries.items() if not name.startswith("__MACOSX/")}
    tops = {name.partition("/")[0] for name in own if "/" in name}
    inner = {name.partition("/")[2]: entry for name, entry in own.items() if name.partition("/")[2]}
    beside = {name: entry for name, entry in own.items() if "/" not in name}
    marks = ("assets/", "modinfo.json")
    if len(tops) != 1 or any(name.lower().startswith(marks) for name in own) or inner.keys() & beside.keys():
        return entries
    return beside | inner if any(name.lower().startswith(marks) for name in inner) else entries


def is_zip(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".mcpack") and not path.is_dir()


def _is_mod(folder: Path) -> bool:
    return (folder / "modinfo.json").exists() or (folder / "assets/survival").exists()
