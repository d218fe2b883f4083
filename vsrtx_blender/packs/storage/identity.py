"""A pack's place in the load order, and the modinfo.json that makes the game keep to it."""

import json
import re
from collections.abc import Collection
from itertools import count
from pathlib import Path

from ...files import digest
from ...game.mods.assets import Assets
from ...game.mods.modinfo import ModInfo, ModType
from ...problems import Problem
from .records import Records

MODINFO = "modinfo.json"


def without(assets: Assets, *packs: Path) -> Assets:
    paths = {pack.resolve() for pack in packs}
    kept = [origin for origin in assets.origins if origin.path not in paths]
    return assets if len(kept) == len(assets.origins) else Assets(kept)


def pack_name(records: Records) -> str:
    """By default from what it covers, so that a pack's bytes never depend on where it was written."""
    domains = sorted({texture.partition(":")[0] for texture in records.textures})
    return records.name or " ".join([*domains[:3], "materials"]).capitalize()


def id_for(name: str, taken: Collection[str] = ()) -> str:
    """The game takes lower-case letters and digits, starting with a letter, and loads one mod of each id."""
    plain = re.sub(r"[^a-z0-9]", "", name.lower())
    stem = plain if plain[:1].isalpha() else f"materials{plain}"
    return next(mod for number in count(1) if (mod := f"{stem}{number if number > 1 else ''}") not in taken)


def default_id(records: Records) -> str:
    """Unnamed packs for one mod must not displace each other, so each ends in a digest of what it sets."""
    if records.name:
        return id_for(records.name)
    reach = [(name, sorted([*record.files, *record.scalars])) for name, record in sorted(records.textures.items())]
    return id_for(pack_name(records)) + digest(json.dumps(reach).encode())[:6]


def needed_info(records: Records, mod_id: str, version: str = "") -> ModInfo:
    """Themes load after all other mods, so only a theme can follow one."""
    covered = records.textures.values()
    dependencies = sorted({mod for record in covered for mod in record.after} - {mod_id})
    kind = ModType.THEME if any(record.after_theme for record in covered) else ModType.CONTENT
    return ModInfo(mod_id, pack_name(records), version or "1.0.0", kind, dict.fromkeys(dependencies, "*"))


def modinfo_bytes(info: ModInfo) -> bytes:
    fields = {
        "type": info.type.name.lower(),
        "modid": info.id,
        "name": info.name,
        "version": info.version,
        "description": "Material maps and rules for path tracing.",
        "side": "Client",
        "dependencies": info.dependencies,
    }
    return json.dumps(fields, indent=2).encode() + b"\n"


def load_order_problems(given: ModInfo, needed: ModInfo, file: str) -> list[Problem]:
    missing = ", ".join(f'"{mod}": "*"' for mod in needed.dependencies if mod not in given.dependencies)
    if given.type is ModType.THEME or not (missing or needed.type is ModType.THEME):
        return []
    fix = 'Set "type": "theme".' if needed.type is ModType.THEME else f"Add {missing} to its dependencies."
    return [Problem("warning", "load-order", file, f"lets the game load this pack before a mod that it covers. {fix}")]
