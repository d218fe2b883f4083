"""Turns a choice of exact colours, which finds nothing in a sibling picture, into one that adapts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...game.formats.png import Pixels
from .. import json_values
from .colour_groups import colour_groups
from .parts import Tests, between, narrowed
from .picture import Mask, Picture, neighbour, picture_of
from .selection import read_where

_COLOUR_TESTS = ("colour", "color", "colours", "colors", "similar", "region")
_LEAST_FIT = 0.5  # shared texels over all that either chooses
_MOST_SIBLINGS = 8


def adapted_steps(
    pixels: Pixels, steps: Sequence[Mapping[str, Any]], siblings: Sequence[Pixels] = ()
) -> list[dict[str, Any]]:
    """The steps, with each `where` adapted."""
    return [
        {**step, "where": adapted_where(pixels, step["where"], siblings)} if "where" in step else dict(step)
        for step in steps
    ]


def adapted_where(pixels: Pixels, where: Any, siblings: Sequence[Pixels] = ()) -> Any:
    """Its tests of colour become the words that best describe what they choose, here and in `siblings`.

    A test that no words describe stays as it is.
    """
    read_where(where)
    spread = siblings[:: max(len(siblings) // _MOST_SIBLINGS, 1)][:_MOST_SIBLINGS]
    return _adapted(picture_of(pixels), where, [Picture(sibling) for sibling in spread])


def _adapted(picture: Picture, where: Any, siblings: list[Picture]) -> Any:
    if isinstance(where, list | tuple):
        whole = all(not _other_tests(option) for option in where)  # several clicks on one thing
        words = whole and _described(picture, read_where(where)(picture), siblings)
        return words or [_adapted(picture, option, siblings) for option in where]
    rest = _other_tests(where)
    of_colour = {name: value for name, value in where.items() if name not in rest}
    rest = {
        name: _adapted(picture, value, siblings) if name.lower() in ("not", "any") else value
        for name, value in rest.items()
    }
    if not any(name.lower() in _COLOUR_TESTS for name in of_colour):
        return of_colour | rest
    words = _described(picture, read_where(of_colour)(picture), siblings)
    return narrowed(rest, words) if words else of_colour | rest


def _other_tests(where: Any) -> Tests:
    tests = where.items() if isinstance(where, Mapping) else enumerate(json_values.one_or_more(where))
    return {str(name): value for name, value in tests if str(name).lower() not in (*_COLOUR_TESTS, "tolerance", "wrap")}


def _described(picture: Picture, mask: Mask, siblings: list[Picture]) -> Tests | None:
    best, best_score = None, 0.0
    for preference, where in _descriptions(picture, mask) if mask.any() else ():
        choose = read_where(where)
        if (fit := _overlap(chosen := choose(picture), mask)) >= _LEAST_FIT:
            agreements = [_likeness(chosen, choose(sibling)) for sibling in siblings] or [1.0]
            if (score := (fit + preference) * sum(agreements) / len(agreements)) > best_score:
                best, best_score = where, score
    return best


def _descriptions(picture: Picture, mask: Mask) -> Iterator[tuple[float, Tests]]:
    """Each with a bonus for how well its kind travels: mortar is lighter than one brick and darker than the next."""
    groups = list(range(1, len(colour_groups(picture).counts) + 1))
    inside = [n for n in groups if mask[colour_groups(picture).numbers == n].mean() > 0.5]
    kinds: list[tuple[float, Tests]] = [(0.3, {"joints": True}), (0.1, {"joints": False}), (0.1, {"spots": True})]
    if 0 < len(inside) < len(groups):
        named = {"group": inside[0] if len(inside) == 1 else inside}
        kinds.append((0.05, {"not": {"group": 1}} if inside == groups[1:] else named))
    yield from kinds
    for _, where in [(0, {}), *kinds]:
        among = read_where(where)(picture) if where else picture.painted
        if (among & mask).any():
            yield -0.03 * len(where), where | {"tone": _tone_range(picture, mask, among)}
    saturation = picture.saturation[mask]
    yield -0.1, {"saturation": [max(round(float(saturation.min()) - 0.03, 2), 0), 1]}
    yield -0.1, {"saturation": [0, min(round(float(saturation.max()) + 0.03, 2), 1)]}


def _tone_range(picture: Picture, mask: Mask, among: Mask) -> list[float]:
    """The run of shades that holds most of the mask and least else."""
    shades, index = np.unique(picture.tone[among], return_inverse=True)
    gains = np.concatenate([[0], np.bincount(index, np.where(mask[among], 1, -1)).cumsum()])
    end = int((gains[1:] - np.minimum.accumulate(gains[:-1])).argmax())
    start = int(gains[: end + 1].argmin())
    low = between(float(shades[start - 1]), float(shades[start])) if start else 0
    return [low, between(float(shades[end]), float(shades[end + 1])) if end + 1 < len(shades) else 1]


def _overlap(one: Mask, other: Mask) -> float:
    return float(np.count_nonzero(one & other) / max(int(np.count_nonzero(one | other)), 1))


def _likeness(one: Mask, other: Mask) -> float:
    """From 0 to 1: whether two selections are as large and as ragged as each other, wherever they lie."""
    if not other.any():
        return 0.0
    first, second = (
        (float(mask.mean()), sum(float((mask != neighbour(mask, axis, 1)).mean()) for axis in (0, 1)) + 0.01)
        for mask in (one, other)
    )
    return sum(min(pair) / max(pair) for pair in zip(first, second, strict=True)) / 2
