"""Compiles a folder of recipes to a pack."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from ..authoring.project.recipe_index import Entry, RecipeIndex, all_textures
from ..authoring.recipes.recipe import Recipe, compile_with_remarks
from ..contract.library import Library
from ..contract.maps import MAP_KINDS
from ..contract.material import Edit, Material
from ..game.formats.png import fingerprint
from ..game.formats.textures import picture_location
from ..game.mods.assets import Assets
from ..problems import Problem, VsrtxError, unique
from .storage.records import read_records
from .writing import Change, Deferred, without, write_pack

Progress = Callable[[int, int], object]  # done, total


def build_pack(
    assets: Assets,
    recipes: Path,
    destination: Path,
    *,
    name: str = "",
    overwrite: bool = False,
    progress: Progress = lambda done, total: None,
) -> list[Problem]:
    """A texture with errors stays as it was in the pack, and the rest are written."""
    cookbook = RecipeIndex(recipes)
    sources = Sources(assets, destination)
    textures = all_textures(sources.assets)
    problems = [*cookbook.problems, *cookbook.unmatched(textures)]
    covered = {texture: entries for texture in textures if (entries := cookbook.contenders(texture))}
    if not covered:
        message = "has no recipe for any loaded texture, so nothing was built. Load the mods that it is for."
        return [*problems, Problem("error", "no-recipes", str(recipes), message)]

    def change(texture: str, entries: list[Entry]) -> Change:
        if len(entries) > 1:
            message = f"ties with {entries[1].outline.file} for {texture}. Make one more specific, or remove it."
            raise VsrtxError(message, file=entries[0].outline.file, code="tied-recipes")
        recipe = cookbook.recipe(entries[0])
        return _compiled(recipe, sources.material(texture, recipe))

    def changes() -> Iterator[Deferred]:
        for done, (texture, entries) in enumerate(covered.items()):
            progress(done, len(covered))
            yield Deferred(texture, " ".join(entry.digest for entry in entries), partial(change, texture, entries))

    # An unreadable recipe may be the one for a texture in the pack, and a single file speaks only for its own.
    prune = recipes.is_dir() and not cookbook.problems
    problems += write_pack(assets, changes(), destination, name=name, overwrite=overwrite, prune=prune, keep_going=True)
    # A fault in a family's recipe is said once, not for each member.
    return unique(replace(problem, texture="") if problem.code == "bad-recipe" else problem for problem in problems)


class Sources:
    """Materials as they were before a recipe's earlier output, which may well be among the assets."""

    def __init__(self, assets: Assets, pack: Path | None = None) -> None:
        self.assets = without(assets, pack) if pack and not _holds_art(assets, pack) else assets
        self._records = cache(read_records)
        self._library = cache(self._library_without)

    def material(self, texture: str, recipe: Recipe) -> Material:
        skipped: tuple[Path, ...] = ()
        for picture in reversed(self.assets.versions(picture_location(texture))[1:]):
            record = self._records(picture.origin).textures.get(texture)
            if record is None or not record.repaints:
                break
            if recipe.pictures.get(texture) == fingerprint(picture.png().pixels):
                break
            skipped += (picture.origin.path,)
        return self._library(skipped).material(texture)

    def _library_without(self, skipped: tuple[Path, ...]) -> Library:
        return Library(without(self.assets, *skipped))


def _holds_art(assets: Assets, pack: Path) -> bool:
    """As a mod does that takes its maps in place."""
    for origin in assets.origins:
        if origin.path == pack.resolve():
            repainted = {texture for texture, record in read_records(origin).textures.items() if record.repaints}
            return not repainted.issuperset(all_textures(Assets([origin])))
    return False


def _compiled(recipe: Recipe, source: Material) -> Change:
    if not source.found:
        raise VsrtxError(source.problems[0].message, file=source.problems[0].file, code=source.problems[0].code)
    canvas, remarks = compile_with_remarks(recipe, source)
    edit = canvas.edit
    # A family's steps are meant to pass over members that lack a colour.
    problems = [] if recipe.is_family else remarks
    if recipe.results.get(source.name) == edit.picture:
        message = (
            f"{source.name} is already this recipe's result, so its maps are kept and no step was run. "
            "Load the original picture to change them."
        )
        problems = [Problem("warning", "already-built", recipe.file, message, source.name)]
        edit = _as_it_stands(source, edit, recipe)
    elif recipe.pictures.get(source.name, edit.picture) != edit.picture:
        message = (
            f"{source.name} was repainted since this recipe was made. "
            "Check that it still fits, then build with --remember."
        )
        problems.append(Problem("warning", "repainted", recipe.file, message, source.name))
    stale = recipe.bake is None and canvas.stale
    return Change(source, edit, draft=recipe.draft, stale_bake=stale, problems=tuple(problems))


def _as_it_stands(source: Material, edit: Edit, recipe: Recipe) -> Edit:
    maps = {kind: pixels for kind in MAP_KINDS if (pixels := source.map(kind)) is not None}
    return replace(edit, picture=recipe.pictures.get(source.name, edit.picture), maps=maps, scalars=source.scalars)
