"""Which texels a face samples."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .colour import Floats

_SLIVER = 1.05 / 32  # the game widens a zero-width UV by 1/32 of a texel
_GRAZE = 1e-3


def pinned_slivers(uvs: NDArray[np.float32], sizes: NDArray[np.int64]) -> NDArray[np.float32]:
    """Moves each zero-width UV to the middle of the texel it reads. `sizes` is every face's (width, height)."""
    extent = np.abs(uvs[:, 2] - uvs[:, 0]) * sizes
    faces, axes = np.nonzero(extent <= _SLIVER)
    size = sizes[faces, axes]
    texel = np.clip(np.floor(uvs[faces, :, axes].mean(axis=1) * size + _GRAZE), 0, size - 1)
    pinned = uvs.copy()
    pinned[faces, :, axes] = ((texel + 0.5) / size)[:, None]
    return pinned


def uv_bounds(uvs: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each face's (left, top, right, bottom), from its opposite corners."""
    return np.hstack([np.minimum(uvs[:, 0], uvs[:, 2]), np.maximum(uvs[:, 0], uvs[:, 2])])


def texel_rects(bounds: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.int64]:
    """UV bounds as whole texels of a picture, ends excluded. Every rectangle holds at least one."""
    size = np.array(shape[1::-1])
    low, high = np.split(np.asarray(bounds, np.float64).reshape(-1, 4) * np.tile(size, 2), 2, axis=1)
    first = np.clip(np.floor(low + _GRAZE), 0, size - 1)
    return np.hstack([first, np.clip(np.ceil(high - _GRAZE), first + 1, size)]).astype(np.int64)


def rect_means(values: ArrayLike, rects: NDArray[np.int64]) -> Floats:
    table = np.pad(np.asarray(values, np.float64).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    left, top, right, bottom = rects.T
    total = table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]
    return np.asarray(total / ((right - left) * (bottom - top)))


def face_areas(positions: NDArray[np.float32]) -> Floats:
    diagonals = np.cross(positions[:, 2] - positions[:, 0], positions[:, 3] - positions[:, 1])
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", diagonals, diagonals)) / 2)


def face_normals(corners: NDArray[np.float32]) -> NDArray[np.float32]:
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-20), np.float32)
