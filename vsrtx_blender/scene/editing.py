"""The texture being edited. Its recipe lives in the project, or else in the .blend, and loaded objects follow it."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..authoring import json_values
from ..authoring.recipes.canvas import Canvas, plain
from ..authoring.recipes.pixel_files import names_in
from ..authoring.recipes.steps import StepJson
from ..authoring.texels.picture import Grey
from ..contract.fallback import class_of
from ..contract.maps import MAP_KINDS, MapKind
from ..contract.material import Material, edited
from ..contract.scalars import Scalars
from ..game.formats.png import Pixels
from ..game.formats.textures import texture_at
from ..game.mods.assets import Assets
from ..game.shapes.model import Gloss, RenderPass, Surface
from ..game.targets import open_target
from ..game.usage import usage_of
from ..problems import Problem, VsrtxError
from . import bindings, project_link
from .project_link import Link
from .texture_sources import assets_with, source_of
from .working_copy import own_recipes, store

_Labels = tuple[Gloss, RenderPass | None]

_CACHED_CANVASES = 4
_canvases: dict[str, Canvas] = {}  # by revision


class EditableTexture:
    """It holds no work itself, so it stays right across undo, a pull, and beside other handles on the same texture."""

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
        return self._last_result(seeding=kind == "m").map(kind).copy()

    def set_map(self, kind: MapKind, pixels: Pixels) -> None:
        """Keeps every byte as given: new height gives new normals only through `bake`."""
        self.commit(self.reread(seeding=False).with_map(kind, _as_bytes(pixels)))

    def get_channel(self, name: str) -> Grey:
        """Height, roughness, metalness, emission, translucency or alpha, as a grey picture."""
        return self._last_result(seeding=True).channel(name)

    def set_channel(self, name: str, grey: Grey) -> None:
        self.commit(self.reread().with_channel(name, _as_bytes(grey)))

    def get_scalars(self) -> Scalars:
        """Those that a rule or an edit gives."""
        return plain(self._last_result(seeding=False).material.scalars)

    def set_scalars(self, **scalars: Any) -> None:
        """By the contract's field names. None takes back a value that was set here."""
        given = {name: np.asarray(value).tolist() if _is_numpy(value) else value for name, value in scalars.items()}
        self.commit(self.reread(seeding=False).with_scalars(given))

    def get_steps(self) -> list[StepJson]:
        """A copy of the texture's own steps, as its recipe's file has them. Inherited ones are not among them."""
        return list(json.loads(json.dumps(self.reread(seeding=False).steps)))

    def set_steps(self, steps: Iterable[Mapping[str, Any]]) -> None:
        """Replaces the texture's own steps."""
        canvas, link = self.reread(), project_link.current()
        listed = [plain(json_values.mapping("a step", step)) for step in json_values.items("steps", steps)]
        find = link.project.find_pixels if link else store.read_pixels
        lacking = set(names_in(listed)) - canvas.recipe.files.keys()
        self.commit(canvas.with_steps(listed, {name: data for name in lacking if (data := find(name))}))

    def apply(self, where: Any = None, **step: Any) -> None:
        """Adds a step, such as `finish="iron"`, on a boolean array, a recipe's `where` or every texel."""
        if isinstance(where, np.ndarray):
            self.commit(self.reread().apply(step, where))
        else:
            self.commit(self.reread().apply(step if where is None else {**step, "where": where}))

    def bake(self, **settings: Any) -> None:
        """Height into normals. Takes a recipe's bake fields, and remembers them."""
        canvas = self.reread(seeding=False)
        self.commit(canvas.baked(canvas.bake.from_json(canvas.bake.as_json() | settings)))

    def revert(self) -> Path | None:
        """Takes back every change; the next export takes them out of the pack too. A project keeps a copy."""
        if link := self._link():
            link.reread(self.name)
            if removed := link.project.remove(self.name):
                link.record([removed[0]])
                message = f"is the recipe that {self.name} had before it was reverted."
                link.tell([Problem("warning", "kept", str(removed[1]), message, self.name)])
                link.follow(scan=False)
            return removed and removed[1]
        canvas = self.reread(seeding=False)
        exported = {pack for pack, textures in own_recipes.exports().items() if self.name in textures}
        # What it had copied from the pack was someone else's, so that is what the pack goes back to.
        if canvas.steps and exported.intersection(mod for mod, _ in canvas.result.layers.borrowed.values()):
            self.commit(canvas.with_recipe(replace(canvas.recipe, steps=canvas.steps[:1], bake_after=0, results={})))
        else:
            own_recipes.remove(self.name)
            self._changed()
        return None

    @property
    def revision(self) -> str:
        """Differs whenever the canvas does."""
        link = project_link.opened()
        own = link.project.revision(self.name) if link else store.edit_version(self.name)
        return f"{self.source_key} {id(link and link.project)} {own}"

    @property
    def canvas(self) -> Canvas:
        """As last read, and without waiting for its users to be found. Start a change from `reread`."""
        is_known = self._assets is not None and usage_of(self._assets).knows(self.name)
        return self._opened(project_link.current(), seeding=is_known)

    def reread(self, *, seeding: bool = True) -> Canvas:
        """The canvas as its files have it now."""
        if link := self._link():
            link.reread(self.name)
            link.show({self.name: self.stored_source()})
        return self._opened(link, seeding)

    def commit(self, canvas: Canvas) -> None:
        """Saves a changed canvas, and shows it."""
        if canvas.is_blank:
            return
        if link := project_link.current():
            if link.project.own_file(self.name) not in link.project.index.chain(self.name):  # a family outranks it
                link.keep_changed_draft(self.name)
            link.record([link.project.save(canvas.recipe)])
            link.write_view(canvas.edit, self.stored_source())
        else:
            own_recipes.write(canvas, self.stored_source())
        _remember(self.revision, replace(canvas, auto_bake=False))
        self._changed()
        if link and link.project.index.is_liked(self.name):
            link.follow(scan=False)

    def preview(self, canvas: Canvas) -> None:
        """Shows a change that is not finished, such as a stroke, and leaves the project's files alone."""
        if link := project_link.current():
            link.write_view(canvas.edit, self.stored_source(), is_saved=False)
            self._changed()
        else:
            self.commit(canvas)

    def stored_source(self) -> str:
        """The key of its source, which is put back if undo or tidying took it out of the store."""
        return self.source_key if store.has_source(self.source_key) else store.keep_source(self._source)

    def _link(self) -> Link | None:
        return (self._assets and project_link.link_for(self._assets)) or project_link.current()

    def _changed(self) -> None:
        store.note_for_undo()
        bindings.refresh([self.name])

    def _last_result(self, seeding: bool) -> Canvas:
        """While its recipe cannot be read, a texture stays as it was."""
        try:
            return self.reread(seeding=seeding)
        except VsrtxError:
            if (edit := store.read_edit(self.name)) is None:
                raise
            return Canvas.open(edited(self._source, edit))

    def _opened(self, link: Link | None, seeding: bool) -> Canvas:
        if (canvas := _canvases.get(revision := self.revision)) is None:
            if link:
                canvas = link.project.canvas(self._source, link.source_of)
            else:
                canvas = Canvas.open(self._source, (own_recipes.recipe_of(self.name) or (None,))[0])
        if canvas.material.m is None:
            gloss, render_pass = self._labels(seeding)
            drawn_as = class_of(replace(self._source, scalars={}), render_pass)
            if (gloss, drawn_as) != (canvas.gloss, canvas.drawn_as):
                canvas = replace(canvas, gloss=gloss, drawn_as=drawn_as)
        return _remember(revision, canvas)

    def _labels(self, search: bool) -> _Labels:
        """How the texture is mostly drawn: by what is loaded, else by the assets' blocks. A first _m copies that."""
        if (loaded := (search, *bindings.counts())) not in self._labelled:
            surfaces: list[Surface] = [
                binding.draw.surface
                for material, binding in bindings.materials_showing([self.name])
                if material.users and self.name in binding.draw.surface.texture.layers
            ]
            if not surfaces and search and self._assets:
                surfaces = [use.surface for use in usage_of(self._assets).uses(self.name)]
            labels = Counter((surface.gloss, surface.render_pass) for surface in surfaces)
            self._labelled = {loaded: labels.most_common(1)[0][0] if labels else (Gloss.NONE, RenderPass.OPAQUE)}
        return self._labelled[loaded]


