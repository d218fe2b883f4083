"""Checks on an _n map (contract: "Normal and height", "Coherent facets")."""

from collections.abc import Iterator

import numpy as np

from ...authoring.texels.bake import drawn_islands
from ...authoring.texels.bake_checks import noisy_texels, stale_texels
from ...authoring.texels.picture import Integers, Mask
from ...contract.maps import TexelKind
from ...game.formats.png import Pixels
from ...game.shapes.model import Gloss
from ...problems import Problem
from .checked_texture import CheckedTexture, texel_count

_SIGNED = np.maximum(np.arange(256, dtype=np.int32) - 128, -127)
_SQUARE = _SIGNED**2
_STEEPEST = np.where(_SIGNED > 0, 3 * _SQUARE, -1)  # by blue: the largest x² + y² that is within 60 degrees

_HIGH = 160  # our heights lie round 128, and LabPBR's hang from 255


def normal_problems(subject: CheckedTexture) -> Iterator[Problem]:
    n = subject.own("n")
    if n is None:
        return
    across = _SQUARE.take(n[..., 0]) + _SQUARE.take(n[..., 1])
    steep = across > _STEEPEST.take(n[..., 2])
    if steep.any():
        message = f"has {texel_count(steep)} tilted past 60 degrees, or with no direction. Bake with less strength."
        yield subject.problem("steep-normals", "n", message, steep, "error")
    lowest, highest = n[..., 3].min(), n[..., 3].max()
    if _is_labpbr(n, across):
        yield labpbr_problem(subject)
        return
    if lowest == 255:
        message = "has alpha 255 throughout, as an editor adds it, which here means +2 texels of height. Set it to 128."
        yield subject.problem("full-height", "n", message)
    if lowest != highest and (stale := _stale(subject, n)) is not None:
        message = "has height that its normals do not show, and the renderer reads only the normals. Bake it again."
        yield subject.problem("stale-bake", "n", message, stale)
    noisy = None if subject.holes_unseen else noisy_texels(n, lambda: subject.kinds != TexelKind.ABSENT.value)
    if noisy is not None and not any(use.surface.gloss == Gloss.SPARKLY for use in subject.uses):
        message = f"has {texel_count(noisy)} that each face their own way, which glitters under a moving light. "
        yield subject.problem("noisy-normals", "n", message + "Use fewer height levels or less strength.", noisy)


def labpbr_problem(subject: CheckedTexture) -> Problem:
    message = "looks like a LabPBR map, whose green points down and whose blue is occlusion. "
    return subject.problem("labpbr-normals", "n", message + "Convert it from LabPBR (vsrtx convert --from labpbr).")


def _is_labpbr(n: Pixels, across: Integers) -> bool:
    """Ours are unit vectors. LabPBR's blue has nothing to do with red and green, and its flat is often 127."""
    tilted = across > 25**2
    odd = np.abs(across + _SQUARE.take(n[..., 2]) - 127**2) > int(0.035 * 127**2)
    if np.count_nonzero(odd & ~tilted) > 0.05 * across.size:
        return True  # occlusion, on ground that is flat
    if n[..., 3].max() < 255 and n[..., 3].sum(dtype=np.int64) < _HIGH * across.size:
        return False  # hand-painted maps have the other signs too
    if np.count_nonzero((n[..., :2] == 127).all(axis=-1)) > across.size / 2:
        return True
    return bool(np.count_nonzero(odd & tilted) > 0.5 * np.count_nonzero(tilted))


def _stale(subject: CheckedTexture, n: Pixels) -> Mask | None:
    if subject.stale_bake is False:
        return None
    ignored = stale_texels(n, subject.material.base)
    if subject.stale_bake:
        return ignored
    if subject.holes_unseen or not ignored.any():
        return None
    islands = drawn_islands(subject.uses, n.shape)  # a step between two of them makes no bevel
    return ignored if stale_texels(n, subject.material.base, islands).any() else None
