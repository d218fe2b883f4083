"""What selections and ramps read from a base picture. It is worked in integers, so every numpy agrees on it."""

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import mul
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...contract.colour import LINEAR_OF_BYTE, REC709_TO_XYZ, Floats, srgb_to_linear
from ...game.formats.png import Pixels

Mask = NDArray[np.bool_]  # height x width
Grey = NDArray[np.uint8]  # height x width
Integers = NDArray[np.integer[Any]]

LINEAR_WHITE = 1 << 24
LINEAR = np.rint(LINEAR_OF_BYTE * LINEAR_WHITE).astype(np.int64)
_BYTE_LIMITS = np.rint(srgb_to_linear((np.arange(255) + 0.5) / 255) * LINEAR_WHITE).astype(np.int64)
_RED, _GREEN, _BLUE = np.rint(np.outer(REC709_TO_XYZ[1], LINEAR_OF_BYTE) * LINEAR_WHITE).astype(np.int64)
_STEP_BITS = 12  # the limits between bytes lie further apart than a step
_BYTE_AT_STEP = _BYTE_LIMITS.searchsorted(np.arange(0, 2 * LINEAR_WHITE, 1 << _STEP_BITS)).astype(np.uint8)
_LIMIT_ABOVE = np.append(_BYTE_LIMITS, 2 * LINEAR_WHITE)

_SEE_THROUGH_SHARE = 0.1
_REMEMBERED_TEXELS, _SMALL_TEXELS = 512 * 512, 48 * 48
_Found = TypeVar("_Found")


def encoded(linear: ArrayLike) -> NDArray[np.uint8]:
    """Values on the scale of LINEAR as sRGB bytes."""
    return np.asarray(_BYTE_LIMITS.searchsorted(np.asarray(linear)), np.uint8)


def linear_luminance(pixels: Pixels) -> Integers:
    total: Integers = _RED.take(pixels[..., 0]) + _GREEN.take(pixels[..., 1]) + _BLUE.take(pixels[..., 2])
    return total


def mean_luminance(pixels: Pixels) -> float:
    return int(linear_luminance(pixels).sum()) / (pixels[..., 0].size * LINEAR_WHITE)


def visible_texels(base: Pixels) -> Mask:
    """A picture does not say its class, so one with much partial alpha is read as glass and any other as a cutout."""
    alpha = base[..., 3]
    solid = alpha >= 128
    solid_count = np.count_nonzero(solid)
    if solid_count == solid.size:
        return solid
    faint = alpha >= 6
    faint_count = np.count_nonzero(faint)
    if faint_count == 0:
        return ~faint
    return faint if faint_count - solid_count > _SEE_THROUGH_SHARE * faint_count else solid


@lru_cache(maxsize=64)
def _wrapped_indices(length: int, by: int) -> Integers:
    return (np.arange(length) + by) % length


def neighbour(values: NDArray[Any], axis: int, by: int) -> NDArray[Any]:
    """At each texel, the value `by` texels further along an axis, wrapping round."""
    if axis == 0 or values.size <= _SMALL_TEXELS:
        return values.take(_wrapped_indices(values.shape[axis], by), axis)
    by %= values.shape[1]  # Along a row `take` copies texel by texel, which only a small picture can afford.
    return np.concatenate((values[:, by:], values[:, :by]), 1)


def windowed(join: np.ufunc, values: NDArray[Any], reach: int) -> NDArray[Any]:
    """The minimum, maximum or sum over the square that reaches so far from each texel, wrapping round."""
    for axis in (0, 1):
        line = values
        for by in range(1, reach + 1):
            values = join(join(values, neighbour(line, axis, by)), neighbour(line, axis, -by))
    return values


