"""What the panels show of the assets. Drawing only looks it up; whatever is missing is worked out by a timer."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import bpy

from ...game.mods.assets import Assets
from ...game.search import SearchIndex
from ...game.targets import list_targets, reading_types
from ...game.types.catalogue import TYPE_FOLDERS, Catalogue
from ...game.usage import TICK, usage_of
from ...problems import VsrtxError
from .. import background, session
from ..base import Context, redraw

ROWS = 1000  # more would slow each keystroke and every redraw

_Answer = TypeVar("_Answer")
_FINDING_USERS, _LISTING = "Finding users", "Listing"
_LISTED_AT_ONCE = 100  # type files
_PAUSE = 0.5  # seconds after the last keystroke, when the disk is checked for changes
_RETRY = 2.0  # seconds between tries at assets that would not open


@dataclass
class _Cache:
    """Lives as long as the files stay the same."""

    assets: Assets
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    indexes: dict[str, SearchIndex] = field(default_factory=dict)
    read_kinds: set[str] = field(default_factory=set)
    answers: dict[tuple[Any, str], Any] = field(default_factory=dict)
    found: list[str] = field(default_factory=list)


@dataclass
class _Requests:
    questions: set[tuple[Any, str]] = field(default_factory=set)
    texture: str = ""
    fault: str = ""  # why the assets would not open


_requests = _Requests()


def results(context: Context) -> list[str] | None:
    """For draw: all that the search finds, or None while that is on its way."""
    cache = _cache_if_open()
    if cache and context.window_manager.vsrtx_browser.results_key == _search_key(context, cache):
        return cache.found
    if background.share(_LISTING) is None:
        _ask()
    return None


def fault() -> str:
    return _requests.fault


def answer(question: Callable[[Assets, str], _Answer], about: str) -> _Answer | None:
    """For draw: `question(assets, about)`, or None while that is on its way."""
    cache = _cache_if_open()
    if cache and (question, about) in cache.answers:
        return cache.answers[question, about]  # type: ignore[no-any-return]
    _requests.questions.add((question, about))
    _ask()
    return None


def users(context: Context, texture: str) -> list[str] | None:
    """For draw: the targets that draw a texture, or None while they are on their way."""
    cache = _cache_if_open()
    if not cache or context.window_manager.vsrtx_browser.users_key != cache.token + texture:
        _requests.texture = texture
        if users_progress() is None:
            _ask()
        return None
    return answer(_users, texture)


def users_progress() -> float | None:
    """The share of the game that has been read for the first question about users, while that goes on."""
    return background.share(_FINDING_USERS)


def searched(context: Context) -> None:
    """A keystroke. It answers from the cache at once, and leaves looking at the disk until the typing pauses."""
    if (cache := _cache_if_open()) and _is_quick(cache, context.window_manager.vsrtx_browser.kind):
        search(context, cache.assets)
    stop()
    _soon(_PAUSE)


def search(context: Context, assets: Assets) -> list[str]:
    cache, browser = assets.derived(_Cache), context.window_manager.vsrtx_browser
    if browser.kind not in cache.indexes:
        cache.indexes[browser.kind] = SearchIndex(list_targets(assets, browser.kind))
        if browser.kind in TYPE_FOLDERS and (problems := assets.derived(Catalogue).problems(browser.kind)):
            session.add_problems(problems)
    found = cache.indexes[browser.kind].find(browser.query)
    if domain := browser.domain.strip().lower():
        starts = (f"{domain}:", f"{browser.kind}:{domain}:")
        found = [target for target in found if target.startswith(starts)]
    _fill(browser.results, found[:ROWS])
    cache.found, browser.results_key = found, _search_key(context, cache)
    return found


def catch_up() -> None:
    """Does what drawing has asked for."""
    context: Context = bpy.context
    try:
        assets = session.assets()
    except VsrtxError as error:
        _requests.fault = str(error)
    else:
        _requests.fault = ""
        with assets.unchanging():
            _answer_all(context, assets)
    redraw(context)


def stop() -> None:
    if bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.unregister(catch_up)


def _answer_all(context: Context, assets: Assets) -> None:
    cache, browser = assets.derived(_Cache), context.window_manager.vsrtx_browser
    if not _is_quick(cache, browser.kind):
        if background.share(_LISTING) is None:
            background.start(_LISTING, _reading(cache, browser.kind), urgent=True)
    elif browser.results_key != _search_key(context, cache):
        search(context, assets)
    if _requests.texture and not (usage_of(assets).knows(_requests.texture) or usage_of(assets).advance(TICK)):
        background.start(_FINDING_USERS, _finding_users(assets, _requests.texture))
    elif texture := _requests.texture:
        cache.answers[_users, texture] = _users(assets, texture)
        _fill(browser.users, cache.answers[_users, texture][:ROWS])
        browser.users_key, _requests.texture = cache.token + texture, ""
    while _requests.questions:
        question, about = _requests.questions.pop()
        cache.answers[question, about] = question(assets, about)


def _is_quick(cache: _Cache, kind: str) -> bool:
    if kind not in TYPE_FOLDERS or kind in cache.indexes or kind in cache.read_kinds:
        return True
    return len(cache.assets.under(TYPE_FOLDERS[kind])) <= _LISTED_AT_ONCE


def _reading(cache: _Cache, kind: str) -> Iterator[float]:
    try:
        yield from reading_types(cache.assets, kind)
    finally:  # After a fault too, or every redraw would try again.
        cache.read_kinds.add(kind)
    _ask()


def _finding_users(assets: Assets, texture: str) -> Iterator[float]:
    yield from usage_of(assets).in_steps(texture)
    _ask()


def _users(assets: Assets, texture: str) -> list[str]:
    return usage_of(assets).targets(texture)


def _cache_if_open() -> _Cache | None:
    assets = session.assets_if_open()
    return assets.derived(_Cache) if assets else None


def _search_key(context: Context, cache: _Cache) -> str:
    browser = context.window_manager.vsrtx_browser
    return repr((cache.token, browser.kind, browser.domain, browser.query))


def _fill(rows: Any, targets: Iterable[str]) -> None:
    rows.clear()
    for target in targets:
        rows.add().name = target


def _ask() -> None:
    _soon(_RETRY if _requests.fault else 0.0)


def _soon(seconds: float) -> None:
    if not bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.register(catch_up, first_interval=seconds)
