"""Ties a .blend to its project. The .blend is then a view: it follows the files, and pushes nothing back."""

import json
import logging
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from ..authoring.drafts.drafting import is_untouched
from ..authoring.project.kept import keep
from ..authoring.project.project import Project, Write
from ..authoring.project.recipe_index import file_name_for
from ..authoring.recipes.canvas import Canvas
from ..authoring.recipes.evaluation import evaluate
from ..authoring.recipes.recipe import Recipe, recipe_text
from ..contract.material import Edit, Material
from ..game.mods.assets import Assets
from ..game.mods.discovery import detected_origins
from ..packs.projects import ProjectAssets, assets_of
from ..packs.sources import Sources
from ..packs.writing.exports import revision_of
from ..problems import Problem, VsrtxError
from . import bindings, undo_safety
from .file_history import FileHistory
from .working_copy import own_recipes, paths, store, upgrades

_NOTE = "project"  # its path, and a token that tells this link from any other that undo may bring back

log = logging.getLogger(__name__)


class Link:
    def __init__(self, project: Project, assets: ProjectAssets | None = None) -> None:
        self.project = project
        self.notices: list[Problem] = []  # for the artist, until the sidebar takes them
        self._assets = assets
        self._history = FileHistory()
        self._followed: object = None

    @property
    def assets(self) -> ProjectAssets:
        self._assets = self._assets or assets_of(self.project, installed=_state.installed)
        return self._assets

    def use(self, assets: ProjectAssets) -> None:
        self.project, self._assets, self._followed = assets.project, assets, None

    def assets_among(self, assets: Assets) -> ProjectAssets:
        """Other assets than the project's may hold its output too."""
        return assets if isinstance(assets, ProjectAssets) else ProjectAssets(self.project, assets, self.project.output)

    def sources_among(self, assets: Assets) -> Sources:
        return self.assets_among(assets).sources

    def source_of(self, texture: str, recipe: Recipe | None) -> Material:
        return self.assets.sources.material(texture, recipe)

    def current_source(self, texture: str) -> Material:
        return self.source_of(texture, self.last_recipe(texture))

    def last_recipe(self, texture: str) -> Recipe | None:
        try:
            return next(reversed(self.project.recipes(texture)), None)
        except VsrtxError:
            return None

    def follow_appended(self, materials: Iterable[Any]) -> None:
        """Those from a copy of this file are tied to it already, but show what their recipes were then."""
        self._followed = None
        self.follow()
        bindings.refresh({name for each in filter(None, map(bindings.binding_of, materials)) for name in each.sources})

    def reread(self, texture: str) -> None:
        self.project.reread(texture)
        with suppress(VsrtxError):  # evaluating it says what is wrong
            self.project.reread_heads(texture, self.source_of)
        if self._history.is_behind:
            self.follow()

    def follow(self, scan: bool = True) -> bool:
        """Brings every texture in the .blend up to the files. Returns whether any recipe had changed."""
        if is_undone := self._history.is_behind:
            self.tell(self._history.catch_up(self.project))
        if scan:
            self.project.refresh()
        if (state := (self.project.generation, store.generation())) == self._followed and not is_undone:
            return False
        adopted = bindings.adopt_appended(self.current_source)
        shown = {name: store.edit_origin(name)[0] for name in store.edited_textures()}
        shown = {
            name: key for _, binding in bindings.bound_materials() for name, key in binding.sources.items()
        } | shown
        self.show(shown, also=adopted)
        self._followed = state[0], store.generation()
        return True

    def show(self, source_keys: Mapping[str, str], also: Iterable[str] = ()) -> None:
        """Shows what these textures evaluate to; an unreadable one stays as it is. `also` are shaded in any case."""
        changed, heads = set(also), set[str]()
        for texture, key in source_keys.items():
            notes = store.notes_of(texture)
            try:
                self.project.reread_heads(texture, self.source_of, heads)
                revision = self.project.revision(texture)
                is_shown = notes == {"project": revision} and store.edit_origin(texture)[0] == key
                if notes and not revision:
                    store.remove_edit(texture)
                    changed.add(texture)
                elif revision and not is_shown and store.has_source(key) and (source := store.source(key)).found:
                    self.write_view(self.project.evaluate(texture, self.source_of, source).edit, key)
                    changed.add(texture)
            except VsrtxError as error:
                self.tell([error.as_problem()])
        if changed:
            bindings.refresh(changed)

    def write_view(self, edit: Edit, source_key: str, is_saved: bool = True) -> None:
        revision = self.project.revision(edit.texture) if is_saved else ""
        store.write_edit(edit, source_key, json.dumps({"project": revision}))

    def keep_changed_draft(self, texture: str) -> None:
        """Before a recipe that did not start from it takes its file."""
        own = self.project.own_file(texture)
        if own and own.draft and not own.fault and not is_untouched(self.project.recipe(own)):
            message = f"is the draft of {texture}, which a recipe has replaced."
            self.tell([Problem("warning", "kept", str(self.project.keep_copy(own.name)), message, texture)])

    def record(self, writes: Sequence[Write]) -> None:
        """Makes changes to the files one action, which undo takes back. Call `follow` to show them."""
        if writes := [write for write in writes if write.before != write.after]:
            self._history.record(writes)
            store.note_for_undo()

    def tell(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            if problem not in self.notices:
                self.notices.append(problem)
                log.warning("%s", problem)


@dataclass
class _State:
    links: dict[str, Link] = field(default_factory=dict)  # of the open file, by token
    installed: Callable[[], list[Path]] = detected_origins
    on_open: Callable[[], object] = lambda: None


_state = _State()


def is_linked() -> bool:
    return bool(store.read_note(_NOTE))


def opened() -> Link | None:
    """For draw: it never reads the disk. Nor the file while no project is open, as when the add-on is enabled."""
    return _state.links.get((store.read_note(_NOTE) or {}).get("token", "")) if _state.links else None


def current() -> Link | None:
    """Raises VsrtxError if the file belongs to a project that cannot be opened."""
    if not (note := store.read_note(_NOTE)):
        return None
    if note["token"] not in _state.links:
        if not (folder := paths.resolved(note["path"])).is_dir():
            message = "is this file's project, but is not there. Use Open Project to find it, or Close Project to work "
            raise VsrtxError(message + "on without it.", file=str(folder), code="no-project")
        add_handlers()
        _state.links[note["token"]] = Link(Project(folder))
        _state.on_open()
    return _state.links[note["token"]]


def current_or_none() -> Link | None:
    try:
        return current()
    except VsrtxError:
        return None


def link_for(assets: Assets) -> Link | None:
    """A project's assets tie the file to that project."""
    add_handlers()
    return attach(assets) if isinstance(assets, ProjectAssets) else current_or_none()


def attach(assets: ProjectAssets, *, move_in: bool = False) -> Link:
    """The file's own recipes are set aside as conflicts. With `move_in`, only those that the project has too."""
    note, link = store.read_note(_NOTE), opened()
    if link and link.project.folder == assets.project.folder:
        if link._assets is not assets:
            link.use(assets)
            link.follow()
        return link
    add_handlers()
    link, token = Link(assets.project, assets), secrets.token_hex(8)
    if note and not link and paths.resolved(note["path"]) == assets.project.folder:
        token = note["token"]
    for texture in own_recipes.textures():
        _hand_in(link, texture, move_in)
    _state.links[token] = link
    store.write_note(_NOTE, {"token": token, "path": paths.stored_form(assets.project.folder)})
    store.note_for_undo()
    _state.on_open()
    link.follow()
    bindings.refresh(store.edited_textures(store.SET_ASIDE))
    return link


def detach() -> None:
    """What the file shows of a project that is lost becomes its own work, since it may be all that is left."""
    is_lost = (link := current_or_none()) is None or not link.project.folder.is_dir()
    for texture in store.edited_textures():
        key, edit = store.edit_origin(texture)[0], store.read_edit(texture)
        store.remove_edit(texture)
        if is_lost and edit:
            source = store.source(key)
            own_recipes.write(Canvas.open(source, upgrades.recipe_from_pixels(edit, source, {})), key)
    for texture in store.edited_textures(store.SET_ASIDE):
        store.move_edit(texture, store.SET_ASIDE, store.EDITS)
    store.write_note(_NOTE, None)
    store.note_for_undo()
    bindings.refresh()


@contextmanager
def without_edits() -> Iterator[None]:
    """For a spare file: what is loaded meanwhile shows only its sources."""
    note = store.read_note(_NOTE)
    edits = [(edit, *store.edit_origin(name)) for name in store.edited_textures() if (edit := store.read_edit(name))]
    store.write_note(_NOTE, None)
    for edit, *_ in edits:
        store.remove_edit(edit.texture)
    try:
        yield
    finally:
        store.write_note(_NOTE, note)
        for edit, source_key, notes in edits:
            store.write_edit(edit, source_key, notes)


def keep_recipe(home: Path, recipe: Recipe) -> Path:
    return keep(home, {file_name_for(recipe.textures[0]): recipe_text(recipe), **recipe.files})


def _hand_in(link: Link, texture: str, move_in: bool) -> None:
    if (own := own_recipes.recipe_of(texture)) is None:
        return
    (recipe, source), project = own, link.project
    try:
        theirs = project.evaluate(texture, link.source_of, source)
        is_free = all(one.draft for one in theirs.recipes)
        is_same = revision_of(theirs.edit) == revision_of(evaluate([recipe], source).edit)
    except VsrtxError:
        is_free = is_same = False
    if move_in and is_free and recipe.steps:
        link.keep_changed_draft(texture)
        project.save(recipe)
    elif not is_same and recipe.steps:
        store.move_edit(texture, store.EDITS, store.SET_ASIDE)
        message = f"is this file's own work on {texture}, which differs from the project's. Choose under Conflicts."
        link.tell([Problem("warning", "kept", str(keep_recipe(project.folder, recipe)), message, texture)])
        return
    store.write_edit(Edit(texture, ""), store.edit_origin(texture)[0], json.dumps({"project": ""}))


def _rebase(old_blend: str, new_blend: str) -> None:
    if old_blend != new_blend and (note := store.read_note(_NOTE)):
        store.write_note(_NOTE, note | {"path": paths.rebased(note["path"], old_blend, new_blend)})


def _follow(*_: Any) -> None:
    if link := current():
        _state.on_open()
        link.follow()


def _after_undo(*_: Any) -> None:
    undo_safety.after_undo()
    _follow()


def _after_load(*_: Any) -> None:
    _state.links.clear()
    _follow()


def _after_append(imported: Any) -> None:
    materials = [item.id for item in imported.import_items if isinstance(item.id, bpy.types.Material)]
    if materials and (link := current()):
        link.follow_appended(materials)


def _handler(work: Callable[[str], object]) -> Any:
    def handle(first: Any = "", *_: Any) -> None:
        try:
            work(first)
        except VsrtxError as error:
            log.warning("%s", error)

    return bpy.app.handlers.persistent(handle)


_after_save = _handler(
    lambda saved: _rebase(saved, bpy.data.filepath) if saved else None
)  # they differ after Save Copy
_HANDLERS = {
    "save_pre": _handler(lambda saved: _rebase(bpy.data.filepath, saved) if saved else None),
    "save_post": _after_save,
    "save_post_fail": _after_save,
    "load_post": _handler(_after_load),
    "blend_import_post": _handler(_after_append),
    "undo_pre": _handler(undo_safety.before_undo),
    "redo_pre": _handler(undo_safety.before_undo),
    "undo_post": _handler(_after_undo),
    "redo_post": _handler(_after_undo),
}


def add_handlers(
    installed: Callable[[], list[Path]] | None = None, on_open: Callable[[], object] | None = None
) -> None:
    """A script needs them too, so opening anything adds them. `installed` finds the mods that a project names."""
    _state.installed, _state.on_open = installed or _state.installed, on_open or _state.on_open
    for event, handler in _HANDLERS.items():
        if handler not in (handlers := getattr(bpy.app.handlers, event)):
            handlers.append(handler)


def remove_handlers() -> None:
    vars(_state).update(vars(_State()))
    for event, handler in _HANDLERS.items():
        if handler in (handlers := getattr(bpy.app.handlers, event)):
            handlers.remove(handler)
