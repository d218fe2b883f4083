"""Tells whether files and folders differ from when they were read."""

import os
import time
import zlib
from collections.abc import Callable, Hashable
from typing import TypeVar

Stamp = tuple[int, int, int, int] | None

_Content = TypeVar("_Content", bound=Hashable)
_CLOCK_TICK_NS = 50_000_000


def stamp_of(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - thousands are checked on every load, and Path doubles the cost
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


class Watch:
    def __init__(self) -> None:
        self._stamps: dict[str, Stamp] = {}
        self._picture_stamps: dict[str, Stamp] = {}
        self._fresh: dict[str, tuple[Callable[[str], Hashable], int]] = {}
        self._changed = False

    def read(self, path: str, reader: Callable[[str], _Content]) -> _Content:
        stamp = stamp_of(path)
        self._changed |= self._stamps_for(path).setdefault(path, stamp) != stamp
        fresh = is_fresh(stamp)
        content = reader(path)
        if fresh:
            self._fresh.setdefault(path, (reader, hash(content)))
        return content

    def add(self, path: str) -> None:
        """For a file that counts without being read."""
        if path not in (stamps := self._stamps_for(path)):
            stamps[path] = stamp_of(path)

    def changed(self, pictures: bool) -> bool:
        """Without `pictures`, a PNG that was saved in place may go unnoticed."""
        watched = (self._stamps, self._picture_stamps) if pictures else (self._stamps,)
        self._changed = (
            self._changed
            or any(stamp_of(path) != stamp for stamps in watched for path, stamp in stamps.items())
            or any(map(self._rewritten, list(self._fresh)))
        )
        return self._changed

    def _stamps_for(self, path: str) -> dict[str, Stamp]:
        return self._picture_stamps if path.endswith(".png") else self._stamps

    def _rewritten(self, path: str) -> bool:
        """A second write within one tick of the file system's clock leaves the stamp as it was."""
        reader, digest = self._fresh[path] if is_fresh(self._stamps_for(path)[path]) else self._fresh.pop(path)
        try:
            return hash(reader(path)) != digest
        except OSError:
            return True


def version_of_file(path: str, read: Callable[[], bytes]) -> int:
    """A number that differs once a file does, also in another process. It is read only if it is too new to trust."""
    stamp = stamp_of(path)
    return hash((*stamp, zlib.crc32(read()) if is_fresh(stamp) else 0)) if stamp else 0


def is_fresh(stamp: Stamp) -> bool:
    return stamp is not None and abs(time.time_ns() - stamp[0]) < _CLOCK_TICK_NS
