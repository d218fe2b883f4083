"""Colour in the contract's working space, linear Rec.2020."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Rgb = tuple[float, float, float]

WHITE: Rgb = (1.0, 1.0, 1.0)
MAX_REFLECTANCE = 0.9


def _to_xyz(*primaries: tuple[float, float]) -> Floats:
    x, y = np.array([*primaries, (0.3127, 0.3290)]).T  # both spaces have D65 white
    xyz = np.stack([x, y, 1 - x - y]) / y
    matrix: Floats = xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3])
    return matrix


REC709_TO_XYZ = _to_xyz((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
REC2020_TO_XYZ = _to_xyz((0.708, 0.292), (0.170, 0.797), (0.131, 0.046))
REC709_TO_REC2020: Floats = np.linalg.solve(REC2020_TO_XYZ, REC709_TO_XYZ)
REC2020_TO_REC709: Floats = np.linalg.inv(REC709_TO_REC2020)
LUMINANCE_WEIGHTS: Floats = REC2020_TO_XYZ[1]


def srgb_to_linear(encoded: ArrayLike) -> Floats:
    value = np.asarray(encoded, np.float64)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(linear: ArrayLike) -> Floats:
    value = np.clip(np.asarray(linear, np.float64), 0, 1)
    return np.where(value <= 0.0031308, value * 12.92, 1.055 * value ** (1 / 2.4) - 0.055)


LINEAR_OF_BYTE = srgb_to_linear(np.arange(256) / 255)


def to_working(stored: ArrayLike) -> Floats:
    """sRGB bytes, with or without alpha, as linear Rec.2020."""
    working: Floats = LINEAR_OF_BYTE[np.asarray(stored)[..., :3]] @ REC709_TO_REC2020.T
    return working


def to_stored(working: ArrayLike) -> NDArray[np.uint8]:
    """Linear Rec.2020 as sRGB bytes, clipped to what they can hold."""
    return np.floor(linear_to_srgb(np.asarray(working) @ REC2020_TO_REC709.T) * 255 + 0.5).astype(np.uint8)


def luminance(working: ArrayLike) -> Floats:
    weighted: Floats = np.asarray(working, np.float64) @ LUMINANCE_WEIGHTS
    return weighted


def as_rgb(colour: ArrayLike) -> Rgb:
    red, green, blue = np.asarray(colour, np.float64).tolist()
    return red, green, blue


def unit_luminance(colour: ArrayLike) -> Rgb:
    return as_rgb(np.asarray(colour) / luminance(colour))
