"""What a draft makes of a picture: whether it has a frame, rivets, openings or paint."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..texels.colour_groups import colour_groups
from ..texels.parts import between
from ..texels.picture import Mask, Picture, best_cut, neighbour, windowed
from ..texels.structure import CLEAR, ground_lightness, joints, prominence, spots

_EVEN_EDGE = 0.68  # of an edge's texels, which all differ one way from the line beside them
_MOST_RIVETS = 0.04  # of the texels
_CLEAR_RIDGES = 80
_TWO_TONES = 86  # percent of the variance of lightness
_PAINT_STEP = 32  # bytes of lightness
_STARK = 140  # bytes of lightness
_CRISP = 5  # bytes of lightness, on average
_SOLID = 0.08  # of a patch's texels that are not on its edge; lines have none


@dataclass(frozen=True, eq=False)
class ColourPatch:
    """One colour group."""

    number: int
    mask: Mask
    share: float
    lightness: int
    colour: tuple[int, int, int]  # the mean

    @property
    def saturation(self) -> float:
        return 1 - min(self.colour) / max(*self.colour, 1)

    @property
    def is_warm(self) -> bool:
        """From red to yellow."""
        red, green, blue = self.colour
        return self.saturation >= 0.3 and red >= green >= blue - 8

    def hue_distance(self, other: "ColourPatch") -> float:
        """About 1 from grey to a pure colour, however light or dark."""
        pairs = zip(self.colour, other.colour, strict=True)
        return max(abs(one / (max(self.colour) + 16) - two / (max(other.colour) + 16)) for one, two in pairs)

    @cached_property
    def is_coherent(self) -> bool:
        """Bands and blobs are, and speckles are not."""
        joined = sum(np.count_nonzero(self.mask & neighbour(self.mask, axis, 1)) for axis in (0, 1))
        return bool(joined >= (1 + self.share) * np.count_nonzero(self.mask))


class Features:
    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.shown = int(np.count_nonzero(picture.visible))
        self.has_holes = self.shown < picture.visible.size

    @cached_property
    def contrast(self) -> int:
        """Bytes of lightness, without the outliers."""
        ordered = np.sort(self.picture.lightness[self.picture.visible], kind="stable")
        return int(ordered[-1 - len(ordered) // 50]) - int(ordered[len(ordered) // 50])

    @cached_property
    def patches(self) -> list[ColourPatch]:
        """The ground first."""
        groups, picture = colour_groups(self.picture), self.picture
        numbers = groups.numbers * picture.visible
        sums = [np.bincount(numbers.ravel(), picture.pixels[..., channel].ravel(), 8).tolist() for channel in range(3)]
        patches = []
        for number, (count, lightness) in enumerate(zip(groups.counts, groups.lightness, strict=True), 1):
            red, green, blue = (int(total[number]) // count for total in sums)
            patches.append(ColourPatch(number, numbers == number, count / self.shown, lightness, (red, green, blue)))
        return patches

    @cached_property
    def framed(self) -> bool:
        """Whether all four edges are drawn as edges. A picture that runs on into its neighbour has no frame."""
        visible, lightness = self.picture.visible, ground_lightness(self.picture)
        if min(visible.shape) < 8:
            return False
        for shown, lines in ((visible, lightness), (visible.T, lightness.T)):
            rises = lines[[0, -1, 0, 0, -1]] - lines[[1, -2, -1, 2, -3]]
            even = np.abs(np.sign(rises).sum(axis=1)) >= _EVEN_EDGE * lines.shape[1]
            if shown[[0, -1]].mean() < _EVEN_EDGE or not even.any():
                return False
        return True

    @cached_property
    def rivets(self) -> str:
        """The kind of spots that are few and regular enough to be meant, if any."""
        for kind in ("light", "dark"):
            mask = spots(self.picture, kind)
            if 2 <= (count := np.count_nonzero(mask)) <= _MOST_RIVETS * self.shown:
                near = windowed(np.logical_or, mask, 1)
                if max(np.count_nonzero(mask & np.flip(near, axis)) for axis in (0, 1)) >= 0.7 * count:
                    return kind
        return ""

    @cached_property
    def ridges(self) -> bool:
        """Whether light lines are drawn as bars in their own right, and not as the lit edges of faces."""
        picture = self.picture
        stark = np.count_nonzero(prominence(picture) > max(self.contrast // 4, 8)) > 0.06 * self.shown
        return bool(stark and joints(picture, "light").clarity >= _CLEAR_RIDGES)

    @cached_property
    def opening(self) -> ColourPatch | None:
        """A very dark rectangle, such as a hatch or a furnace's mouth."""
        lightest = max(patch.lightness for patch in self.patches)
        for patch in self.patches:
            if patch.lightness < min(40, lightest - 40) and 0.03 < patch.share < 0.7:
                inner = windowed(np.logical_and, patch.mask, 1)[2:-2, 2:-2]
                box = np.count_nonzero(inner.any(axis=0)) * np.count_nonzero(inner.any(axis=1))
                if np.count_nonzero(inner) > max(0.8 * box, 8):
                    return patch
        return None

    @cached_property
    def fittings(self) -> list[ColourPatch]:
        """Bands and bosses of another material: of another hue than the ground, and in one piece."""
        ground, *others = self.patches
        return [
            patch
            for patch in others
            if patch.share >= 0.02 and patch.lightness >= 45 and patch.hue_distance(ground) > 0.3 and patch.is_coherent
        ]

    @cached_property
    def paint(self) -> dict[str, Any] | None:
        """A `where` for a pattern that is only a change of colour: flat, stark, with no shadow, and not joints."""
        picture, (ground, *others) = self.picture, self.patches
        if self.contrast < _PAINT_STEP or self.opening:
            return None
        cut, explained = best_cut(np.bincount(picture.lightness[picture.visible]))
        light = (picture.lightness > cut) & picture.visible
        dark = picture.visible & ~light
        is_light = 2 * np.count_nonzero(light) < self.shown
        marks = light if is_light else dark
        # Stripes as stark as a hazard's are paint even where their edges are blended.
        stark = bool(others) and self.contrast >= _STARK and np.count_nonzero(marks) > 0.3 * self.shown
        if (stark and explained >= _TWO_TONES - 8) or (explained >= _TWO_TONES and self._is_paint([marks])):
            border = between(float(picture.tone[dark].max()), float(picture.tone[light].min()))
            return {"tone": [border, 1] if is_light else [0, border]}
        apart = len(others) > 1 and all(abs(patch.lightness - ground.lightness) >= _PAINT_STEP for patch in others)
        return {"not": {"group": 1}} if apart and self._is_paint([patch.mask for patch in others]) else None

    def is_crisp(self, mask: Mask) -> bool:
        """Whether lightness jumps at its edges, as it does at a drawn line and not at a stain."""
        lightness = ground_lightness(self.picture)
        jumps = [np.abs(lightness - neighbour(lightness, axis, 1))[mask != neighbour(mask, axis, 1)] for axis in (0, 1)]
        return sum(int(one.sum()) for one in jumps) >= _CRISP * sum(map(len, jumps))

    def _is_paint(self, colours: list[Mask]) -> bool:
        picture, marks = self.picture, np.logical_or.reduce(colours)
        ground, count = picture.visible & ~marks, np.count_nonzero(marks)
        beside = picture.lightness[windowed(np.logical_or, marks, 1) & ground]
        if count < 0.06 * self.shown or max(picture.lightness[mask].std() for mask in colours) > 0.06 * self.contrast:
            return False
        if not beside.size or abs(beside.mean() - picture.lightness[ground].mean()) > 0.07 * self.contrast:
            return False
        found = joints(picture)
        lines = found.clarity >= CLEAR and np.count_nonzero(found.mask & marks) > 0.6 * count
        return not lines or _solidity(marks) >= _SOLID


def _solidity(mask: Mask) -> float:
    return float(np.count_nonzero(windowed(np.logical_and, mask, 1)) / np.count_nonzero(mask))
