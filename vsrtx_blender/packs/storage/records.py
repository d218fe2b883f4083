"""What we wrote into a pack and what it was made for. It sits beside modinfo.json, where the game never looks."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

from ...contract.maps import MapKind, map_location
from ...contract.scalars import Scalars
from ...game.formats import relaxed_json
from ...game.formats.png import Pixels
from ...game.formats.textures import picture_location
from ...game.mods.origins import Origin
from ...problems import VsrtxError
from .files import PackFiles

RECORDS_FILE = "vsrtx-pack.json"
FORMAT = 1

_SEGMENT = r'(?!\.\.?(?:[/:]|$))[^\x00-\x1f/\\:*?"<>|A-Z]+'
_PLAIN_TEXTURE = re.compile(f"{_SEGMENT}:{_SEGMENT}(?:/{_SEGMENT})*")


@dataclass(slots=True)
class Record:
    picture: str = ""  # fingerprint of the picture that the work was made for
    size: list[int] = field(default_factory=list)  # width, height
    holes: bool = False  # some of that picture is transparent
    repaints: bool = False  # our base replaces another origin's
    draft: bool = False
    baked_normals: str = ""  # digests of the two halves of the _n, as of the last bake
    baked_height: str = ""
    files: dict[str, str] = field(default_factory=dict)  # map kind -> digest of the file that we wrote
    pattern: str = ""  # of our rule, where that is not the texture's own path
    scalars: Scalars = field(default_factory=dict)  # in our rule
    amended: Scalars = field(default_factory=dict)  # what we changed in a hand-written rule
    inherited: Scalars = field(default_factory=dict)  # from other origins, for checks made without them
    after: list[str] = field(default_factory=list)  # mods that must load first
    after_theme: bool = False

    def as_text(self) -> str:
        return json.dumps({name: value for name in _FIELD_TYPES if (value := getattr(self, name))})

    def bake_is_stale(self, n: Pixels) -> bool:
        normals, height = bake_digests(n)
        return normals == self.baked_normals and height != self.baked_height


_FIELD_TYPES = {name: type(getattr(Record(), name)) for name in Record.__dataclass_fields__}


@dataclass
class Records:
    name: str = ""  # the pack's, if the artist gave one
    files: dict[str, str] = field(default_factory=dict)  # modinfo.json and our material files -> digest
    textures: dict[str, Record] = field(default_factory=dict)

    def as_bytes(self) -> bytes:
        """One line a texture, so that it merges well under version control."""
        head = json.dumps({"format": FORMAT, "name": self.name, "files": dict(sorted(self.files.items()))}, indent=2)
        lines = (f"    {json.dumps(name)}: {self.textures[name].as_text()}" for name in sorted(self.textures))
        return (head.removesuffix("\n}") + ',\n  "textures": {\n' + ",\n".join(lines) + "\n  }\n}\n").encode()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def bake_digests(n: Pixels) -> tuple[str, str]:
    return digest(n[..., :3].tobytes()), digest(n[..., 3].tobytes())


def check_name(texture: str) -> None:
    """Names come from other people's files, and become paths."""
    if not _PLAIN_TEXTURE.fullmatch(texture):
        message = "cannot be a file's name in a pack. Use lower case, and only letters, digits, - and _."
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
    return _parse(data, str(origin.path / RECORDS_FILE))


def records_in(files: PackFiles) -> Records:
    data = files.read(RECORDS_FILE)
    return Records() if data is None else _parse(data, files.shown(RECORDS_FILE))


def _parse(data: bytes, file: str) -> Records:
    try:
        document = relaxed_json.loads(data, file)
        if document["format"] > FORMAT:
            raise VsrtxError("was written by a newer VSRTX. Update yours.", file=file, code="newer-format")
        textures = {name: _record(fields) for name, fields in document["textures"].items()}
        return Records(str(document["name"]), dict(document["files"].items()), textures)
    except (KeyError, TypeError, AttributeError) as error:
        message = "is damaged. Restore it, or delete it, after which the pack's files count as hand-written."
        raise VsrtxError(message, file=file, code="damaged-records") from error


def _record(fields: dict[str, Any]) -> Record:
    if any(type(value) is not _FIELD_TYPES[name] for name, value in fields.items()):
        raise TypeError(fields)
    record = Record(**fields)
    if [type(side) for side in record.size] != [int, int] or not all(isinstance(mod, str) for mod in record.after):
        raise TypeError(fields)
    return record
