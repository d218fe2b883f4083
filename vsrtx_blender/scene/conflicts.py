"""Textures that two sides have changed, and settling each for one side. The other side's work is kept."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..authoring.project.kept import keep
from ..authoring.project.merges import is_rebasing, merge_sides
from ..authoring.project.project import Project, Write
from ..authoring.project.recipe_index import RecipeFile, all_textures
from ..authoring.recipes import documents
from ..authoring.recipes.evaluation import evaluate
from ..authoring.recipes.recipe import Recipe
from ..contract.material import Material
from ..game.mods.assets import Assets
from ..long_work import LongWork, Pausable
from ..packs.importing import PackContents, as_own
from ..packs.projects import sources_of
from ..packs.writing import PackOptions
from ..problems import Problem, VsrtxError
from . import editing, exporting, project_link
from .project_link import Link
from .working_copy import own_recipes, store


@dataclass(frozen=True)
class Conflict:
    texture: str
    cause: str
    sides: Callable[[], tuple[Material, Material]] = field(compare=False)  # mine, then theirs
    take_theirs: Callable[[], list[Problem]] = field(compare=False)  # these say where the other side is kept
    keep_mine: Callable[[], list[Problem]] | None = field(compare=False)  # None where I have no version


def conflicts(assets: Assets, pack: Path | None, problems: Iterable[Problem]) -> list[Conflict]:
    """`problems` are those of the latest export to `pack`."""
    found = []
    if link := project_link.opened():
        marked = [
            file for file in link.project.index.faulty.values() if file.fault and file.fault.code == "merge-conflict"
        ]
        found += [_of_merge(link, file) for file in marked]
        found += [_of_set_aside(link, texture) for texture in store.edited_textures(store.SET_ASIDE)]
    in_pack = {
        one.texture: one.code for one in problems if one.texture and one.code in ("changed-outside", "no-recipe")
    }
    return found + [_of_pack(assets, pack, texture, code) for texture, code in in_pack.items() if pack]


def _of_merge(link: Link, file: RecipeFile) -> Conflict:
    project, path = link.project, link.project.index.path(file.name)
    covered = (name for name in all_textures(link.assets) if file.specificity(name) is not None)
    texture = file.textures[0] if "*" not in file.textures[0] else next(covered, file.textures[0])

    def texts() -> tuple[bytes, tuple[bytes, bytes]]:
        return (data := documents.read_bytes(path)), merge_sides(data, is_rebasing(project.folder))

    def settle(side: int) -> list[Problem]:
        data, sides = texts()
        project.recipe_from(file.name, sides[side])  # raises if that side is no recipe by itself
        copy = keep(project.folder, {file.name: sides[1 - side], **project.pixels_named_in(file.name, sides[1 - side])})
        project.write(write := Write(file.name, data, sides[side]))
        link.record([write])
        link.follow()
        return [_kept(copy, texture)]

    def sides() -> tuple[Material, Material]:
        mine, theirs = (_shown(link, texture, project.recipe_from(file.name, side)) for side in texts()[1])
        return mine, theirs

    cause = f"A merge left two versions in {file.name}."
    return Conflict(texture, cause, sides, functools.partial(settle, 1), functools.partial(settle, 0))


def _of_set_aside(link: Link, texture: str) -> Conflict:
    def mine() -> tuple[Recipe, Material]:
        if (own := own_recipes.recipe_of(texture, store.SET_ASIDE)) is None:
            raise VsrtxError("is settled already.", file=texture)
        return own

    def sides() -> tuple[Material, Material]:
        recipe, source = mine()
        return evaluate([recipe], source).material, link.project.evaluate(texture, link.source_of, source).material

    def take_theirs() -> list[Problem]:
        copy = project_link.keep_recipe(link.project.folder, mine()[0])
        store.remove_edit(texture, store.SET_ASIDE)
        return [_kept(copy, texture)]

    def keep_mine() -> list[Problem]:
        link.reread(texture)
        kept = _keep_own(link.project, texture)
        link.record([link.project.save(mine()[0])])
        store.remove_edit(texture, store.SET_ASIDE)
        link.follow()
        return kept

    return Conflict(
        texture, "This .blend had work of its own, which differs from the project's.", sides, take_theirs, keep_mine
    )


def _of_pack(assets: Assets, pack: Path, texture: str, code: str) -> Conflict:
    def sides() -> tuple[Material, Material]:
        link, own = project_link.opened(), own_recipes.recipe_of(texture)
        mine = link.project.evaluate(texture, link.source_of) if link else own and evaluate([own[0]], own[1])
        theirs = PackContents(sources_of(assets), pack).material(texture, [])
        return mine.material if mine else theirs, theirs

    def take_theirs() -> list[Problem]:
        problems: list[Problem] = []
        if (recipe := PackContents(sources_of(assets), pack).recipe(texture, problems)) is None or problems:
            fault = next(iter(problems), Problem("error", code, str(pack), f"holds nothing for {texture} any more."))
            raise fault.as_error()
        held = editing.edit(assets, texture)
        canvas, link = held.reread(), project_link.current()
        kept = _keep_own(link.project, texture) if link else []
        if not (link or canvas.is_blank):
            kept = [_kept(project_link.keep_recipe(pack.parent, canvas.recipe), texture)]
        held.commit(canvas.with_recipe(replace(as_own(recipe) if link else recipe, draft=False)))
        return kept

    @Pausable
    def keep_mine() -> LongWork[list[Problem]]:
        options = PackOptions(overwrite={texture}, keep_going=True)
        return (yield from exporting.export.in_steps(assets, pack, options)).problems

    if code == "no-recipe":
        return Conflict(texture, f"{pack.name} holds work that no recipe makes.", sides, take_theirs, None)
    return Conflict(texture, f"Someone else changed it in {pack.name}.", sides, take_theirs, keep_mine)


def _shown(link: Link, texture: str, recipe: Recipe) -> Material:
    project = link.project
    others = [file for file in project.index.covering(texture) if not file.fault and file.textures != (texture,)]
    recipes = [*map(project.recipe, project.index.chain_among(others, texture) if recipe.inherit else ()), recipe]
    return evaluate(recipes, link.source_of(texture, recipe), project.head(recipes[0], link.source_of)).material


def _keep_own(project: Project, texture: str) -> list[Problem]:
    own = project.own_file(texture)
    return [_kept(project.keep_copy(own.name), texture)] if own else []


def _kept(copy: Path, texture: str) -> Problem:
    return Problem("warning", "kept", str(copy), f"is the version of {texture} that was not chosen.", texture)
