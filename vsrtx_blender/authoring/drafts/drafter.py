"""Drafts that follow a project: its siblings, its finishes and its depth."""

import json
from collections.abc import Collection, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from ...contract.library import Library
from ...contract.maps import COMPANIONS, map_location
from ...contract.material import Material
from ...game.formats.png import Pixels
from ...game.mods.assets import Assets
from ...game.usage import usage_of
from ...problems import VsrtxError
from ..project.families import Families, find_families, sliced, takes_maps
from ..project.project import Project, SourceOf
from ..project.recipe_index import all_textures
from ..recipes.evaluation import Evaluation, evaluate
from ..recipes.finishes import built_in
from ..recipes.recipe import Recipe
from ..recipes.steps import plain_name
from .draft_texture import DraftSubject
from .examples import Examples
from .proposals import Head, Proposals

MOST_CANDIDATES = 4

_LIKELY_LAYOUT = 0.6  # from this likeness on, accepted work fits better than a guess does
_KEPT_TEXELS, _MOST_KEPT = 64 * 64, 4096
_MOST_HEADS = 3  # that are tried for one texture


class Drafter:
    """Run `study` first, and again to catch up with the project. Without it, drafts use no other texture."""

    def __init__(
        self,
        assets: Assets,
        project: Project | None = None,
        source_of: SourceOf | None = None,
        *,
        families: Families | None = None,
        metal_gain: bool = False,
    ) -> None:
        self.assets, self.project, self.families, self.metal_gain = assets, project, families, metal_gain
        self.source_of: SourceOf = source_of or _loaded(Library(assets))
        self._examples = Examples()
        self._studied: dict[str, str] = {}  # texture -> its revision then
        self._own_finishes: dict[str, dict[str, object]] = {}
        self._kept: dict[str, Material] = {}
        self._head = lru_cache(maxsize=16)(self._read_head)

    def study(
        self, textures: Collection[str] | None = None, ignored: Collection[str] = ()
    ) -> Generator[float, None, None]:
        """Yields the share done after each short slice of work. `long_work.finished` runs it through.

        `textures` are those to be drafted next, if not all. The loaded maps of those in `ignored` are no examples.
        """
        everything = list(filter(takes_maps, all_textures(self.assets)))

        def learn() -> Iterator[float]:
            for texture in everything:
                self._learn(texture, texture in ignored)
                yield 0.0

        yield from sliced(learn())
        if self.families is None:
            wanted = (one for one in everything if textures is None or one in textures or self._has_material(one))
            self.families = yield from find_families(
                self.assets, list(wanted), self._examples, self._keeping if textures else None
            )

    def in_order(self, textures: Collection[str]) -> list[str]:
        """Each head just before those that follow its draft."""
        heads = {texture: self.families.layout_head(texture) if self.families else texture for texture in textures}
        return sorted(textures, key=lambda texture: (heads[texture], heads[texture] != texture, texture))

    def subject(self, texture: str) -> DraftSubject:
        source = self._kept.pop(texture, None) or self.source_of(texture, None)
        return DraftSubject(source, usage_of(self.assets).uses(texture), self.assets)

    def draft(self, subject: DraftSubject) -> Recipe:
        """The likeliest candidate."""
        return next(self._candidates(subject))

    def candidates(self, texture: str) -> list[Recipe]:
        """One to four, likeliest first. Each one's `drafted` has its reason and certainty."""
        found: dict[str, Recipe] = {}
        for recipe in self._candidates(self.subject(texture)):
            found.setdefault(json.dumps(replace(recipe, drafted=None).as_json()), recipe)
            if len(found) == MOST_CANDIDATES:
                break
        return list(found.values())

    def _candidates(self, subject: DraftSubject) -> Iterator[Recipe]:
        if not subject.material.found:
            problem = subject.material.problems[0]
            raise problem.as_error()
        proposals = Proposals(subject, self._examples, self.metal_gain)
        alike = self.families.by_picture(subject.name, self._examples) if self.families and self._studied else []
        likely = [(one.texture, one.likeness) for one in alike if not one.doubtful or one.likeness >= _LIKELY_LAYOUT]
        leader = self.families.layout_head(subject.name) if self.families else subject.name

        def following(heads: list[tuple[str, float]]) -> list[Recipe]:
            usable = (self._usable_head(subject.name, *head) for head in heads)
            return next(([like] for head in usable if head and (like := proposals.like(head))), [])

        def recipes() -> Iterator[Recipe]:
            yield from following([*likely[:_MOST_HEADS], (leader, 1.0)])
            yield proposals.own()
            yield from following([] if likely else [(one.texture, one.likeness) for one in alike[:1]])
            yield from proposals.others()

        for recipe in recipes():
            used = {step["finish"] for step in recipe.steps if "finish" in step}
            shared = self.project.finishes if self.project else built_in()
            own = {name: self._own_finishes[name] for name in sorted(used) if name not in shared}
            yield replace(recipe, finishes=own, shared_finishes=shared)

    def _keeping(self, texture: str) -> Pixels | None:
        """Its picture, which is then not read again for its draft."""
        source = self.source_of(texture, None)
        if source.base.size <= 4 * _KEPT_TEXELS and len(self._kept) < _MOST_KEPT:
            self._kept[texture] = source
        return source.base if source.found else None

    def _usable_head(self, texture: str, name: str, likeness: float) -> Head | None:
        """None if it has no material yet, cannot be read, or follows this texture."""
        if name == texture or not self._has_material(name):
            return None
        try:
            lineage = self.project.lineage(name) if self.project else []
            if any(one == texture for one, _ in lineage):
                return None
            subject, result = self._head(name, self.project.revision_of(lineage) if self.project else "")
        except VsrtxError:
            return None
        short = name.rpartition("/")[2]
        if name in self._examples:
            return Head(subject, result.material, True, 0.98 * likeness, f"Like {short}, which has its layout")
        note = result.recipes[-1].drafted
        return Head(subject, result.material, False, note.certainty if note else 0.5, f"Follows the draft of {short}")

    def _read_head(self, texture: str, _revision: str) -> tuple[DraftSubject, Evaluation]:
        result = self._evaluated(texture)
        return DraftSubject(result.source, usage_of(self.assets).uses(texture), self.assets), result

    def _evaluated(self, texture: str) -> Evaluation:
        if self.project:
            return self.project.evaluate(texture, self.source_of)
        return evaluate([], self.source_of(texture, None))

    def _has_material(self, texture: str) -> bool:
        return texture in self._examples or bool(self.project and self.project.index.covering(texture))

    def _learn(self, texture: str, without_maps: bool) -> None:
        """Work that cannot be read is no example; the build reports it."""
        revision = None
        with suppress(VsrtxError):
            if self.project and (chain := self.project.index.chain(texture)):
                revision = None if chain[-1].draft else self.project.revision(texture)
            elif not without_maps and any(self.assets.get(map_location(texture, kind)) for kind in COMPANIONS):
                revision = ""
        if revision == self._studied.get(texture):
            return
        self._examples.discard(texture)
        self._studied.pop(texture, None)
        if revision is not None:
            with suppress(VsrtxError):
                result = self._evaluated(texture)
                if _is_example(result.material):
                    self._examples.add(result.material, *self._body_finish(result))
                    self._studied[texture] = revision

    def _body_finish(self, result: Evaluation) -> tuple[str, bool]:
        """The last that covers the whole picture, and whether its step leaves its roughness as it is.

        No light and no kind of glass is passed on.
        """
        for recipe in reversed(result.recipes):
            for step in reversed(recipe.program):
                if step.enabled and "finish" in step.fields and "where" not in step.fields:
                    name = plain_name(str(step.fields["finish"]))
                    values = recipe.finishes.get(name) or recipe.shared_finishes[name].values
                    if values.keys() & {"scalars", "nits", "emission", "colour", "alpha"}:
                        return "", False
                    self._own_finishes[name] = values
                    return name, "roughness" not in step.fields
        return self._body_finish(result.head) if result.head else ("", False)


def _loaded(library: Library) -> SourceOf:
    return lambda texture, _: library.material(texture)


def _is_example(material: Material) -> bool:
    return material.found and material.has_maps
