"""A channel in a few flat levels, following the picture, noise, or the distance in from a selection's rim."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from .colour_groups import MAX_GROUPS, colour_groups
from .picture import Grey, Integers, Mask, Picture, neighbour, scrambled
from .structure import ground_lightness, prominence

MAX_LEVELS = 64
MAX_TIDY = 8
MAX_SOFTEN = 8
MAX_GAMMA = 10
MAX_SEED = 2**31 - 1
MAX_NOISE_SIZE = 256
GUIDES = ("luminance", "inset", "shading", "cavity", "edges", "noise")

_OUTLIERS = 50  # one texel in this many, at each end, does not stretch the range
_SIDES = ((0, -1), (0, 1), (1, -1), (1, 1))


@dataclass(frozen=True)
class Ramp:
    start: int  # the grey of the darkest level, of the rim, or of ground with no cavity or edge
    end: int
    levels: int = 3
    by: str = "luminance"
    tidy: int = 0  # passes that merge lone texels into their surroundings
    soften: int = 0  # passes that blur what it follows, so that grain gives forms and no glitter
    seed: int = 0  # for noise
    size: int = 1  # of its blotches, in texels
    add: bool = False  # its greys are offsets from what the channel holds

    @cached_property
    def _greys(self) -> Integers:
        exact = self.start + (self.end - self.start) * np.arange(self.levels) / (self.levels - 1)
        return np.asarray(np.floor(exact + 0.5), np.int16)

    def greys(self, picture: Picture, mask: Mask, under: Grey | int = 0) -> Grey:
        """For the whole picture, though only those in `mask` mean anything. The ramp is added to `under`."""
        return np.asarray(np.minimum(np.maximum(self._values(picture, mask) + under, 0), 255), np.uint8)

    def _values(self, picture: Picture, mask: Mask) -> Integers:
        shown = mask & picture.visible
        shown = shown if shown.any() else mask
        if self.by == "inset":
            return np.asarray(self._greys.take(_inset(shown, self.levels)))
        if self.by == "noise":
            guide, (dark, light) = _noise(picture.shape, self.seed, self.size), (0, 256)
        else:
            guide = picture.lightness if self.by == "luminance" else picture.derived(_GUIDES[self.by])
            guide = _softened(guide, shown, self.soften) if self.soften else guide
            dark, light = _span(guide[shown])
        if dark == light:
            plain = self.start if self.by in ("cavity", "edges") else (self.start + self.end + 1) // 2
            return np.full(picture.shape, plain, np.int16)
        level_of = np.minimum(
            np.maximum(np.arange(-dark, 256 - dark), 0) * self.levels // (light - dark), self.levels - 1
        )
        levels = level_of.astype(np.int8).take(guide)
        for _ in range(self.tidy):
            levels = _tidied(levels, shown)
        return np.asarray(self._greys.take(levels))


def remapped(greys: Grey, source: tuple[int, int], target: tuple[int, int], gamma: float = 1.0) -> Grey:
    """An image editor's Levels: `source` is stretched over `target`, and a gamma above 1 lifts the middle."""
    span = source[1] - source[0]
    above = np.arange(256) - source[0]
    share = np.clip(above / span, 0, 1) if span else (above >= 0).astype(np.float64)
    # Rounded first: the last bit of a power differs between systems.
    curved = np.rint(share ** (1 / gamma) * 4096).astype(np.int64)
    return np.asarray((target[0] + ((target[1] - target[0]) * curved + 2048) // 4096).take(greys), np.uint8)


def _span(values: Grey) -> tuple[int, int]:
    ordered = np.sort(values, kind="stable")
    spare = len(ordered) // _OUTLIERS
    dark, light = int(ordered[spare]), int(ordered[-1 - spare])
    return (dark, light) if dark < light else (int(ordered[0]), int(ordered[-1]))


def _softened(guide: Grey, mask: Mask, passes: int) -> Grey:
    """Texels outside the mask do not bleed into it."""
    values, whole = guide.astype(np.int32) * 16, bool(mask.all())
    for axis in (0, 1) * passes:
        rises = neighbour(values, axis, 1) - values
        if not whole:
            rises *= mask & neighbour(mask, axis, 1)
        values += (rises - neighbour(rises, axis, -1) + 3) // 6
    return np.asarray(np.minimum(np.maximum(values + 8 >> 4, 0), 255), np.uint8)


def _cavity(picture: Picture) -> Grey:
    return np.asarray(np.clip(-prominence(picture), 0, 255), np.uint8)


def _edges(picture: Picture) -> Grey:
    """The largest drop in lightness to a neighbour, so that an edge is one texel wide and on its lighter side."""
    lightness = ground_lightness(picture)
    darkest = np.minimum.reduce([neighbour(lightness, axis, by) for axis, by in _SIDES])
    return np.asarray(np.maximum(lightness - darkest, 0), np.uint8)


def _shading(picture: Picture) -> Grey:
    """Lightness about the mean of each colour group, so that a change of paint is no change of level."""
    groups = colour_groups(picture)
    means = np.array([128, *groups.lightness, *[128] * MAX_GROUPS], np.int16)
    return np.asarray(np.clip(128 + (picture.lightness - means.take(groups.numbers)), 0, 255), np.uint8)


_GUIDES = {"cavity": _cavity, "edges": _edges, "shading": _shading}


@lru_cache(maxsize=8)
def _noise(shape: tuple[int, int], seed: int, size: int) -> Grey:
    """Blotches about `size` texels across, which tile. Every grey is as common as any other."""
    rows, columns = (max(round(side / size), 1) for side in shape)
    start = scrambled(np.array([seed], np.uint32) + np.uint32(1))
    field = (scrambled(np.arange(rows * columns, dtype=np.uint32) + start) >> 24).astype(np.int64).reshape(rows, -1)
    for axis, cells in enumerate((rows, columns)):
        before, past = np.divmod(np.arange(shape[axis]) * cells * 16 // shape[axis], 16)
        weight = np.expand_dims(past, 1 - axis)
        field = field.take(before, axis) * (16 - weight) + field.take((before + 1) % cells, axis) * weight
    counts = np.bincount(field.ravel())
    return np.asarray(((2 * counts.cumsum() - counts) * 128 // field.size).take(field), np.uint8)


def _inset(mask: Mask, levels: int) -> Integers:
    """Texels in from the rim. Corners count on every other ring, which keeps a dome round rather than a diamond."""
    depth = np.zeros(mask.shape, np.int8)
    for ring in range(levels - 1):
        across = mask & neighbour(mask, 1, -1) & neighbour(mask, 1, 1)
        column = across if ring % 2 else mask
        mask = across & neighbour(column, 0, -1) & neighbour(column, 0, 1)
        depth += mask
    return depth


def _tidied(levels: Integers, mask: Mask) -> Integers:
    """Each texel that shares no side with its own level takes the median of those around it."""
    known = np.where(mask, levels, MAX_LEVELS).astype(np.int8)
    above, below, left, right = (neighbour(known, axis, by) for axis, by in _SIDES)
    lone = mask & (known != above) & (known != below) & (known != left) & (known != right)
    corners = [neighbour(row, 1, by) for row in (above, below) for by in (-1, 1)]
    around = np.sort(np.array([above, below, left, right, *corners])[:, lone], axis=0)
    count = (around < MAX_LEVELS).sum(axis=0)
    # The lower median, so that a dither settles on one level instead of swapping.
    known[lone] = np.where(count > 0, around[(count - 1) // 2, np.arange(len(count))], known[lone])
    return np.where(mask, known, levels)
