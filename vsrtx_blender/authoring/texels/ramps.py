"""A channel in a few flat levels, following the picture's luminance or the distance in from a selection's rim."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .picture import Grey, Integers, Mask, Picture, neighbour

MAX_LEVELS = 64
MAX_TIDY = 8

_OUTLIERS = 50  # one texel in this many, at each end, does not stretch the range
_SIDES = ((0, -1), (0, 1), (1, -1), (1, 1))


@dataclass(frozen=True)
class Ramp:
    start: int  # the grey of the darkest level, or of the rim
    end: int
    levels: int = 3
    by: str = "luminance"
    tidy: int = 0  # passes that merge lone texels into their surroundings

    @cached_property
    def _greys(self) -> Grey:
        exact = self.start + (self.end - self.start) * np.arange(self.levels) / (self.levels - 1)
        return np.asarray(np.floor(exact + 0.5), np.uint8)

    def greys(self, picture: Picture, mask: Mask) -> Grey:
        """For the whole picture, though only those in `mask` mean anything."""
        shown = mask & picture.visible
        shown = shown if shown.any() else mask
        if self.by == "inset":
            return np.asarray(self._greys.take(_inset(shown, self.levels)))
        ordered = np.sort(picture.lightness[shown], kind="stable")
        spare = len(ordered) // _OUTLIERS
        dark, light = int(ordered[spare]), int(ordered[-1 - spare])
        if dark == light:
            dark, light = int(ordered[0]), int(ordered[-1])
        if dark == light:
            return np.full(picture.shape, (self.start + self.end + 1) // 2, np.uint8)
        level_of = np.minimum(
            np.maximum(np.arange(-dark, 256 - dark), 0) * self.levels // (light - dark), self.levels - 1
        )
        levels = level_of.astype(np.int8).take(picture.lightness)
        for _ in range(self.tidy):
            levels = _tidied(levels, shown)
        return np.asarray(self._greys.take(levels))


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
