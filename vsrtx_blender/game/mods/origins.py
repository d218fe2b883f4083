"""An origin is one place that assets come from: a game install, a mod folder or a mod zip."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ...files import SAMPLE_MOD
from ...problems import Problem, VsrtxError
from ..formats.locations import GAME
from .containers import Container, Folder, Zip
from .modinfo import ModInfo, ModType, read_modinfo

GAME_FOLDERS = ("game", "creative", "survival")
_NOT_FOR_THEMES = ("blocktypes", "itemtypes", "entities", "worldproperties", "recipes", "worldgen", "compatibility")


@dataclass(eq=False)
class Origin:
    path: Path
    members: dict[str, str] = field(repr=False)  # lower-case location -> its path inside the origin
    read_member: Callable[[str], bytes] = field(repr=False)
    is_game: bool = False
    info: ModInfo | None = None
    problems: list[Problem] = field(default_factory=list, repr=False)
    changed: Callable[[bool], bool] = field(default=lambda _: False, repr=False)  # on disk by now; see `Watch.changed`
    replaced: dict[str, list[str]] = field(default_factory=dict, repr=False)  # members that lost their location
    is_loose: bool = False  # a file opened by itself; `path` is only the folder that it lies in
    has_source: bool = False  # a src/ folder
    watch_member: Callable[[str], None] = field(default=lambda _: None, repr=False)  # `changed` then covers it, unread
    has_failed_read: bool = False

    @property
    def loads_late(self) -> bool:
        """Themes, and mods that the game compiles, follow all content mods, even those that depend on them."""
        kind = self.info and self.info.type
        return kind is ModType.THEME or (kind is ModType.CODE and self.has_source)

    @property
    def mod_id(self) -> str:
        """For what has no modinfo.json, its folder's name."""
        return GAME if self.is_game else (self.info and self.info.id) or self.path.name

    @property
    def name(self) -> str:
        return "the sample mod" if self.path == SAMPLE_MOD else self.path.name


def open_origin(path: Path) -> Origin:
    return origin_of(open_container(path), path)


def origin_of(container: Container, path: Path) -> Origin:
    tops = {name.lower(): name for name in container.top_names()}
    origin = Origin(path, {}, container.read, changed=container.changed, has_source="src" in tops)
    if isinstance(container, Folder):
        origin.watch_member = container.watch
    try:
        origin.info = modinfo_in(container, path)
    except VsrtxError as error:
        origin.problems.append(error.as_problem("warning"))
    if "assets" in tops:
        names = container.names_under(tops["assets"])
        in_game_folders = (name.lower().startswith(("assets/survival/", "assets/creative/")) for name in names)
        origin.is_game = "modinfo.json" not in tops and ("vintagestoryapi.dll" in tops or any(in_game_folders))
        _index(origin, names)
    elif tops and "modinfo.json" not in tops:
        message = "has no assets folder. Choose the folder that holds assets/ and modinfo.json, or the game's."
        origin.problems.append(Problem("warning", "no-assets", str(path), message))
    origin.problems += container.problems
    return origin


def loose_origin(path: Path, members: dict[str, str]) -> Origin:
    folder = Folder(path)
    return Origin(path, members, folder.read, changed=folder.changed, is_loose=True)


def open_container(path: Path) -> Container:
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path's, these never raise
        return Folder(path)
    if os.path.isfile(path):  # noqa: PTH113
        return Zip(path)
    raise VsrtxError("does not exist. Choose a mod or the game's folder.", file=str(path), code="bad-origin")


def modinfo_in(container: Container, path: Path) -> ModInfo | None:
    name = next((name for name in container.top_names() if name.lower() == "modinfo.json"), None)
    return read_modinfo(container.read(name), str(path / name)) if name else None


def _index(origin: Origin, names: list[str]) -> None:
    ignored = tuple(f"{name}/" for name in _NOT_FOR_THEMES) if origin.info and origin.info.type is ModType.THEME else ()
    names.sort()
    if origin.is_game:
        names.sort(key=lambda name: not name.lower().startswith("assets/game/"))
    for name in names:
        parts = name.encode(errors="replace").decode().lower().split("/", 2)  # A name on disk need not be text.
        if len(parts) == 3 and not parts[2].startswith(ignored) and not parts[2].endswith(".psd"):
            location = f"{GAME if origin.is_game and parts[1] in GAME_FOLDERS else parts[1]}:{parts[2]}"
            if location in origin.members:
                origin.replaced.setdefault(location, []).append(origin.members[location])
            origin.members[location] = name
