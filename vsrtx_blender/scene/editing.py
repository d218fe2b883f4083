"""The texture being edited: a canvas that lives in the .blend's store, and that loaded objects follow."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..authoring.recipes.canvas import Canvas
from ..authoring.texels.picture import Grey
from ..contract.fallback import class_of
from ..contract.library import Library
from ..contract.maps import MAP_KINDS, MapKind
from ..contract.material import Edit, Material
from ..contract.scalars import Scalars
from ..game.formats.png import Pixels, fingerprint
from ..game.formats.textures import texture_at
from ..game.mods.assets import Assets
from ..game.shapes.model import Gloss, RenderPass, Surface
from ..game.targets import assets_for, open_target
from ..game.usage import usage_of
from ..packs.writing import Change
from ..problems import VsrtxError
from . import bindings
from .working_copy import store

EXPORTED_NOTE = "exported"  # texture -> the revision that was last written to a pack

_Labels = tuple[Gloss, RenderPass | None]

_CACHED_CANVASES = 4
_canvases: dict[tuple[Any, ...], Canvas] = {}


class EditableTexture:
    """Its edit is in the store, so it stays right across undo and beside other handles on the same texture."""

    def __init__(self, source: Material, source_key: str = "", assets: Assets | None = None) -> None:
        self.name = source.name
        self._source = source
        self.source_key = source_key or store.keep_source(source)
        self._assets = assets
        self._labelled: dict[tuple[int, ...], _Labels] = {}

    def __repr__(self) -> str:
        return f"<EditableTexture {self.name}>"

    def get_map(self, kind: MapKind) -> Pixels:
        """A copy of "base", "n" or "m", row 0 on top. A missing map is seeded from the resolved values."""
        if kind not in MAP_KINDS:
            raise VsrtxError(f"has no map {kind!r}. Ask for one of {', '.join(MAP_KINDS)}.", file=self.name)
        return self._opened(seeding=kind == "m").map(kind).copy()

    def set_map(self, kind: MapKind, pixels: Pixels) -> None:
        """Keeps every byte as given: new height gives new normals only through `bake`."""
        self.commit(self._opened(seeding=False).with_map(kind, _as_bytes(pixels)))

    def get_channel(self, name: str) -> Grey:
        """Height, roughness, metalness, emission, translucency or alpha, as a grey picture."""
        return self.canvas.channel(name)

    def set_channel(self, name: str, grey: Grey) -> None:
        self.commit(self.canvas.with_channel(name, _as_bytes(grey)))

    def get_scalars(self) -> Scalars:
        """Those that a rule or an edit gives."""
        scalars: Scalars = json.loads(json.dumps(self._opened(seeding=False).material.scalars))
        return scalars

    def set_scalars(self, **scalars: Any) -> None:
        """By the contract's field names. None takes back a value that was set here."""
        plain = {name: np.asarray(value).tolist() if _is_numpy(value) else value for name, value in scalars.items()}
        self.commit(self._opened(seeding=False).with_scalars(plain))

    def apply(self, where: Any = None, **step: Any) -> None:
        """Runs a recipe's step, such as `finish="iron"`, on a boolean array, a recipe's `where` or every texel."""
        if isinstance(where, np.ndarray):
            self.commit(self.canvas.apply(step, where))
        else:
            self.commit(self.canvas.apply(step if where is None else {**step, "where": where}))

    def bake(self, **settings: Any) -> None:
        """Height into normals. Takes a recipe's bake fields, and remembers them."""
        canvas = self._opened(seeding=False)
        self.commit(canvas.baked(canvas.bake.from_json(canvas.bake.as_json() | settings)))

    def revert(self) -> None:
        """Takes back every change. The next export takes them out of the pack too."""
        if self.name in store.read_note(EXPORTED_NOTE, {}):
            self.commit(Canvas.open(self._source))
        else:
            store.remove_edit(self.name)
            self._changed()

    @property
    def revision(self) -> str:
        """Differs whenever the canvas does."""
        return self.source_key + str(_notes(self.name).get("state", ""))

    @property
    def canvas(self) -> Canvas:
        return self._opened(seeding=True)

    def commit(self, canvas: Canvas, *, draft: bool = False) -> None:
        """Stores a changed canvas. Any later change ends a draft."""
        revision, made = _revision_of(canvas.edit), canvas.notes()
        notes = {"canvas": made, "draft": draft, "revision": revision, "state": store.key_of(revision, made)}
        store.write_edit(canvas.edit, self.stored_source(), json.dumps(notes))
        _remember((self.revision, canvas.gloss, canvas.drawn_as), canvas)
        self._changed()

    def stored_source(self) -> str:
        """The key of its source, which is put back if undo or tidying took it out of the store."""
        return self.source_key if store.has_source(self.source_key) else store.keep_source(self._source)

    def _changed(self) -> None:
        note_for_undo()
        bindings.refresh([self.name])

    def _opened(self, seeding: bool) -> Canvas:
        search = seeding and self._source.m is None
        if (loaded := (search, len(bpy.data.materials), len(bpy.data.objects))) not in self._labelled:
            self._labelled = {loaded: self._labels(search)}
        gloss, render_pass = self._labelled[loaded]
        drawn_as = class_of(replace(self._source, scalars={}), render_pass)
        key = self.revision, gloss, drawn_as
        if (canvas := _canvases.get(key)) is None:
            edit, notes = store.read_edit(self.name), _notes(self.name).get("canvas", "")
            canvas = _remember(key, Canvas.open(self._source, edit, notes, gloss=gloss, drawn_as=drawn_as))
        return canvas

    def _labels(self, search: bool) -> _Labels:
        """How the texture is mostly drawn: by what is loaded, else by the assets' blocks. A first _m copies that."""
        surfaces: list[Surface] = [
            binding.draw.surface
            for material, binding in bindings.bound_materials()
            if material.users and self.name in binding.draw.surface.texture.layers
        ]
        if not surfaces and search and self._assets:
            surfaces = [use.surface for use in usage_of(self._assets).uses(self.name)]
        labels = Counter((surface.gloss, surface.render_pass) for surface in surfaces)
        return labels.most_common(1)[0][0] if labels else (Gloss.NONE, RenderPass.OPAQUE)


