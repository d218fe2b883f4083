"""Material files: which of their rules match a texture, and in what order (contract: "Material files")."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..game.formats import relaxed_json
from ..game.mods.assets import AssetFile, Assets
from ..problems import Problem, VsrtxError
from .pattern_index import PatternIndex
from .scalars import CONTRACT_VERSION, Scalars, read_scalars

_WILDCARDS = re.compile(r"((?<![^/])\*\*+/|\*+)")


@dataclass(frozen=True, eq=False)
class Rule:
    domain: str
    pattern: str
    scalars: Scalars
    file: str
    location: str
    rank: int  # its origin's place in the load order

    @property
    def specificity(self) -> int:
        return len(self.pattern) - self.pattern.count("*")

    def matches(self, texture: str) -> bool:
        domain, _, path = texture.partition(":")
        return domain == self.domain and pattern_matches(self.pattern, path)

    def __str__(self) -> str:
        return f"rule {self.pattern!r} in {self.file}"


def pattern_matches(pattern: str, path: str) -> bool:
    """Follows every place that the pattern could have reached, so that no run of wildcards can backtrack for long."""
    if not path.startswith(pattern.partition("*")[0]):
        return False
    reached = {0}
    for token in filter(None, _WILDCARDS.split(pattern)):
        first = min(reached)
        if token == "*":
            reached = {end for start in reached for end in range(start, (path + "/").index("/", start) + 1)}
        elif token.startswith("**") and token.endswith("/"):
            reached |= {end + 1 for end in range(first, len(path)) if path[end] == "/"}
        elif token.startswith("**"):
            reached = set(range(first, len(path) + 1))
        else:
            reached = {start + len(token) for start in reached if path.startswith(token, start)}
        if not reached:
            return False
    return len(path) in reached


class RuleSet:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._ordered = sorted(rules, key=lambda rule: (rule.specificity, rule.rank, rule.location))
        self._exact: dict[str, list[int]] = defaultdict(list)
        wild: list[int] = []
        for place, rule in enumerate(self._ordered):
            (wild if "*" in rule.pattern else self._exact[f"{rule.domain}:{rule.pattern}"]).append(place)
        self._wild = PatternIndex((self._ordered[place].pattern, place) for place in wild)

    @property
    def all(self) -> list[Rule]:
        return self._ordered

    def matching(self, texture: str) -> list[Rule]:
        """In order of application: the last one wins."""
        likely = self._wild.candidates(texture.partition(":")[2])
        wild = [place for place in likely if self._ordered[place].matches(texture)]
        return [self._ordered[place] for place in sorted(wild + self._exact.get(texture, []))]


def material_files(assets: Assets) -> list[AssetFile]:
    """As with any asset, a later origin's file replaces one of the same name whole."""
    names = [name for name in assets.under("materials/") if name.endswith(".json") and name.count("/") == 1]
    return [assets.versions(name)[-1] for name in names]


def read_rules(file: AssetFile) -> tuple[tuple[Rule, ...], tuple[Problem, ...]]:
    try:
        return _parse(file.read(), file.path, file.location, file.rank)
    except VsrtxError as error:
        return (), (error.as_problem(),)


@functools.lru_cache(maxsize=64)  # keyed by content, so it cannot go stale
def _parse(data: bytes, file: str, location: str, rank: int) -> tuple[tuple[Rule, ...], tuple[Problem, ...]]:
    document = relaxed_json.loads(data, file)
    if document is None:
        return (), ()
    entries = {key.lower(): value for key, value in document.items()} if isinstance(document, dict) else {}
    problems = _version_problems(entries.get("contract"), file)
    if not isinstance(entries.get("materials"), dict):
        message = f'is not a material file. Write it as {{"contract": "{CONTRACT_VERSION}", "materials": {{...}}}}.'
        raise VsrtxError(message, file=file, code="not-a-material-file")
    rules = []
    for pattern, given in entries["materials"].items():
        if not isinstance(given, dict):
            message = f'rule {pattern!r} is {given!r:.80}. Make it an object, such as {{"roughness": 0.5}}.'
            problems.append(Problem("error", "bad-rule", file, message))
            continue
        scalars, faults = read_scalars(given, file, f"rule {pattern!r}")
        problems += faults
        rules.append(Rule(location.partition(":")[0], pattern.lower(), scalars, file, location, rank))
    return tuple(rules), tuple(problems)


def _version_problems(declared: Any, file: str) -> list[Problem]:
    found = re.fullmatch(r"\s*(\d{1,6})(?:\.(\d{1,6}))?(?:\.\d+)?\s*", str(declared))
    if not found:
        message = f'declares no contract version that can be read. Add "contract": "{CONTRACT_VERSION}".'
        return [Problem("warning", "no-contract-version", file, message)]
    major, minor = int(found[1]), int(found[2] or 0)
    our_major, our_minor = map(int, CONTRACT_VERSION.split("."))
    if major != our_major:
        message = f"is for contract {declared}, whose fields may mean something else. Use a pack for {our_major}.x."
        raise VsrtxError(message, file=file, code="contract-version")
    if minor > our_minor:
        message = f"is for contract {declared} and is read as {CONTRACT_VERSION}. Update VSRTX to see what is newer."
        return [Problem("warning", "newer-contract", file, message)]
    return []
