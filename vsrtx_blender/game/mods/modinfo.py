"""What a mod says about itself in modinfo.json."""

import hashlib
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import count

from ...problems import VsrtxError
from ..formats import relaxed_json
from ..formats.fields import Fields

MODINFO = "modinfo.json"
BUILT_IN_MODS = frozenset({"game", "survival", "creative"})

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # no file can be named after one


class ModType(IntEnum):
    THEME = 0
    CONTENT = 1
    CODE = 2


@dataclass(frozen=True)
class ModInfo:
    id: str  # in lower case
    name: str
    version: str = ""
    type: ModType = ModType.CONTENT
    dependencies: dict[str, str] = field(default_factory=dict)  # id -> least version
    texture_size: int = 32
    given_id: str = ""  # where modinfo.json spells it otherwise than `id`

    @property
    def spelt_id(self) -> str:
        """What the game compares, with its case, when it looks for a dependency or a duplicate."""
        return self.given_id or self.id


def read_modinfo(data: bytes, file: str) -> ModInfo:
    info = Fields([relaxed_json.loads(data, file)])
    if not info:
        raise VsrtxError("should hold one object with the mod's type and name.", file=file, code="bad-modinfo")
    name, given = info.text("name"), info.text("modid")
    return ModInfo(
        given.lower() or re.sub("[^a-z0-9]", "", name.lower()),
        name,
        info.text("version"),
        info.choice("type", ModType.CONTENT),
        {mod.lower(): str(version or "") for mod, version in info.entries("dependencies").items()},
        info.integer("textureSize", ModInfo.texture_size),
        given if given != given.lower() else "",
    )


def is_valid_id(mod: str) -> bool:
    return re.fullmatch("[a-z][a-z0-9]*", mod) is not None


def id_for(name: str, taken: Collection[str] = ()) -> str:
    """A valid id. A name that Latin letters cannot spell ends in a digest of itself, so that it stays distinct."""
    name = unicodedata.normalize("NFC", name).lower()
    plain = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())
    stem = plain if plain[:1].isalpha() else f"materials{plain}"
    if not name.isascii() or (name.strip() and not plain):
        stem += hashlib.sha256(" ".join(name.split()).encode(errors="replace")).hexdigest()[:8]
    numbered = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(mod for mod in numbered if not (mod in taken or mod in BUILT_IN_MODS or _WINDOWS_DEVICE.fullmatch(mod)))


def version_key(version: str) -> tuple[int, ...]:
    """Orders versions as the game does: 1.2.0-dev.1, 1.2.0-pre.1, 1.2.0-rc.1, 1.2.0."""
    release, _, preview = version.lower().partition("-")
    numbers = [*map(int, re.findall(r"\d{1,9}", release)), 0, 0, 0][:3]
    stage = {"": 3, "rc": 2, "pre": 1}.get(preview.partition(".")[0], 0)
    return (*numbers, stage, *map(int, re.findall(r"\d{1,9}", preview)))
