"""Bounds the work of a regular expression before it runs, since `re` cannot be interrupted."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from ... import limits

_TOKEN = re.compile(
    r"""(?P<repeat>(?:[*+?]|\{\d*,\d*\}|\{\d+\})[?+]?)
      | (?P<atom>\(\?P=\w+\)|\(\?\#[^)]*\)|\[\^?\]?(?:\\.|[^\]])*\]|\\x..|\\u....|\\\d+|\\.)
      | (?P<open>\((?:\?(?:P<\w+>|<?[=!]|>|\(\w+\)|[a-zA-Z-]*:))?)
      | .""",
    re.VERBOSE | re.DOTALL,
)
_BOUNDS = {"*": (0, math.inf), "+": (1, math.inf), "?": (0, 1)}
_TRIAL_OVERHEAD = 50  # one step of a trial takes as long as this many of the real search
_Ways = Counter[int]  # position in the code -> how many paths arrive there


@dataclass
class _Node:
    atom: re.Pattern[str] | None = None
    branches: list[list["_Node"]] | None = None  # with no atom either, a back reference: any text
    looks_around: bool = False
    least: int = 1
    most: float = 1


class _OutOfSteps(Exception):
    pass


def step_counter(source: str, flags: re.RegexFlag) -> Callable[[str], float]:
    """For a valid expression, a function from a code to at least the number of paths that a search tries."""
    root = _parse(source, flags)
    bounds: dict[int, float] = {}

    def steps(code: str) -> float:
        if len(code) not in bounds:
            bounds[len(code)] = _paths(root, len(code)) * (len(code) + 1)
        # Nearly every real pattern is safe on any text of this length, and needs no trial.
        return bounds[len(code)] if bounds[len(code)] <= limits.PATTERN_STEPS else _Trial(code).steps(root)

    return steps


def _parse(source: str, flags: re.RegexFlag) -> _Node:
    root = _Node(branches=[[]])
    open_groups = [root.branches or []]
    for token in _TOKEN.finditer(source):
        text, branches = token[0], open_groups[-1]
        if token["repeat"] and branches[-1]:
            branches[-1][-1].least, branches[-1][-1].most = _BOUNDS.get(text[0]) or _counted(text)
        elif token["open"]:
            open_groups.append([[]])
            branches[-1].append(_Node(branches=open_groups[-1], looks_around=text[-1] in "=!"))
            if len(open_groups) > limits.PATTERN_DEPTH:
                raise re.error("nested too deeply")
        elif text == ")" and len(open_groups) > 1:
            open_groups.pop()
        elif text == "|":
            branches.append([])
        else:
            refers_back = re.match(r"\\\d|\(\?P=", text)
            branches[-1].append(_Node(None if refers_back else re.compile(text, flags | re.IGNORECASE | re.DOTALL)))
    return root


def _counted(repeat: str) -> tuple[int, float]:
    bounds = repeat[1 : repeat.index("}")].split(",")
    return int(bounds[0] or 0), int(bounds[-1]) if bounds[-1] else math.inf


def _paths(node: _Node, length: int) -> float:
    once = 1.0
    if node.branches:
        once = sum(math.prod(_paths(part, length) for part in branch) for branch in node.branches)
    turns = min(node.most, length + node.least)
    if (once > 1 and turns * math.log(once) > math.log(limits.PATTERN_STEPS)) or turns > limits.PATTERN_STEPS:
        return math.inf
    return float(once**turns * (turns - node.least + 1 if node.least <= length else turns))


class _Trial:
    """Follows every path at once, counting those that meet instead of walking each."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._steps = 0

    def steps(self, root: _Node) -> float:
        try:
            self._repeated(root, Counter(range(len(self._code) + 1)))
        except _OutOfSteps:
            return math.inf
        return self._steps

    def _repeated(self, node: _Node, ways: _Ways) -> _Ways:
        for _ in range(node.least):
            ways = self._once(node, ways)
        ends = Counter(ways)
        for _ in range(int(min(node.most - node.least, len(self._code) + 1))):
            moved: _Ways = Counter()
            for start, count in ways.items():
                after = self._once(node, Counter({start: count}))
                ends.update(after)
                del after[start]  # A turn that takes no text ends the loop.
                moved.update(after)
            ways = moved
        return ends

    def _once(self, node: _Node, ways: _Ways) -> _Ways:
        self._steps += ways.total() + _TRIAL_OVERHEAD
        if self._steps > limits.PATTERN_STEPS:
            raise _OutOfSteps
        ends: _Ways = Counter()
        for branch in node.branches or ():
            # A look behind starts earlier, so any start is allowed for.
            here = Counter(dict.fromkeys(range(len(self._code) + 1), ways.total())) if node.looks_around else ways
            for part in branch:
                here = self._repeated(part, here) if here else here
            ends.update(here)
        if node.branches:
            return ways if node.looks_around else ends
        for start, count in ways.items():
            if node.atom is None:
                ends.update(dict.fromkeys(range(start, len(self._code) + 1), count))
            elif found := node.atom.match(self._code, start):
                ends[found.end()] += count
        return ends
