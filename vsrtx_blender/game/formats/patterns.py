"""The game's code patterns: `*` wildcards, or a .NET regular expression after `@`."""

import re
import warnings
from collections.abc import Callable
from functools import lru_cache

from ... import limits
from ...problems import VsrtxError
from . import backtracking

# .NET lets an anchor repeat, and spells named groups, their references and the end of the text differently.
_DOT_NET = re.compile(r"""\\k<(\w+)>|\\.|\[(?:\\.|[^\]])+\]|\(\?[<'](\w+)[>']|\(\?i\)|[$^](?=[*+?{])""", re.DOTALL)
_ESCAPES = {r"\z": r"\Z", r"\Z": "$", "^": "(?:^)", "$": "(?:$)", "(?i)": ""}


def matches(pattern: str, code: str) -> bool:
    return _matcher(pattern)(code)


@lru_cache(maxsize=65536)
def _matcher(pattern: str) -> Callable[[str], bool]:
    return _regex_matcher(pattern) if pattern.startswith("@") else _wildcard_matcher(pattern.lower())


def _wildcard_matcher(pattern: str) -> Callable[[str], bool]:
    if "*" not in pattern:
        return lambda code: code.lower() == pattern
    first, *middle, last = pattern.split("*")
    # Atomic groups take each piece at its first place, which is always right and never backtracks.
    pieces = "".join(f"(?>.*?{re.escape(piece)})" for piece in middle if piece)
    regex = re.compile(f"{re.escape(first)}{pieces}.*{re.escape(last)}", re.DOTALL)
    return lambda code: regex.fullmatch(code.lower()) is not None


def _regex_matcher(pattern: str) -> Callable[[str], bool]:
    source = _DOT_NET.sub(_python_spelling, f"^{pattern[1:]}$")
    flags = re.IGNORECASE if "(?i)" in pattern else re.NOFLAG
    try:
        with warnings.catch_warnings(action="ignore"):
            regex = re.compile(source, flags)
            steps = backtracking.step_counter(source, flags)
    except (re.error, RecursionError, OverflowError) as error:
        fault = f"is not a regular expression ({getattr(error, 'msg', 'too complex')})"
        return lambda _: _refuse(pattern, fault, "bad-pattern")
    ran_away = False

    def match(code: str) -> bool:
        nonlocal ran_away
        if ran_away := ran_away or steps(code) > limits.PATTERN_STEPS:
            _refuse(pattern, f"could take over {limits.PATTERN_STEPS:,} steps on one code", "runaway-pattern")
        return regex.search(code) is not None

    return match


def _python_spelling(token: re.Match[str]) -> str:
    if token[1]:
        return f"(?P={token[1]})"
    return f"(?P<{token[2]}>" if token[2] else _ESCAPES.get(token[0], token[0])


def _refuse(pattern: str, fault: str, code: str) -> bool:
    raise VsrtxError(f"the pattern {pattern!r:.80} {fault}, so it matches nothing. Simplify it.", code=code)
