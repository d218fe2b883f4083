"""What to show first of a mod that has just been added."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..problems import VsrtxError
from .formats.locations import domain_of
from .formats.textures import picture_location
from .mods.assets import Assets
from .targets import list_targets, open_target

_TRIED = 40  # targets of each kind, spread over its list


class FirstTarget(NamedTuple):
    target: str
    kind: str
    domain: str


def first_target(assets: Assets, mod: Path) -> FirstTarget | None:
    """The block or item that is drawn most with the mod's own pictures, else one of the pictures."""
    members = next(origin.members for origin in assets.origins if origin.path == mod)
    pictures = sorted(name for name in members if ":textures/" in name and name.endswith(".png"))
    if not pictures:
        return None
    domains = set(map(domain_of, pictures))
    best, most = FirstTarget(pictures[0].removesuffix(".png"), "texture", domain_of(pictures[0])), 0.0
    for kind in ("block", "item"):
        targets = [target for target in list_targets(assets, kind) if _domain(target, kind) in domains]
        for target in targets[:: len(targets) // _TRIED + 1]:
            with suppress(VsrtxError):
                drawn = {picture_location(surface.texture.base) for surface in open_target(assets, target).surfaces}
                if (share := len(drawn & members.keys()) / (len(drawn) or 1)) > most:
                    best, most = FirstTarget(target, kind, _domain(target, kind)), share
            if most == 1:
                return best
    return best


def _domain(target: str, kind: str) -> str:
    return domain_of(target.removeprefix(f"{kind}:"))
