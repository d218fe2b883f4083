"""Whether the game takes a mod, as its ModInfo, ModContainer, ModLoader and FolderOrigin classes decide."""

import os
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum
from pathlib import Path
from typing import Any

from ...problems import Problem, VsrtxError
from ..formats import relaxed_json
from ..formats.fields import Fields, as_flag, as_member, as_number
from .modinfo import BUILT_IN_MODS, MODINFO, ModInfo, ModType, id_for, is_valid_id, version_key
from .origins import open_container

RESERVED_IN_TEXTURES = ("å", "~", "++", "@90", "@180", "@270")  # they spell alpha, overlays and rotation


class _Side(IntEnum):
    SERVER = 1
    CLIENT = 2
    UNIVERSAL = 3


def mod_problems(path: Path) -> list[Problem]:
    """Why the game would skip this folder or zip, or stop over it, whatever else is installed."""
    container = open_container(path)
    name = next((name for name in container.top_names() if name.lower() == MODINFO), None)
    modinfo = container.read(name) if name else None
    if path.is_dir():
        return file_problems(path, list(_files_in(path)), modinfo, zipped=False)
    with zipfile.ZipFile(path) as archive:  # as stored: our own reader gets round what the game does not
        names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    return file_problems(path, names, modinfo, zipped=True)


def file_problems(path: Path, names: Collection[str], modinfo: bytes | None, *, zipped: bool) -> list[Problem]:
    """The same for a mod that need not be written yet. `names` are all its files, as paths from its top."""
    if modinfo is None or not any(name.lower() == MODINFO for name in names):
        return [_no_modinfo(path, names, zipped), *_asset_problems(path, names)]
    file = str(path / MODINFO)
    try:
        info = Fields([relaxed_json.loads(modinfo, file)])
    except VsrtxError as error:
        return [error.as_problem(), *_asset_problems(path, names)]
    faults = _modinfo_faults(info) if info else ["should hold one object with the mod's type and name."]
    problems = [Problem("error", "bad-modinfo", file, fault) for fault in faults]
    if MODINFO not in names and not zipped:
        message = f"is found by the game only on Windows and macOS, where case does not count. Rename it {MODINFO}."
        problems.append(Problem("warning", "modinfo-case", file, message))
    is_code = as_member(ModType, info.raw("type")) is ModType.CODE
    return [*problems, *_code_problems(path, names, is_code, zipped), *_asset_problems(path, names)]


def reserved_in(name: str) -> str:
    """What the game forbids in this path under textures/, if anything."""
    return next((sequence for sequence in RESERVED_IN_TEXTURES if sequence in name), "")


def unmet_dependencies(info: ModInfo, enabled: Mapping[str, ModInfo]) -> list[str]:
    """Any one of these keeps every single-player world from starting. `enabled` is by id, as each mod spells it."""
    return [
        mod
        for mod, least in info.dependencies.items()
        if mod not in BUILT_IN_MODS and not (mod in enabled and _satisfies(enabled[mod].version, least))
    ]


def loading_after(mods: Iterable[ModInfo]) -> ModInfo:
    """The type, dependencies and texture size of a mod that loads after these. It has no id or name yet.

    Nothing can depend on an id that is not valid, but themes load after all other mods. Such a theme's own
    dependencies keep us out of an earlier round than its own; within one, the files' names decide.
    """
    mods = [mod for mod in mods if mod.id not in BUILT_IN_MODS]
    odd = [mod for mod in mods if not is_valid_id(mod.spelt_id)]
    borrowed = {need for mod in odd if mod.type is ModType.THEME for need in mod.dependencies if is_valid_id(need)}
    needs = sorted({mod.id for mod in mods if mod not in odd} | borrowed)
    kind = ModType.THEME if odd or any(mod.type is ModType.THEME for mod in mods) else ModType.CONTENT
    # The game takes this from the last mod alone, so ours would set a large theme's back.
    sizes = [mod.texture_size for mod in mods if mod.texture_size != ModInfo.texture_size]
    size = max(sizes, default=ModInfo.texture_size)
    return ModInfo("", "", type=kind, dependencies=dict.fromkeys(needs, "*"), texture_size=size)


def _satisfies(version: str, least: str) -> bool:
    return not version or version_key(version) >= version_key(least)


