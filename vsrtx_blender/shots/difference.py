"""How two pictures differ to the eye: CIE 1976 ΔE*ab between their sRGB colours."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..contract.colour import LINEAR_OF_BYTE, Floats

NOTICEABLE = 2.3  # the usual just-noticeable difference
HOTTEST = 40.0  # the scale is fixed, so that two heat maps can be compared

_SRGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]], np.float32)
_HEAT = np.array([(0, 0, 0), (52, 18, 98), (158, 42, 104), (236, 104, 44), (250, 190, 56), (255, 252, 214)])


@dataclass(frozen=True, eq=False)
class Difference:
    delta: Floats  # height x width

    @classmethod
    def between(cls, first: Image.Image, second: Image.Image) -> "Difference":
        return cls(np.linalg.norm(_lab(first) - _lab(second), axis=-1))

    @property
    def mean(self) -> float:
        return float(self.delta.mean())

    @property
    def noticeable_share(self) -> float:
        return float((self.delta > NOTICEABLE).mean())

    @property
    def summary(self) -> str:
        return f"Mean ΔE {self.mean:.1f}  ·  {self.noticeable_share:.0%} visibly changed"

    def heat_map(self) -> Image.Image:
        stops = np.linspace(0, HOTTEST, len(_HEAT))
        channels = [np.interp(self.delta, stops, values) for values in _HEAT.T]
        return Image.fromarray(np.stack(channels, axis=-1).round().astype(np.uint8))


def heat_scale(width: int, height: int) -> Image.Image:
    return Difference(np.tile(np.linspace(0, HOTTEST, width), (height, 1))).heat_map()


def _lab(picture: Image.Image) -> Floats:
    relative = (_SRGB_TO_XYZ / _SRGB_TO_XYZ.sum(axis=1, keepdims=True)).T
    xyz = LINEAR_OF_BYTE.astype(np.float32)[np.asarray(picture)] @ relative
    x, y, z = np.moveaxis(np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz / (3 * (6 / 29) ** 2) + 4 / 29), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)
