"""Changes values in someone's JSON and leaves every other byte alone: comments, order, quotes and layout."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pyjson5

from ..game.formats import relaxed_json
from ..limits import JSON_DEPTH
from ..problems import VsrtxError
from .json_layout import laid_out

_TOKEN = re.compile(
    r"""//[^\r\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{}\[\]:,]|[^\s\ufeff{}\[\]:,/"']+""", re.DOTALL
)
_COMMENT_TO_LINE_END = re.compile(r"(?:[ \t]*/\*[^\n]*?\*/)*(?:[ \t]*//[^\n]*)?(?=\n)")

_NULL = object()  # to write, where None would remove the key

_Splice = tuple[int, int, str]


class Patch(dict[str, Any]):
    """By key, in any case: a new value, None to remove it, a Renamed, or a Patch or Items for what is inside."""


class Items(list[tuple[int | None, Any]]):
    """A list's new items: the place that each had, if any, and a Patch for it or else its value."""


@dataclass(frozen=True)
class Renamed:
    key: str


@dataclass
class _Value:
    start: int
    end: int
    members: "list[_Member]" = field(default_factory=list)


@dataclass
class _Member:
    key: re.Match[str]  # in a list, the item's first token
    value: _Value
    comma: int | None = None

    @property
    def name(self) -> str:
        word = self.key[0]
        return str(pyjson5.decode(word) if word[0] in "\"'" else word).lower()


def difference(before: Mapping[str, Any], after: Mapping[str, Any]) -> Patch:
    patch = Patch(dict.fromkeys(before.keys() - after.keys()))
    for key, new in after.items():
        if (old := before.get(key, _NULL)) == new:
            continue
        if isinstance(old, dict) and isinstance(new, dict) and not _differ_in_case({*old, *new}):
            patch[key] = difference(old, new)
        elif isinstance(old, list) and isinstance(new, list) and all(isinstance(one, dict) for one in old + new):
            patch[key] = _matched(old, new)
        else:
            patch[key] = _NULL if new is None else new
    return patch


def _differ_in_case(keys: set[str]) -> bool:
    """As a legend's symbols may, which a Patch would take for one."""
    return len({key.lower() for key in keys}) < len(keys)


def _matched(before: list[Any], after: list[Any]) -> Items:
    """Equal items are the same item, wherever they went. The rest pair up in order, where they share a key."""
    places = defaultdict(list)
    for place, item in reversed(list(enumerate(before))):
        places[repr(item)].append(place)
    found = [same.pop() if (same := places[repr(item)]) else None for item in after]
    spare = sorted(set(range(len(before))).difference(found), reverse=True)
    items = Items()
    for earlier, item in zip(found, after, strict=True):
        if earlier is None and spare and before[spare[-1]].keys() & item.keys():
            earlier = spare.pop()
        items.append((earlier, item if earlier is None else difference(before[earlier], item)))
    return items


def patched(data: bytes, patch: Patch, file: str) -> bytes:
    """Strict JSON stays strict. Raises VsrtxError rather than leave a file that could not be read."""
    wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))  # as Windows PowerShell saves it
    text = data.decode("utf-16", "replace") if wide else data.decode("utf-8", "surrogateescape")
    if _is_object(data, file):
        with suppress(StopIteration, IndexError, pyjson5.Json5Exception, VsrtxError):
            line_end = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
            text = text.replace(line_end, "\n")
            tokens = (token for token in _TOKEN.finditer(text) if not token[0].startswith("/"))
            text = _spliced(text, 0, len(text), _splices(text, _parse(next(tokens), tokens), patch))
            if _is_object(result := text.replace("\n", line_end).encode("utf-8", "surrogateescape"), file):
                return result
    message = "has to change, but is not one whole JSON object. Mend or delete it."
    raise VsrtxError(message, file=file, code="broken-json")


def _is_object(data: bytes, file: str) -> bool:
    try:
        return isinstance(pyjson5.decode(data.decode("utf-8-sig", "replace"), maxdepth=JSON_DEPTH), dict)
    except (pyjson5.Json5Exception, ValueError):
        return isinstance(relaxed_json.loads(data, file), dict)


def _spliced(text: str, position: int, stop: int, splices: Iterator[_Splice]) -> str:
    pieces = []
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[position:start], new]
        position = max(position, end)
    return "".join([*pieces, text[position:stop]])


