"""Recipe and finish files as text: read in the game's relaxed JSON, written strict with one step or row to a line."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyjson5

from ...game.formats import relaxed_json
from ...limits import JSON_DEPTH, MIB
from ...problems import VsrtxError
from .. import json_values

FORMAT = 1
MAX_RECIPE_BYTES = 512 * MIB  # every channel of the largest picture, painted texel by texel

_LINE_LENGTH = 120


def read_bytes(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_RECIPE_BYTES:
            message = f"is past the limit of {MAX_RECIPE_BYTES // MIB} MiB. Choose another file."
            raise VsrtxError(message, file=str(file), code="too-large")
        return file.read_bytes()
    except OSError as error:
        message = f"cannot be read ({error.strerror}). Check its name and permissions."
        raise VsrtxError(message, file=str(file), code="unreadable") from error


def parse(data: bytes, file: str, known: tuple[str, ...]) -> dict[str, Any]:
    """The fields of a file in a format that we know."""
    document = _loads(data, file)
    versions = (
        [value for key, value in document.items() if key.lower() == "recipe"] if isinstance(document, dict) else []
    )
    if not versions:
        message = f'is not a recipe. Begin it with {{"recipe": {FORMAT}, or move it out of the recipes\' folder.'
        raise VsrtxError(message, file=file, code="not-a-recipe")
    if json_values.whole("recipe", versions[0], 1, 1_000_000) > FORMAT:
        message = f"is in recipe format {versions[0]}, and this VSRTX reads up to {FORMAT}. Update VSRTX."
        raise VsrtxError(message, file=file, code="newer-recipe")
    return json_values.fields("the file", document, ("recipe", *known))


def _loads(data: bytes, file: str) -> Any:
    try:
        return pyjson5.decode(data.decode("utf-8-sig", "replace"), maxdepth=JSON_DEPTH)
    except pyjson5.Json5EOF:  # the game's reader forgives a lost last brace, and so whatever was lost with it
        message = "ends too early. It was cut off, or a closing bracket is missing."
        raise VsrtxError(message, file=file, code="broken-json") from None
    except (pyjson5.Json5Exception, ValueError):
        return relaxed_json.loads(data, file)  # which takes a little more, and names the line of what it cannot


def text(fields: Mapping[str, Any]) -> str:
    return _laid_out({"recipe": FORMAT, **fields}, "", spread=True) + "\n"


def _laid_out(value: Any, indent: str, spread: bool = False) -> str:
    line = json.dumps(value, ensure_ascii=False)
    if not (isinstance(value, dict | list) and value):
        return line
    if not spread and '"rows": [' not in line and len(indent + line) <= _LINE_LENGTH:
        return line
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{indent}]"
    lines = (
        f"{inner}{json.dumps(key, ensure_ascii=False)}: {_laid_out(item, inner, key in ('steps', 'rows', 'finishes'))}"
        for key, item in value.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
