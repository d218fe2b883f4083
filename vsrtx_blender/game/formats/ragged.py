"""Loops of uneven length and look-ups by value, as whole arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def spans(lengths: NDArray[np.integer[Any]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Every (i, j) of `for i in range(len(lengths)): for j in range(lengths[i])`."""
    outer = np.repeat(np.arange(len(lengths)), lengths)
    return outer, np.arange(len(outer)) - (np.cumsum(lengths) - lengths)[outer]


def distinct(values: NDArray[np.integer[Any]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """`np.unique` with its inverse for values from 0 up, with no sort while they are small."""
    if len(values) and values.max() < 8 * len(values) + 100_000:
        present = np.bincount(values) > 0
        return np.flatnonzero(present), (np.cumsum(present) - 1)[values]
    used, which = np.unique(values, return_inverse=True)
    return used.astype(np.intp), which


def distinct_rows(rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """`np.unique` along axis 0 with its inverse, which numpy itself sorts far more slowly."""
    order = np.lexsort(rows.T[::-1])
    ordered = rows[order]
    opens = np.ones(len(rows), np.bool_)
    opens[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    which = np.empty(len(rows), np.intp)
    which[order] = np.cumsum(opens) - 1
    return ordered[opens], which
