"""Arithmetic on rows of 3-vectors. A scalar per row is a column, so that it broadcasts against them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", a, b)[..., None])


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.sqrt(dot(vectors, vectors)), 1e-30))


def luminance(rec2020: Array) -> Array:
    return dot(rec2020, np.array([0.2627, 0.6780, 0.0593]))


def mix(a: Array | float, b: Array | float, share: Array | float) -> Array:
    return np.asarray(a + (b - a) * share)


def on_sphere(rng: np.random.Generator, count: int) -> Array:
    return unit(rng.normal(size=(count, 3)))


def reflect(direction: Array, normal: Array) -> Array:
    return np.asarray(direction - 2 * dot(direction, normal) * normal)


def refract(direction: Array, normal: Array, ior: Array) -> Array:
    """Snell's law, into a medium `ior` times as dense. Zero where the ray cannot pass."""
    cosine = -dot(direction, normal)
    inside = 1 - (1 - cosine**2) / ior**2
    return np.where(inside > 0, direction / ior + (cosine / ior - np.sqrt(abs(inside))) * normal, 0)
