"""A picture as a few parts, such as mortar, brick and rivets. Each has a `where`, so it makes an ordinary step."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...game.formats.png import Pixels
from .. import json_values
from .colour_groups import colour_groups
from .picture import Mask, Picture, best_cut, picture_of
from .selection import read_where
from .structure import CLEAR, joints, spots

USUAL_COUNT = 6

_TONES_APART = 28  # bytes of lightness between two halves that are worth a row each
_SMALLEST_SHARE = 0.02
_MOST_SPOTS = 0.1  # of the texels; more are grain
_HUES = ((15, "Red"), (42, "Orange"), (70, "Yellow"), (165, "Green"), (195, "Teal"), (255, "Blue"), (295, "Purple"))
_TONES = {"White": ("Off-White", "White"), "Black": ("Black", "Off-Black")}

Tests = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Part:
    label: str
    where: Tests | list[Tests]
    mask: Mask
    colour: str  # its commonest, as "#rrggbb"


def split_picture(pixels: Pixels, count: int = USUAL_COUNT) -> list[Part]:
    """At most `count` parts, largest first, which hold each painted texel once. A plain picture has fewer."""
    picture = picture_of(pixels)
    parts = _by_structure(picture) if picture.painted.any() else []
    while len(parts) > max(count, 1):
        parts = [*parts[:-2], merge_parts(pixels, parts[-2:])]
    while 0 < len(parts) < count:
        worth = [_worth_splitting(picture, part) for part in parts]
        if not max(worth):
            break
        chosen = parts.pop(worth.index(max(worth)))
        parts += _split(picture, chosen, _by_tone(picture, chosen))
    return _numbered(_largest_first(parts))


def merge_parts(pixels: Pixels, parts: Sequence[Part]) -> Part:
    """It is named after the largest."""
    where = [tests for part in parts for tests in json_values.one_or_more(part.where)]
    return _parts(picture_of(pixels), [(_largest_first(parts)[0].label, where)])[0]


def split_part(pixels: Pixels, part: Part) -> list[Part]:
    """Two or more parts, or the part itself if it is all one colour. A merged part comes apart again."""
    picture = picture_of(pixels)
    if isinstance(part.where, list):
        pieces = _parts(picture, [("", tests) for tests in part.where])
        if len(pieces) > 1 and sum(np.count_nonzero(piece.mask) for piece in pieces) == np.count_nonzero(part.mask):
            return _numbered(pieces)
    by_group = [("", {"group": number}) for number in range(1, int(colour_groups(picture).numbers.max()) + 1)]
    first = {"colour": part.colour}
    by_colour: list[tuple[str, Tests]] = [(part.label, first), (part.label, {"not": first})]
    for tests in (by_group, _by_tone(picture, part), by_colour):
        if len(pieces := _split(picture, part, tests)) > 1:
            return _numbered(pieces)
    return [part]


def part_of(pixels: Pixels, where: Any, label: str = "") -> Part | None:
    """The part that a step's `where` chooses, if it chooses any texel."""
    return next(iter(_parts(picture_of(pixels), [(label, where)])), None)


def _by_structure(picture: Picture) -> list[Part]:
    named: list[tuple[str, Tests]] = []
    rest: Tests = {}
    if (lines := joints(picture)).clarity >= CLEAR * 2 // 3:
        named.append(("Joints", {"joints": True}))
        rest["joints"] = False
    if 2 <= np.count_nonzero(spots(picture) & ~lines.mask) <= _MOST_SPOTS * np.count_nonzero(picture.visible):
        named.append(("Spots", {"spots": True, **rest}))
        rest["spots"] = False
    groups = range(1, int(colour_groups(picture).numbers.max()) + 1)
    if len(groups) == 1 and rest:
        return _parts(picture, [*named, ("", rest)])
    if not (coloured := _parts(picture, [("", {"group": number, **rest}) for number in groups])):
        return _parts(picture, named)
    ground, *others = coloured
    # What the joints leave of their own colour is no part of its own.
    crumbs = [part for part in others if rest and np.count_nonzero(part.mask) < _SMALLEST_SHARE * part.mask.size]
    ground = merge_parts(picture.pixels, [ground, *crumbs]) if crumbs else ground
    return _largest_first([*_parts(picture, named), ground, *(part for part in others if part not in crumbs)])


