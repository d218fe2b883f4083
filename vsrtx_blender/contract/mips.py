"""The renderer's mip chain (contract: "Sampling"). Levels are floats, so that small shares survive."""

import numpy as np

from ..game.formats.png import Pixels
from .colour import Floats, to_working
from .maps import decode_normals
from .scalars import MaterialClass

Chain = list[Floats]  # height x width x 4 each, from level 0 down


def last_level(height: int, width: int) -> int:
    """Halving stops once a side is odd."""
    either = height | width
    return (either & -either).bit_length() - 1


def _means(values: Floats) -> Chain:
    levels: Chain = [values.astype(np.float32)]
    for _ in range(last_level(*values.shape[:2])):
        rows = levels[-1][::2] + levels[-1][1::2]
        levels.append((rows[:, ::2] + rows[:, 1::2]) / 4)
    return levels


def colour_chain(base: Pixels, material_class: MaterialClass) -> Chain:
    """Linear Rec.2020 weighted by coverage, and alpha. A cutout's alpha is 0 or 1, and keeps its area."""
    is_cutout = material_class in ("cutout", "thin")
    alpha = np.ones(base.shape[:2]) if material_class == "opaque" else base[..., 3] / 255
    coverage = (alpha > 0.5 if is_cutout else alpha)[..., None].astype(np.float64)
    colour = to_working(base)
    weight = coverage + 1e-9  # where nothing covers, the plain mean
    levels = []
    for weighted, covered in zip(_means(np.dstack([colour * weight, weight])), _means(coverage), strict=True):
        kept = _best_covered(covered[..., 0]) if is_cutout else covered
        levels.append(np.dstack([weighted[..., :3] / weighted[..., 3:], kept]))
    return levels


def _best_covered(covered: Floats) -> Floats:
    """Keeps whole the texels with most cover, as many as make the same area. A scatter settles ties evenly."""
    rows, columns = np.indices(covered.shape)
    scatter = (rows * 0.5698403 + columns * 0.7548777) % 1
    order = np.lexsort((scatter.ravel(), -covered.ravel()))
    # At least one: on the smallest levels, a sparse plant would otherwise vanish.
    count = max(round(float(covered.sum())), int(covered.any()))
    kept = np.zeros(covered.size)
    kept[order[:count]] = 1
    return kept.reshape(covered.shape)


def normal_chain(n: Pixels) -> Chain:
    """Renormalised mean normals, encoded as an _n's bytes / 255 but unrounded."""
    levels = []
    for mean in _means(decode_normals(n)):
        normals = mean / np.linalg.norm(mean, axis=-1, keepdims=True)
        levels.append(np.dstack([(128 + 127 * normals) / 255, np.ones(mean.shape[:2])]))
    return levels


def surface_chain(m: Pixels | tuple[float, float], n: Pixels | None) -> Chain:
    """An _m's channels from 0 to 1. `m` may be just a roughness and a metalness, if there is an `n`."""
    channels = np.full(np.asarray(n).shape, (*m, 0.0, 1.0)) if isinstance(m, tuple) else m / 255
    channels[..., 2] **= 2
    levels = _means(channels)
    for level in levels:
        level[..., 2] **= 0.5
    if n is not None:
        for level, mean in list(zip(levels, _means(decode_normals(n)), strict=True))[1:]:
            length = np.minimum(np.linalg.norm(mean, axis=-1), 1)
            # Toksvig: the spread of the facets adds to GGX's alpha², which is roughness to the fourth.
            level[..., 0] = np.minimum(level[..., 0] ** 4 + 2 * (1 - length) / length, 1) ** 0.25
    return levels


def strip(levels: Chain) -> Floats:
    """The levels side by side along the bottom of one picture, twice as wide as level 0."""
    height, width = levels[0].shape[:2]
    picture = np.zeros((height, 2 * width, 4), np.float32)
    for level in levels:
        rows, columns = level.shape[:2]
        picture[-rows:, 2 * (width - columns) :][:, :columns] = level
    return picture
