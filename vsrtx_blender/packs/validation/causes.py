"""Problems by their cause, so that one fault in a thousand textures is one row."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...problems import Problem, Severity
from .fixes import fix_label


@dataclass(frozen=True)
class Cause:
    code: str
    severity: Severity
    places: list[int]  # in the list that it was made from
    fixable: int

    @property
    def title(self) -> str:
        return self.code.replace("-", " ").capitalize()


def grouped(problems: Sequence[Problem]) -> list[Cause]:
    """Errors first, and otherwise as they came."""
    places: dict[str, list[int]] = {}
    for place, problem in enumerate(problems):
        places.setdefault(problem.code, []).append(place)
    groups = []
    for code, own in places.items():
        members = [problems[place] for place in own]
        groups.append(Cause(code, min(one.severity for one in members), own, sum(map(bool, map(fix_label, members)))))
    return sorted(groups, key=lambda group: group.severity)
