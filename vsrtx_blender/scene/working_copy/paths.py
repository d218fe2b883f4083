"""Paths that a .blend stores: from the .blend itself, so that they move with it and tell nothing of this computer."""

import os
from contextlib import suppress
from pathlib import Path

import bpy


def rebased(stored: str, old_blend: str, new_blend: str) -> str:
    """The same place, for a .blend that is saved elsewhere. While it is not saved at all, that is a whole path."""
    if not stored or (stored.startswith("//") and not old_blend):
        return stored
    whole = resolved(stored, old_blend)
    with suppress(ValueError):  # on another drive
        if new_blend:
            return "//" + Path(os.path.relpath(whole, Path(new_blend).parent.resolve())).as_posix()
    return str(whole)


def resolved(stored: str, blend: str | None = None) -> Path:
    home = Path(bpy.data.filepath if blend is None else blend).parent
    return (home / stored[2:].replace("\\", "/") if stored.startswith("//") else Path(stored).expanduser()).resolve()


def stored_form(path: Path) -> str:
    return rebased(str(path), "", bpy.data.filepath)
