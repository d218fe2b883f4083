"""The game's opaque pass discards clear texels, and the contract's opaque class does not."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..game.formats.png import Pixels
from ..game.usage import texels_under

HOLES_CODE = "holes-in-opaque"
HOLES_MESSAGE = "has clear texels on an opaque face: holes in the game, solid when path traced. Set class cutout."


def filled_holes(base: Pixels, opaque_uvs: Iterable[NDArray[np.float32]] | None) -> NDArray[np.bool_]:
    """The clear texels that these faces sample, or all of them where the faces are not known."""
    holes: NDArray[np.bool_] = base[..., 3] == 0
    if opaque_uvs is None or not holes.any():
        return holes
    return holes & texels_under(opaque_uvs, base.shape[1], base.shape[0])
