"""The checks that need no pack, for a texture that is being authored."""

from collections.abc import Callable

from ...authoring.recipes.evaluation import Evaluation
from ...game.usage import Use
from ...problems import Problem
from .checked_texture import CheckedTexture
from .checks import texture_problems


def result_problems(result: Evaluation, find_uses: Callable[[], list[Use]]) -> list[Problem]:
    if not result.recipes:
        return []
    edit, file = result.edit, result.recipes[-1].file or result.source.name
    subject = CheckedTexture(
        result.material,
        dict.fromkeys(edit.maps, file),
        {name: value for name, value in edit.scalars.items() if value is not None},
        file,
        find_uses,
        original=result.source.base if "base" in edit.maps else None,
        owns_colour="base" in edit.maps,
        stale_bake=result.stale,
        draft=result.recipes[-1].draft,
    )
    return [*result.problems, *texture_problems(subject)]
