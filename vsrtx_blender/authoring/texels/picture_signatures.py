"""A picture reduced to what compares it with others: where its marks lie, and how it is textured."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .picture import Integers, Picture, neighbour, scrambled
from .structure import ground_lightness

UNIT = 2048  # a pattern's length. Products of whole numbers this small are exact in float32, in any order

_MOST_VALUES = 1024
_MOST_SWAPPED = 256  # colours; with more, every texel may have its own and any two pictures would match


@dataclass(frozen=True, eq=False)
class Layout:
    shape: tuple[int, int]
    pattern: NDArray[np.int16]  # the product of two, over UNIT squared, is the pictures' correlation
    palette_key: bytes  # shared by exact palette swaps; empty where that would say nothing
    outline: int  # a bit for each visible texel
    style: tuple[int, ...]  # percentages that do not depend on where the marks lie
    contrast: int  # mean bytes of lightness from the picture's mean

    def outline_overlap(self, other: "Layout") -> float:
        return (self.outline & other.outline).bit_count() / (self.outline | other.outline).bit_count()

    def differs_in_places(self, other: "Layout") -> bool:
        """Whether one has a feature that the other lacks, such as a port in a shared plate. Unknown past 32 x 32."""
        high, wide = self.shape
        if high * wide != len(self.pattern):
            return False
        one, two = (layout.pattern.astype(np.int32).reshape(self.shape) for layout in (self, other))
        rows, columns = (np.arange(0, side, max(side // 4, 4)) for side in self.shape)
        both = np.array([(one - two) ** 2, one * one + two * two])
        apart, total = np.add.reduceat(np.add.reduceat(both, rows, 1), columns, 2)
        return bool(((5 * apart > 3 * total) & (apart > UNIT**2 // 16)).any())

    def style_distance(self, other: "Layout") -> int:
        return max(abs(one - two) for one, two in zip(self.style, other.style, strict=True))


def layout_of(picture: Picture) -> Layout:
    shown = int(np.count_nonzero(picture.visible))
    lightness = ground_lightness(picture).astype(np.int64)
    centred = lightness * lightness.size - lightness.sum()
    centred //= max(lightness.size // 16, 1)
    below, right = neighbour(centred, 0, 1), neighbour(centred, 1, 1)
    energy = max(int(np.vdot(centred, centred)), 1)
    style = [100 * int(np.vdot(centred, other)) // energy for other in (below, right)]
    # Edges count beside tones, or two plates would match for their frames alone.
    values = (6 * centred - below - right - neighbour(centred, 0, -1) - neighbour(centred, 1, -1)).ravel()
    if values.size > _MOST_VALUES:
        places, signs = _folding(values.size)
        values = np.bincount(places, values * signs, _MOST_VALUES).astype(np.int64)
    length = max(int(np.vdot(values, values)) ** 0.5, 1)
    return Layout(
        picture.shape,
        np.rint(values * (UNIT / length)).astype(np.int16),
        _palette_key(picture),
        int.from_bytes(np.packbits(picture.visible).tobytes()),
        (*style, 100 * shown // lightness.size),
        int(np.abs(centred).sum()) // (16 * shown),
    )


@lru_cache(maxsize=4)
def _folding(size: int) -> tuple[Integers, Integers]:
    """Adding scattered texels with mixed signs shortens a pattern and keeps its correlations to about 0.01."""
    mixed = scrambled(np.arange(size, dtype=np.uint32))
    return (mixed % _MOST_VALUES).astype(np.intp), (mixed >> 31).astype(np.int8) * 2 - 1


def _palette_key(picture: Picture) -> bytes:
    colours = np.where(picture.visible & picture.painted, picture.colours, 1 << 24).ravel()
    ordered = np.sort(colours)  # far quicker than `unique`
    others = ordered[1:][ordered[1:] != ordered[:-1]]
    if not 0 < len(others) < min(_MOST_SWAPPED, colours.size // 2):
        return b""
    index, first = others.searchsorted(colours, "right"), np.full(len(others) + 1, colours.size)
    np.minimum.at(first, index, np.arange(colours.size))
    return hashlib.sha256(first.astype(np.uint32).take(index).data).digest()[:12]
