"""Recipe, finish and project files as text: read as JSON5, written strict with one step or row to a line."""

import codecs
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyjson5

from ...game.formats import relaxed_json
from ...limits import JSON_DEPTH, MIB
from ...problems import VsrtxError
from .. import json_values
from ..json_layout import laid_out
from ..json_patching import difference, patched

FORMAT = 2
MAX_RECIPE_BYTES = 512 * MIB  # every channel of the largest picture, painted texel by texel

CONFLICT_MARK = re.compile(rb"^<{7}(?: |\r?$)", re.MULTILINE)


def read_bytes(file: Path | str) -> bytes:
    try:
        with open(file, "rb", buffering=0) as stream:  # noqa: PTH123 - Path doubles the cost of a small file
            if os.fstat(stream.fileno()).st_size > MAX_RECIPE_BYTES:
                message = f"is past the limit of {MAX_RECIPE_BYTES // MIB} MiB. Choose another file."
                raise VsrtxError(message, file=str(file), code="too-large")
            return stream.readall()
    except OSError as error:
        message = f"cannot be read ({error.strerror}). Check its name and permissions."
        raise VsrtxError(message, file=str(file), code="unreadable") from error


def parse(data: bytes, file: str, known: tuple[str, ...], unknown: list[str] | None = None) -> dict[str, Any]:
    """The fields of a file in a format that we know."""
    document = loads(data, file)
    versions = (
        [value for key, value in document.items() if key.lower() == "recipe"] if isinstance(document, dict) else []
    )
    if not versions:
        message = f'is not a recipe. Begin it with {{"recipe": {FORMAT}, or move it out of the recipes\' folder.'
        raise VsrtxError(message, file=file, code="not-a-recipe")
    if json_values.whole("recipe", versions[0], 1, 1_000_000) > FORMAT:
        message = f"is in recipe format {versions[0]}, and this VSRTX reads up to {FORMAT}. Update VSRTX."
        raise VsrtxError(message, file=file, code="newer-recipe")
    return json_values.fields("the file", document, ("recipe", *known), [] if unknown is None else unknown)


def loads(data: bytes, file: str) -> Any:
    if b"<<<<<<<" in data and CONFLICT_MARK.search(data):
        message = "holds two versions from a merge. Choose one in a text editor or, for a recipe, under Conflicts."
        raise VsrtxError(message, file=file, code="merge-conflict")
    try:
        return pyjson5.decode(data.removeprefix(codecs.BOM_UTF8).decode(errors="replace"), maxdepth=JSON_DEPTH)
    except pyjson5.Json5EOF:  # the game's reader forgives a lost last brace, and so whatever was lost with it
        message = "ends too early. It was cut off, or a closing bracket is missing."
        raise VsrtxError(message, file=file, code="broken-json") from None
    except (pyjson5.Json5Exception, ValueError):
        return relaxed_json.loads(data, file)  # which takes a little more, and names the line of what it cannot


def text(fields: Mapping[str, Any]) -> bytes:
    return (laid_out(dict(fields), spread=True) + "\n").encode()


def rewritten(data: bytes, before: Mapping[str, Any], after: Mapping[str, Any], file: str) -> bytes:
    """`data`, which means `before`, changed to mean `after`. Comments, order and other keys stay."""
    return text(after) if data == text(before) else patched(data, difference(before, after), file)
