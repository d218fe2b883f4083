"""The game's code patterns: `*` wildcards, or a .NET regular expression after `@`."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from operator import methodcaller

from ... import limits
from ...problems import VsrtxError

# .NET lets an anchor repeat, and spells named groups, their references and the end of the text differently.
_DOT_NET = re.compile(r"""\\k<(\w+)>|\\.|\[(?:\\.|[^\]])+\]|\(\?[<'](\w+)[>']|\(\?i\)|[$^](?=[*+?{])""", re.DOTALL)
_LEAST_REPEATS = re.compile(r"\{(\d{1,20})")
_ESCAPES = {r"\z": r"\Z", r"\Z": "$", "^": "(?:^)", "$": "(?:$)", "(?i)": ""}


def matches(pattern: str, code: str) -> bool:
    return bool(matcher(pattern)(code if pattern.startswith("@") else code.lower()))


@lru_cache(maxsize=65536)
def matcher(pattern: str) -> Callable[[str], object]:
    """For many codes that are in lower case already."""
    return _regex_matcher(pattern) if pattern.startswith("@") else _wildcard_matcher(pattern.lower())


def _wildcard_matcher(pattern: str) -> Callable[[str], object]:
    if "*" not in pattern:
        return pattern.__eq__
    first, *middle, last = pattern.split("*")
    # Most need no expression, which takes as long to compile as 300 matches.
    if not middle and not (first and last):
        return methodcaller("startswith", first) if first else methodcaller("endswith", last)
    if len(middle) == 1 and not (first or last):
        return methodcaller("__contains__", middle[0])
    # Atomic groups take each piece at its first place, which is always right and never backtracks.
    pieces = "".join(f"(?>.*?{re.escape(piece)})" for piece in middle if piece)
    return re.compile(f"{re.escape(first)}{pieces}.*{re.escape(last)}", re.DOTALL).fullmatch


def _regex_matcher(pattern: str) -> Callable[[str], bool]:
    import regex  # Unlike `re` it can be interrupted. It is slow to import, and many commands meet no pattern.

    # It writes out counted repeats as it compiles, which no timeout covers.
    counts = math.prod(max(int(count), 1) for count in _LEAST_REPEATS.findall(pattern))
    try:
        if counts > limits.PATTERN_REPEATS:
            raise OverflowError
        source = _DOT_NET.sub(_python_spelling, f"^{pattern[1:]}$")
        compiled = regex.compile(source, regex.IGNORECASE if "(?i)" in pattern else 0)
    except (regex.error, RecursionError, OverflowError) as error:
        fault = f"is not a regular expression ({getattr(error, 'msg', 'too complex')})"
        return lambda _: _refuse(pattern, fault, "bad-pattern")
    ran_away = False

    def match(code: str) -> bool:
        nonlocal ran_away
        if not ran_away:
            try:
                return compiled.search(code, timeout=limits.PATTERN_SECONDS) is not None
            except TimeoutError:
                ran_away = True
        return _refuse(pattern, f"takes over {limits.PATTERN_SECONDS} s on one code", "runaway-pattern")

    return match


def _python_spelling(token: re.Match[str]) -> str:
    if token[1]:
        return f"(?P={token[1]})"
    return f"(?P<{token[2]}>" if token[2] else _ESCAPES.get(token[0], token[0])


def _refuse(pattern: str, fault: str, code: str) -> bool:
    raise VsrtxError(f"the pattern {pattern!r:.80} {fault}, so it matches nothing. Simplify it.", code=code)
