"""Named finishes: ours in finishes.json, and the artist's own in files of the same form."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from ...files import write_atomically
from .. import json_values
from ..json_patching import Patch, patched
from . import documents
from .steps import VALUE_FIELDS, plain_name, read_fill

FINISHES_FILE = "finishes.json"


@dataclass(frozen=True)
class Finish:
    name: str
    label: str
    help: str
    values: dict[str, Any]  # as in a step


@cache
def built_in() -> dict[str, Finish]:
    """Stored recipes name these, so their values never change."""
    return _read_file(Path(__file__).with_name(FINISHES_FILE))


def load_finishes(*files: Path) -> dict[str, Finish]:
    """The built-in finishes, then those of each file that exists. A later one replaces an earlier of its name."""
    found = dict(built_in())
    for file in files:
        if file.exists():
            found |= _read_file(file)
    return found


def save_finish(file: Path, name: str, values: Mapping[str, Any], taken: Collection[str] = ()) -> str:
    """Adds a finish, and returns its name: with a number after it, if that one means something else already."""
    ((name, finish),) = read_finishes({name: values}).items()
    known = load_finishes(file)
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    name = next(one for one in names if (known[one].values == finish.values if one in known else one not in taken))
    if name not in known:
        entry = Patch({name: ({"help": finish.help} if finish.help else {}) | finish.values})
        data = documents.read_bytes(file) if file.exists() else b""
        new = documents.text({"recipe": 1, "finishes": dict(entry)})
        write_atomically(file, patched(data, Patch(finishes=entry), str(file)) if data else new)
    return name


def read_finishes(entries: Any) -> dict[str, Finish]:
    found = {}
    for label, entry in json_values.mapping("finishes", entries).items():
        name = plain_name(label) or json_values.refuse("a finish has no name. Give it one.")
        with json_values.within(f"finish {label!r}"):
            values = json_values.fields("the finish", entry, ("help", *VALUE_FIELDS), [])
            help_text = str(values.pop("help", ""))
            read_fill(values, {})
        found[name] = Finish(name, name.replace("-", " ").title(), help_text, values)
    return found


def values_by_name(finishes: Mapping[str, Finish]) -> dict[str, dict[str, Any]]:
    return {name: finish.values for name, finish in finishes.items()}


def _read_file(file: Path) -> dict[str, Finish]:
    with json_values.within(file=str(file)):
        document = documents.parse(documents.read_bytes(file), str(file), ("finishes",))
        return read_finishes(document.get("finishes"))
