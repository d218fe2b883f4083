"""The two ways that trouble reaches the user: an error that stops a call, and problems that do not."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Problem:
    severity: Severity
    code: str
    file: str
    message: str
    texture: str = ""
    texels: tuple[tuple[int, int], ...] = field(default=(), repr=False)  # (column, row) from the top left
    suggestion: str = field(default="", repr=False)  # what a misspelt word can be changed to

    def __str__(self) -> str:
        return f"{self.severity}: {located(self.file, self.message)} [{self.code}]"

    def as_error(self) -> "VsrtxError":
        return VsrtxError(self.message, file=self.file, code=self.code)

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {key: getattr(self, key) for key in ("severity", "code", "file", "message")}
        if self.texture:
            data["texture"] = self.texture
        if self.texels:
            data["texels"] = [list(texel) for texel in self.texels]
        return data


class VsrtxError(Exception):
    """Unusable input. The text is fit to show: it names the file, the cause and the fix."""

    def __init__(self, message: str, *, file: str = "", code: str = "unusable-input") -> None:
        super().__init__(located(file, message))
        self.message = message
        self.file = file
        self.code = code

    def as_problem(self, severity: Severity = "error", texture: str = "") -> Problem:
        return Problem(severity, self.code, self.file, self.message, texture)


def located(file: str, message: str) -> str:
    return f"{file}: {message}" if file else message


def has_errors(problems: Iterable[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)


def unique(problems: Iterable[Problem]) -> list[Problem]:
    return list(dict.fromkeys(problems))


def nearest(word: str, known: Iterable[str], most: int = 3) -> list[str]:
    spellings = {name.lower(): name for name in known}
    return [spellings[name] for name in difflib.get_close_matches(word.lower(), spellings, n=most)]


def did_you_mean(word: str, known: Iterable[str], most: int = 3) -> str:
    """A sentence to append to a message, or nothing when no known word is close."""
    near = nearest(word, known, most)
    return f" Did you mean {', '.join(near)}?" if near else ""
