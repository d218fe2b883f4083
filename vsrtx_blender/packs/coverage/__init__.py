"""How far each texture has got, with the ones that most blocks draw first."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ...authoring.project.recipe_index import all_textures
from ...authoring.recipes.recipe import Recipe
from ...contract.library import Library
from ...contract.maps import MAP_KINDS
from ...contract.material import Material
from ...game.formats.png import fingerprint
from ...game.mods.assets import Assets
from ...game.survey import finding_users
from ...game.usage import usage_of
from ...long_work import LongWork, Pausable, Progress
from ...problems import Problem, VsrtxError
from ..projects import ProjectAssets
from ..storage.records import Record, location_of, records_or_none
from ..validation.pack_check import is_out_of_date

Status = Literal["authored", "draft", "fallback", "out-of-date"]
STATUSES: tuple[Status, ...] = ("authored", "draft", "fallback", "out-of-date")


@dataclass(frozen=True)
class Entry:
    texture: str
    status: Status
    blocks: int  # block variants and looks that draw it
    others: int  # items and entities
    problems: tuple[Problem, ...] = ()


@Pausable
def coverage(assets: Assets, pattern: str = "") -> LongWork[list[Entry]]:
    """`pattern` is part of a texture's name, or a whole one with `*`."""
    with assets.unchanging():
        yield finding_users(assets)
        textures = all_textures(assets, pattern)
        judge, usage = _Judge(assets), usage_of(assets)
        entries = []
        for done, texture in enumerate(textures, 1):
            status, problems = judge.status(texture)
            entries.append(Entry(texture, status, *usage.counts(texture), problems))
            yield Progress("Checking", done, len(textures))
    return sorted(entries, key=lambda entry: (-entry.blocks, -entry.others, entry.texture))


def tally(entries: Iterable[Entry]) -> dict[Status, int]:
    statuses = [entry.status for entry in entries]
    return {status: statuses.count(status) for status in STATUSES}


class _Judge:
    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._library = Library(assets)
        self._records = functools.cache(records_or_none)

    def status(self, texture: str) -> tuple[Status, tuple[Problem, ...]]:
        if isinstance(self._assets, ProjectAssets):
            try:
                if recipes := self._assets.project.recipes(texture):
                    return self._of_recipe(self._assets.sources.material(texture, recipes[-1]), recipes[-1])
            except VsrtxError as error:
                return "out-of-date", (error.as_problem(),)
        return self._of_files(texture)

    def _of_recipe(self, source: Material, recipe: Recipe) -> tuple[Status, tuple[Problem, ...]]:
        """A recipe counts before it is built."""
        made_for = recipe.pictures.get(source.name)
        if made_for and fingerprint(source.base) not in (made_for, recipe.results.get(source.name)):
            return "out-of-date", source.problems
        return "draft" if recipe.draft else "authored", source.problems

    def _of_files(self, texture: str) -> tuple[Status, tuple[Problem, ...]]:
        pictures, *maps = (self._assets.versions(location_of(texture, kind)) for kind in MAP_KINDS)
        ranks = [rule.rank for rule in self._library.rules.matching(texture)]
        ranks += [file.rank for files in maps for file in files]
        if not ranks:
            return "fallback", ()
        material = self._library.material(texture)
        if not material.has_maps and not material.scalars:
            return "out-of-date" if material.dropped else "fallback", material.problems
        author = max(ranks)
        record: Record | None = self._records(self._assets.origins[author]).textures.get(texture)
        if record is None:
            return "authored", material.problems
        under = [file for file in pictures if file.rank < author]
        try:
            original = under[-1].png().pixels if under and pictures[-1].rank >= author else None
        except VsrtxError as error:
            return "out-of-date", (error.as_problem(texture=texture),)
        if is_out_of_date(record, original, material.base):
            return "out-of-date", material.problems
        return "draft" if record.draft else "authored", material.problems
