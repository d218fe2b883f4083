"""Checks each texture again when its recipe changes, between redraws, while the board or the workbench is open."""

import time
from collections.abc import Hashable, Iterator
from itertools import chain

from ..authoring.project.recipe_index import all_textures
from ..game.mods.assets import Assets
from ..game.usage import usage_of
from ..packs.validation.checked_texture import TexelBudget
from ..packs.validation.recipes import result_problems
from ..problems import Problem, VsrtxError
from ..scene import project_link
from ..scene.recipe_store import RecipeStore
from . import background, session

JOB = "Checking"


class _Checked:
    def __init__(self, assets: Assets) -> None:
        self.revisions: dict[str, str] = {}
        self.generation: Hashable = None  # the last that a job was started for
        self.seen: Hashable = None
        self.seen_at = 0.0


def keep_up(first: str = "", pause: float = 0.0) -> None:
    """Safe in draw. It waits until the recipes have stood still for `pause` seconds."""
    if (assets := session.assets_if_open()) is None:
        return
    checked, generation = assets.derived(_Checked), assets.derived(RecipeStore).generation
    if generation != checked.seen:
        checked.seen, checked.seen_at = generation, time.monotonic()
    if generation != checked.generation and time.monotonic() - checked.seen_at >= pause:
        checked.generation = generation
        background.start(JOB, _check(assets, first))


def forget() -> None:
    session.forget_live()
    if assets := session.assets_if_open():
        vars(assets.derived(_Checked)).update(vars(_Checked(assets)))


def _check(assets: Assets, first: str) -> Iterator[float]:
    checked, recipes, usage = assets.derived(_Checked), assets.derived(RecipeStore), usage_of(assets)
    textures, budget = all_textures(assets), TexelBudget()
    for done, texture in enumerate(chain([first] * bool(first), textures)):
        if session.assets_if_open() is not assets:
            return
        if (revision := recipes.revision(texture)) != (before := checked.revisions.get(texture)):
            yield from (0.0 for _ in (usage.in_steps(texture) if revision else ()))
            found = list(budget.spend(_problems(recipes, texture))) if revision else []
            if revision or before:
                session.set_live(texture, found, is_changed=before is not None)
            checked.revisions[texture] = revision
        yield done / (len(textures) + 1)


def _problems(recipes: RecipeStore, texture: str) -> list[Problem]:
    try:
        return result_problems(recipes.canvas(texture).result, lambda: usage_of(recipes.assets).uses(texture))
    except VsrtxError as error:  # the file's own work may be on a loose picture, which no source has
        return [error.as_problem(texture=texture)] if project_link.opened() else []
