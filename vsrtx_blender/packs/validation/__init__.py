"""The validator: what is wrong with a pack, or with one edit."""

from collections.abc import Callable
from pathlib import Path

from ...contract.material import Edit, Material, edited
from ...game.mods.assets import Assets
from ...game.usage import usage_of
from ...problems import Problem, unique
from .checks import texture_problems
from .pack_check import check_of
from .subject import CheckedTexture, TexelBudget


def validate_pack(
    assets: Assets,
    pack: Path,
    progress: Callable[[int, int], None] | None = None,
    notify: Callable[[str], object] | None = None,
) -> list[Problem]:
    """Errors first. The pack loads last, whether or not it is among `assets`. `notify` hears what was skipped."""
    problems: list[Problem] = []
    check = check_of(assets, pack, problems)
    problems += check.file_problems()
    textures, budget = check.textures(), TexelBudget()
    for done, texture in enumerate(textures, 1):
        problems += budget.spend(check.texture_problems(texture))
        if progress:
            progress(done, len(textures))
    if notify and (absent := ", ".join(check.absent_domains())):
        notify(f"Pictures of {absent} are not loaded, so sizes, names and colours were not checked there.")
    return sorted(unique(problems), key=lambda problem: problem.severity)


def check_edit(assets: Assets, source: Material, edit: Edit, stale_bake: bool | None = None) -> list[Problem]:
    """What the validator would say of a pack that held only this edit."""
    material = edited(source, edit)
    subject = CheckedTexture(
        material,
        {kind: f"{edit.texture}{'' if kind == 'base' else f'_{kind}'}" for kind in edit.maps},
        {name: value for name, value in edit.scalars.items() if value is not None},
        edit.texture,
        lambda: usage_of(assets).uses(edit.texture),
        original=source.base,
        owns_colour="base" in edit.maps,
        stale_bake=stale_bake,
    )
    return [*material.problems[len(source.problems) :], *texture_problems(subject)]
