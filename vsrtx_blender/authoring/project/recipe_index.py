"""A folder of recipes, and which of them each texture gets."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from ...game.formats.textures import texture_at
from ...game.mods.assets import Assets
from ...problems import Problem, VsrtxError, did_you_mean
from ..recipes import documents
from ..recipes.finishes import FINISHES_FILE, built_in, load_finishes
from ..recipes.recipe import Recipe, parse_recipe

_SUFFIXES = (".json", ".json5")
_KEPT_BYTES = 1024  # a longer recipe is read again when it is needed, so that memory does not grow with painted rows
_MOST_HINTS = 20  # each one searches every texture's name


@dataclass(frozen=True, eq=False, slots=True)
class Entry:
    outline: Recipe  # without its steps, unless `whole`
    whole: bool
    digest: str  # changes with the recipe's file, and with the finishes beside it


def all_textures(assets: Assets, pattern: str = "") -> list[str]:
    """`pattern` is part of a texture's name, or a whole one with `*`."""
    textures = [texture_at(location) for location in assets.under("textures/") if location.endswith(".png")]
    wanted = texture_at(pattern.lower()).removeprefix("textures/")
    if "*" not in wanted:
        return [name for name in textures if wanted in name]
    return [name for name in textures if fnmatchcase(name, wanted) or fnmatchcase(name, f"*:{wanted}")]


class RecipeIndex:
    """Takes a folder or one recipe. A file that cannot be read is a problem, and the rest still count."""

    def __init__(self, recipes: Path) -> None:
        if not recipes.exists():
            message = "does not exist. Give a folder of recipes, or make one with `vsrtx draft`."
            raise VsrtxError(message, file=str(recipes), code="no-recipes")
        shared = (recipes if recipes.is_dir() else recipes.parent) / FINISHES_FILE
        self.finishes = load_finishes(shared) if shared.exists() else built_in()
        self.problems: list[Problem] = []
        self.entries: list[Entry] = []
        self._named: dict[str, list[Entry]] = defaultdict(list)
        self._families: list[Entry] = []
        # A family's steps are read once for all its members, but not every recipe's are kept.
        self.recipe = lru_cache(maxsize=64)(self._recipe)
        salt = hashlib.sha256(repr(self.finishes).encode()).digest()
        for file in _recipe_files(recipes):
            if file.name != FINISHES_FILE or file != shared:
                try:
                    self._add(file, salt)
                except VsrtxError as error:
                    self.problems.append(error.as_problem())

    def recipe_for(self, texture: str) -> Recipe | None:
        contenders = self.contenders(texture)
        return self.recipe(contenders[0]) if contenders else None

    def contenders(self, texture: str) -> list[Entry]:
        """The most specific recipes for a texture; more than one is a tie. Drafts count only where no other does."""
        ranks = {
            entry: (not entry.outline.draft, specificity)
            for entry in (*self._named.get(texture, ()), *self._families)
            if (specificity := entry.outline.specificity(texture)) is not None
        }
        best = max(ranks.values(), default=None)
        return [entry for entry, rank in ranks.items() if rank == best]

    def unmatched(self, textures: list[str]) -> list[Problem]:
        """A warning for each recipe that covers none of these."""
        known = set(textures)
        lost = [
            recipe
            for recipe in (entry.outline for entry in self.entries)
            if known.isdisjoint(recipe.textures)
            and not (recipe.is_family and any(recipe.specificity(texture) is not None for texture in textures))
        ]
        problems = []
        for place, recipe in enumerate(lost):
            hint = did_you_mean(recipe.textures[0], textures, 1) if len(lost) - place <= _MOST_HINTS else ""
            message = f"no loaded texture matches {', '.join(recipe.textures)}.{hint or ' Load its mod.'}"
            problems.append(Problem("warning", "recipe-matches-nothing", recipe.file, message))
        return problems

    def _add(self, file: Path, salt: bytes) -> None:
        data = documents.read_bytes(file)
        recipe = parse_recipe(data, str(file), self.finishes)
        whole = len(data) <= _KEPT_BYTES
        digest = hashlib.sha256(salt + os.fsencode(file) + data).hexdigest()[:16]
        entry = Entry(recipe if whole else replace(recipe, steps=()), whole, digest)
        self.entries.append(entry)
        if recipe.is_family:
            self._families.append(entry)
        else:
            for texture in recipe.textures:
                self._named[texture].append(entry)

    def _recipe(self, entry: Entry) -> Recipe:
        if entry.whole:
            return replace(entry.outline)  # a copy, so that the steps it reads go when it does
        return parse_recipe(documents.read_bytes(Path(entry.outline.file)), entry.outline.file, self.finishes)


def _recipe_files(recipes: Path) -> Iterable[Path]:
    if not recipes.is_dir():
        yield recipes
    for folder, folders, names in os.walk(recipes):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                yield Path(folder, name)
