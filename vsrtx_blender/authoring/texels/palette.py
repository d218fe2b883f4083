"""A picture's colours as swatches to select by."""

import functools
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ...game.formats.png import Pixels
from .picture import Integers, Mask, Picture, linear_luminance

MOST_SWATCHES = 32
_GROUPS = 16  # for a picture with more colours than that


@dataclass(frozen=True)
class Palette:
    colours: Pixels  # n x RGB, dark to light
    index: Integers  # each texel's place in `colours`; n where it is wholly transparent

    def counts(self, mask: Mask | None = None) -> list[int]:
        places = self.index.ravel() if mask is None else self.index[mask]
        return list(np.bincount(places, minlength=len(self.colours))[: len(self.colours)].tolist())


@functools.lru_cache(maxsize=4)
def palette_of(picture: Picture) -> Palette:
    """Shaded art has hundreds of colours, which are grouped by likeness."""
    painted = picture.painted
    texels, keys = picture.pixels[painted][:, :3], picture.colours[painted]
    if len(np.unique(keys)) > MOST_SWATCHES:
        grouped = Image.fromarray(texels[None]).quantize(_GROUPS, Image.Quantize.MAXCOVERAGE, kmeans=8)
        texels, keys = np.asarray(grouped.convert("RGB"))[0], np.asarray(grouped)[0]
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(linear_luminance(texels[first]), kind="stable")
    index = np.full(painted.shape, len(first))
    index[painted] = np.argsort(order)[places]
    return Palette(texels[first][order], index)
