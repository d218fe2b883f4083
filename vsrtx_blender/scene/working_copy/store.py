"""The .blend's working copy: every texture as it was loaded, and what its recipe makes of it, as exact bytes.

They are ID properties, so they follow undo and saving, and neither colour management nor a missing game folder can
touch them. The images that shaders read are only views of them.
"""

import hashlib
import json
import re
import secrets
from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

import bpy
import numpy as np

from ...contract.maps import MAP_KINDS, MapKind
from ...contract.material import Edit, Material
from ...game.formats.png import Pixels
from ...problems import Problem, VsrtxError

FORMAT = 2
EDITS, SET_ASIDE = "edits", "set_aside"  # the second holds the file's own work that a project differs from

_HOLDER = ".VSRTX Working Copy"  # the dot hides it from menus
_MARK = "vsrtx_format"
_IDENTITY = "vsrtx_identity"
_GENERATION = "vsrtx_generation"
_SECTIONS = ("sources", EDITS, SET_ASIDE, "pixels", "notes")
# The folders above a mod, or above a loose picture.
_PRIVATE_FOLDERS = re.compile(
    r"(?:^|(?<= in ))(?:[A-Za-z]:)?[\\/]"
    r"(?:.*?(?=[\\/][^\\/]+[\\/]assets[\\/][^\\/]+[\\/](?:textures|materials|compat))|.*(?=[\\/][^\\/]+\.png))",
    re.IGNORECASE,
)


def key_of(*parts: str | bytes) -> str:
    """A name short enough for an ID property."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode(errors="surrogatepass") if isinstance(part, str) else part)
    return digest.hexdigest()[:24]


def keep_source(material: Material) -> str:
    """Returns its key, which only an identical material shares."""
    facts = {
        "name": material.name,
        "scalars": material.scalars,
        "sources": material.sources,
        "dropped": material.dropped,
        "problems": [asdict(problem) for problem in material.problems],
        "mods": material.mods,
        "is_repaint": material.is_repaint,
    }
    record = _record(
        _shareable(facts), {kind: pixels for kind in MAP_KINDS if (pixels := material.map(kind)) is not None}
    )
    key = key_of(*record.values())
    if key not in (sources := _writable("sources")):
        sources[key] = record
    return key


def has_source(key: str) -> bool:
    return key in _readable("sources")


def source(key: str) -> Material:
    facts, maps = _contents(_readable("sources")[key])
    problems = tuple(Problem(**problem | {"texels": ()}) for problem in facts["problems"])
    rest = facts["scalars"], facts["sources"], tuple(facts["dropped"]), problems, facts.get("mods", {})
    return Material(facts["name"], maps["base"], maps.get("n"), maps.get("m"), *rest, facts.get("is_repaint", False))


def forget_sources(but: Collection[str]) -> None:
    """Those that edits were made on always stay."""
    records = [record for section in (EDITS, SET_ASIDE) for record in _readable(section).values()]
    needed = {*but, *(_facts(record)["source"] for record in records)}
    for key, record in list(_readable("sources").items()):
        if key not in needed:
            del _writable("sources")[key]
        elif "mods" not in (facts := _facts(record)):  # format 1 kept whole paths
            record["facts"] = json.dumps(_shareable(facts))


def write_edit(edit: Edit, source_key: str, notes: str = "") -> None:
    """`notes` is JSON that says how the edit was made."""
    facts = {"texture": edit.texture, "picture": edit.picture, "scalars": edit.scalars, "source": source_key}
    record = _record(facts | {"notes": notes}, edit.maps)
    _writable(EDITS)[key_of(edit.texture)] = record | {"texture": edit.texture, "version": touch()}


def read_edit(texture: str, section: str = EDITS) -> Edit | None:
    if (record := _readable(section).get(key_of(texture))) is None:
        return None
    facts, maps = _contents(record)
    return Edit(facts["texture"], facts["picture"], maps, facts["scalars"])


def edit_origin(texture: str, section: str = EDITS) -> tuple[str, str]:
    """The source key and the notes that an existing edit was written with."""
    facts = _facts(_readable(section)[key_of(texture)])
    return facts["source"], facts["notes"]


def notes_of(texture: str, section: str = EDITS) -> dict[str, Any] | None:
    """None for a texture with no edit."""
    record = _readable(section).get(key_of(texture))
    return None if record is None else dict(json.loads(_facts(record)["notes"] or "{}"))


def edit_version(texture: str) -> str:
    """Differs whenever the edit does."""
    record = _readable(EDITS).get(key_of(texture))
    return "" if record is None else str(record.get("version") or key_of(record["facts"]))


def edited_textures(section: str = EDITS) -> list[str]:
    return sorted(record.get("texture") or _facts(record)["texture"] for record in _readable(section).values())


def remove_edit(texture: str, section: str = EDITS) -> None:
    _writable(section).pop(key_of(texture), None)
    touch()


def move_edit(texture: str, origin: str, destination: str) -> None:
    _writable(destination)[key_of(texture)] = _writable(origin)[key_of(texture)].to_dict()
    remove_edit(texture, origin)


def read_pixels(name: str) -> bytes | None:
    """A PNG that a step of one of the file's own recipes names."""
    data: bytes | None = _readable("pixels").get(key_of(name))
    return data


