"""Strict JSON, laid out so that it reads well and merges by the line."""

import json
from typing import Any

_LINE_LENGTH = 120
_SPREAD = ("steps", "rows", "finishes")

_line = json.JSONEncoder(ensure_ascii=False).encode


def laid_out(value: Any, indent: str = "", *, spread: bool = False) -> str:
    if not (isinstance(value, dict | list) and value):
        return _line(value)
    if not spread and '"rows": [' not in (line := _line(value)) and len(indent + line) <= _LINE_LENGTH:
        return line
    inner = indent + "  "
    if isinstance(value, list):
        if all(isinstance(item, str) for item in value):
            return f"[\n{inner}" + f",\n{inner}".join(map(_line, value)) + f"\n{indent}]"
        return "[\n" + ",\n".join(inner + laid_out(item, inner) for item in value) + f"\n{indent}]"
    lines = (f"{inner}{_line(key)}: {laid_out(item, inner, spread=key in _SPREAD)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
