"""What wrote each file of a pack, and what for. It sits beside modinfo.json, where the game never looks."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from ...contract.maps import MapKind, map_location
from ...contract.scalars import Scalars
from ...files import digest
from ...game.formats import relaxed_json
from ...game.formats.png import Pixels
from ...game.formats.textures import picture_location
from ...game.mods.modinfo import ModInfo, read_modinfo
from ...game.mods.origins import Origin
from ...problems import VsrtxError
from .files import PackFiles

RECORDS_FILE = "vsrtx-pack.json"
ORIGINALS = "vsrtx-originals"  # in a mod that is its own pack: its files that we replaced
FORMAT = 2

EXPORT, RECIPES = "export", "recipes"  # writers. Format 1 names none

_SEGMENT = r'(?!\.\.?(?:[/:]|$))[^\x00-\x1f/\\:*?"<>|A-Z]+'
_PLAIN_TEXTURE = re.compile(f"{_SEGMENT}:{_SEGMENT}(?:/{_SEGMENT})*")
_NOT_ON_WINDOWS = re.compile(r"(?:^|(?<=/))(?:(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.[^/]*)?|[^/]*[. ])(?=/|$)")
_TEXTURES_BEGIN, _TEXTURES_END = ',\n  "textures": {\n    ', "\n  }\n}\n"
_BETWEEN_TEXTURES = ",\n    "


@dataclass(frozen=True)
class Record:
    picture: str = ""  # fingerprint of the picture that the work was made for
    size: list[int] = field(default_factory=list)  # width, height
    holes: bool = False  # some of that picture is transparent
    repaints: bool = False  # our base replaces another origin's
    draft: bool = False
    baked_normals: str = ""  # digests of the two halves of the _n, as of the last bake
    baked_height: str = ""
    files: dict[str, str] = field(default_factory=dict)  # map kind -> fingerprint; in format 1, its file's digest
    pattern: str = ""  # of our rule, where that is not the texture's own path
    scalars: Scalars = field(default_factory=dict)  # in our rule
    amended: Scalars = field(default_factory=dict)  # what we changed in a hand-written rule
    unamended: Scalars = field(default_factory=dict)  # what that rule said before
    inherited: Scalars = field(default_factory=dict)  # from other origins, for checks made without them
    after: list[str] = field(default_factory=list)  # mods that must load first
    after_theme: bool = False
    by: dict[str, str] = field(default_factory=dict)  # map kind or field -> its writer
    recipes: list[str] = field(default_factory=list)  # the files in the project that it was built from

    @cached_property
    def text(self) -> str:
        return json.dumps({name: value for name in _FIELD_TYPES if (value := getattr(self, name))})

    def bake_is_stale(self, n: Pixels) -> bool:
        normals, height = bake_digests(n)
        return normals == self.baked_normals and height != self.baked_height


_FIELD_TYPES = {name: type(getattr(Record(), name)) for name in Record.__dataclass_fields__}


@dataclass
class Records:
    name: str = ""  # the pack's, if the artist gave one
    files: dict[str, str] = field(default_factory=dict)  # modinfo.json and our material files -> `text_digest`
    textures: dict[str, Record] = field(default_factory=dict)
    mods: dict[str, ModInfo] = field(default_factory=dict)  # by id; see `unusual_mods`

    def as_bytes(self) -> bytes:
        """One line a texture, so that it merges well under version control."""
        fields = {"format": FORMAT, "name": self.name, "files": dict(sorted(self.files.items()))}
        head = json.dumps(fields | ({"mods": [*map(_mod_fields, self.mods.values())]} if self.mods else {}), indent=2)
        lines = (f"{json.dumps(name)}: {self.textures[name].text}" for name in sorted(self.textures))
        return (head.removesuffix("\n}") + _TEXTURES_BEGIN + _BETWEEN_TEXTURES.join(lines) + _TEXTURES_END).encode()


def _mod_fields(mod: ModInfo) -> dict[str, Any]:
    """As in its modinfo.json, but only what decides how to load after it."""
    fields = {"modid": mod.spelt_id, "type": mod.type.name.lower(), "textureSize": mod.texture_size}
    return fields | {"dependencies": dict.fromkeys(mod.dependencies, "*")}


def text_digest(data: bytes | None) -> str:
    """The same after git or an editor has changed the line ends."""
    return digest(plain_text(data or b""))


def plain_text(data: bytes) -> bytes:
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def bake_digests(n: Pixels) -> tuple[str, str]:
    return digest(n.take((0, 1, 2), -1).tobytes()), digest(n[..., 3].tobytes())


def check_name(texture: str) -> None:
    """Names come from other people's files, and become paths."""
    if not _PLAIN_TEXTURE.fullmatch(texture):
        message = "cannot be a file's name in a pack. Use lower case, and only letters, digits, - and _."
        raise VsrtxError(message, file=texture, code="bad-name")