def write_pixels(name: str, data: bytes) -> None:
    if key_of(name) not in (pixels := _writable("pixels")):
        pixels[key_of(name)] = data


def forget_pixels(but: Collection[str]) -> None:
    for key in set(_readable("pixels").keys()).difference(map(key_of, but)):
        del _writable("pixels")[key]


def touch() -> str:
    """Starts a new generation."""
    _writable(EDITS)
    _holder()[_GENERATION] = token = secrets.token_hex(8)
    return token


def generation() -> str:
    """Differs whenever any edit does, and goes back with undo."""
    holder = _holder()
    return "" if holder is None else str(holder.get(_GENERATION) or holder[_IDENTITY])


def note_for_undo() -> None:
    """In a paint mode, Blender 5.0's next undo step holds the rest of the file only if a datablock came or went."""
    if bpy.context.mode != "OBJECT":  # a removal looks through the whole file
        bpy.data.texts.remove(bpy.data.texts.new("VSRTX"))


def read_note(name: str, default: Any = None) -> Any:
    """Any JSON that belongs to the whole file."""
    text = _readable("notes").get(key_of(name))
    return default if text is None else json.loads(text)


def write_note(name: str, value: Any) -> None:
    _writable("notes")[key_of(name)] = json.dumps(value)


def identity() -> str:
    """Tells this working copy from another file's. Empty while there is none."""
    holder = _holder()
    return "" if holder is None else str(holder.get(_IDENTITY, ""))


def datablocks() -> set[bpy.types.ID]:
    """What a partial .blend must include to carry the working copy."""
    return set(filter(None, [_holder()]))


def _shareable(value: Any) -> Any:
    """A .blend is handed on, and must not tell where its author keeps things."""
    if isinstance(value, dict):
        return {key: _shareable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shareable(item) for item in value]
    return _PRIVATE_FOLDERS.sub("…", value) if isinstance(value, str) else value


def _record(facts: dict[str, Any], maps: Mapping[MapKind, Pixels]) -> dict[str, str | bytes]:
    shapes = {kind: pixels.shape for kind, pixels in maps.items()}
    record: dict[str, str | bytes] = {kind: pixels.tobytes() for kind, pixels in maps.items()}
    return record | {"facts": json.dumps(facts | {"shapes": shapes})}


def _facts(record: Any) -> Any:
    return json.loads(record["facts"])


def _contents(record: Any) -> tuple[Any, dict[MapKind, Pixels]]:
    facts = _facts(record)
    return facts, {
        kind: np.frombuffer(record[kind], np.uint8).reshape(shape) for kind, shape in facts["shapes"].items()
    }


def _holder() -> Any:
    holder = next((text for text in bpy.data.texts if text.get(_MARK) and not text.library), None)
    if holder is not None and holder[_MARK] > FORMAT:
        message = "was saved by a newer VSRTX. Update the add-on to work on it; it still renders as it is."
        raise VsrtxError(message, file=bpy.data.filepath, code="newer-format")
    return holder


def _readable(section: str) -> Any:
    """Creates nothing, so that a panel can read while it draws."""
    holder = _holder()
    return {} if holder is None else holder.get(section, {})


def _writable(section: str) -> Any:
    if (holder := _holder()) is None:
        holder = bpy.data.texts.new(_HOLDER)
        holder.write("VSRTX keeps your textures and edits in this datablock. Deleting it deletes them.\n")
        holder.use_fake_user = True
        holder[_IDENTITY] = secrets.token_hex(8)
    if holder.get(_MARK) != FORMAT:
        holder[_MARK] = FORMAT
        for name in _SECTIONS:
            if name not in holder:
                holder[name] = {}
    return holder[section]
