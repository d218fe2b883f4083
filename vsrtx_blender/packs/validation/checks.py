"""Every check on one texture."""

from ...problems import Problem
from .checked_texture import CheckedTexture
from .normal_checks import normal_problems
from .scalar_checks import drawing_problems
from .surface_checks import surface_problems


def texture_problems(subject: CheckedTexture) -> list[Problem]:
    return [*normal_problems(subject), *surface_problems(subject), *drawing_problems(subject)]
