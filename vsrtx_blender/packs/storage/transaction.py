"""Changes a pack so that a whole one survives a kill, a full disk or a power cut.

A zip is written aside and renamed into place. In a folder only the changed files are touched. Their new contents
first go into one journal, and from there into files that wait in a hidden folder, so a full disk stops it before
anything has changed. Giving the journal its name is the point of no return: from then on this run, or the next,
moves every file into place.
"""

import json
import os
import shutil
import sys
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import IO

from ... import limits
from ...files import digest, remove_file, replace_file
from ...game.mods.containers import read_file
from ...long_work import LongWork, Pausable, PointOfNoReturn, Progress, finished
from ...problems import VsrtxError
from .files import PackFiles, Updates, is_zip

_WORK = ".vsrtx-work"
_JOURNAL = "journal"
# Past this many, PNGs are not forced to the disk one by one. A writer takes a damaged map of its own as missing.
_MOST_SYNCED = 64

_Change = tuple[str, str | None, int | None]  # a path, the digest of what it held, and its new length


@Pausable
def update(files: PackFiles, updates: Updates) -> LongWork[None]:
    """Call it while `claimed`."""
    if updates or files.is_wrapped:
        yield from (_update_zip if files.is_zip else _update_folder)(files, updates)


@contextmanager
def claimed(pack: Path) -> Iterator[None]:
    """Keeps other writers out, and first finishes the work of one that was cut short."""
    work = _work_folder(pack)
    new_folders = list(takewhile(lambda folder: not os.path.lexists(folder), work.parents))
    try:
        if pack.is_file() and not is_zip(pack):
            PackFiles(pack)  # says what is wrong with it
        work.mkdir(parents=True, exist_ok=True)
        with (work / "lock").open("wb") as lock:
            _take(lock, pack)
            try:
                finished(_finish(pack))
                yield
            finally:
                lock.close()
                if not (work / _JOURNAL).exists():
                    shutil.rmtree(work, ignore_errors=True)
                    with suppress(OSError):
                        for folder in new_folders:
                            folder.rmdir()  # only if nothing was written
    except OSError as error:
        state = "The next run finishes it" if (work / _JOURNAL).exists() else "It was left as it was"
        message = f"cannot be written ({error.strerror or error}). {state}. Free some space, close what is using it, "
        raise VsrtxError(message + "or choose another place.", file=str(pack), code="unwritable") from error


@contextmanager
def opened_for_update(pack: Path) -> Iterator[tuple[PackFiles, Updates]]:
    with claimed(pack), closing(PackFiles(pack)) as files, closing(Updates()) as updates:
        yield files, updates


def restore_interrupted(pack: Path) -> None:
    """Finishes an update that was cut short. Does nothing otherwise."""
    if (_work_folder(pack := pack.resolve()) / _JOURNAL).exists():
        with claimed(pack):
            pass


def _work_folder(pack: Path) -> Path:
    return pack.parent / f".{pack.name}{_WORK}" if is_zip(pack) else pack / _WORK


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


def _update_zip(files: PackFiles, updates: Updates) -> LongWork[None]:
    new, changed = _work_folder(files.path) / "new", {files.spelling(name): data for name, data in updates.items()}
    total = len({*files.names(), *changed})
    yield None
    with new.open("wb") as file:
        with zipfile.ZipFile(file, "w") as archive:
            for done, (name, content) in enumerate(files.zip_entries(changed)):
                yield Progress("Writing", done, total)
                entry = zipfile.ZipInfo(name)  # dated 1980, so that the bytes never depend on the clock
                entry.create_system, entry.external_attr = 3, (0o40755 if entry.is_dir() else 0o100644) << 16
                entry.compress_type = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
                archive.writestr(entry, content)
            yield None
        yield None
        _sync(file)
    yield PointOfNoReturn()
    files.check_no_arrival(updates)
    files.close()
    replace_file(new, files.path)


