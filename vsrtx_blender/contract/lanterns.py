"""What the renderer does to a placed lantern (contract: "Emitter calibration"). Previewed, never exported."""

from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from ..game.formats.ragged import distinct_rows
from ..game.shapes.model import Quads, Surface
from . import blackbody
from .scalars import MaterialClass
from .settings import Settings
from .shade import Emission

GLASS_CODE = "glass"  # the texture code of its panes
FLAME_SCALE = 2.4  # per edge
FLAME_TEXEL = 1
# These stand in only while the candle's texture has no emissiveNits.
FLAME_EMISSION = Emission(nits=530_000.0, colour=blackbody.colour(4000), glow=1.0)
FLAME_SOURCE = "lantern adjustment: the flame of a placed lantern"


def _in_lantern(surface: Surface, settings: Settings) -> bool:
    return surface.glow > 0 and any(fnmatchcase(surface.owner.code, code) for code in settings.lanterns)


def is_lantern_glass(surface: Surface, material_class: MaterialClass, settings: Settings) -> bool:
    return _in_lantern(surface, settings) and (material_class == "glass" or surface.code == GLASS_CODE)


def is_lantern_flame(surface: Surface, settings: Settings) -> bool:
    candle = surface.texture.base in settings.mask_only_textures
    return candle and surface.glow == 255 and _in_lantern(surface, settings)


def with_lantern_flames(quads: Quads, flames: NDArray[np.bool_], sizes: NDArray[np.int64]) -> Quads:
    """Enlarges each flame element about its middle, and moves its faces to the core's texel."""
    if not flames.any():
        return quads
    corners = quads.positions[flames]
    elements = np.column_stack([quads.cell[flames], quads.element[flames]])
    group = distinct_rows(elements)[1]
    low, high = np.full((2, group.max() + 1, 3), [[[np.inf]], [[-np.inf]]])
    np.minimum.at(low, group, corners.min(axis=1))
    np.maximum.at(high, group, corners.max(axis=1))
    middle = ((low + high) / 2)[group, None]
    positions, uvs = quads.positions.copy(), quads.uvs.copy()
    positions[flames] = middle + (corners - middle) * FLAME_SCALE
    uvs[flames] = ((FLAME_TEXEL + 0.5) / sizes[flames])[:, None]
    return replace(quads, positions=positions, uvs=uvs)
