"""The finishes on offer: ours, the artist's own library, and the project's."""

import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from ... import ADDON_ID
from ...authoring.recipes.finishes import FINISHES_FILE, Finish, built_in, load_finishes, save_finish
from ...authoring.recipes.swatches import swatch
from ...files import write_atomically
from ...problems import VsrtxError
from ...scene import project_link
from .. import session
from . import icons

_SWATCH = 96  # pixels
_finishes: dict[str, Finish] = {}
_items: list[tuple[str, str, str, int, int]] = []  # Blender needs these strings kept alive


def own_file() -> Path:
    """Beside Blender's preferences, since the add-on's own folder goes when it is uninstalled."""
    return Path(bpy.utils.user_resource("CONFIG"), "vsrtx", FINISHES_FILE)


def reload() -> None:
    try:
        _move_from_the_addons_folder()
        found = load_finishes(own_file())
    except VsrtxError as error:
        session.add_problems([error.as_problem()])
        found = dict(built_in())
    if link := project_link.opened():
        found |= link.project.finishes
    if found != _finishes:
        _finishes.clear()
        _finishes.update(found)
        forget()


def forget() -> None:
    _items.clear()


def add(name: str, values: dict[str, Any]) -> str:
    """To the library, and to the project if one is open. Returns the name that it got."""
    reload()
    taken = [other for other, finish in _finishes.items() if finish.values != values]
    name = save_finish(own_file(), name, values, taken)
    reload()
    finishes_for(name)
    return name


def finishes_for(name: str) -> dict[str, Finish]:
    """For a step that uses this one. A project takes its own copy first, so that colleagues have it."""
    if (link := project_link.opened()) and name in _finishes and name not in link.project.finishes:
        finish = _finishes[name]
        save_finish(link.project.folder / FINISHES_FILE, name, {"help": finish.help, **finish.values})
        link.project.refresh()
        reload()
    return _finishes


def number_of(name: str) -> int:
    """By name, so that a choice outlasts additions to the library. The default is 0."""
    return 0 if name == "stone" else zlib.crc32(name.encode()) % 0xFFFFFF + 1


def name_of(number: int) -> str:
    return next(name for name in _finishes if number_of(name) == number)


def finishes() -> dict[str, Finish]:
    return _finishes


def items(_: Any, __: Any) -> list[Any]:
    """Each with its swatch, which is lit when it is first asked for."""
    for name, finish in () if _items else _finishes.items():
        icon = 0 if bpy.app.background else icons.icon(f"finish {name}", repr(finish), partial(swatch, finish), _SWATCH)
        _items.append((name, finish.label, finish.help, icon, number_of(name)))
    return _items


def finish_step(name: str, kelvin: float, nits: float) -> dict[str, Any]:
    """A temperature and a brightness count only for a finish that has its own. Zero keeps that."""
    values = finishes_for(name)[name].values if name in _finishes else {}
    asked = {"kelvin": round(kelvin), "nits": float(f"{nits:.6g}")}
    return {"finish": name} | {key: value for key, value in asked.items() if value and values.get(key, value) != value}


def _move_from_the_addons_folder() -> None:
    """Where version 0.1 kept the library, whichever repository that was installed in."""
    with suppress(ValueError, OSError):  # installed with pip, or there is none
        if not own_file().exists():
            folder = Path(bpy.utils.extension_path_user(ADDON_ID))
            found = folder.parents[1].glob(f"*/{folder.name}/{FINISHES_FILE}")
            write_atomically(own_file(), max(found, key=lambda file: file.stat().st_mtime).read_bytes())
