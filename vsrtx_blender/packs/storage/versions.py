"""Names for what a map or a field holds. A map goes by its pixels, since PNG encoders differ."""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from ...contract.maps import MapKind, map_pixels
from ...files import digest
from ...game.formats import png
from ...problems import VsrtxError
from .records import Record


def version_of(name: str, value: Any) -> str:
    """Of a map's pixels, or a field's value."""
    if isinstance(value, np.ndarray):
        return png.fingerprint(value)
    return _version_of_field(name, json.dumps(value))


@lru_cache(maxsize=256)
def _version_of_field(name: str, text: str) -> str:
    return digest(json.dumps([name, json.loads(text, parse_int=float)], sort_keys=True).encode())


def decoded(data: bytes, kind: MapKind) -> png.Pixels | None:
    with suppress(VsrtxError):
        return map_pixels(png.decode(data, ""), kind)
    return None


def matches_record(record: Record, kind: MapKind, data: bytes, pixels: png.Pixels | None = None) -> bool:
    """Whether a file is still the one that was recorded, or what a power cut left of it."""
    if kind not in record.files:
        return False
    if record.files[kind] == digest(data) or not data.strip(b"\0"):
        return True
    pixels = decoded(data, kind) if pixels is None else pixels
    return pixels is not None and png.fingerprint(pixels) == record.files[kind]
