"""What the panels show of the assets. Drawing only looks it up; whatever is missing is worked out by a timer."""

import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import bpy

from ...game.mods.assets import Assets
from ...game.search import SearchIndex
from ...game.targets import list_targets
from ...game.types.catalogue import TYPE_FOLDERS, Catalogue
from ...game.usage import usage_of
from ...problems import VsrtxError
from .. import session
from ..base import Context, redraw

ROWS = 1000  # more would slow each keystroke and every redraw

_Answer = TypeVar("_Answer")
_PAUSE = 0.5  # seconds after the last keystroke, when the disk is checked for changes
_RETRY = 2.0  # seconds between tries at assets that would not open


@dataclass
class _Memory:
    """Lives as long as the files stay the same."""

    assets: Assets
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    indexes: dict[str, SearchIndex] = field(default_factory=dict)
    answers: dict[tuple[Any, str], Any] = field(default_factory=dict)
    found: list[str] = field(default_factory=list)


@dataclass
class _Wishes:
    questions: set[tuple[Any, str]] = field(default_factory=set)
    texture: str = ""
    fault: str = ""  # why the assets would not open


_wishes = _Wishes()


def results(context: Context) -> list[str] | None:
    """For draw: all that the search finds, or None while that is on its way."""
    memory = _memory_if_open()
    if memory and context.window_manager.vsrtx_browser.results_key == _search_key(context, memory):
        return memory.found
    _ask()
    return None


def fault() -> str:
    return _wishes.fault


def answer(question: Callable[[Assets, str], _Answer], about: str) -> _Answer | None:
    """For draw: `question(assets, about)`, or None while that is on its way."""
    memory = _memory_if_open()
    if memory and (question, about) in memory.answers:
        return memory.answers[question, about]  # type: ignore[no-any-return]
    _wishes.questions.add((question, about))
    _ask()
    return None


def users(context: Context, texture: str) -> list[str] | None:
    """For draw: the targets that draw a texture, or None while they are on their way."""
    memory = _memory_if_open()
    if not memory or context.window_manager.vsrtx_browser.users_key != memory.token + texture:
        _wishes.texture = texture
        _ask()
        return None
    return answer(_users, texture)


def searched(context: Context) -> None:
    """A keystroke. It answers from memory at once, and leaves looking at the disk until the typing pauses."""
    if memory := _memory_if_open():
        search(context, memory.assets)
    stop()
    _soon(_PAUSE)


def search(context: Context, assets: Assets) -> list[str]:
    memory, browser = assets.derived(_Memory), context.window_manager.vsrtx_browser
    if browser.kind not in memory.indexes:
        memory.indexes[browser.kind] = SearchIndex(list_targets(assets, browser.kind))
        if browser.kind in TYPE_FOLDERS and (problems := assets.derived(Catalogue).problems(browser.kind)):
            session.show_problems([*session.problems(), *problems])
    found = memory.indexes[browser.kind].find(browser.query)
    if domain := browser.domain.strip().lower():
        starts = (f"{domain}:", f"{browser.kind}:{domain}:")
        found = [target for target in found if target.startswith(starts)]
    _fill(browser.results, found[:ROWS])
    memory.found, browser.results_key = found, _search_key(context, memory)
    return found


def catch_up() -> None:
    """Does what drawing has asked for."""
    context: Context = bpy.context
    try:
        assets = session.assets()
    except VsrtxError as error:
        _wishes.fault = str(error)
    else:
        _wishes.fault = ""
        with assets.unchanging():
            _answer_all(context, assets)
    redraw(context)


def stop() -> None:
    if bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.unregister(catch_up)


def _answer_all(context: Context, assets: Assets) -> None:
    memory, browser = assets.derived(_Memory), context.window_manager.vsrtx_browser
    if browser.results_key != _search_key(context, memory):
        search(context, assets)
    if texture := _wishes.texture:
        memory.answers[_users, texture] = _users(assets, texture)
        _fill(browser.users, memory.answers[_users, texture][:ROWS])
        browser.users_key, _wishes.texture = memory.token + texture, ""
    while _wishes.questions:
        question, about = _wishes.questions.pop()
        memory.answers[question, about] = question(assets, about)


def _users(assets: Assets, texture: str) -> list[str]:
    return usage_of(assets).targets(texture)


def _memory_if_open() -> _Memory | None:
    assets = session.assets_if_open()
    return assets.derived(_Memory) if assets else None


def _search_key(context: Context, memory: _Memory) -> str:
    browser = context.window_manager.vsrtx_browser
    return repr((memory.token, browser.kind, browser.domain, browser.query))


def _fill(rows: Any, targets: Iterable[str]) -> None:
    rows.clear()
    for target in targets:
        rows.add().name = target


def _ask() -> None:
    _soon(_RETRY if _wishes.fault else 0.0)


def _soon(seconds: float) -> None:
    if not bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.register(catch_up, first_interval=seconds)