def check_paths(texture: str, paths: Iterable[str]) -> None:
    """Of a texture's files. On every system, since a pack is shared."""
    for found in filter(None, map(_NOT_ON_WINDOWS.search, paths)):
        message = f"needs a file or folder named {found[0]!r}, which Windows cannot hold. Rename it."
        raise VsrtxError(message, file=texture, code="bad-name")


def location_of(texture: str, kind: MapKind) -> str:
    return picture_location(texture) if kind == "base" else map_location(texture, kind)


def path_in_pack(location: str) -> str:
    return "assets/" + location.replace(":", "/", 1)


def read_records(origin: Origin) -> Records:
    """Empty for an origin that we did not write."""
    try:
        data = origin.read_member(RECORDS_FILE)
    except (OSError, KeyError, VsrtxError):
        return Records()
    return _parse(data, str(origin.path / RECORDS_FILE)) if data else Records()


def records_or_none(origin: Origin) -> Records:
    """The validator reports damaged ones."""
    try:
        return read_records(origin)
    except VsrtxError:
        return Records()


def records_in(files: PackFiles) -> Records:
    data = files.read(RECORDS_FILE)
    return Records() if data is None else _parse(data, files.shown(RECORDS_FILE))


def _parse(data: bytes, file: str) -> Records:
    try:
        document, textures = _by_line(plain_text(data)) or _whole(data, file)
        mods = [read_modinfo(json.dumps(fields).encode(), file) for fields in document.get("mods", ())]
        return Records(str(document["name"]), dict(document["files"].items()), textures, {mod.id: mod for mod in mods})
    except (KeyError, TypeError, AttributeError) as error:
        message = "is damaged. Restore it, or delete it, after which the pack's files count as hand-written."
        raise VsrtxError(message, file=file, code="damaged-records") from error


def _whole(data: bytes, file: str) -> tuple[Any, dict[str, Record]]:
    if b"\n<<<<<<< " in data:
        message = "holds two versions from a merge. Take either side for the whole pack, then build again."
        raise VsrtxError(message, file=file, code="damaged-records")
    document = relaxed_json.loads(data, file)
    if document["format"] > FORMAT:
        raise VsrtxError("was written by a newer VSRTX. Update yours.", file=file, code="newer-format")
    return document, {name: _record(fields) for name, fields in document["textures"].items()}


def _by_line(data: bytes) -> tuple[Any, dict[str, Record]] | None:
    """A file in our own layout. A rebuild that is watching then reads only the lines that are new."""
    try:
        head, _, lines = data.decode().partition(_TEXTURES_BEGIN)
        document = json.loads(head + "}")
        known = document["format"] == FORMAT and lines.endswith(_TEXTURES_END)
        return (
            (document, dict(map(_line, lines.removesuffix(_TEXTURES_END).split(_BETWEEN_TEXTURES)))) if known else None
        )
    except (ValueError, TypeError, RecursionError):
        return None


@lru_cache(maxsize=40_000)
def _line(text: str) -> tuple[str, Record]:
    ((name, fields),) = json.loads(f"{{{text}}}").items()
    record = _record(fields)
    vars(record)["text"] = text[text.index('": {') + 3 :]
    return name, record


def _record(fields: dict[str, Any]) -> Record:
    if [type(value) for value in fields.values()] != [_FIELD_TYPES[name] for name in fields]:
        raise TypeError(fields)
    record = Record(**fields)
    names = (*record.after, *record.recipes, *record.by.values(), *record.files.values())
    if [type(side) for side in record.size] != [int, int] or set(map(type, names)) - {str}:
        raise TypeError(fields)
    return record
