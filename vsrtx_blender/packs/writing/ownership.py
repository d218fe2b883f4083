"""Whether a writer may replace or remove a map or a field that a pack holds."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ..storage.records import EXPORT, RECIPES


class FileAction(Enum):
    LEAVE = auto()
    ADOPT = auto()  # it is what we would write, and is ours from now on
    CHANGE = auto()
    KEEP_AND_CHANGE = auto()
    PASS_OVER = auto()  # a draft gives way, for the whole texture
    CONFLICT = auto()


@dataclass(frozen=True)
class Held:
    version: str
    writer: str | None  # None where someone made or changed it by hand. Format 1 records give ""
    is_ours: bool = False
    is_draft: bool = False
    is_mods_own: bool = False  # the only copy of a mod's art


class Claim(NamedTuple):
    writer: str
    version: str | None  # None where the work does not make it
    seen: bool = False  # the work started from a copy of what is held
    is_draft: bool = False
    is_gone: bool = False  # no recipe is left, so what it made cannot be made again
    overwrite: bool = False


def action_for(held: Held | None, claim: Claim) -> FileAction:
    builds = claim.writer.startswith(RECIPES)
    if held is None:
        return FileAction.LEAVE if claim.version is None else FileAction.CHANGE
    if held.version == claim.version:
        adopts = held.is_ours or (builds and not held.is_mods_own and (held.is_draft or not claim.is_draft))
        return FileAction.ADOPT if adopts else FileAction.LEAVE
    if held.is_ours:
        is_lost = not held.is_draft and (claim.is_gone or claim.is_draft)
        return FileAction.KEEP_AND_CHANGE if is_lost else FileAction.CHANGE
    if claim.is_draft:
        return FileAction.PASS_OVER
    if claim.version is None:
        superseded = builds and held.writer == "" and not claim.is_gone
        return FileAction.KEEP_AND_CHANGE if superseded else FileAction.LEAVE
    known = held.writer == "" or held.is_draft or held.writer == claim.writer == EXPORT or claim.seen
    return FileAction.KEEP_AND_CHANGE if claim.overwrite or (known and not held.is_mods_own) else FileAction.CONFLICT
