"""The validator: what is wrong with a pack."""

from collections.abc import Callable
from pathlib import Path

from ...game.mods.assets import Assets
from ...problems import Problem, unique
from .checked_texture import TexelBudget
from .load_checks import loading_problems
from .pack_check import check_of


def validate_pack(
    assets: Assets,
    pack: Path,
    progress: Callable[[int, int], None] | None = None,
    notify: Callable[[str], object] | None = None,
) -> list[Problem]:
    """Errors first. The pack loads last, whether or not it is among `assets`. `notify` hears what was skipped."""
    problems: list[Problem] = []
    check = check_of(assets, pack, problems)
    problems += [*loading_problems(check), *check.file_problems()]
    textures, budget = check.textures(), TexelBudget()
    for done, texture in enumerate(textures, 1):
        problems += budget.spend(check.texture_problems(texture))
        if progress:
            progress(done, len(textures))
    if notify and (absent := ", ".join(check.absent_domains())):
        notify(f"Pictures of {absent} are not loaded, so sizes, names and colours were not checked there.")
    return sorted(unique(problems), key=lambda problem: problem.severity)


def not_checked(assets: Assets, pack: Path) -> list[Problem]:
    message = "Pictures of {} are not loaded, so sizes, names and colours were not checked there. Load them."
    absent = ", ".join(check_of(assets, pack, []).absent_domains())
    return [Problem("warning", "not-checked", str(pack), message.format(absent))] if absent else []