def _worth_splitting(picture: Picture, part: Part) -> int:
    """The size of the smaller half by tone, if the halves differ enough."""
    lightness = picture.lightness[part.mask]
    dark = lightness <= best_cut(np.bincount(lightness))[0]
    smaller = int(min(np.count_nonzero(dark), np.count_nonzero(~dark)))
    if smaller < 2 * _SMALLEST_SHARE * np.count_nonzero(picture.painted) or part.label in ("Joints", "Spots"):
        return 0
    apart = lightness[~dark].mean() - lightness[dark].mean() >= _TONES_APART
    return smaller if apart and len(_split(picture, part, _by_tone(picture, part))) > 1 else 0


def _by_tone(picture: Picture, part: Part) -> list[tuple[str, Tests]]:
    dark = picture.lightness <= best_cut(np.bincount(picture.lightness[part.mask]))[0]
    if not (part.mask & ~dark).any():
        return []
    darker, lighter = float(picture.tone[part.mask & dark].max()), float(picture.tone[part.mask & ~dark].min())
    if darker == lighter:  # too faint to be ranked
        return []
    cut = between(darker, lighter)
    name = part.label.removeprefix("Dark ").removeprefix("Light ")
    names = _TONES.get(name, (f"Dark {name}", f"Light {name}"))
    return [(names[0], {"tone": [0, cut]}), (names[1], {"tone": [cut, 1]})]


def between(low: float, high: float) -> float:
    """The shortest decimal near the middle of two shares."""
    middle = (low + high) / 2
    return next((short for digits in range(2, 9) if low < (short := round(middle, digits)) < high), middle)


def _split(picture: Picture, part: Part, named: list[tuple[str, Tests]]) -> list[Part]:
    return _parts(picture, [(label, narrowed(part.where, tests)) for label, tests in named])


def narrowed(where: Any, tests: Tests) -> Any:
    """A `where` that also needs these tests to hold."""
    if isinstance(where, list | tuple):
        return [narrowed(option, tests) for option in where]
    both = dict(where)
    for name, value in tests.items():
        if name not in both:
            both[name] = value
        elif name == "tone" and (low := max(min(both[name]), value[0])) <= (high := min(max(both[name]), value[1])):
            both[name] = [low, high]
        elif both[name] != value:
            refused = [
                *json_values.one_or_more(both.get("not", [])),
                value if name == "not" else {"not": {name: value}},
            ]
            both["not"] = refused
    return both


def _parts(picture: Picture, named: Iterable[tuple[str, Any]]) -> list[Part]:
    parts = []
    for label, where in named:
        if (mask := read_where(where)(picture)).any():
            colours, counts = np.unique(picture.colours[mask], return_counts=True)
            colour = int(colours[counts.argmax()])
            parts.append(Part(label or _label(picture, where, colour), where, mask, f"#{colour:06x}"))
    return _largest_first(parts)


def _label(picture: Picture, where: Any, colour: int) -> str:
    for name in ("joints", "spots"):
        if isinstance(where, dict) and where.get(name):
            return name.title()
    place = np.unravel_index((picture.colours == colour).argmax(), picture.shape)
    hue, value = float(picture.hue[place]), int(picture.value[place])
    if value < 32 or math.isnan(hue) or picture.saturation[place] < 0.18:
        return "Black" if value < 48 else "White" if value > 208 else "Grey"
    name = next((name for below, name in _HUES if hue < below), "Pink" if hue < 345 else "Red")
    return "Brown" if name == "Orange" and value < 180 else name


def _largest_first(parts: Iterable[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: -np.count_nonzero(part.mask))


def _numbered(parts: list[Part]) -> list[Part]:
    """So that no two have one label."""
    seen: dict[str, int] = {}
    numbered = []
    for part in parts:
        seen[part.label] = turn = seen.get(part.label, 0) + 1
        numbered.append(part if turn == 1 else Part(f"{part.label} {turn}", part.where, part.mask, part.colour))
    return numbered
