"""The three changes to base colour that the contract allows (contract: "Requirements on the texture pipeline")."""

import numpy as np

from ...game.formats.png import Pixels
from .picture import LINEAR, LINEAR_WHITE, Mask, encoded, linear_luminance, mean_luminance, visible_texels

MAX_FLATTEN = 0.1
METAL_MEAN = 0.52

_SMALLEST_GAIN = 1.01  # under this, rounding to bytes is all that is left to chase


def body(base: Pixels, m: Pixels, metal: bool) -> Mask:
    """The visible texels that are metal, or that are not. Emitters keep their colour, which is their light."""
    found: Mask = visible_texels(base) & ((m[..., 1] >= 128) == metal) & (m[..., 2] == 0)
    return found


def metal_gain(base: Pixels, m: Pixels) -> float:
    """The one gain that brings the metal texels' mean to that of real metal."""
    return gain_to(base[body(base, m, metal=True)], METAL_MEAN)


def gain_to(texels: Pixels, mean: float) -> float:
    """It never darkens, and stops short rather than clip more than the brightest 1%."""
    if not len(texels) or (present := mean_luminance(texels)) == 0:
        return 1.0
    peaks = np.sort(texels[:, :3].max(axis=1))
    headroom = LINEAR_WHITE / max(int(LINEAR[peaks[-1 - len(peaks) // 100]]), 1)
    gain = min(mean / present, headroom)
    return gain if gain >= _SMALLEST_GAIN else 1.0


def gained(texels: Pixels, gain: float) -> Pixels:
    """RGB only."""
    return encoded(LINEAR[texels[:, :3]] * gain)


def clipped(texels: Pixels, gain: float) -> int:
    return int(np.count_nonzero(LINEAR[texels[:, :3].max(axis=1)] * gain > LINEAR_WHITE + 1))


def flattened(texels: Pixels, share: float) -> Pixels:
    """RGB with each lightness moved `share` of the way to the mean. Hue and saturation stay."""
    lightness = encoded(linear_luminance(texels)).astype(np.int64)
    moved = np.rint(lightness + share * (int(lightness.sum()) / len(lightness) - lightness)).astype(np.int64)
    gain = np.where(lightness > 0, LINEAR[moved] / np.maximum(LINEAR[lightness], 1), 1)
    headroom = LINEAR_WHITE / np.maximum(LINEAR[texels[:, :3].max(axis=1)], 1)
    return encoded(LINEAR[texels[:, :3]] * np.minimum(gain, headroom)[:, None])
