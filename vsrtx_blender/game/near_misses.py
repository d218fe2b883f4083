"""What to tell someone whose target is not there."""

import os
from difflib import SequenceMatcher
from pathlib import Path

from ..problems import VsrtxError, did_you_mean
from .formats.locations import GAME, domain_of, path_of
from .mods.assets import Assets
from .types.catalogue import Catalogue

_LONGEST_SHOWN = 200
_LEAST_LIKENESS = 0.6


def is_meant_as_path(target: str) -> bool:
    looks_like_one = target.lower().endswith((".json", ".png")) or target.startswith(("/", ".", "~")) or "\\" in target
    return os.path.isdir(target) or (":" not in target[2:] and looks_like_one)  # noqa: PTH112 - never raises


def unknown_path(target: str) -> VsrtxError:
    if os.path.isdir(target):  # noqa: PTH112
        return VsrtxError("is a folder. Add it to the mods, then open something in it.", file=target, code="wrong-kind")
    return VsrtxError("does not exist. Check the path.", file=target, code="unknown-target")


def unknown_file(assets: Assets, name: str, known: list[str]) -> VsrtxError:
    message = f"{name[:_LONGEST_SHOWN]} is not a loaded file.{_suggestion(name, known)}{_absent_domain(assets, name)}"
    return VsrtxError(message, code="unknown-target")


def unknown_code(assets: Assets, code: str, kinds: list[str]) -> VsrtxError:
    if not code:
        return VsrtxError("Name a block, item, entity, shape, texture or schematic to open.", code="unknown-target")
    catalogue = assets.derived(Catalogue)
    for found in (found for kind in kinds for found in catalogue.types_for(kind, code)):
        if not found.variants:
            return found.failure
    what = kinds[0] if len(kinds) == 1 else "block, item or entity"
    suggestion = _suggestion(code, list(dict.fromkeys(known for kind in kinds for known in catalogue.variants(kind))))
    message = f"{code[:_LONGEST_SHOWN]} is not a loaded {what}.{suggestion}{_absent_domain(assets, code)}"
    broken = {problem: _likeness(problem.file, code) for kind in kinds for problem in catalogue.unreadable(kind)}
    if broken and (max(broken.values()) >= _LEAST_LIKENESS or not suggestion):
        suspect = max(broken, key=broken.__getitem__)
        message += f" It may be in a file that could not be read. {suspect.file}: {suspect.message}"
    return VsrtxError(message, code="unknown-target")


def _likeness(file: str, code: str) -> float:
    """The share of the shorter name that the two have in common."""
    names = Path(file).stem.lower(), (path_of(code) or code).partition("-")[0]
    return SequenceMatcher(None, *names).find_longest_match().size / max(min(map(len, names)), 1)


def _suggestion(name: str, known: list[str]) -> str:
    word = path_of(name) or name
    if containing := [other for other in known if word in other]:
        return f" Did you mean {', '.join(containing[:3])}?"
    # Comparing a whole game's names closely takes seconds, so shared letter triples pick a few first.
    name = name[:_LONGEST_SHOWN]
    triples = {name[start : start + 3] for start in range(len(name) - 2)}
    return did_you_mean(name, sorted(known, key=lambda other: -sum(map(other.__contains__, triples)))[:300])


def _absent_domain(assets: Assets, name: str) -> str:
    if domain_of(name) == GAME and not assets.has_game:
        return " No game is loaded."
    is_absent = ":" in name and domain_of(name) not in assets.domains
    return f" No loaded mod has the domain {domain_of(name)!r:.60}." if is_absent else ""
