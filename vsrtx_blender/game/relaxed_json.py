"""The JSON dialect that the game reads."""

from typing import Any

import pyjson5

from .. import limits
from ..problems import VsrtxError


def loads(data: bytes, file: str) -> Any:
    try:
        return pyjson5.decode(data.decode("utf-8-sig", "replace"), maxdepth=limits.JSON_DEPTH)
    except pyjson5.Json5Exception as error:
        raise VsrtxError(f"is not valid JSON: {error.message}", file=file, code="broken-json") from error
