"""Writes a project's drafts, and writes again those that nobody has touched."""

import json
from dataclasses import dataclass, field, replace

from ...files import digest
from ...game.mods.assets import Assets
from ...game.survey import finding_users
from ...long_work import LongWork, Pausable, Progress
from ...problems import Problem, VsrtxError
from ..project.families import takes_maps
from ..project.project import Project, SourceOf
from ..project.recipe_index import RecipeFile, all_textures
from ..recipes.recipe import Recipe
from .drafter import Drafter

_NOT_THE_ARTISTS = ("recipe", "drafted", "pictures", "size", "results")  # fields that change without an edit
_with_floats = json.JSONDecoder(parse_int=float).decode
_sorted_text = json.JSONEncoder(sort_keys=True).encode


@dataclass
class Drafts:
    textures: list[str] = field(default_factory=list)  # whose files are new or changed
    with_maps: int = 0  # how many were passed over because they have maps
    problems: list[Problem] = field(default_factory=list)


@Pausable
def write_drafts(
    assets: Assets,
    project: Project,
    pattern: str = "*",
    *,
    over_maps: bool = False,
    metal_gain: bool = False,
    redo: bool = False,
    source_of: SourceOf | None = None,
) -> LongWork[Drafts]:
    """One file for each texture that has no recipe. With `redo`, untouched drafts are made again too."""
    project.refresh()
    yield None
    textures = [texture for texture in all_textures(assets, pattern) if takes_maps(texture)]
    if not textures:
        raise VsrtxError(
            f"No loaded texture matches {pattern!r}. Try a pattern such as 'game:block/*'.", code="no-match"
        )
    again = (yield from redoable.in_steps(project)) if redo else {}
    wanted = [texture for texture in textures if texture in again or not project.index.covering(texture)]
    drafts = Drafts(problems=project.problems)
    if not wanted:
        return drafts
    own_files = {texture: project.own_file(texture) for texture in again}
    drafter = Drafter(assets, project, source_of, metal_gain=metal_gain)
    with assets.unchanging():
        yield finding_users(assets)
        for share in drafter.study(set(wanted), set(wanted) if over_maps else ()):
            yield Progress("Comparing pictures", int(share * len(wanted)), len(wanted))
        for done, texture in enumerate(drafter.in_order(wanted)):
            yield Progress("Drafting", done, len(wanted))
            if project.own_file(texture) is not own_files.get(texture):  # someone wrote it while this was paused
                continue
            subject = drafter.subject(texture)
            material = subject.material
            if not material.found:
                drafts.problems += material.problems
            elif over_maps or texture in again or not material.has_maps:
                drafter.metal_gain = metal_gain or again.get(texture, False)
                try:
                    write = project.save(stamped(drafter.draft(subject)))
                except VsrtxError as error:
                    if error.code not in ("changed-outside", "bad-recipe"):
                        raise
                    drafts.problems.append(error.as_problem())
                else:
                    drafts.textures += [texture] if write.after != write.before else []
            else:
                drafts.with_maps += 1
    drafts.textures.sort()
    return drafts


def is_untouched(recipe: Recipe) -> bool:
    """Whether it is a draft exactly as it was written. One that was picked among candidates is not."""
    return recipe.draft and recipe.drafted is not None and recipe.drafted.digest == _digest(recipe)


def _digest(recipe: Recipe) -> str:
    content = {name: value for name, value in recipe.as_json().items() if name not in _NOT_THE_ARTISTS}
    # As floats, since a formatter may write 1.0 as 1.
    return digest(_sorted_text(_with_floats(json.dumps(content))).encode())[:12]


def stamped(recipe: Recipe) -> Recipe:
    return replace(recipe, drafted=recipe.drafted and replace(recipe.drafted, digest=_digest(recipe)))


@Pausable
def redoable(project: Project) -> LongWork[dict[str, bool]]:
    """The textures of untouched drafts that no other work starts from, each with whether it brightens metal."""
    untouched: dict[RecipeFile, bool] = {}
    files = list(project.index.files.values())
    for done, file in enumerate(files):
        yield Progress("Reading drafts", done, len(files))
        try:
            in_force = file.draft and project.index.chain(file.textures[0]) == (file,)
            if in_force and is_untouched(recipe := project.recipe(file)):
                untouched[file] = any("metal_gain" in step for step in recipe.steps)
        except VsrtxError:
            continue
    found = {file.textures[0]: gain for file, gain in untouched.items()}
    pending = [file.like for file in project.index.files.values() if file.like and file not in untouched]
    while pending:
        if found.pop(head := pending.pop(), None) is not None:
            pending += [file.like for file in project.index.chain(head) if file.like]
    return found