def _update_folder(files: PackFiles, updates: Updates) -> LongWork[None]:
    work = _work_folder(files.path)
    (work / ".gitignore").write_text("*\n")
    lengths: dict[str, int | None] = {}
    changes: list[_Change] = []
    # The originals come first and the records last, so that a pack which is read meanwhile is the least wrong.
    names = sorted(updates, key=lambda name: ("/" not in name, name.startswith("assets/"), name))
    with (work / "new").open("wb") as journal:
        for name in names:
            yield Progress("Collecting files", len(lengths), len(names))
            lengths[name] = journal.write(content()) if (content := updates[name]) else None
        journal.flush()
        yield from _stage(files.path, work / "new", lengths.items())
        # As late as can be, since reading also finds what someone has changed since the plan was made.
        for name, length in lengths.items():
            yield Progress("Comparing", len(changes), len(names))
            before = files.read(name)
            changes.append((files.spelling(name), None if before is None else digest(before), length))
        yield None
        journal.write(b"\n" + json.dumps(changes).encode())
        _sync(journal)
    yield PointOfNoReturn()
    files.check_no_arrival(names)
    (work / "new").rename(work / _JOURNAL)
    _sync_folder(work)
    yield from _move_in(files.path, changes, set())


def _finish(pack: Path) -> LongWork[None]:
    if not (journal := _work_folder(pack) / _JOURNAL).exists():
        return
    changes = _changes_in(journal)
    yield from _stage(pack, journal, [(name, length) for name, _, length in changes])
    left = set()
    for number, (name, before, _) in enumerate(changes):
        now = read_file(pack / name) if (pack / name).is_file() else None
        if now and now.strip(b"\0") and digest(now) != before:  # done already, or changed by someone since
            left.add(number)
    yield from _move_in(pack, changes, left)


def _changes_in(journal: Path) -> list[_Change]:
    """A pack may be someone else's, and so may a journal in it."""
    with suppress(ValueError, TypeError, AttributeError), journal.open("rb") as file:
        file.seek(max(journal.stat().st_size - limits.FILE_BYTES, 0))
        listed = json.loads(file.read().rpartition(b"\n")[2])
        changes = [(name, before, length if length is None else int(length)) for name, before, length in listed]
        parts = [part for name, *_ in changes for part in name.split("/")]
        if all(part and not part.startswith(".") and not set(part) & set("\\:\0") for part in parts):
            return changes
    message = "is left from an export that was cut short, and is damaged. Delete it, and export again."
    raise VsrtxError(message, file=str(journal), code="damaged-records")


def _stage(pack: Path, journal: Path, lengths: Collection[tuple[str, int | None]]) -> LongWork[None]:
    work = _work_folder(pack)
    with journal.open("rb") as contents:
        for number, (name, length) in enumerate(lengths):
            yield Progress("Writing", number, len(lengths))
            if length is not None:
                with open(f"{work}/{number}", "wb") as file:  # noqa: PTH123 (half the time)
                    file.write(contents.read(length))
                    if len(lengths) <= _MOST_SYNCED or not (name.startswith("assets/") and name.endswith(".png")):
                        _sync(file)


def _move_in(pack: Path, changes: list[_Change], left: set[int]) -> LongWork[None]:
    work = _work_folder(pack)
    for folder in {name.rpartition("/")[0] for name, _, length in changes if length is not None}:
        (pack / folder).mkdir(parents=True, exist_ok=True)
        yield Progress("Moving files in", 0, len(changes))
    for number, (name, _, length) in enumerate(changes):
        yield Progress("Moving files in", number, len(changes))
        if number in left:
            continue
        if length is not None:
            replace_file(f"{work}/{number}", f"{pack}/{name}")
        else:
            remove_file(pack / name)
    for folder in {name.rpartition("/")[0] for name, _, length in changes if length is None}:
        with suppress(OSError):
            os.removedirs(pack / folder)  # stops at the first that holds anything, as the pack does
    yield None
    _sync_folder(pack)
    (work / _JOURNAL).unlink()


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """Windows and some network drives cannot, and order their renames themselves."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
