"""The JSON dialect that the game reads, which is Newtonsoft.Json's."""

import json
import re
from contextlib import suppress
from typing import Any

import pyjson5

from ... import limits
from ...problems import VsrtxError
from . import strict_json
from .signatures import named_kind

_Pairs = list[tuple[str, Any]]
_LEADING_ZERO = re.compile(r"0(?<![\w.\"']0)\d")
_LEADING_PLUS = re.compile(r"\+(?<![eE]\+)[\d.]")
# Blender and the terminal refuse a NUL, and half of a surrogate pair.
_UNPRINTABLE = re.compile(r"(?P<whole>\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..|\\u0000|\0", re.IGNORECASE)
_ODD_ESCAPE = re.compile(r"""\\[^"'/bfnrtu]""")


def loads(data: bytes, file: str, *, accumulate: bool = False) -> Any:
    """None for a file of only comments. With `accumulate`, as in shapes, a repeated key adds to the earlier one."""
    text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
    if "\\u" in text or "\0" in text:
        text = _UNPRINTABLE.sub(lambda found: found["whole"] or "\ufffd", text)
    join = _accumulated if accumulate else _last_wins
    # Respelling reads everything, but takes 14 times as long as the library on the game's shapes.
    with suppress(pyjson5.Json5Exception, ValueError, OverflowError):
        document = pyjson5.decode(text, maxdepth=limits.JSON_DEPTH)
        if _means_the_same_in_json5(text, document):
            return document
        return json.loads(text, object_pairs_hook=join)  # A schematic's Ascii85 always looks suspect.
    strict = strict_json.rewritten(text, file)
    try:
        return json.loads(strict, strict=False, object_pairs_hook=join) if strict.strip() else None
    except ValueError as error:
        raise VsrtxError(_explained(error, data, text), file=file, code="broken-json") from error


def _means_the_same_in_json5(text: str, document: Any) -> bool:
    """The dialects differ on escapes, octal, plus signs and repeated keys. A dropped key takes its colon along."""
    if _ODD_ESCAPE.search(text.replace("\\\\", "")) or _LEADING_ZERO.search(text) or _LEADING_PLUS.search(text):
        return False
    return pyjson5.encode(document).count(":") == text.count(":")


def _last_wins(pairs: _Pairs) -> dict[str, Any]:
    """The later value also takes the later place, which decides ByType."""
    record: dict[str, Any] = {}
    for key, value in pairs:
        record.pop(key, None)
        record[key] = value
    return record


def _accumulated(pairs: _Pairs) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        earlier = record.get(key)
        record[key] = earlier | value if isinstance(earlier, dict) and isinstance(value, dict) else value
    return record


def _explained(error: ValueError, data: bytes, text: str) -> str:
    if kind := named_kind(data):
        return f"is {kind}, not JSON. Replace it, or give it its proper extension."
    if not isinstance(error, json.JSONDecodeError):
        return "is not valid JSON: it holds a number with thousands of digits. Shorten it."
    line = text.split("\n")[error.lineno - 1].strip()
    near = f" ({line!r})" if 0 < len(line) <= 80 else ""
    return f"is not valid JSON at line {error.lineno}{near}: {strict_json.cause(error)}"
