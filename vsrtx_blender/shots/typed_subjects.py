"""Turns what was typed into subjects."""

from collections.abc import Iterable
from pathlib import Path

from ..game.formats.patterns import matches
from ..game.mods.assets import Assets
from ..game.targets import KINDS, list_targets
from ..problems import VsrtxError, did_you_mean
from .job import Subject

_FOLDER_KINDS = {"shapes/": "shape", "textures/": "texture", "worldgen/": "schematic"}


def is_pattern(text: str) -> bool:
    return "*" in text and not Path(text).is_file()


def subjects_of(assets: Assets, texts: Iterable[str]) -> tuple[Subject, ...]:
    names = (name for text in texts for name in (_matching(assets, text) if is_pattern(text) else [text]))
    return tuple(map(Subject, dict.fromkeys(names)))


def _matching(assets: Assets, text: str) -> list[str]:
    """As for a plain target: blocks, else items, else entities, unless a prefix or a folder says which."""
    pattern, kinds = text.strip().lower(), list(KINDS[:3])
    first, _, rest = pattern.partition(":")
    if first in kinds and rest:
        pattern, kinds = rest, [first]
    path = pattern.rpartition(":")[2]
    kinds = [kind for folder, kind in _FOLDER_KINDS.items() if path.startswith(folder)] or kinds
    whole = pattern if ":" in pattern else f"*:{pattern}"
    for kind in kinds:
        if found := [name for name in list_targets(assets, kind) if matches(whole, name.removeprefix(f"{kind}:"))]:
            return found
    domain = whole.partition(":")[0]
    hint = "" if domain in assets.domains else did_you_mean(domain, assets.domains)
    raise VsrtxError(f"matches nothing. Check it, and that its mod is loaded.{hint}", file=text, code="unknown-target")
