"""What a mod says about itself in modinfo.json."""

import re
from dataclasses import dataclass, field
from enum import IntEnum

from ...problems import VsrtxError
from ..formats import relaxed_json
from ..formats.fields import Fields

BUILT_IN_MODS = frozenset({"game", "survival", "creative"})


class ModType(IntEnum):
    THEME = 0
    CONTENT = 1
    CODE = 2


@dataclass(frozen=True)
class ModInfo:
    id: str
    name: str
    version: str = ""
    type: ModType = ModType.CONTENT
    dependencies: dict[str, str] = field(default_factory=dict)  # id -> least version


def read_modinfo(data: bytes, file: str) -> ModInfo:
    info = Fields([relaxed_json.loads(data, file)])
    if not info:
        raise VsrtxError("should hold one object with the mod's type and name.", file=file, code="bad-modinfo")
    name = info.text("name")
    return ModInfo(
        info.text("modid").lower() or re.sub("[^a-z0-9]", "", name.lower()),
        name,
        info.text("version"),
        info.choice("type", ModType.CONTENT),
        {mod.lower(): str(version or "") for mod, version in info.entries("dependencies").items()},
    )


def version_key(version: str) -> tuple[int, ...]:
    """Orders versions as the game does: 1.2.0-dev.1, 1.2.0-pre.1, 1.2.0-rc.1, 1.2.0."""
    release, _, preview = version.lower().partition("-")
    numbers = [*map(int, re.findall(r"\d{1,9}", release)), 0, 0, 0][:3]
    stage = {"": 3, "rc": 2, "pre": 1}.get(preview.partition(".")[0], 0)
    return (*numbers, stage, *map(int, re.findall(r"\d{1,9}", preview)))
