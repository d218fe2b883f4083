"""What the sidebar keeps between clicks and never saves: the open assets and the latest problems."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..game.mods.assets import Assets, open_assets
from ..game.mods.watch import stamp_of
from ..problems import Problem, unique
from . import preferences


@dataclass
class _State:
    paths: list[Path] = field(default_factory=list)
    present: list[Path] = field(default_factory=list)
    install: Hashable = None
    assets: Assets | None = None
    problems: list[Problem] = field(default_factory=list)


_state = _State()


def assets() -> Assets:
    """The preferences' load order, opened again if it or its files changed. Reads the disk: never call it in draw."""
    if (install := preferences.install_stamp()) != _state.install:
        _state.install = install
        preferences.detected.cache_clear()
    paths = preferences.load_order()
    present = [path for path in paths if stamp_of(str(path))]
    if _state.assets is None or (paths, present) != (_state.paths, _state.present):
        _state.paths, _state.present, _state.assets = paths, present, open_assets(present)
        show_problems([])
    else:
        _state.assets.refresh()
    return _state.assets


def assets_if_open() -> Assets | None:
    """For draw: None until `assets` has opened the present load order."""
    return _state.assets if _state.assets is not None and _state.paths == preferences.load_order() else None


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


def outcome(done: str, found: Sequence[Problem]) -> str:
    """Shows an action's problems, and returns what to tell the user."""
    show_problems(found)
    return done + (f". Problems lists {len(found)}" if found else "")


def problems() -> list[Problem]:
    return _state.problems
