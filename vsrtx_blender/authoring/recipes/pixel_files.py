"""The PNGs beside a recipe, which hold the pixels that would not be readable as rows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from ...game.formats import png
from .. import json_values

PixelFiles = Mapping[str, bytes]  # by name

_PLAIN_NAME = re.compile(r'[^\x00-\x1f<>:"/\\|?*]+\.png', re.IGNORECASE)
_GENERATED_NAME = re.compile(r".*-[0-9a-f]{10}\.png")


def new_file(texture: str, role: str, pixels: png.Pixels) -> tuple[str, bytes]:
    """Named after its content, so that two people's files never collide in a merge."""
    stem = re.sub(r"[^a-z0-9-]", "_", texture.rpartition("/")[2].rpartition(":")[2])[:40]
    return f"{stem}-{role}-{png.fingerprint(pixels)[:10]}.png", png.encode(pixels)


def is_generated(name: str) -> bool:
    """Any other was put there by the artist."""
    return bool(_GENERATED_NAME.fullmatch(name))


def names_in(steps: Iterable[Any]) -> Iterator[str]:
    for step in steps:
        for key, value in step.items() if isinstance(step, dict) else ():
            if key.lower() in ("file", "maps"):
                names = value.values() if isinstance(value, dict) else [value]
                yield from (name for name in names if isinstance(name, str) and _PLAIN_NAME.fullmatch(name))


def read(field: str, name: Any, files: PixelFiles) -> png.Png:
    if not (isinstance(name, str) and _PLAIN_NAME.fullmatch(name)):
        json_values.wrong(field, name, "the name of a PNG beside the recipe")
    if name not in files:
        json_values.refuse(f"{name} is not beside the recipe. Put it back, or have its author commit it.")
    with json_values.within(name):
        return _decoded(files[name])


@lru_cache(maxsize=16)
def _decoded(data: bytes) -> png.Png:
    file = png.decode(data, "")
    file.pixels.flags.writeable = False
    return file
