"""Choosing texels, and a recipe's `where`, which says the choice in words."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...contract.colour import LINEAR_OF_BYTE, Floats
from ...game.formats.png import Pixels
from .. import json_values
from . import rows, structure
from .colour_groups import MAX_GROUPS, colour_groups
from .picture import Integers, Mask, Picture, components, neighbour, picture_of

Selector = Callable[[Picture], Mask]

HOLES = {"opacity": [0, 0]}  # a `where`
SIMILAR = 0.08  # Oklab distance; black to white is 1
_MOST_LISTED_COLOURS = 32
_FIXED_TESTS = ("colour", "similar", "region", "rect", "texels", "rows")
_TESTS = (*_FIXED_TESTS, "tone", "hue", "saturation", "opacity", "joints", "spots", "group", "rim", "any", "not")
_WHERE_FIELDS = (*_TESTS, "tolerance", "wrap", "at")

# Björn Ottosson's Oklab, from linear sRGB.
_TO_CONES = np.array(
    [[0.4122215, 0.5363325, 0.0514460], [0.2119035, 0.6806995, 0.1073970], [0.0883025, 0.2817188, 0.6299787]]
)
_TO_OKLAB = np.array(
    [[0.2104543, 0.7936178, -0.0040720], [1.9779985, -2.4285922, 0.4505937], [0.0259040, 0.7827718, -0.8086758]]
)


def select(picture: Pixels, where: Any) -> Mask:
    return np.array(read_where(where)(picture_of(picture)))


def similar(picture: Pixels, colour: str, tolerance: float = SIMILAR) -> Mask:
    return select(picture, {"similar": colour, "tolerance": tolerance})


def region(picture: Pixels, x: int, y: int, tolerance: float = 0.0, wrap: bool = False) -> Mask:
    """The texels of about this one's colour that join it side by side; with `wrap`, across the picture's edges."""
    return select(picture, {"region": [x, y], "tolerance": tolerance, "wrap": wrap})


def describe(picture: Pixels, mask: Mask) -> dict[str, Any] | None:
    """The plainest `where` for exactly these texels, of which there are some. None is all of them."""
    if mask.all():
        return None
    seen = Picture(picture)
    colours = np.unique(seen.colours[mask])
    if len(colours) <= _MOST_LISTED_COLOURS and np.array_equal(_coloured(seen, colours), mask):
        return {"colour": [f"#{colour:06x}" for colour in colours.tolist()]}
    if np.array_equal(seen.painted, mask):
        return {"not": {"opacity": [0, 0]}}
    down, across = rows.bounds(mask)
    if mask[down, across].all():
        return {"rect": [across.start, down.start, across.stop - across.start, down.stop - down.start]}
    return rows.write_symbols(ord("#"), mask)


def placed(picture: Pixels, step: dict[str, Any], mask: Mask) -> dict[str, Any]:
    """A step, confined to these texels."""
    where = describe(picture, mask)
    return {key: value for key, value in step.items() if key != "where"} | ({"where": where} if where else {})


def read_where(where: Any) -> Selector:
    if isinstance(where, list | tuple):
        return _combined(np.logical_or, [read_where(option) for option in where])
    given = json_values.fields("where", where, _WHERE_FIELDS)
    return _combined(np.logical_and, [_read_test(name, given) for name in _TESTS if name in given])


def _combined(join: np.ufunc, selectors: list[Selector]) -> Selector:
    if not selectors:
        json_values.refuse(f"where chooses nothing. Leave it out, or give one of {', '.join(_TESTS)}.")
    if len(selectors) == 1:
        return selectors[0]
    return lambda picture: join.reduce([selector(picture) for selector in selectors])


def _read_test(name: str, given: dict[str, Any]) -> Selector:
    value = given[name]
    match name:
        case "colour" | "similar":
            colours = np.array(
                [int.from_bytes(json_values.colour(name, one)) for one in json_values.one_or_more(value)], int
            )
            tolerance = json_values.number(
                "tolerance", given.get("tolerance", SIMILAR if name == "similar" else 0), 0, 1
            )
            return lambda picture: _coloured(picture, colours, tolerance)
        case "region":
            x, y = json_values.position(name, value)
            tolerance = json_values.number("tolerance", given.get("tolerance", 0), 0, 1)
            wrap = json_values.flag("wrap", given.get("wrap", False))
            return lambda picture: _region(picture, x, y, tolerance, wrap)
        case "rect":
            rectangle = json_values.rectangle(name, value)
            return lambda picture: _rectangles(picture, [rectangle])
        case "texels":
            squares = [(*json_values.position(name, texel), 1, 1) for texel in json_values.items(name, value)]
            return lambda picture: _rectangles(picture, squares)
        case "rows":
            patch = rows.read_symbols(given)
            return lambda picture: patch.placed(picture.shape)[0]
        case "any":
            return read_where(json_values.items(name, value))
        case "not":
            inverse = read_where(value)
            return lambda picture: ~inverse(picture)
        case "joints" | "spots":
            return _read_marks(name, value)
        case "group":
            wanted = np.zeros(MAX_GROUPS + 1, np.bool_)
            wanted[[json_values.whole(name, one, 1, MAX_GROUPS) for one in json_values.one_or_more(value)]] = True
            return lambda picture: wanted[colour_groups(picture).numbers]
        case "rim":
            width = json_values.whole(name, value, 1, structure.MAX_RIM)
            return lambda picture: structure.rim(picture, width)
        case "hue":
            start, end = json_values.numbers(name, value, 2, 0, 360)
            join = np.logical_and if start <= end else np.logical_or  # reds lie either side of 0
            return lambda picture: join(picture.hue >= start, picture.hue <= end) & picture.painted
    low, high = sorted(json_values.numbers(name, value, 2, 0, 1))
    if name == "opacity":
        return lambda picture: _between(picture.pixels[..., 3], round(low * 255), round(high * 255))
    return lambda picture: _between(picture.tone if name == "tone" else picture.saturation, low, high) & picture.painted


def _read_marks(name: str, value: Any) -> Selector:
    word = json_values.choice(name, value, ("true", "false", *structure.KINDS))
    kind = word if word in structure.KINDS else ""

    def marks(picture: Picture) -> Mask:
        return structure.joints(picture, kind).mask if name == "joints" else structure.spots(picture, kind)

    return (lambda picture: picture.painted & ~marks(picture)) if word == "false" else marks


def _between(values: Floats | Integers, low: float, high: float) -> Mask:
    return (values >= low) & (values <= high)


def _rectangles(picture: Picture, rectangles: list[tuple[int, int, int, int]]) -> Mask:
    mask = np.zeros(picture.shape, np.bool_)
    for x, y, width, height in rectangles:
        mask[y : y + height, x : x + width] = True
    return mask


def _unpacked(colours: Integers) -> Pixels:
    return colours.astype(">u4").view(np.uint8).reshape(-1, 4)[:, 1:]


def _oklab(colours: Integers) -> Integers:
    """In ten-thousandths: the last bit of a cube root, which differs between builds of numpy, must not count."""
    lab: Floats = np.cbrt(LINEAR_OF_BYTE[_unpacked(colours)] @ _TO_CONES.T) @ _TO_OKLAB.T
    return np.rint(lab * 10_000).astype(np.int64)


def _coloured(picture: Picture, colours: Integers, tolerance: float = 0.0) -> Mask:
    if tolerance == 0:
        return np.isin(picture.colours, colours) & picture.painted
    used, index = np.unique(picture.colours.ravel(), return_inverse=True)
    lab, near = _oklab(used), np.zeros(len(used), np.bool_)
    for wanted in _oklab(colours):
        near |= ((lab - wanted) ** 2).sum(axis=1) <= round(tolerance * 10_000) ** 2
    return near[index].reshape(picture.shape) & picture.painted


def _region(picture: Picture, x: int, y: int, tolerance: float, wrap: bool) -> Mask:
    if y >= picture.shape[0] or x >= picture.shape[1]:
        return np.zeros(picture.shape, np.bool_)
    alike = _coloured(picture, picture.colours[y, x : x + 1], tolerance) if picture.painted[y, x] else ~picture.painted
    labels = components(alike & neighbour(alike, 0, 1), alike & neighbour(alike, 1, 1), wrap)
    joined: Mask = alike & (labels == labels[y, x])
    return joined
