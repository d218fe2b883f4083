"""Mods that are one .dll or .cs file. They have no assets, but others can depend on them.

Each names itself in a ModInfo attribute. Its own dependencies are taken to be the game alone.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ...problems import VsrtxError
from .containers import read_file
from .modinfo import BUILT_IN_MODS, ModInfo, ModType

_COMMENT = re.compile(rb'("(?:\\.|[^"\\\n])*"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_ATTRIBUTE = re.compile(
    rb'assembly\s*:[\w.\s]*?ModInfo(?:Attribute)?\s*\(\s*(?:name\s*:\s*)?"([^"]+)"(?:\s*,\s*(?:modID\s*:\s*)?"(\w+)")?'
    rb'((?:"(?:\\.|[^"\\])*"|[^")])*)'
)
_VERSION = re.compile(rb'\bVersion\s*=\s*"([^"]*)"')
# ECMA-335, II.23.3: a prolog, the name and the id with their lengths, then the count of the properties that follow.
_BLOB = re.compile(rb"\x01\x00(?=([\x01-\x7f]))")
_ID_AND_COUNT = re.compile(rb"(.)([a-z][a-z0-9]*)([\x00-\x0f])\x00", re.DOTALL)
_VERSION_PROPERTY = re.compile(rb"\x54\x0e\x07Version(.)(.{0,127})", re.DOTALL)


def bare_mods(folders: Collection[Path]) -> dict[Path, ModInfo]:
    """But for the game's own."""
    found = {}
    for pattern, read in (("*.[dD][lL][lL]", _in_assembly), ("*.[cC][sS]", _in_source)):
        for path in (path for folder in folders for path in folder.glob(pattern)):
            with suppress(VsrtxError):
                mod, version = (text.decode(errors="replace") for text in read(read_file(path)))
                if mod and mod not in BUILT_IN_MODS:
                    found[path] = ModInfo(mod, path.stem, version, ModType.CODE, {"game": ""})
    return found


def _in_source(data: bytes) -> tuple[bytes, bytes]:
    """The id and the version."""
    if not (found := _ATTRIBUTE.search(_COMMENT.sub(rb"\1", data))):
        return b"", b""
    version = _VERSION.search(found[3])
    return found[2] or re.sub(rb"[^a-z0-9]", b"", found[1].lower()), version[1] if version else b""


def _in_assembly(data: bytes) -> tuple[bytes, bytes]:
    """From the first attribute of two texts whose second is an id."""
    if b"ModInfoAttribute\0" not in data or (header := data.find(b"#Blob\0", root := data.find(b"BSJB"))) < 8:
        return b"", b""
    blobs = data[root + int.from_bytes(data[header - 8 : header - 4], "little") :]
    for blob in _BLOB.finditer(blobs):
        found = _ID_AND_COUNT.match(blobs, blob.end() + 1 + blob[1][0])
        if found and found[1][0] == len(found[2]):
            version = _VERSION_PROPERTY.search(blobs, found.end()) if found[3][0] else None
            return found[2], version[2][: version[1][0]] if version else b""
    return b"", b""
