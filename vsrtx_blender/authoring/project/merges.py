"""The two sides of a file that git left with conflict marks."""

import os
import re
from pathlib import Path

_CONFLICT = re.compile(
    rb"^<{7}[^\n]*\n(?P<mine>.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(?P<theirs>.*?)^>{7}(?P<label>[^\n]*)(?:\n|\Z)",
    re.MULTILINE | re.DOTALL,
)


def merge_sides(data: bytes, rebasing: bool = False) -> tuple[bytes, bytes]:
    """Mine, then theirs. Git puts the artist's own side second in a rebase, and when it brings back a stash."""
    first, second = _CONFLICT.sub(rb"\g<mine>", data), _CONFLICT.sub(rb"\g<theirs>", data)
    stashed = any(b"Stashed changes" in found["label"] for found in _CONFLICT.finditer(data))
    return (second, first) if rebasing or stashed else (first, second)


def is_rebasing(folder: Path) -> bool:
    git = next((home / ".git" for home in (folder, *folder.parents) if (home / ".git").exists()), None)
    if git and git.is_file():  # in a worktree or a submodule, it names the folder
        git = git.parent / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
    return git is not None and any((git / name).exists() for name in ("rebase-merge", "rebase-apply/rebasing"))
