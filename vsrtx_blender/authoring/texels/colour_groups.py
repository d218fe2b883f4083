"""A picture's materials by colour: a ramp of shades is one group. Stored recipes rely on these exact integers."""

from dataclasses import dataclass

import numpy as np

from .picture import Integers, Picture

MAX_GROUPS = 6

_SHADE = 48  # added to brightness, as near black has no hue to speak of
_LIGHTNESS_WEIGHT = 48  # black to white, where grey to a pure colour is about 100
_APART = 24
_CELL = 8  # colours are counted in cubes of this side
_SIDE = 32
_RAREST = 200  # a group has at least one texel in this many


@dataclass(frozen=True, eq=False)
class ColourGroups:
    numbers: Integers  # for each texel, from 1 for the commonest group; 0 where nothing is painted
    counts: tuple[int, ...]  # of visible texels, for group 1 onwards
    lightness: tuple[int, ...]  # the mean of each


def colour_groups(picture: Picture) -> ColourGroups:
    return picture.derived(_colour_groups)


def _colour_groups(picture: Picture) -> ColourGroups:
    red, green, blue = (picture.pixels[..., channel].astype(np.int32) for channel in range(3))
    brightness = picture.value.astype(np.int32) + _SHADE
    redness, yellowness = 120 * (red - green) // brightness + 128, 60 * (red + green - 2 * blue) // brightness + 128
    lightness = picture.lightness.astype(np.int32) * _LIGHTNESS_WEIGHT >> 8
    cells = (lightness // _CELL * _SIDE + redness // _CELL) * _SIDE + yellowness // _CELL
    index_of = np.bincount(cells.ravel())
    present = index_of.astype(np.bool_).nonzero()[0]
    totals_in, index_of[present] = index_of[present], np.arange(len(present))
    index = index_of.take(cells)
    shown = index[picture.visible]
    counts = np.bincount(shown, minlength=len(present))
    # Sums of small whole numbers are exact in doubles.
    sums = [np.bincount(index.ravel(), values.ravel()) for values in (redness, yellowness, lightness)]
    places = np.array(sums, np.int64) // totals_in

    def distances(to: Integers) -> Integers:
        squared: Integers = ((places - to[:, None]) ** 2).sum(axis=0)
        return squared

    left = counts.copy()
    found: list[Integers] = []
    while len(found) < MAX_GROUPS and np.count_nonzero(left):
        seed = distances(places[:, left.argmax()]) <= _APART**2
        near = left * seed
        to_centre = distances(places @ near // (size := near.sum()))
        if not found or size * _RAREST >= max(len(shown), 2 * _RAREST):
            found.append(to_centre)
        left[seed | (to_centre <= _APART**2)] = 0
    if len(found) == 1:
        mean = int(picture.lightness[picture.visible].sum(dtype=np.int64)) // len(shown)
        return ColourGroups(picture.painted.astype(np.uint8), (len(shown),), (mean,))
    nearest = np.array(found).argmin(axis=0)
    sizes = np.bincount(nearest, counts).astype(np.int64)
    order = np.argsort(-sizes, kind="stable")
    numbers = (np.argsort(order, kind="stable") + 1).astype(np.uint8)[nearest][index] * picture.painted
    kept = [size for size in sizes[order].tolist() if size]
    totals = np.bincount(numbers[picture.visible], picture.lightness[picture.visible], MAX_GROUPS + 1)[1:].tolist()
    return ColourGroups(numbers, tuple(kept), tuple(int(totals[place]) // size for place, size in enumerate(kept)))