def _parse(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Value:
    if first[0] not in ("{", "["):
        return _Value(*first.span())
    members: list[_Member] = []
    last = first
    for last in tokens:
        if last[0] in ("}", "]"):
            break
        if last[0] == ",":
            members[-1].comma = last.start()
        elif first[0] == "[":
            members.append(_Member(last, _parse(last, tokens)))
        else:
            next(tokens)  # the colon
            members.append(_Member(last, _parse(next(tokens), tokens)))
    return _Value(first.start(), last.end(), members)


def _splices(text: str, whole: _Value, patch: Patch) -> Iterator[_Splice]:
    if text[whole.start] != "{":
        yield whole.start, whole.end, _written(patch, text, whole.start)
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
        elif isinstance(change, Items) and text[member.value.start] == "[":
            yield member.value.start, member.value.end, _relisted(text, member.value, change)
        elif isinstance(change, Renamed):
            yield *member.key.span(), json.dumps(change.key)
        elif change is not ...:
            written = _written(change, text, member.key.start(), member.name)
            yield member.value.start, member.value.end, _comments_in(text, member.value) + written
    present = {member.name for member in whole.members}
    last = whole.members[-1].key.start() if whole.members else whole.start
    added = [
        f"{json.dumps(key, ensure_ascii=False)}: {_written(change, text, last, key)}"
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


def _relisted(text: str, whole: _Value, items: Items) -> str:
    """An item moves with the comments above and beside it. Those of an item that goes stay, at the end."""
    members, gap = whole.members, _gap_between_members(text, whole)
    ends = [whole.start + 1, *((member.comma or member.value.end - 1) + 1 for member in members)]
    beside = [found[0] if (found := _COMMENT_TO_LINE_END.match(text, end, whole.end)) else "" for end in ends]
    starts = [end + len(comment) for end, comment in zip(ends, beside, strict=True)]
    above = [text[start : member.value.start] for start, member in zip(starts, members, strict=False)]
    between = [text[member.value.end : member.comma or member.value.end] for member in members]
    pieces = ["[", beside[0]]
    for (place, change), following in pairwise([*items, (None, None)]):
        comma = "," if following[1] is not None or (members and members[-1].comma) else ""
        if place is None:
            lead = gap if "\n" in gap or "//" not in pieces[-1] else "\n"
            pieces += [lead, laid_out(change, gap.strip("\n")) if "\n" in gap else json.dumps(change), comma, ""]
            continue
        value = members[place].value
        assert isinstance(change, Patch)
        lead = above[place] if "\n" in above[place] or "//" not in pieces[-1] else gap + above[place].lstrip()
        body = _spliced(text, value.start, value.end, _splices(text, value, change))
        pieces += [lead, body + between[place], comma, beside[place + 1]]
    for place in sorted(set(range(len(members))).difference(place for place, _ in items)):
        inside = _comments_in(text, members[place].value)
        if comments := (above[place] + inside + between[place] + beside[place + 1]).strip():
            pieces += [gap + comments]
    tail = text[starts[-1] : whole.end]
    return "".join([*pieces, "\n" if "//" in pieces[-1] and not tail.lstrip(" \t").startswith("\n") else "", tail])


def _removal(text: str, member: _Member) -> Iterator[_Splice]:
    start, end = member.key.start(), member.value.end
    if member.comma is not None:
        yield member.comma, member.comma + 1, ""
    before = re.search(r"\n[ \t]*\Z", text[max(0, start - 200) : start])
    alone_on_its_line = before and re.match(r",?[ \t]*\n", text[end : end + 200])
    yield start - (len(before[0]) if before and alone_on_its_line else 0), end, _comments_in(text, member.value)


def _comments_in(text: str, value: _Value) -> str:
    """They outlive the value."""
    tokens = (token[0] for token in _TOKEN.finditer(text, value.start, value.end))
    return "".join(token + ("\n" if token[1] == "/" else " ") for token in tokens if token.startswith("/"))


def _gap_between_members(text: str, whole: _Value) -> str:
    line_break = re.search(r"\n[ \t]*", text[whole.start : whole.end])
    return line_break[0] if line_break else " "


def _written(value: Any, text: str, position: int, key: str = "") -> str:
    """Indented as the line at `position` is."""
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return laid_out(_plain(value), line[: len(line) - len(line.lstrip(" \t"))], spread=key in ("rows", "steps"))


def _plain(value: Any) -> Any:
    if value is _NULL:
        return None
    if isinstance(value, Items):
        return [item for _, item in value]
    return {key: _plain(item) for key, item in value.items() if item is not None} if isinstance(value, Patch) else value
