"""What the sidebar keeps between clicks and never saves: the open assets and the latest problems."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..game.mods.assets import Assets, open_assets
from ..game.mods.watch import stamp_of
from ..long_work import LongWork, Pausable
from ..packs.projects import ProjectAssets, assets_of
from ..packs.sources import holds_art
from ..packs.storage.identity import without
from ..packs.storage.records import records_or_none
from ..packs.validation.causes import Cause, grouped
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
    opening: list[Problem] = field(default_factory=list)  # of what was opened last
    live: dict[str, list[Problem]] = field(default_factory=dict)  # of each texture, as it was last checked
    listed: "_Listed | None" = None  # all of them, until any change


class _Listed:
    def __init__(self, problems: list[Problem]) -> None:
        self.problems, self.groups = problems, grouped(problems)
        self.by_texture: dict[str, list[Problem]] = {}
        for problem in problems:
            if problem.texture and problem.code not in _NO_FAULT:
                self.by_texture.setdefault(problem.texture, []).append(problem)


_NO_FAULT = (
    "kept",
    "changes-vanilla",
    "clipped",
    "ends-face-gloss",
)  # they report what was done, so they mark no texture
_OUTLAST_A_CHANGE = ("kept", "merge-conflict", "changed-outside")

_state = _State()


@Pausable
def assets() -> LongWork[Assets]:
    """The project's sources, else the preferences' load order, opened again if they changed. Never call it in draw."""
    if (install := preferences.install_stamp()) != _state.install:
        _state.install = install
        preferences.forget_detected()
    if link := project_link.current_or_none():
        link.project.reread("")
    paths, purpose = preferences.load_order(), _purpose()
    yield None
    present = [path for path in paths if stamp_of(str(path))]
    is_lacking = isinstance(_state.assets, ProjectAssets) and _state.assets.has_found_more()
    if (
        _state.assets is None
        or is_lacking
        or (paths, present, purpose) != (_state.paths, _state.present, _state.purpose)
    ):
        _state.paths, _state.present, _state.purpose = paths, present, purpose
        _state.assets = assets_of(link.project, installed=lambda: present) if link else _without_copies(present)
        _state.opening, _state.live = [], {}
        show_problems([])
    else:
        _state.assets.refresh()
    opened = _state.assets
    yield None
    project_link.link_for(opened)
    return opened


def assets_if_open() -> Assets | None:
    """For draw: None until `assets` has opened the present load order."""
    return _state.assets if (_state.paths, _state.purpose) == (preferences.load_order(), _purpose()) else None


def what_to_open() -> Hashable:
    return tuple(preferences.load_order()), _purpose()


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
    forget_live()
    preferences.forget_detected()


def forget_live() -> None:
    _state.opening, _state.live, _state.listed = [], {}, None


def show_problems(found: Iterable[Problem]) -> None:
    """Replaces what the last export, build or check found."""
    message = "is gone. Correct or remove it under Game and Mods."
    gone = [Problem("warning", "bad-origin", str(path), message) for path in _state.paths if path not in _state.present]
    of_origins = _state.assets.problems if _state.assets else []
    others = [problem for problem in found if replace(problem, severity="error") not in of_origins]
    _state.problems, _state.listed = unique([*others, *gone, *of_origins]), None


def add_problems(found: Iterable[Problem]) -> None:
    if (given := list(found)) and (new := set(given).difference(_state.problems)):
        _state.problems, _state.listed = [*unique(filter(new.__contains__, given)), *_state.problems], None


def drop_problems(mended: Collection[Problem]) -> None:
    for listed in (_state.problems, _state.opening, *_state.live.values()):
        listed[:] = [problem for problem in listed if problem not in mended]
    _state.listed = None


def set_live(texture: str, found: list[Problem], is_changed: bool) -> None:
    """What was said of a texture before it changed no longer holds."""
    earlier = _state.live.pop(texture, [])
    _state.live |= {texture: found} if found else {}
    for listed in (_state.problems, _state.opening) if is_changed else ():
        earlier += [one for one in listed if one.texture == texture]
        listed[:] = [one for one in listed if one.texture != texture or one.code in _OUTLAST_A_CHANGE]
    _state.listed = _state.listed if earlier == found else None


def take_notices() -> None:
    """Lists what the project has had to say, and drops the faults of recipes that have been mended."""
    if link := project_link.opened():
        faults = link.project.problems
        if any(problem in _state.faults and problem not in faults for problem in _state.problems):
            _state.problems = [one for one in _state.problems if one in faults or one not in _state.faults]
            _state.listed = None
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


def opened(done: str, found: Sequence[Problem]) -> str:
    """As `outcome`, but it replaces only the problems of what was opened before."""
    _state.opening, _state.listed = list(found), None
    return done + (f". Problems lists {len(found)}" if found else "")


def problems() -> list[Problem]:
    return _listed().problems


def problem_groups() -> list[Cause]:
    return _listed().groups


def problems_by_texture() -> dict[str, list[Problem]]:
    return _listed().by_texture


def _listed() -> _Listed:
    """A fault that a build and a later check both found is listed once."""
    if _state.listed is None:
        said = {(one.code, one.texture) for one in _state.problems}
        live = [one for own in _state.live.values() for one in own if (one.code, one.texture) not in said]
        said |= {(one.code, one.texture) for one in live}
        known = {replace(one, severity="warning") for one in _state.problems}
        opening = [one for one in _state.opening if not (one.texture and (one.code, one.texture) in said)]
        _state.listed = _Listed(unique([*_state.problems, *(one for one in opening if one not in known), *live]))
    return _state.listed
