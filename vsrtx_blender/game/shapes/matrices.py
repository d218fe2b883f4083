"""4 x 4 matrices for column vectors. Each function takes one xyz triple or an array of them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]


def translation(offset: ArrayLike) -> Matrix:
    vectors = np.asarray(offset, np.float64)
    matrix = _identities(vectors)
    matrix[..., :3, 3] = vectors
    return matrix


def scaling(factors: ArrayLike) -> Matrix:
    vectors = np.asarray(factors, np.float64)
    matrix = _identities(vectors)
    matrix[..., (0, 1, 2), (0, 1, 2)] = vectors
    return matrix


def rotation(degrees: ArrayLike) -> Matrix:
    """Rx · Ry · Rz. Quarter turns are exact, so a turned face stays in its plane."""
    angles = np.radians(np.asarray(degrees, np.float64))
    sx, sy, sz = np.moveaxis(np.sin(angles).round(14), -1, 0)
    cx, cy, cz = np.moveaxis(np.cos(angles).round(14), -1, 0)
    matrix = _identities(angles)
    rows = (
        (cy * cz, -cy * sz, sy),
        (cx * sz + sx * sy * cz, cx * cz - sx * sy * sz, -sx * cy),
        (sx * sz - cx * sy * cz, sx * cz + cx * sy * sz, cx * cy),
    )
    matrix[..., :3, :3] = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    return matrix


def about(pivot: ArrayLike, matrix: Matrix) -> Matrix:
    return translation(pivot) @ matrix @ translation(-np.asarray(pivot, np.float64))


def _identities(vectors: NDArray[np.float64]) -> Matrix:
    matrix = np.zeros((*vectors.shape[:-1], 4, 4))
    matrix[..., (0, 1, 2, 3), (0, 1, 2, 3)] = 1
    return matrix
