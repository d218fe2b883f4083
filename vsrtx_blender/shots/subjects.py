"""Brings in one subject at a time, as a side wants it, and clears it away again so that memory stays flat."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy

from ..game.mods.assets import Assets, open_assets
from ..packs.projects import open_project
from ..problems import Problem, VsrtxError
from ..scene import bindings, project_link
from ..scene.loading import TARGET, load
from ..scene.working_copy import store
from ..scene.working_copy.plain_data import to_plain
from ..stage.options import Options
from . import fingerprints
from .job import Job, Side, Subject


@dataclass(frozen=True)
class Shown:
    objects: list[Any]
    fingerprint: str
    options: Options


class SubjectLoader:
    """It changes the file's preview settings, so the file must be a spare one."""

    def __init__(self, job: Job, cleanup: ExitStack) -> None:
        self.problems: list[Problem] = []
        self._job, self._cleanup = job, cleanup
        self._assets: dict[tuple[str, ...], Assets] = {}
        self._has_own_materials = any(bindings.bound_materials())
        self._collection: Any = bpy.data.collections.new("Subjects")
        cleanup.callback(bpy.data.collections.remove, self._collection)

    @contextmanager
    def showing(self, subject: Subject, side: Side) -> Iterator[Shown]:
        settings = replace(self._job.settings, look=self._job.look_of(side))
        store.write_note(bindings.SETTINGS_NOTE, to_plain(settings))
        with ExitStack() as after:
            after.callback(self._clear)
            if side.from_disk:
                after.enter_context(project_link.without_edits())
            objects = self._objects(subject, side)
            if self._has_own_materials:  # which still show the last side
                bindings.refresh(_textures(objects))
            own = [thing for thing in objects if thing.name not in self._collection.objects]
            opened = fingerprints.of_opened(list(self._collection.objects))
            fingerprint = store.key_of(repr(settings), opened, fingerprints.of_any(own) if own else "")
            yield Shown(objects, fingerprint, _for_view(self._job.options, settings.view))

    def _objects(self, subject: Subject, side: Side) -> list[Any]:
        if not subject.objects:
            return self._open(subject.name, side)
        objects: list[Any] = [thing for thing in bpy.data.objects if thing.name_full in subject.objects]
        return [self._reopened(thing, side) if side.from_disk and thing.get(TARGET) else thing for thing in objects]

    def _reopened(self, thing: Any, side: Side) -> Any:
        (twin,) = self._open(thing[TARGET], side)
        twin.matrix_basis = _placement(thing)
        return twin

    def _open(self, target: str, side: Side) -> list[Any]:
        try:
            loaded = load(self._assets_with(side.packs), target, collection=self._collection)
        except VsrtxError as error:
            packs = self._job.rendered_sides[0].packs
            if error.code != "unknown-target" or side.from_disk or side.packs == packs:
                raise
            loaded = load(self._assets_with(packs), target, collection=self._collection)  # only the pack has it
        self.problems += loaded.problems
        return loaded.objects

    def _assets_with(self, packs: tuple[str, ...]) -> Assets:
        if packs not in self._assets:
            origins, project = [*map(Path, (*self._job.origins, *packs))], "" if packs else self._job.project
            assets = self._assets[packs] = (
                open_project(Path(project), sources=origins) if project else open_assets(origins)
            )
            self._cleanup.enter_context(assets.unchanging())
            self.problems += [replace(problem, severity="warning") for problem in assets.problems]
        return self._assets[packs]

    def _clear(self) -> None:
        if opened := list(self._collection.objects):
            bpy.data.batch_remove([*opened, *(thing.data for thing in opened)])
            bindings.forget_unused()


def _for_view(options: Options, view: str) -> Options:
    """Flames would hide a channel's values."""
    return options if view == "shaded" else options.changed(flames=False)


def _placement(thing: Any) -> Any:
    """Blender works out where an object stands only while it is in a scene."""
    context: Any = bpy.context
    if thing.name not in context.scene.objects:
        context.scene.collection.objects.link(thing)
    context.view_layer.update()
    return thing.matrix_world


def _textures(objects: list[Any]) -> set[str]:
    slots = (slot for thing in objects for slot in thing.material_slots)
    found = filter(None, (bindings.binding_of(slot.material) for slot in slots))
    return {texture for binding in found for texture in binding.draw.textures}
