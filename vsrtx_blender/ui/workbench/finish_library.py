"""The finishes on offer: ours, then the artist's own file."""

import zlib
from pathlib import Path
from typing import Any

import bpy

from ... import ADDON_ID
from ...authoring.recipes.finishes import FINISHES_FILE, Finish, built_in, load_finishes
from ...problems import VsrtxError
from .. import session

_finishes: dict[str, Finish] = {}
_items: list[tuple[str, str, str, int]] = []  # Blender needs these strings kept alive


def own_file() -> Path:
    try:
        return Path(bpy.utils.extension_path_user(ADDON_ID)) / FINISHES_FILE
    except ValueError:  # installed with pip
        return Path(bpy.utils.user_resource("CONFIG"), "vsrtx", FINISHES_FILE)


def reload() -> None:
    try:
        found = load_finishes(own_file())
    except VsrtxError as error:
        session.show_problems([error.as_problem()])
        found = built_in()
    _finishes.clear()
    _finishes.update(found)
    _items[:] = [(name, finish.label, finish.help, _number(name)) for name, finish in found.items()]


def _number(name: str) -> int:
    """By name, so that a choice outlasts additions to the library. The default is 0."""
    return 0 if name == "stone" else zlib.crc32(name.encode()) % 0xFFFFFF + 1


def finishes() -> dict[str, Finish]:
    return _finishes


def items(_: Any, __: Any) -> list[tuple[str, str, str, int]]:
    return _items


def finish_step(name: str, kelvin: float, nits: float) -> dict[str, Any]:
    """A temperature and a brightness count only for a finish that has its own. Zero keeps that."""
    values = _finishes[name].values if name in _finishes else {}
    asked = {"kelvin": round(kelvin), "nits": float(f"{nits:.6g}")}
    return {"finish": name} | {key: value for key, value in asked.items() if value and values.get(key, value) != value}
