"""A file chosen by its path: what it is, by content, and which mod it belongs to."""

import os
from pathlib import Path
from typing import Any

from ..problems import VsrtxError
from . import png, relaxed_json
from .assets import Assets
from .catalogue import TYPE_FOLDERS
from .containers import read_file
from .fields import Fields
from .locations import GAME, path_of
from .origins import Origin, loose_origin, open_origin
from .signatures import named_kind

LOOSE_DOMAIN = "loose"
SCHEMATIC_FOLDER = "worldgen/schematics/"
FOLDERS = {"texture": "textures/", "shape": "shapes/", "schematic": SCHEMATIC_FOLDER, **TYPE_FOLDERS}

_OPENABLE = "Choose a shape, a block, item or entity type, a schematic or a PNG."
_BLOCK_FIELDS = ("drawtype", "blockmaterial", "sidesolid", "sideopaque", "renderpass", "resistance", "collisionbox")
_OTHER_DOCUMENTS = {
    "materials": "a material file",
    "modid": "a mod's modinfo.json",
    "dependencies": "a mod's modinfo.json",
    "variants": "a world property",
    "ingredients": "a recipe",
}


def with_file(assets: Assets, file: Path) -> tuple[Assets, str, str]:
    """Assets in which the file counts, then its kind and its location there."""
    data = read_file(file)
    root = next((folder.parent for folder in file.parents[1:] if folder.name.lower() == "assets"), None)
    if root and root not in assets.paths:
        assets = _extended(assets, open_origin(root))
    home = next((origin for origin in assets.origins if origin.path == root), None)
    member = file.relative_to(root).as_posix() if root else ""
    location = next((place for place, name in home.members.items() if name == member), "") if home else ""
    kind = _kind(data, file, path_of(location))
    suffix = ".png" if kind == "texture" else ".json"
    if not (path_of(location).startswith(FOLDERS[kind]) and location.endswith(suffix)):
        domain = location.partition(":")[0] or (LOOSE_DOMAIN if kind == "texture" else GAME)
        location = f"{domain}:{FOLDERS[kind]}{file.stem.lower()}{suffix}"
    winner = assets.get(location)
    if winner is None or winner.path != str(file):
        assets = _extended(assets, _single_file(file, location))
    return assets, kind, location


def _extended(assets: Assets, origin: Origin) -> Assets:
    return Assets([*assets.origins, origin])


def _single_file(file: Path, location: str) -> Origin:
    """An origin of one file, and for a picture, of the maps that lie beside it."""
    members = {location: file.name}
    for suffix in ("_n.png", "_m.png") if location.endswith(".png") else ():
        if os.path.isfile(file.with_name(file.stem + suffix)):  # noqa: PTH113
            members[location.replace(":", ":materials/", 1).removesuffix(".png") + suffix] = file.stem + suffix
    return loose_origin(file.parent, members)


def _kind(data: bytes, file: Path, path_in_mod: str) -> str:
    if data.startswith(png.SIGNATURE):
        return "texture"
    if other := named_kind(data):
        advice = "Add it to the mods, then open something in it." if other == "a zip" else _OPENABLE
        raise VsrtxError(f"is {other}. {advice}", file=str(file), code="wrong-kind")
    if (file.suffix.lower() != ".json" and b"{" not in data[:4096]) or b"\0\0" in data[:4096]:
        raise VsrtxError(f"is neither JSON nor a PNG. {_OPENABLE}", file=str(file), code="wrong-kind")
    return document_kind(relaxed_json.loads(data, str(file)), str(file), path_in_mod)


def document_kind(document: Any, file: str, path_in_mod: str) -> str:
    fields = Fields([document])
    by_folder = next((kind for kind, folder in FOLDERS.items() if path_in_mod.startswith(folder)), "")
    if fields.has("blockCodes") or fields.has("indices"):
        return "schematic"
    if fields.has("elements"):
        return "shape"
    if by_folder in TYPE_FOLDERS and (fields.has("code") or fields.has("inheritFrom")):
        return by_folder
    other = next((name for field, name in _OTHER_DOCUMENTS.items() if fields.has(field)), None)
    if other is None and (fields.has("code") or fields.has("inheritFrom")):
        return _type_kind(fields, {key.lower().removesuffix("bytype") for key in document})
    if by_folder == "shape" and fields and other is None:
        return "shape"
    if isinstance(document, list):
        other = "a list of patches" if Fields(document[:1]).has("op") else "a list"
    what = "is empty" if document is None else f"is {other}" if other else "is JSON of an unknown kind"
    raise VsrtxError(f"{what}, which has nothing to draw. {_OPENABLE}", file=file, code="wrong-kind")


def _type_kind(fields: Fields, names: set[str]) -> str:
    if "client" in names:
        return "entity"
    is_flat = "texture" in names and "shape" not in names
    is_item = is_flat or fields.text("class").lower().startswith("item") or "durability" in names
    return "item" if is_item and names.isdisjoint(_BLOCK_FIELDS) else "block"
