"""Folders and zips, as a list of file names and a way to read each."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from ... import limits
from ...problems import Problem, VsrtxError
from .watch import Stamp, Watch, stamp_of

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OverflowError)


class Container(Protocol):
    problems: list[Problem]

    def top_names(self) -> list[str]:
        """The files and folders at the top."""

    def names_under(self, folder: str) -> list[str]:
        """Every file below a top folder, as a path from the top."""

    def read(self, name: str) -> bytes: ...

    def changed(self, pictures: bool) -> bool: ...


def read_file(path: str | Path) -> bytes:
    try:
        return _read_bytes(str(path))
    except OSError as error:
        raise _unreadable(path, error) from error


class Folder:
    def __init__(self, path: Path) -> None:
        self.problems: list[Problem] = []
        self._path = str(path)
        self._watch = Watch()

    def top_names(self) -> list[str]:
        return [name for name, _ in self._entries(self._path)]

    def names_under(self, folder: str) -> list[str]:
        names = []
        pending: list[tuple[str, frozenset[Stamp]]] = [(folder, frozenset())]
        while pending:
            inside, ancestors = pending.pop()
            path = f"{self._path}/{inside}"
            if (identity := stamp_of(path)) in ancestors:
                continue  # A link back to a folder above it.
            for name, is_folder in self._entries(path):
                if is_folder:
                    pending.append((f"{inside}/{name}", ancestors | {identity}))
                else:
                    names.append(f"{inside}/{name}")
        return names

    def read(self, name: str) -> bytes:
        try:
            return self._watch.read(f"{self._path}/{name}", _read_bytes)
        except OSError as error:
            raise _unreadable(Path(self._path, name), error) from error

    def watch(self, name: str) -> None:
        self._watch.add(f"{self._path}/{name}")

    def changed(self, pictures: bool) -> bool:
        return self._watch.changed(pictures)

    def _entries(self, path: str) -> tuple[tuple[str, bool], ...]:
        try:
            return self._watch.read(path, _list_folder)
        except OSError as error:
            self.problems.append(_unreadable(path, error).as_problem())
            return ()


class _ClosedBetweenReads(io.RawIOBase):
    """A file that can be replaced while it is in use, even on Windows."""

    def __init__(self, path: Path) -> None:
        self._path, self._at = path, 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = offset + (self._path.stat().st_size if whence == os.SEEK_END else self._at * whence)
        return self._at

    def readinto(self, buffer: Any) -> int:
        with self._path.open("rb", buffering=0) as stream:
            stream.seek(self._at)
            self._at += (count := stream.readinto(buffer) or 0)
        return count


class Listed:
    """Files that have been listed already, and stay as they are while it is in use."""

    def __init__(self, names: list[str], read: Callable[[str], bytes]) -> None:
        self.problems: list[Problem] = []
        self._names, self._read = names, read

    def top_names(self) -> list[str]:
        return sorted({name.partition("/")[0] for name in self._names})

    def names_under(self, folder: str) -> list[str]:
        start = f"{folder}/"
        return [name for name in self._names if name.startswith(start)]

    def read(self, name: str) -> bytes:
        return self._read(name)

    def changed(self, pictures: bool) -> bool:
        return False


class Zip:
    def __init__(self, path: Path) -> None:
        self.problems: list[Problem] = []
        self._path = path
        self._first_stamp = stamp_of(str(path))
        try:
            self._read_directory()
        except OSError as error:
            raise _unreadable(path, error) from error
        except _ZIP_FAULTS as error:
            message = "is not a whole zip. Download it again, or choose a mod's folder or the game's."
            raise VsrtxError(message, file=str(path), code="bad-origin") from error

    def top_names(self) -> list[str]:
        return sorted({name.partition("/")[0] for name in self._entries})

    def names_under(self, folder: str) -> list[str]:
        return [name for name in self._entries if name.startswith(f"{folder}/")]

    def read(self, name: str) -> bytes:
        file = self._path / name
        try:
            if stamp_of(str(self._path)) != self._stamp:
                self._read_directory()
            if name not in self._entries:
                raise VsrtxError("is no longer in its zip. Open the mod again.", file=str(file), code="unreadable")
            entry = self._entries[name]
            _check_size(entry.file_size, file)
            with self._archive.open(entry) as member:
                return member.read(entry.file_size + 1)
        except OSError as error:
            raise _unreadable(file, error) from error
        except _ZIP_FAULTS as error:
            message = "is damaged or encrypted in its zip. Download the mod again."
            raise VsrtxError(message, file=str(file), code="unreadable") from error

    def changed(self, pictures: bool) -> bool:
        return stamp_of(str(self._path)) != self._first_stamp

    def _read_directory(self) -> None:
        stamp = stamp_of(str(self._path))
        stream = io.BufferedReader(_ClosedBetweenReads(self._path))
        try:
            archive = zipfile.ZipFile(stream, metadata_encoding="utf-8")  # which macOS writes without saying so
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(stream)
        listed = archive.infolist()
        if len(listed) > limits.ZIP_ENTRIES or sum(entry.file_size for entry in listed) > limits.ZIP_UNPACKED_BYTES:
            limit = f"{limits.ZIP_ENTRIES:,} files or {limits.ZIP_UNPACKED_BYTES // limits.MIB:,} MiB"
            message = f"unpacks to more than the limit of {limit}. Unzip the part that you need."
            raise VsrtxError(message, file=str(self._path), code="too-large")
        entries = {entry.filename.replace("\\", "/").removeprefix("./"): entry for entry in listed}
        unsafe = {name for name in entries if name.startswith("/") or ".." in name.split("/") or name[1:2] == ":"}
        if unsafe:
            message = f"has {len(unsafe)} entries that point outside it, such as {min(unsafe)!r}. They are left out."
            self.problems = [Problem("warning", "unsafe-zip-entry", str(self._path), message)]
        entries = {name: entry for name, entry in entries.items() if name not in unsafe and _is_content(name)}
        self._stamp, self._archive, self._entries = stamp, archive, _unwrapped(entries)


def _is_content(name: str) -> bool:
    return bool(name) and not name.endswith("/") and not name.startswith((".", "__MACOSX/")) and "/." not in name


def _unwrapped(entries: dict[str, zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Zipping a mod's folder, instead of what it holds, puts everything one level down."""
    tops = {name.partition("/")[0] for name in entries if "/" in name}
    if len(tops) != 1 or any(name.lower().startswith(("assets/", "modinfo.json")) for name in entries):
        return entries
    inner = {name.partition("/")[2]: entry for name, entry in entries.items() if "/" in name}
    holds_mod = any(name.lower().startswith(("assets/", "modinfo.json")) for name in inner)
    art_on_top = any("/" not in name and name.lower().endswith((".png", ".tga", ".json")) for name in entries)
    return entries if art_on_top and not holds_mod else inner


def _list_folder(path: str) -> tuple[tuple[str, bool], ...]:
    with os.scandir(path) as entries:
        visible = [entry for entry in entries if not entry.name.startswith(".") and not _is_dead_link(entry)]
    return tuple((entry.name, entry.is_dir()) for entry in visible if entry.is_file() or entry.is_dir())


def _is_dead_link(entry: os.DirEntry[str]) -> bool:
    return entry.is_symlink() and stamp_of(entry.path) is None


def _read_bytes(path: str) -> bytes:
    with open(path, "rb", buffering=0) as stream:  # noqa: PTH123 - Path would double the cost of a small file
        _check_size(os.fstat(stream.fileno()).st_size, path)
        return stream.readall()


def _check_size(size: int, file: str | Path) -> None:
    if size > limits.FILE_BYTES:
        message = f"is {size // limits.MIB:,} MiB, past the limit of {limits.FILE_BYTES // limits.MIB}. Split it."
        raise VsrtxError(message, file=str(file), code="too-large")


def _unreadable(file: str | Path, error: OSError) -> VsrtxError:
    message = f"cannot be read ({error.strerror or error}). Check that it is there and that you may read it."
    return VsrtxError(message, file=str(file), code="unreadable")
