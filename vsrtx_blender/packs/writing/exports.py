"""Recipes that are in no project, as the writer's work, and what their holder remembers of its exports."""

import json
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from ...authoring.recipes.evaluation import Evaluation, evaluate
from ...authoring.recipes.recipe import Recipe
from ...contract.material import Edit, Material
from ...contract.scalars import Scalars
from ...files import digest
from ...game.formats.png import fingerprint
from ...problems import Problem
from ..sources import Sources
from ..storage.records import EXPORT, Record, Records
from ..storage.versions import version_of
from . import PackReport

# Pack id -> texture -> the revision that was last exported, and the versions of the maps and fields that it wrote.
ExportHistory = dict[str, dict[str, dict[str, Any]]]
ANY_PACK = ""  # format 1 did not say which

_VERSIONS_KEPT = 32


def revision_of(edit: Edit) -> str:
    """Of what a pack would hold; empty when that is nothing."""
    versions = [version_of(kind, pixels) + kind for kind, pixels in sorted(edit.maps.items())]
    return digest(json.dumps([versions, edit.scalars], sort_keys=True).encode()) if versions or edit.scalars else ""


class ExportWork:
    """`recipe_of` gives a texture's recipe with the source that it was made on, or None once it is reverted."""

    writer = EXPORT
    home: Path | None = None

    def __init__(
        self,
        textures: Collection[str],
        recipe_of: Callable[[str], tuple[Recipe, Material] | None],
        history: ExportHistory | None = None,
    ) -> None:
        self._textures, self._recipe_of, self._history = textures, recipe_of, history or {}
        self._exported: dict[str, dict[str, Any]] = {}
        self._revisions: dict[str, str] = {}
        self._seen: dict[str, Scalars] = {}
        self._problems: list[Problem] = []

    def textures(self, sources: Sources, pack_id: str, problems: list[Problem]) -> Iterable[str]:
        self._exported = self._history.get(ANY_PACK, {}) | self._history.get(pack_id, {}) if pack_id else {}
        self._problems = problems
        return sorted({*self._textures, *(name for name, last in self._exported.items() if last["revision"])})

    def inputs(self, texture: str, record: Record | None) -> None:
        return None

    def evaluate(self, texture: str, sources: Sources) -> Evaluation:
        recipe, stored = self._recipe_of(texture) or (None, None)
        source, self._seen[texture] = sources.material(texture, recipe), stored.scalars if stored else {}
        if stored and not source.found and not any(problem.severity == "error" for problem in source.problems):
            message = "is not among what is loaded, so it was made for its picture as you last saw it. Load its mod."
            self._problems.append(Problem("warning", "mod-not-loaded", texture, message, texture))
            source = stored
        elif sources.itself and stored and recipe and recipe.results.get(texture) == fingerprint(source.base):
            source = stored  # the original picture is left only in the .blend
        head = evaluate([], sources.material(recipe.like)) if recipe and recipe.like else None
        result = evaluate([recipe] if recipe else [], source, head)
        self._revisions[texture] = revision_of(result.edit)
        return result

    def recipe_names(self, texture: str) -> list[str]:
        return []

    def fields_seen(self, texture: str) -> Scalars:
        return self._seen.get(texture, {})

    def recognised(self, records: Records, pack: Path) -> Records:
        return records

    def wrote(self, texture: str, writer: str, version: str) -> bool:
        return writer in (EXPORT, "") and version in self._exported.get(texture, {}).get("wrote", ())

    def is_exported(self, result: Evaluation) -> bool:
        revision = self._revisions[result.source.name]
        return bool(revision) and self._exported.get(result.source.name, {}).get("revision") == revision

    def has_dropped(self, texture: str) -> bool:
        return False

    def history_after(self, report: PackReport) -> ExportHistory:
        exported = dict(self._exported)
        for texture, made in report.made.items():
            wrote = [*exported.get(texture, {}).get("wrote", ()), *made.values()]
            wrote = list(dict.fromkeys(reversed(wrote)))[:_VERSIONS_KEPT][::-1]
            exported[texture] = {"revision": self._revisions[texture], "wrote": wrote}
        return {pack: one for pack, one in self._history.items() if pack != report.mod_id} | {report.mod_id: exported}
