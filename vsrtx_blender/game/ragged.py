"""Loops of uneven length, as whole arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def spans(lengths: NDArray[np.integer[Any]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Every (i, j) of `for i in range(len(lengths)): for j in range(lengths[i])`."""
    outer = np.repeat(np.arange(len(lengths)), lengths)
    return outer, np.arange(len(outer)) - (np.cumsum(lengths) - lengths)[outer]
