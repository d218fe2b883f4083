"""Every check on one texture."""

from ...problems import Problem
from .drawing import drawing_problems
from .normals import normal_problems
from .subject import CheckedTexture
from .surfaces import surface_problems


def texture_problems(subject: CheckedTexture) -> list[Problem]:
    return [*normal_problems(subject), *surface_problems(subject), *drawing_problems(subject)]
