"""Whether two sets of renders show the same picture. Noise counts against a proof, never for it."""

import math
from dataclasses import dataclass

import numpy as np

from .vectors import Array, luminance

CHANCE = 0.01  # that two correct renderers are told apart, over the whole picture
LIMIT = 0.01  # for a region's mean luminance
_ROUNDING = 2e-3  # Blender's conversion of sRGB textures is this exact, and some pixels have no noise at all
_STRAY_PIXELS = 0.0025  # a rare bright path that one side has not met yet leaves its noise underestimated
_SMALLEST_REGION = 0.03  # of the picture


@dataclass(frozen=True)
class Region:
    name: str
    difference: float  # Cycles over the tracer, less 1
    noise: float  # its standard error
    limit: float

    @property
    def finding(self) -> str:
        if abs(self.difference) + 2 * self.noise <= self.limit:
            return "agrees"
        return "differs" if abs(self.difference) - 2 * self.noise > self.limit else "unproven"

    def __str__(self) -> str:
        return f"{self.name} {self.difference:+.2%} ± {self.noise:.2%}, {self.finding}"


@dataclass(frozen=True)
class Verdict:
    differing: Array  # pixels
    regions: list[Region]

    @property
    def agrees(self) -> bool:
        findings = {region.finding for region in self.regions}
        return float(self.differing.mean()) <= _STRAY_PIXELS and findings == {"agrees"}


def compare(cycles: Array, traced: Array, regions: Array, limit: float = LIMIT) -> Verdict:
    """Both are runs x height x width x RGB, with the same number of independent runs."""
    difference = cycles.mean(axis=0) - traced.mean(axis=0)
    noise = np.sqrt(_variance_of_mean(cycles) + _variance_of_mean(traced))
    chance = 1 - (1 - CHANCE) ** (1 / difference.size)  # Šidák
    allowed = _student_limit(chance, len(cycles) - 1) * noise + _ROUNDING * traced.mean(axis=0).max(axis=-1)[..., None]
    names = [str(name) for name in np.unique(regions) if name and (regions == name).mean() >= _SMALLEST_REGION]
    return Verdict(
        (abs(difference) > allowed).any(axis=-1),
        [_region(name, cycles[:, regions == name], traced[:, regions == name], limit) for name in names],
    )


def _region(name: str, cycles: Array, traced: Array, limit: float) -> Region:
    ours, theirs = (luminance(runs).mean(axis=(1, 2)) for runs in (cycles, traced))
    noise = math.sqrt(_variance_of_mean(ours) + _variance_of_mean(theirs))
    return Region(name, ours.mean() / theirs.mean() - 1, noise / theirs.mean(), limit)


def _variance_of_mean(runs: Array) -> Array:
    return np.asarray(runs.var(axis=0, ddof=1) / len(runs))


def _student_limit(chance: float, freedom: int) -> float:
    """The |t| that is passed with that chance. Over atan(t / sqrt(freedom)), its density is a power of a cosine."""
    angles = np.linspace(np.pi / 2, 0, 20_000)
    tail = np.cumsum(np.cos(angles) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(chance, tail / tail[-1], angles))
