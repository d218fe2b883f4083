"""The words by which a type's block class is known, in lower case.

They are `class:NAME`, `entity:NAME` for a block entity or one of its behaviours, `behaviour:NAME`, `attribute:KEY`
and `field:KEY`.
"""

from collections.abc import Iterator
from typing import Any

from ..formats.fields import Fields
from ..mods.assets import Assets
from .catalogue import TYPE_FOLDERS, Catalogue, ObjectType

_NAMED = {"class": "class", "entityclass": "entity"}
_LISTED = {"behaviors": "behaviour", "entitybehaviors": "entity"}


def names_of(fields: Fields) -> set[str]:
    """Of one variant: its classes and behaviours."""
    names = {f"{prefix}:{fields.text(key).lower()}" for key, prefix in _NAMED.items() if fields.text(key)}
    listed = ((prefix, entry) for key, prefix in _LISTED.items() for entry in fields.children(key))
    return names | {f"{prefix}:{entry.text('name').lower()}" for prefix, entry in listed}


def traits_of(found: ObjectType) -> frozenset[str]:
    """All that any of its variants can have, which spares resolving each variant of a plain type."""
    known = found.assets.derived(_known)
    if found not in known:
        known[found] = frozenset(_traits(found.document))
    return known[found]


def reading_all_types(assets: Assets) -> Iterator[None]:
    """In short steps. Else the first class that looks through all types would read them in one."""
    catalogue = assets.derived(Catalogue)
    for kind in TYPE_FOLDERS:
        yield from catalogue.read_in_steps(kind)
    for kind in TYPE_FOLDERS:
        for found in catalogue.types(kind):
            _ = found.variants, traits_of(found)
            yield


def _known(_: Assets) -> dict[ObjectType, frozenset[str]]:
    return {}


def _traits(document: dict[str, Any]) -> Iterator[str]:
    for key, value in _cases(document):
        yield f"field:{key}"
        if key in _NAMED:
            yield f"{_NAMED[key]}:{value}".lower()
        elif key in _LISTED and isinstance(value, list):
            names = (name for entry in value for inner, name in _cases(entry) if inner == "name")
            yield from (f"{_LISTED[key]}:{name}".lower() for name in names)
        elif key == "attributes" and isinstance(value, dict):
            yield from (f"attribute:{inner.lower().removesuffix('bytype')}" for inner in value)


def _cases(layer: Any) -> Iterator[tuple[str, Any]]:
    for key, value in layer.items() if isinstance(layer, dict) else ():
        stem = key.lower().removesuffix("bytype")
        for case in value.values() if len(stem) < len(key) and isinstance(value, dict) else [value]:
            yield stem, case
