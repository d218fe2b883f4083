"""Zips that are made from a pack: the one installed in the game, and the one for each mod.

Each says so in a file of its own, with a digest of all its others. While that holds, nothing is lost by replacing it.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from ...files import digest
from ...game.mods.origins import open_container
from ...long_work import LongWork, Progress
from ...problems import VsrtxError
from .files import PackFiles
from .transaction import opened_for_update, update

COPY_FILE = "vsrtx-copy.json"

Contents = Mapping[str, Callable[[], bytes]]  # by path in the zip


@dataclass(frozen=True)
class CopyMark:
    of: str  # the pack's mod id
    source: str  # for an installed copy, a digest of where the pack is, since two packs may share an id
    contents: str


def contents_of(files: PackFiles) -> dict[str, Callable[[], bytes]]:
    names = (name for name in files.names() if not name.endswith("/") and name != COPY_FILE)
    return {name: partial(lambda name: files.read(name) or b"", name) for name in names}


def mark_of(path: Path) -> CopyMark | None:
    with suppress(VsrtxError, ValueError, TypeError, RecursionError):
        return CopyMark(**json.loads(open_container(path).read(COPY_FILE)))
    return None


def is_from(path: Path, mod_id: str, pack_id: str) -> bool:
    """Whether the mod there has a pack's id, or is one of its parts."""
    mark = mark_of(path) if mod_id.startswith(f"{pack_id}for") else None
    return pack_id in (mod_id, mark and mark.of)


def _is_unchanged_copy(path: Path, of: str, source: str = "") -> LongWork[bool]:
    if not path.is_file() or not (mark := mark_of(path)) or (mark.of, mark.source) != (of, source):
        return False
    with suppress(VsrtxError), closing(PackFiles(path)) as files:
        return mark.contents == (yield from _digest(contents_of(files)))
    return False


def unchanged_copies(paths: Iterable[Path], of: str, source: str = "") -> LongWork[list[Path]]:
    found = []
    for path in paths:
        yield None
        found += [path] if (yield from _is_unchanged_copy(path, of, source)) else []
    return found


def write_copy(place: Path, contents: Contents, of: str, source: str = "") -> LongWork[None]:
    """Replaces all that is there."""
    mark = CopyMark(of, source, (yield from _digest(contents)))
    yield None
    if mark_of(place) != mark or not (yield from _is_unchanged_copy(place, of, source)):
        with opened_for_update(place) as (files, updates):
            yield None
            updates.update(dict.fromkeys(files.names()))
            updates.update({files.spelling(name): content for name, content in contents.items()})
            updates.put(COPY_FILE, json.dumps(asdict(mark), indent=2).encode() + b"\n", None)
            yield from update.in_steps(files, updates)


def _digest(contents: Contents) -> LongWork[str]:
    digests: list[tuple[str, str]] = []
    for name, read in contents.items():
        yield Progress("Comparing", len(digests), len(contents))
        digests.append((name.lower(), digest(read())))
    return digest(json.dumps(sorted(digests)).encode())
