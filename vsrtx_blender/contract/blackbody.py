"""Planck's law as seen by the CIE 1931 2° observer, with no chromatic adaptation."""

import numpy as np
from numpy.typing import ArrayLike

from .colour import REC2020_TO_XYZ, Floats, Rgb, unit_luminance

_STEP = 10e-9
_WAVELENGTHS = 380e-9 + _STEP * np.arange(41)
# The colour matching functions published by the CIE, from 380 to 780 nm.
_OBSERVER = np.array([
    (0.001368, 3.9e-05, 0.00645), (0.004243, 0.00012, 0.02005), (0.01431, 0.000396, 0.06785),
    (0.04351, 0.00121, 0.2074), (0.1344, 0.004, 0.6456), (0.2839, 0.0116, 1.386),
    (0.3483, 0.023, 1.747), (0.3362, 0.038, 1.772), (0.2908, 0.06, 1.669),
    (0.1954, 0.09098, 1.288), (0.09564, 0.139, 0.813), (0.03201, 0.208, 0.4652),
    (0.0049, 0.323, 0.272), (0.0093, 0.503, 0.1582), (0.06327, 0.71, 0.07825),
    (0.1655, 0.862, 0.04216), (0.2904, 0.954, 0.0203), (0.4334, 0.995, 0.00875),
    (0.5945, 0.995, 0.0039), (0.7621, 0.952, 0.0021), (0.9163, 0.87, 0.00165),
    (1.026, 0.757, 0.0011), (1.062, 0.631, 0.0008), (1.003, 0.503, 0.00034),
    (0.8544, 0.381, 0.00019), (0.6424, 0.265, 5e-05), (0.4479, 0.175, 2e-05),
    (0.2835, 0.107, 0), (0.1649, 0.061, 0), (0.0874, 0.032, 0),
    (0.04677, 0.017, 0), (0.0227, 0.00821, 0), (0.01136, 0.004102, 0),
    (0.00579, 0.002091, 0), (0.002899, 0.001047, 0), (0.00144, 0.00052, 0),
    (0.0006901, 0.0002492, 0), (0.0003323, 0.00012, 0), (0.0001662, 6e-05, 0),
    (8.308e-05, 3e-05, 0), (4.151e-05, 1.499e-05, 0),
])  # fmt: skip
_TO_WORKING = 683 * _STEP * _OBSERVER @ np.linalg.inv(REC2020_TO_XYZ).T

_FIRST_CONSTANT = 1.191042972e-16  # 2hc², W m² / sr
_SECOND_CONSTANT = 1.438776877e-2  # hc/k, m K


def radiance(kelvin: ArrayLike) -> Floats:
    """In nits, linear Rec.2020. The few hues that fall outside it are clipped."""
    exponent = _SECOND_CONSTANT / (_WAVELENGTHS * np.asarray(kelvin, np.float64)[..., None])
    spectrum = _FIRST_CONSTANT / _WAVELENGTHS**5 / np.expm1(exponent)
    return np.asarray(np.maximum(spectrum @ _TO_WORKING, 0))


def colour(kelvin: float) -> Rgb:
    return unit_luminance(radiance(kelvin))
