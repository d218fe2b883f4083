"""A pack's place in the load order, and the modinfo.json that makes the game keep to it."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...files import digest
from ...game.mods.acceptance import loading_after
from ...game.mods.assets import Assets
from ...game.mods.modinfo import ModInfo, ModType, id_for, is_valid_id
from ...problems import Problem
from .records import Records


def without(assets: Assets, *packs: Path) -> Assets:
    paths = {pack.resolve() for pack in packs}
    kept = [origin for origin in assets.origins if origin.path not in paths]
    return assets if len(kept) == len(assets.origins) else Assets(kept)


def pack_name(records: Records) -> str:
    """By default from what it covers, so that a pack's bytes never depend on where it was written."""
    domains = sorted({texture.partition(":")[0] for texture in records.textures})
    return records.name or " ".join([*domains[:3], "materials"]).capitalize()


def default_id(records: Records) -> str:
    """Unnamed packs for one mod must not displace each other, so each ends in a digest of what it first sets."""
    if records.name:
        return id_for(records.name)
    reach = [(name, sorted([*record.files, *record.scalars])) for name, record in sorted(records.textures.items())]
    return id_for(pack_name(records)) + digest(json.dumps(reach).encode())[:6]


def covered_ids(records: Records) -> set[str]:
    return {mod for record in records.textures.values() for mod in record.after}


def unusual_mods(records: Records, loaded: Assets) -> dict[str, ModInfo]:
    """Those covered that take more than a dependency to follow. One that is not loaded stays as recorded."""
    known, covered = records.mods | {one.info.id: one.info for one in loaded.origins if one.info}, covered_ids(records)
    mods = (known[mod] for mod in sorted(covered & known.keys()))
    return {mod.id: mod for mod in mods if not is_valid_id(mod.spelt_id) or mod.texture_size != ModInfo.texture_size}


def needed_info(records: Records, mod_id: str, version: str = "") -> ModInfo:
    info = loading_after(records.mods.get(mod) or ModInfo(mod, "") for mod in covered_ids(records) - {mod_id})
    kind = ModType.THEME if any(record.after_theme for record in records.textures.values()) else info.type
    return replace(info, id=mod_id, name=pack_name(records), version=version or "1.0.0", type=kind)


def modinfo_bytes(info: ModInfo) -> bytes:
    fields: dict[str, Any] = {
        "type": info.type.name.lower(),
        "modid": info.id,
        "name": info.name,
        "version": info.version,
        "description": "Material maps and rules for path tracing.",
        "side": "Client",
        "dependencies": info.dependencies,
    }
    fields |= {"textureSize": info.texture_size} if info.texture_size != ModInfo.texture_size else {}
    return json.dumps(fields, indent=2).encode() + b"\n"


def load_order_problems(given: ModInfo, needed: ModInfo, file: str) -> Iterator[Problem]:
    """Of a modinfo.json that someone wrote or changed."""
    missing = ", ".join(f'"{mod}": "*"' for mod in needed.dependencies if mod not in given.dependencies)
    fixes = ['Set "type": "theme".'] if needed.type is ModType.THEME and given.type is not ModType.THEME else []
    if missing and (needed.type is ModType.THEME or given.type is not ModType.THEME):
        fixes.append(f"Add {missing} to its dependencies.")
    if fixes:
        message = f"lets the game load this pack before a mod that it covers. {' '.join(fixes)}"
        yield Problem("warning", "load-order", file, message)
    if needed.texture_size not in (ModInfo.texture_size, given.texture_size):
        message = "undoes the textureSize of a mod that it follows, as the game takes the last. "
        yield Problem("warning", "texture-size", file, f'{message}Set "textureSize": {needed.texture_size}.')


def name_after(themes: Collection[Path], name: str) -> str:
    """A file's name that the game sorts after theirs, for themes that nothing can depend on."""
    last = max(themes, key=lambda theme: theme.name.upper(), default=None)
    if last is None or name.upper() > last.name.upper():
        return name
    return f"{last.stem if last.is_file() else last.name}_{name}"


def file_name_problems(records: Records, loaded: Assets, pack: Path) -> Iterator[Problem]:
    odd = {mod for mod, info in records.mods.items() if info.type is ModType.THEME and not is_valid_id(info.spelt_id)}
    themes = [origin.path for origin in loaded.origins if origin.mod_id in odd]
    if (name := name_after(themes, pack.name)) != pack.name:
        message = "covers a theme whose id nothing can depend on, so the files' names decide which loads last. "
        yield Problem("warning", "load-order", str(pack), f"{message}Name it {name}.")