def _files_in(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        inside = Path(parent).relative_to(folder).as_posix()
        yield from (f"{inside}/{name}".removeprefix("./") for name in files)


def _no_modinfo(path: Path, names: Collection[str], zipped: bool) -> Problem:
    lower = sorted((name for name in names if name.lower().endswith((f"/{MODINFO}", f"\\{MODINFO}"))), key=len)
    if zipped and lower:
        message = f"has {lower[0]}, but the game looks only at the top. Zip what the folder holds, not the folder."
        return Problem("error", "wrapped-zip", str(path), message)
    message = f'has no {MODINFO}, so the game skips it. Add one with a "type" and a "name".'
    return Problem("error", "no-modinfo", str(path), message)


def _modinfo_faults(info: Fields) -> Iterator[str]:
    """Each makes the whole file unreadable to the game."""
    name = info.raw("name")
    if as_member(ModType, info.raw("type")) is None:
        yield _wrong(info, "type", '"content", "theme" or "code"')
    if name is None:
        yield _wrong(info, "name", "the mod's name")
    elif not info.has("modid") and str(name)[:1].isascii() and str(name)[:1].isdigit():
        yield f'has no "modid", and a name that starts with a digit gives none. Add "modid": "{id_for(str(name))}".'
    for key in ("name", "modid", "version", "networkVersion", "description", "website", "iconPath"):
        if not _is_text(info.raw(key)):
            yield _wrong(info, key, "text")
    for key in ("authors", "contributors"):
        if info.has(key) and not (isinstance(info.raw(key), list) and all(map(_is_text, info.raw(key)))):
            yield _wrong(info, key, "a list of names in [ ]")
    for key in ("requiredOnClient", "requiredOnServer"):
        if info.sets(key) and as_flag(info.raw(key)) is None:
            yield _wrong(info, key, "true or false")
    if info.sets("side") and as_member(_Side, info.raw("side")) is None:
        yield _wrong(info, "side", '"Client", "Server" or "Universal"')
    if info.sets("textureSize") and ((size := as_number(info.raw("textureSize"))) is None or size % 1):
        yield _wrong(info, "textureSize", "a whole number")
    needs = info.raw("dependencies")
    if info.sets("dependencies") and not (isinstance(needs, dict) and all(map(_is_text, needs.values()))):
        yield _wrong(info, "dependencies", 'ids and versions, as in {"game": "*"}')
    for need in needs if isinstance(needs, dict) else ():
        if not is_valid_id(need):
            rule = "the game takes only lower-case letters and digits there, a letter first"
            yield f'depends on {need!r}, but {rule}. Correct it, or remove it and set "type": "theme" to load last.'


def _is_text(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _wrong(info: Fields, key: str, wanted: str) -> str:
    value = f"{info.raw(key)!r:.60}" if info.has(key) else "null"
    given = f'has {value} as its "{key}"' if info.sets(key) else f'gives no "{key}"'
    return f"{given}, so the game skips the mod. Write {wanted}."


def _code_problems(path: Path, names: Collection[str], is_code: bool, zipped: bool) -> Iterator[Problem]:
    code = [name for name in names if name.lower().endswith((".cs", ".dll")) and not name.startswith("native/")]
    strays = [name for name in code if not (name.startswith("src/") if name[-1] in "sS" else "/" not in name)]
    if strays and zipped:
        message = "makes the game skip the zip. A .dll belongs at the top or in native/, and a .cs file in src/."
        yield Problem("error", "stray-code", str(path / strays[0]), message)
    if is_code and len(strays) == len(code):
        message = "is a code mod with no .dll at its top and no .cs file in src/, so the game skips it. "
        if strays and not zipped:  # its author's sources, which are not meant to load as they lie
            yield Problem("warning", "no-code", str(path), message + "Compile it before you install it.")
        else:
            yield Problem("error", "no-code", str(path), message + 'Add its code, or set "type": "content".')


def _asset_problems(path: Path, names: Collection[str]) -> Iterator[Problem]:
    seen: dict[str, str] = {}
    for name in sorted(names):
        parts = name.split("/", 2)
        if parts[0] != "assets" or len(parts) < 3 or _is_skipped(name.rpartition("/")[2]):
            continue
        if parts[2].startswith("textures/") and (sequence := reserved_in(parts[2])):
            message = f"has {sequence} in its name, which stops the game as it joins a world. Rename it."
            yield Problem("error", "reserved-characters", str(path / name), message)
        if (twin := seen.setdefault(name.lower(), name)) != name:
            message = f"differs from {twin} only in case, and the game cannot hold both. Remove one."
            yield Problem("error", "same-name", str(path / name), message)


def _is_skipped(file: str) -> bool:
    return file.startswith(".") or file.endswith(".psd") or file.lower() == "thumbs.db"