def best_cut(counts: Integers) -> tuple[int, int]:
    """Otsu's cut of a histogram: the last value of the lower class, and the percentage of the variance explained."""
    used = counts.nonzero()[0]
    values, amounts = used.tolist(), counts[used].tolist()  # Python's integers cannot overflow
    sums = list(map(mul, values, amounts))
    count, total = sum(amounts), sum(sums)
    cut, best = values[0] if values else 0, 0
    for value, below, below_total in zip(values[:-1], accumulate(amounts), accumulate(sums), strict=False):
        apart = total * below - below_total * count
        if (between := 100 * apart * apart // (below * (count - below))) > best:
            cut, best = value, between
    return cut, best // max(count * sum(map(mul, values, sums)) - total * total, 1)


def scrambled(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """A hash of each value. numpy does not promise that its random generators keep their streams."""
    for factor in (0x7FEB352D, 0x846CA68B):
        values = (values ^ values >> np.uint32(16)) * np.uint32(factor)
    return values ^ values >> np.uint32(16)


def components(below: Mask, right: Mask, wrap: bool = False) -> Integers:
    """A label shared by texels that join, given which of them join the next one below, and the next to the right."""
    starts = ~neighbour(right, 1, -1)
    starts[:, 0] = True
    runs = starts.cumsum().reshape(right.shape)  # union-find over runs, so a maze is no slower
    stacked, sideways = below.copy(), right[:, -1] & wrap
    stacked[-1] &= wrap
    one = np.concatenate([runs[stacked], runs[sideways, 0]])
    other = np.concatenate([neighbour(runs, 0, 1)[stacked], runs[sideways, -1]])
    root = np.arange(runs[-1, -1] + 1)
    while np.count_nonzero(apart := one != other):
        one, other = one[apart], other[apart]
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while np.count_nonzero(root != (higher := root[root])):
            root = higher
        one, other = root[one], root[other]
    labels: Integers = root[runs]
    return labels


def packed_colours(pixels: Pixels) -> Integers:
    """0xRRGGBB"""
    packed: Integers = np.ascontiguousarray(pixels).view(">u4")[..., 0] >> 8
    return packed


class Picture:
    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self.shape: tuple[int, int] = (pixels.shape[0], pixels.shape[1])
        self._derived: dict[Hashable, Any] = {}

    def derived(self, work: Callable[..., _Found], *arguments: Hashable) -> _Found:
        """`work(picture, *arguments)`, done once. The result is shared, so it must not be changed."""
        key = (work, *arguments)
        if key not in self._derived:
            self._derived[key] = work(self, *arguments)
        found: _Found = self._derived[key]
        return found

    @cached_property
    def visible(self) -> Mask:
        return visible_texels(self.pixels)

    @cached_property
    def painted(self) -> Mask:
        return self.pixels[..., 3] > 0

    @cached_property
    def colours(self) -> Integers:
        return packed_colours(self.pixels)

    @cached_property
    def lightness(self) -> Grey:
        """The sRGB grey of the same luminance."""
        linear = linear_luminance(self.pixels)
        lower = _BYTE_AT_STEP.take(linear >> _STEP_BITS)  # as `encoded` gives it, but in a third of the time
        grey: Grey = lower + (linear > _LIMIT_ABOVE.take(lower))
        return grey

    @cached_property
    def tone(self) -> Floats:
        """The share of visible texels that are darker, counting half of those that are as dark."""
        counts = np.bincount(self.lightness[self.visible], minlength=256)
        darker = counts.cumsum()
        ranks: Floats = ((darker - counts / 2) / darker[-1]).take(self.lightness)
        return ranks

    @cached_property
    def _chroma(self) -> Integers:
        red, green, blue = np.moveaxis(self.pixels[..., :3], -1, 0)
        spread: Integers = (self.value - np.minimum(np.minimum(red, green), blue)).astype(np.int32)
        return spread

    @cached_property
    def value(self) -> Grey:
        """The largest of red, green and blue."""
        largest: Grey = np.maximum(np.maximum(self.pixels[..., 0], self.pixels[..., 1]), self.pixels[..., 2])
        return largest

    @cached_property
    def saturation(self) -> Floats:
        share: Floats = self._chroma / np.maximum(self.value, 1)
        return share

    @cached_property
    def hue(self) -> Floats:
        """HSV degrees, as pixel editors show them. Greys have none."""
        red, green, blue = np.moveaxis(self.pixels[..., :3].astype(np.int32), -1, 0)
        chroma = self._chroma
        by_largest = [green - blue, blue - red + 2 * chroma, red - green + 4 * chroma]
        sixths = np.choose(self.pixels[..., :3].argmax(axis=-1), by_largest)
        return np.where(chroma > 0, 60 * sixths / np.maximum(chroma, 1) % 360, np.nan)


def picture_of(pixels: Pixels) -> Picture:
    """The same object for a picture that was seen lately, so that a slider does not analyse it at every move."""
    if pixels.size > 4 * _REMEMBERED_TEXELS:
        return Picture(pixels)
    recent = _recent_small_picture if pixels.size <= 4 * _SMALL_TEXELS else _recent_picture
    return recent(pixels.shape, pixels.tobytes())


def _picture(shape: tuple[int, ...], values: bytes) -> Picture:
    return Picture(np.frombuffer(values, np.uint8).reshape(shape))


_recent_picture = lru_cache(maxsize=8)(_picture)
_recent_small_picture = lru_cache(maxsize=256)(_picture)  # a whole family, which follows each change to its head
