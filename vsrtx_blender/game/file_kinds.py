"""Tells what a file is from its content, whatever its name."""

from functools import lru_cache
from typing import Any

from ..problems import VsrtxError
from .formats import png, relaxed_json
from .formats.fields import Fields
from .formats.signatures import named_kind
from .types.catalogue import TYPE_FOLDERS

FOLDERS = {"texture": "textures/", "shape": "shapes/", "schematic": "worldgen/schematics/", **TYPE_FOLDERS}

_OPENABLE = "Choose a shape, a block, item or entity type, a schematic or a PNG."
_BLOCK_FIELDS = ("drawtype", "blockmaterial", "sidesolid", "sideopaque", "renderpass", "resistance", "collisionbox")
_OTHER_DOCUMENTS = {
    "materials": "a material file",
    "modid": "a mod's modinfo.json",
    "dependencies": "a mod's modinfo.json",
    "variants": "a world property",
    "ingredients": "a recipe",
}


def suffix_of(kind: str) -> str:
    return ".png" if kind == "texture" else ".json"


@lru_cache(maxsize=1)  # One load asks twice, and a schematic is slow to parse.
def kind_of(data: bytes, file: str, path_in_mod: str) -> str:
    if data.startswith(png.SIGNATURE):
        return "texture"
    if other := named_kind(data):
        advice = "Add it to the mods, then open something in it." if other == "a zip" else _OPENABLE
        raise VsrtxError(f"is {other}. {advice}", file=file, code="wrong-kind")
    if (not file.lower().endswith(".json") and b"{" not in data[:4096]) or b"\0\0" in data[:4096]:
        raise VsrtxError(f"is neither JSON nor a PNG. {_OPENABLE}", file=file, code="wrong-kind")
    return document_kind(relaxed_json.loads(data, file), file, path_in_mod)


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