def edit(assets: Assets, target: str) -> EditableTexture:
    """`target` is a texture, or anything that draws exactly one."""
    name = texture_at(target.lower())
    source = None if os.path.isfile(target) else Library(assets).material(name)  # noqa: PTH113
    if source is None or not source.found:
        if name in store.edited_textures():  # its mod has moved, but the .blend still holds it
            return stored(store.edit_origin(name)[0])
        assets = assets_for(assets, target)
        source = Library(assets).material(_only_texture(assets, target))
    if not source.found:
        problem = source.problems[0]
        raise VsrtxError(problem.message, file=problem.file, code=problem.code)
    return EditableTexture(source, assets=assets)


def stored(source_key: str) -> EditableTexture:
    """A texture that the .blend holds; it needs no assets."""
    return EditableTexture(store.source(source_key), source_key)


def changes() -> Iterator[Change]:
    """Every edit in the file, as a pack is written from them."""
    for name in store.edited_textures():
        key, draft = store.edit_origin(name)[0], _notes(name).get("draft", False)
        canvas = stored(key).canvas
        yield Change(canvas.source, canvas.edit, draft=draft, stale_bake=canvas.stale)


def mark_exported(textures: Iterable[str] | None = None) -> None:
    names = store.edited_textures() if textures is None else textures
    revisions = {name: _notes(name).get("revision") for name in names}
    store.write_note(EXPORTED_NOTE, store.read_note(EXPORTED_NOTE, {}) | revisions)


def unexported() -> list[str]:
    exported = store.read_note(EXPORTED_NOTE, {})
    return [name for name in store.edited_textures() if _notes(name).get("revision") != exported.get(name, "")]


def is_edited(texture: str) -> bool:
    return bool(_notes(texture))


def note_for_undo() -> None:
    """In a paint mode, Blender 5.0's next undo step holds the rest of the file only if a datablock came or went."""
    bpy.data.texts.remove(bpy.data.texts.new("VSRTX"))


def _only_texture(assets: Assets, target: str) -> str:
    names = sorted({name for surface in open_target(assets, target).surfaces for name in surface.texture.layers})
    if len(names) != 1:
        choices = ", ".join(name.replace(":", ":textures/", 1) for name in names)
        raise VsrtxError(f"draws {len(names)} textures. Name the one to edit: {choices}", file=target)
    return names[0]


def _revision_of(edit: Edit) -> str:
    """Of what a pack would hold; empty when that is nothing."""
    maps = [kind + fingerprint(pixels) for kind, pixels in sorted(edit.maps.items())]
    return store.key_of(json.dumps(edit.scalars, sort_keys=True), *maps) if maps or edit.scalars else ""


def _notes(texture: str) -> dict[str, Any]:
    try:
        return dict(json.loads(store.edit_origin(texture)[1] or "{}"))
    except KeyError:  # never edited
        return {}


def _remember(key: tuple[Any, ...], canvas: Canvas) -> Canvas:
    _canvases[key] = canvas
    if len(_canvases) > _CACHED_CANVASES:
        del _canvases[next(iter(_canvases))]
    return canvas


def _is_numpy(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic)


def _as_bytes(values: Any) -> Any:
    """Whole numbers that fit a byte become bytes. Anything else is left for the canvas to refuse."""
    array = np.asarray(values)
    fits = array.dtype.kind in "iu" and array.size and array.min() >= 0 and array.max() <= 255
    return array.astype(np.uint8) if fits else array
