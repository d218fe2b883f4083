"""The textures that a project has put off. Each is a file of its own, so that two artists' skips merge cleanly."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote

from .project import Write

FOLDER = ".skipped"  # the dot keeps it from being read as recipes

_CONTENT = b"skipped\n"


def read_skips(project: Path) -> frozenset[str]:
    try:
        return frozenset(unquote(name[:-4]) for name in os.listdir(project / FOLDER) if name.endswith(".txt"))  # noqa: PTH208
    except OSError:
        return frozenset()


def skip_writes(project: Path, textures: Iterable[str], skipped: bool) -> list[Write]:
    now, writes = read_skips(project), []
    for texture in (texture for texture in textures if (texture in now) != skipped):
        name = f"{FOLDER}/{quote(texture, safe='')}.txt"
        writes.append(Write(name, None, _CONTENT) if skipped else Write(name, (project / name).read_bytes(), None))
    return writes
