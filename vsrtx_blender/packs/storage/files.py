"""A pack's files, as a folder or a zip, and how to change them so that a whole pack survives any failure.

All work happens in one hidden folder beside the pack. A zip is written there and renamed into place. A folder is
first copied there as hard links, then moved there itself, changed and moved back. So what stands at the pack's path
is never half changed, and it stays the same folder for a shell or an editor that has it open.
"""

import functools
import os
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from ... import limits
from ...game.mods.containers import read_file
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
            self[name] = functools.partial(self._spooled, self._spool.tell(), len(data))
            self._spool.write(data)

    def close(self) -> None:
        self._spool.close()

    def _spooled(self, start: int, length: int) -> bytes:
        self._spool.seek(start)
        return self._spool.read(length)


class PackFiles:
    """What is at `path` now, which may be nothing. Names are matched in any case, as the game does."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_zip = path.suffix.lower() in (".zip", ".mcpack") and not path.is_dir()
        self._archive: zipfile.ZipFile | None = None
        if any(folder.name.lower() == "assets" and _is_mod(folder.parent) for folder in (path, *path.parents)):
            raise self._refusal("lies among a mod's assets")
        self._names = {name.replace("\\", "/").lower(): name for name in self._list()}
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

    def update(self, updates: Updates) -> None:
        """Call it while `claimed`."""
        if self.is_zip:
            self._update_zip(updates)
        else:
            self._update_folder(updates)

    def _read(self, spelling: str) -> bytes:
        try:
            return self._archive.read(spelling) if self._archive else read_file(f"{self.path}{os.sep}{spelling}")
        except _FAULTS as error:
            message = "is damaged or encrypted in its zip. Restore the zip, or export to another place."
            raise VsrtxError(message, file=self.shown(spelling), code="unreadable") from error

    def _list(self) -> Iterator[str]:
        if self.path.is_dir():
            seen = 0
            for folder, inner, names in os.walk(self.path):
                inner[:] = [name for name in inner if not name.startswith(".")]
                prefix = Path(folder).relative_to(self.path).as_posix() + "/"
                yield from ((prefix + name).removeprefix("./") for name in names)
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
            yield from self._archive.namelist()

    def _refusal(self, cause: str) -> VsrtxError:
        self.close()
        message = f"{cause}. Name a pack, or a folder or .zip that does not exist yet."
        return VsrtxError(message, file=str(self.path), code="bad-destination")

    def _update_zip(self, updates: Updates) -> None:
        new = _work_folder(self.path) / "new"
        with new.open("wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                for name, content in self._zip_entries(updates):
                    entry = zipfile.ZipInfo(name)  # dated 1980, so that the bytes never depend on the clock
                    entry.create_system, entry.external_attr = 3, (0o40755 if entry.is_dir() else 0o100644) << 16
                    entry.compress_type = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
                    archive.writestr(entry, content)
            file.flush()
            os.fsync(file.fileno())
        self.close()
        new.replace(self.path)

    def _zip_entries(self, updates: Updates) -> Iterator[tuple[str, bytes]]:
        changed = {self.spelling(name): content for name, content in updates.items()}
        for name in sorted({*changed, *(self._archive.namelist() if self._archive else ())}):
            if self._archive and name not in changed:
                yield name, self._read(name)
            elif content := changed[name]:
                yield name, content()

    def _update_folder(self, updates: Updates) -> None:
        work = _work_folder(self.path)
        new, live = work / "new", work / "live"
        if not self.path.exists():
            _write_all(new, {name: content for name, content in updates.items() if content})
            new.rename(self.path)
            return
        _link_tree(str(self.path), str(new))
        new.rename(work / "whole")
        self.path.rename(live)
        spelt = {self.spelling(name): content for name, content in updates.items()}
        for name in filter(self.__contains__, updates):
            (live / self.spelling(name)).unlink()  # never written through, as the whole copy shares its bytes
        _write_all(live, {name: content for name, content in spelt.items() if content})
        for folder in {(live / name).parent for name, content in spelt.items() if content is None}:
            with suppress(OSError):
                os.removedirs(folder)  # stops at the first that holds anything, and the pack always does
        live.rename(self.path)


@contextmanager
def claimed(pack: Path) -> Iterator[None]:
    """Keeps other exports out, and puts the pack back if this one or an earlier one was cut short."""
    work = _work_folder(pack)
    try:
        work.mkdir(parents=True, exist_ok=True)
        with (work / "lock").open("wb") as lock:
            _take(lock, pack)
            _settle(pack)
            try:
                yield
            finally:
                _settle(pack)
                lock.close()
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        cause = error.strerror or error
        message = f"cannot be written ({cause}), so it was left as it was. Free some space, close what is using it, "
        raise VsrtxError(message + "or choose another place.", file=str(pack), code="unwritable") from error


@contextmanager
def opened_for_update(pack: Path) -> Iterator[tuple[PackFiles, Updates]]:
    with claimed(pack), closing(PackFiles(pack)) as files, closing(Updates()) as updates:
        yield files, updates


def restore_interrupted(pack: Path) -> None:
    """Puts back a pack whose export was killed. Does nothing otherwise."""
    pack = pack.resolve()
    if not pack.exists() and (_work_folder(pack) / "whole").exists():
        with claimed(pack):
            pass


def _is_mod(folder: Path) -> bool:
    return (folder / "modinfo.json").exists() or (folder / "assets/survival").exists()


def _work_folder(pack: Path) -> Path:
    return pack.parent / f".{pack.name}.vsrtx-work"


def _take(lock: IO[bytes], pack: Path) -> None:
    """The system drops the lock with the process, so a killed export leaves none behind."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError) as error:
        raise VsrtxError("is being written by another export. Wait for it.", file=str(pack), code="busy") from error


def _settle(pack: Path) -> None:
    work = _work_folder(pack)
    whole = work / "whole"
    if whole.exists():
        if (work / "live").exists() and pack.exists() and any(pack.iterdir()):
            message = f"is the pack from before an interrupted export, but {pack} has been made again since. "
            raise VsrtxError(message + "Keep one and delete the other.", file=str(whole), code="two-copies")
        if (work / "live").exists() and pack.exists():
            pack.rmdir()
        whole.rename(work / "spent" if pack.exists() else pack)  # a half-deleted copy must not pass for whole
    for leftover in (work / "new", work / "live", work / "spent"):
        if leftover.is_dir():
            shutil.rmtree(leftover)


def _link_tree(source: str, copy: str) -> None:
    Path(copy).mkdir()
    for entry in os.scandir(source):
        twin = f"{copy}/{entry.name}"
        if entry.is_dir(follow_symlinks=False):
            _link_tree(entry.path, twin)
        elif entry.is_symlink():
            shutil.copy2(entry.path, twin, follow_symlinks=False)
        else:
            try:
                os.link(entry.path, twin)
            except OSError:  # FAT and many network drives have no hard links
                shutil.copy2(entry.path, twin)


def _write_all(root: Path, contents: Mapping[str, Callable[[], bytes]]) -> None:
    for folder in {name.rpartition("/")[0] for name in contents}:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        with open(f"{root}/{name}", "xb") as file:  # noqa: PTH123 (half the time)
            file.write(content())
