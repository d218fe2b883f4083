"""The texture in hand and the texels chosen on it. Both are notes in the store, so they follow undo and saving."""

import functools
import json
from dataclasses import replace
from typing import Any

import numpy as np

from ...authoring.recipes.canvas import Canvas
from ...authoring.recipes.finishing import with_holes_coloured
from ...authoring.texels.bake import uv_islands
from ...authoring.texels.combining import VISIBLE, Where
from ...authoring.texels.picture import Mask, Picture
from ...authoring.texels.selection import describe, read_where
from ...problems import VsrtxError
from ...scene import bindings, editing, faces, material_report
from ...scene.editing import EditableTexture
from ...scene.working_copy import store
from ..base import Action, Context, counted, redraw, why_no_block

_FOCUS, _SELECTION = "workbench focus", "workbench selection"
_MODEL_FOLDERS = ("entity/", "item/")

_stored = functools.lru_cache(maxsize=4)(editing.stored)
# Panels ask for these many times in a redraw. `follow` drops them when they may have changed.
_textures: dict[tuple[int, ...], dict[str, str]] = {}
_readings: dict[str, material_report.MaterialReport] = {}


def textures(context: Context) -> dict[str, str]:
    """Those of the active object, each with its source's key in the store."""
    if (obj := context.view_layer.objects.active) is None:
        return {}
    state = obj.session_uid, getattr(obj.data, "session_uid", 0), len(obj.material_slots)
    if state not in _textures:
        _textures[state] = {name: key for name, key in bindings.textures_of(obj).items() if store.has_source(key)}
    return _textures[state]


def active(context: Context) -> EditableTexture | None:
    """The last one chosen, until an object that shows only others becomes the active one."""
    chosen, shown = store.read_note(_FOCUS, {}), textures(context)
    key = shown.get(chosen.get("texture"))
    still_meant = not shown or chosen.get("object") == _object_name(context)
    if key is None and still_meant and store.has_source(chosen.get("source", "")):
        key = chosen["source"]
    key = key or _first_with_a_picture(tuple(shown.values()))
    return _stored(key) if key else None


@functools.lru_cache(maxsize=4)
def _first_with_a_picture(keys: tuple[str, ...]) -> str | None:
    """Else the first of all. Without the game, many of a mod's blocks have only some of theirs."""
    return next((key for key in keys if store.source(key).found), keys[0] if keys else None)


def choose(context: Context, source_key: str) -> None:
    chosen = {"texture": _stored(source_key).name, "source": source_key, "object": _object_name(context)}
    store.write_note(_FOCUS, chosen)
    store.note_for_undo()


def _object_name(context: Context) -> str:
    return getattr(context.view_layer.objects.active, "name", "")


def obstacle(context: Context) -> str:
    """Why there is nothing to edit, or nothing."""
    try:
        if (texture := active(context)) is None:
            return why_no_block(context)
        return (
            ""
            if texture.canvas.source.found
            else "This texture's picture is missing. Load the game or the mod that has it"
        )
    except VsrtxError as error:
        return str(error)


def in_hand(context: Context) -> EditableTexture:
    if (texture := active(context)) is None:
        raise VsrtxError(obstacle(context))
    return texture


def canvas(context: Context, texture: EditableTexture | None = None) -> Canvas:
    """What an edit starts from. A model's sheet bakes within its UV islands unless the artist says otherwise."""
    current = replace((texture or in_hand(context)).reread(), auto_bake=context.scene.vsrtx.workbench.auto_bake)
    return with_islands(context, current) if wants_islands(current) else current


def wants_islands(current: Canvas) -> bool:
    name = current.source.name
    return name.partition(":")[2].startswith(_MODEL_FOLDERS) and current.source.n is None and not current.result.recipes


def with_islands(context: Context, current: Canvas) -> Canvas:
    _, uvs = faces.quads_drawing(current.source.name, context.view_layer.objects)
    settings = replace(current.bake, islands=uv_islands(uvs, *current.source.base.shape[1::-1]))
    return (
        replace(current, recipe=replace(current.recipe, bake=settings))
        if current.is_blank and current.material.n is None
        else current.with_bake(settings)
    )


def commit(context: Context, changed: Canvas, texture: EditableTexture | None = None) -> None:
    (texture or in_hand(context)).commit(with_holes_coloured(changed))
    redraw(context)


def reading(context: Context) -> material_report.MaterialReport:
    texture, obj = in_hand(context), context.view_layer.objects.active
    if (key := f"{texture.revision} {obj and (obj.session_uid, obj.scale[:])}") not in _readings:
        _readings.clear()
        _readings[key] = material_report.read(texture.canvas, [obj] if obj else [])
    return _readings[key]


def follow(depsgraph: Any) -> None:
    """Moving, selecting and lighting things changes neither what an object shows nor the light that it gives."""
    if _textures or _readings:
        shown = {state[0] for state in _textures}
        reshaped = (one.id.original.session_uid in shown for one in depsgraph.updates if one.is_updated_geometry)
        if depsgraph.id_type_updated("MATERIAL") or any(reshaped):
            _textures.clear()
            _readings.clear()


def forget() -> None:
    _stored.cache_clear()
    _textures.clear()
    _readings.clear()


def where(context: Context) -> Where:
    """The selection, as a recipe says it."""
    note = store.read_note(_SELECTION, {})
    return note.get("where") if note.get("texture") == in_hand(context).name else None


def selection(context: Context) -> Mask:
    return _selected(in_hand(context).canvas.result.layers.picture, json.dumps(where(context)))


def placed(context: Context, step: dict[str, Any]) -> dict[str, Any]:
    """A step for the selection, or for every texel while there is none."""
    chosen = selection(context)
    return (
        step | {"where": where(context)} if chosen.any() and (where(context) != VISIBLE or not chosen.all()) else step
    )


def scope(context: Context) -> str:
    count = int(selection(context).sum())
    return counted(count, "Texel") if count else "All"


def targeted(context: Context) -> Mask:
    """The selection, or every texel while there is none."""
    return chosen if (chosen := selection(context)).any() else ~chosen


def select(context: Context, chosen: Where) -> None:
    store.write_note(_SELECTION, {"texture": in_hand(context).name, "where": chosen})
    store.note_for_undo()
    redraw(context)


def select_mask(context: Context, mask: Mask) -> None:
    """For texels that no rule chose."""
    select(context, described(in_hand(context).canvas, mask))


def described(current: Canvas, mask: Mask) -> Where:
    return (describe(current.source.base, mask) or {"opacity": [0, 1]}) if mask.any() else None


@functools.lru_cache(maxsize=2)
def _selected(picture: Picture, text: str) -> Mask:
    chosen = json.loads(text)
    return np.zeros(picture.shape, np.bool_) if chosen is None else read_where(chosen)(picture)


class TextureAction(Action):
    """An operator on the texture in hand."""

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return obstacle(context)


class CanvasAction(TextureAction):
    """Subclasses write `changed`."""

    def changed(self, context: Context, current: Canvas) -> Canvas:
        raise NotImplementedError

    def run(self, context: Context) -> Any:
        commit(context, self.changed(context, canvas(context)))
