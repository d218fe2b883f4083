"""The recipes that a .blend holds while it is in no project, and what it has exported of them."""

import functools
import json
from collections.abc import Iterable
from typing import Any

from ...authoring.recipes.canvas import Canvas
from ...authoring.recipes.pixel_files import names_in
from ...authoring.recipes.recipe import Recipe, parse_recipe
from ...contract.material import Material
from ...packs.writing.exports import ANY_PACK, ExportHistory, revision_of
from . import store, upgrades

EXPORTS_NOTE = "exports"
_FORMAT_1_EXPORTS = "exported"
_SKIPPED = "skipped textures"


def recipe_of(texture: str, section: str = store.EDITS) -> tuple[Recipe, Material] | None:
    """With the source that it was made on."""
    if (notes := store.notes_of(texture, section)) is None or "project" in notes:
        return None
    source = store.source(store.edit_origin(texture, section)[0])
    if "recipe" not in notes:
        edit = store.read_edit(texture, section)
        return (upgrades.recipe_from_pixels(edit, source, notes), source) if edit else None
    files = {name: data for name in names_in(notes["recipe"]["steps"]) if (data := store.read_pixels(name))}
    return parse_recipe(json.dumps(notes["recipe"]).encode(), "", files=files), source


def write(canvas: Canvas, source_key: str) -> None:
    _upgrade_exports()
    for name, data in canvas.recipe.files.items():
        store.write_pixels(name, data)
    notes = {"recipe": canvas.recipe.as_json(), "revision": revision_of(canvas.edit)}
    store.write_edit(canvas.edit, source_key, json.dumps(notes))


def remove(texture: str) -> None:
    _upgrade_exports()
    store.remove_edit(texture)


def write_exports(history: ExportHistory) -> None:
    store.write_note(EXPORTS_NOTE, history)
    store.write_note(_FORMAT_1_EXPORTS, None)
    store.touch()


def _upgrade_exports() -> None:
    """Before an edit changes, as format 1's note means something only beside it."""
    if store.read_note(_FORMAT_1_EXPORTS):
        write_exports(exports())


def textures() -> list[str]:
    return [name for name in store.edited_textures() if "project" not in (store.notes_of(name) or {})]


def drafts() -> dict[str, bool]:
    """For each, whether it is a draft."""
    return _drafts(store.generation())


@functools.lru_cache(maxsize=1)
def _drafts(_generation: str) -> dict[str, bool]:
    return {name: bool((store.notes_of(name) or {}).get("recipe", {}).get("draft")) for name in textures()}


def skipped() -> list[str]:
    return list(store.read_note(_SKIPPED, ()))


def write_skipped(textures: Iterable[str]) -> None:
    store.write_note(_SKIPPED, sorted(textures))
    store.note_for_undo()


def count() -> int:
    return _count(store.generation())


@functools.lru_cache(maxsize=1)
def _count(_generation: str) -> int:
    return len(textures())


def exports() -> ExportHistory:
    earlier = {
        name: upgrades.export_entry(revision, edit, store.notes_of(name) or {})
        for name, revision in (store.read_note(_FORMAT_1_EXPORTS) or {}).items()
        if (edit := store.read_edit(name))
    }
    return ({ANY_PACK: earlier} if earlier else {}) | dict(store.read_note(EXPORTS_NOTE, {}))


def exported_ids() -> frozenset[str]:
    return _exported_ids(store.generation())


@functools.lru_cache(maxsize=1)
def _exported_ids(_generation: str) -> frozenset[str]:
    return frozenset(store.read_note(EXPORTS_NOTE, {})) - {ANY_PACK}


def unexported() -> list[str]:
    """Those that differ from the latest export, reverted ones included."""
    return _unexported(store.generation())


def forget_unused_pixels() -> None:
    sections = (store.EDITS, store.SET_ASIDE)
    notes: Any = (store.notes_of(name, section) for section in sections for name in store.edited_textures(section))
    store.forget_pixels(but={name for one in notes if "recipe" in one for name in names_in(one["recipe"]["steps"])})


@functools.lru_cache(maxsize=1)
def _unexported(_generation: str) -> list[str]:
    last = {name: entry["revision"] for pack in exports().values() for name, entry in pack.items()}
    now = {name: _revision(name) for name in textures()}
    return sorted(name for name in {*now, *last} if now.get(name, "") != last.get(name, ""))


def _revision(texture: str) -> str:
    notes = store.notes_of(texture) or {}
    edit = None if "recipe" in notes else store.read_edit(texture)
    return revision_of(edit) if edit else str(notes["revision"])
