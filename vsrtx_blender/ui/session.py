"""What the sidebar keeps between clicks and never saves: the open assets and the latest problems."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..game.mods.assets import Assets, open_assets
from ..game.mods.watch import stamp_of
from ..packs.projects import ProjectAssets, assets_of
from ..packs.sources import holds_art
from ..packs.storage.identity import without
from ..packs.storage.records import records_or_none
from ..problems import Problem, unique
from ..scene import project_link
from ..scene.working_copy import own_recipes
from . import preferences


@dataclass
class _State:
    paths: list[Path] = field(default_factory=list)
    present: list[Path] = field(default_factory=list)
    install: Hashable = None
    purpose: Hashable = None  # the project, or the packs that the file has exported
    postponed: list[str] = field(default_factory=list)  # textures whose conflicts come last
    assets: Assets | None = None
    problems: list[Problem] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)  # of the project's files


_state = _State()


def assets() -> Assets:
    """The project's sources, else the preferences' load order, opened again if they changed. Never call it in draw."""
    if (install := preferences.install_stamp()) != _state.install:
        _state.install = install
        preferences.detected.cache_clear()
    if link := project_link.current_or_none():
        link.project.reread("")
    paths, purpose = preferences.load_order(), _purpose()
    present = [path for path in paths if stamp_of(str(path))]
    is_lacking = isinstance(_state.assets, ProjectAssets) and _state.assets.has_found_more()
    if (
        _state.assets is None
        or is_lacking
        or (paths, present, purpose) != (_state.paths, _state.present, _state.purpose)
    ):
        _state.paths, _state.present, _state.purpose = paths, present, purpose
        _state.assets = assets_of(link.project, installed=lambda: present) if link else _without_copies(present)
        show_problems([])
    else:
        _state.assets.refresh()
    project_link.link_for(_state.assets)
    return _state.assets


def assets_if_open() -> Assets | None:
    """For draw: None until `assets` has opened the present load order."""
    return _state.assets if (_state.paths, _state.purpose) == (preferences.load_order(), _purpose()) else None


def _purpose() -> Hashable:
    link = project_link.opened()
    return (link.project, link.project.settings) if link else own_recipes.exported_ids()


def _without_copies(paths: list[Path]) -> Assets:
    """The copy of this file's pack that the game has would show its last export under every change."""
    opened, ours = open_assets(paths), own_recipes.exported_ids()
    named = {preferences.typed_path(mod.path) for mod in preferences.preferences().mods if mod.path.strip('" ')}
    copies = [one for one in opened.origins if one.mod_id in ours and one.path not in named]
    return without(opened, *(one.path for one in copies if not holds_art(one, records_or_none(one))))


def forget() -> None:
    _state.paths, _state.assets, _state.problems = [], None, []
    preferences.detected.cache_clear()


def show_problems(found: Iterable[Problem]) -> None:
    """Replaces what the Problems panel lists."""
    message = "is gone. Correct or remove it under Game and Mods."
    gone = [Problem("warning", "bad-origin", str(path), message) for path in _state.paths if path not in _state.present]
    of_origins = _state.assets.problems if _state.assets else []
    others = [problem for problem in found if replace(problem, severity="error") not in of_origins]
    _state.problems = unique([*others, *gone, *of_origins])


def add_problems(found: Iterable[Problem]) -> None:
    if new := [problem for problem in found if problem not in _state.problems]:
        _state.problems = [*new, *_state.problems]


def take_notices() -> None:
    """Lists what the project has had to say, and drops the faults of recipes that have been mended."""
    if link := project_link.opened():
        faults = link.project.problems
        if any(problem in _state.faults and problem not in faults for problem in _state.problems):
            _state.problems = [one for one in _state.problems if one in faults or one not in _state.faults]
        add_problems([*link.notices, *faults])
        _state.faults = faults
        link.notices.clear()


def postpone(texture: str) -> None:
    _state.postponed = [*(other for other in _state.postponed if other != texture), texture]


def postponed() -> list[str]:
    return _state.postponed


def outcome(done: str, found: Sequence[Problem]) -> str:
    """Shows an action's problems, and returns what to tell the user."""
    show_problems(found)
    return done + (f". Problems lists {len(found)}" if found else "")


def problems() -> list[Problem]:
    return _state.problems
