"""The .blend's working copy: every texture as it was loaded, and every edit, as exact bytes.

They are ID properties, so they follow undo and saving, and neither colour management nor a missing game folder can
touch them. The images that shaders read are only views of them.
"""

import hashlib
import json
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

FORMAT = 1

_HOLDER = ".VSRTX Working Copy"  # the dot hides it from menus
_MARK = "vsrtx_format"
_IDENTITY = "vsrtx_identity"
_SECTIONS = ("sources", "edits", "notes")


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
    }
    record = _record(facts, {kind: pixels for kind in MAP_KINDS if (pixels := material.map(kind)) is not None})
    key = key_of(*record.values())
    if key not in (sources := _writable("sources")):
        sources[key] = record
    return key


def has_source(key: str) -> bool:
    return key in _readable("sources")


def source(key: str) -> Material:
    facts, maps = _contents(_readable("sources")[key])
    problems = tuple(Problem(**problem | {"texels": ()}) for problem in facts["problems"])
    rest = facts["scalars"], facts["sources"], tuple(facts["dropped"]), problems
    return Material(facts["name"], maps["base"], maps.get("n"), maps.get("m"), *rest)


def forget_sources(but: Collection[str]) -> None:
    """Those that edits were made on always stay."""
    needed = {*but, *(_facts(record)["source"] for record in _readable("edits").values())}
    for key in set(_readable("sources").keys()) - needed:
        del _writable("sources")[key]


def write_edit(edit: Edit, source_key: str, notes: str = "") -> None:
    """`notes` is how the edit was made, kept for whoever made it."""
    facts = {"texture": edit.texture, "picture": edit.picture, "scalars": edit.scalars}
    _writable("edits")[key_of(edit.texture)] = _record(facts | {"source": source_key, "notes": notes}, edit.maps)


def read_edit(texture: str) -> Edit | None:
    if (record := _readable("edits").get(key_of(texture))) is None:
        return None
    facts, maps = _contents(record)
    return Edit(facts["texture"], facts["picture"], maps, facts["scalars"])


def edit_origin(texture: str) -> tuple[str, str]:
    """The source key and the notes that an existing edit was written with."""
    facts = _facts(_readable("edits")[key_of(texture)])
    return facts["source"], facts["notes"]


def edited_textures() -> list[str]:
    return sorted(_facts(record)["texture"] for record in _readable("edits").values())


def remove_edit(texture: str) -> None:
    _writable("edits").pop(key_of(texture), None)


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
    return {} if holder is None else holder[section]


def _writable(section: str) -> Any:
    if (holder := _holder()) is None:
        holder = bpy.data.texts.new(_HOLDER)
        holder.write("VSRTX keeps your textures and edits in this datablock. Deleting it deletes them.\n")
        holder.use_fake_user = True
        holder[_MARK], holder[_IDENTITY] = FORMAT, secrets.token_hex(8)
        for name in _SECTIONS:
            holder[name] = {}
    return holder[section]
