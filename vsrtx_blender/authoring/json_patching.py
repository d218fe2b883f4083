"""Changes values in someone's JSON and leaves every other byte alone: comments, order, quotes and layout."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyjson5

from ..game.formats import relaxed_json
from ..problems import VsrtxError

_TOKEN = re.compile(
    r"""//[^\r\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{}\[\]:,]|[^\s\ufeff{}\[\]:,/"']+""", re.DOTALL
)

_Splice = tuple[int, int, str]


class Patch(dict[str, Any]):
    """By key, in any case: a new value, None to remove it, a Renamed, or a Patch for the object inside."""


@dataclass(frozen=True)
class Renamed:
    key: str


@dataclass
class _Value:
    start: int
    end: int
    members: "list[_Member] | None" = None


@dataclass
class _Member:
    key: re.Match[str]
    value: _Value
    comma: int | None = None

    @property
    def name(self) -> str:
        word = self.key[0]
        return str(pyjson5.decode(word) if word[0] in "\"'" else word).lower()


def patched(data: bytes, patch: Patch, file: str) -> bytes:
    """Strict JSON stays strict. Raises VsrtxError rather than leave a file that the game could not read."""
    if isinstance(relaxed_json.loads(data, file), dict):
        with suppress(StopIteration, IndexError, pyjson5.Json5Exception, VsrtxError):
            result = _patched(data.decode("utf-8", "surrogateescape"), patch).encode("utf-8", "surrogateescape")
            relaxed_json.loads(result, file)
            return result
    message = "has to change, but is not one whole JSON object in UTF-8. Mend or delete it."
    raise VsrtxError(message, file=file, code="broken-json")


def _patched(text: str, patch: Patch) -> str:
    tokens = (token for token in _TOKEN.finditer(text) if not token[0].startswith("/"))
    pieces, position = [], 0
    for start, end, new in sorted(_splices(text, _parse(next(tokens), tokens), patch), key=lambda splice: splice[:2]):
        pieces += [text[position:start], new]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _parse(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Value:
    if first[0] not in ("{", "["):
        return _Value(*first.span())
    members: list[_Member] = []
    last = first
    for last in tokens:
        if last[0] in ("}", "]"):
            break
        if first[0] == "[":
            _parse(last, tokens)
        elif last[0] == ",":
            members[-1].comma = last.start()
        else:
            next(tokens)  # the colon
            members.append(_Member(last, _parse(next(tokens), tokens)))
    return _Value(first.start(), last.end(), members if first[0] == "{" else None)


def _splices(text: str, whole: _Value, patch: Patch) -> Iterator[_Splice]:
    if whole.members is None:
        yield whole.start, whole.end, _written(patch)
        return
    changes = {key.lower(): change for key, change in patch.items()}
    kept = []
    for member in whole.members:
        change = changes.get(member.name, ...)
        if change is None:
            yield from _removal(text, member)
            continue
        kept.append(member)
        if isinstance(change, Patch):
            yield from _splices(text, member.value, change)
        elif isinstance(change, Renamed):
            yield *member.key.span(), json.dumps(change.key)
        elif change is not ...:
            yield member.value.start, member.value.end, _written(change)
    present = {member.name for member in whole.members}
    added = [
        f"{json.dumps(key)}: {_written(change)}"
        for key, change in patch.items()
        if key.lower() not in present and change is not None and not isinstance(change, Renamed)
    ]
    if kept and added and kept[-1].comma is None:
        yield kept[-1].value.end, kept[-1].value.end, ","
    if kept and not added and kept[-1].comma is not None and whole.members[-1].comma is None:
        yield kept[-1].comma, kept[-1].comma + 1, ""
    if added:
        gap = _gap_between_members(text, whole)
        end = whole.start + len(text[whole.start : whole.end - 1].rstrip())
        yield end, end, gap + f",{gap}".join(added)


def _removal(text: str, member: _Member) -> Iterator[_Splice]:
    start, end = member.key.start(), member.value.end
    if member.comma is not None:
        yield member.comma, member.comma + 1, ""
    before = re.search(r"\r?\n[ \t]*\Z", text[max(0, start - 200) : start])
    alone_on_its_line = before and re.match(r",?[ \t]*\r?\n", text[end : end + 200])
    yield start - (len(before[0]) if before and alone_on_its_line else 0), end, ""


def _gap_between_members(text: str, whole: _Value) -> str:
    line_break = re.search(r"\r?\n[ \t]*", text[whole.start : whole.end])
    return line_break[0] if line_break else " "


def _written(value: Any) -> str:
    if isinstance(value, Patch):
        items = (f"{json.dumps(key)}: {_written(item)}" for key, item in value.items() if item is not None)
        return "{" + ", ".join(items) + "}"
    return json.dumps(value)
