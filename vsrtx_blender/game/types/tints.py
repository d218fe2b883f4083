"""The game's run-time colours, as stored sRGB values: climate and season tint, and the colour of a block's light."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..formats.png import Pixels
from ..shapes.model import ColourMap

_SEASON_ROWS = 16


@dataclass(frozen=True)
class Weather:
    celsius: float
    rainfall: float  # 0-1
    year_fraction: float | None


def tint(
    weather: Weather, climate: tuple[ColourMap, Pixels] | None, season: tuple[ColourMap, Pixels] | None
) -> NDArray[np.float64]:
    """RGB from 0 to 1."""
    warmth = min(max(int((weather.celsius + 20) * 4.25), 0), 255)
    rain = min(max(round(weather.rainfall * 255), 0), 255)
    colour = np.ones(3)
    if climate:
        padding, pixels = climate[0].padding, climate[1]
        inner_height, inner_width = np.subtract(pixels.shape[:2], 2 * padding)
        colour = _texel(pixels, padding + int(warmth / 255 * inner_width), padding + int(rain / 255 * inner_height))
    if season and weather.year_fraction is not None:
        pixels = season[1]
        column = int(min(max(weather.year_fraction, 0.01), 0.99) * pixels.shape[1])
        # The game picks a row by position; the middle one stands for them all.
        seasonal = _texel(pixels, column, min(_SEASON_ROWS, pixels.shape[0]) // 2)
        colour += (seasonal - colour) * _season_weight(warmth, rain, season[0].tropical)
    return colour


def _texel(pixels: Pixels, column: int, row: int) -> NDArray[np.float64]:
    height, width = pixels.shape[:2]
    return np.asarray(pixels[min(max(row, 0), height - 1), min(max(column, 0), width - 1), :3] / 255)


def _season_weight(warmth: int, rain: int, tropical: bool) -> float:
    if tropical:
        return min(max(0.9 * warmth / 255 - 0.1, 0), 1) * min(max((0.5 - math.cos(rain / 42)) / 1.05, 0.1), 0.75)
    weight = 0.5 - math.cos(warmth / 42) / 2.3 + max(0, 128 - warmth) / 512 - max(0, warmth - 130) / 200
    return min(max(weight, 0), 1)


def light_colour(hue: int, saturation: int) -> tuple[int, int, int]:
    """RGB bytes for the first two numbers of a lightHsv."""
    if saturation == 0:
        return 255, 255, 255
    sector, rest = divmod(4 * hue, 43)
    s, m, v = 32 * saturation, 6 * rest, 255
    p = v * (255 - s) >> 8
    q = v * (255 - (s * m >> 8)) >> 8
    t = v * (255 - (s * (255 - m) >> 8)) >> 8
    return ((v, t, p), (q, v, p), (p, v, t), (p, q, v), (t, p, v), (v, p, q))[sector]