def edit(assets: Assets, target: str) -> EditableTexture:
    """`target` is a texture, or anything that draws exactly one."""
    name, link = texture_at(target.lower()), project_link.link_for(assets)
    found_in = assets_with(assets, target, pictures=False)  # a picture is read anew in any case
    if link:
        link.reread(name)
    source = None if os.path.isfile(target) else source_of(found_in, name)  # noqa: PTH113
    if source is None or not source.found:
        if store.notes_of(name) is not None:  # its mod has moved, but the .blend still holds it
            return stored(store.edit_origin(name)[0])
        source = source_of(found_in, _only_texture(found_in, target))
    if not source.found:
        problem = source.problems[0]
        raise problem.as_error()
    texture = EditableTexture(source, assets=assets)
    bindings.rebind({source.name: texture.source_key})
    if link:
        link.show({source.name: texture.source_key})
    return texture


def stored(source_key: str) -> EditableTexture:
    """A texture that the .blend holds; it needs no assets."""
    return EditableTexture(store.source(source_key), source_key)


def is_edited(texture: str) -> bool:
    return store.notes_of(texture) is not None


def unexported() -> list[str]:
    """Those of the .blend's own recipes. A project's pack is an output, which is simply built again."""
    return [] if project_link.is_linked() else own_recipes.unexported()


def _only_texture(assets: Assets, target: str) -> str:
    names = sorted({name for surface in open_target(assets, target).surfaces for name in surface.texture.layers})
    if len(names) != 1:
        choices = ", ".join(name.replace(":", ":textures/", 1) for name in names)
        raise VsrtxError(f"draws {len(names)} textures. Name the one to edit: {choices}", file=target)
    return names[0]


def _remember(revision: str, canvas: Canvas) -> Canvas:
    _canvases[revision] = canvas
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
