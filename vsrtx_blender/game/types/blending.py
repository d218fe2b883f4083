"""How the game lays one picture over another: on stored 8-bit values with straight alpha."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..formats.png import Pixels
from ..formats.textures import BlendMode

_Ints = NDArray[np.int32]


def _mul(a: _Ints, b: _Ints) -> _Ints:
    return (a * b + 127) // 255


_MIXES: dict[BlendMode, Callable[[_Ints, _Ints], _Ints]] = {
    BlendMode.DARKEN: np.minimum,
    BlendMode.LIGHTEN: np.maximum,
    BlendMode.MULTIPLY: _mul,
    BlendMode.SCREEN: lambda b, o: b + o - _mul(b, o),
    BlendMode.COLOR_DODGE: lambda b, o: np.where(o == 255, 255, np.minimum(255, 255 * b // np.maximum(255 - o, 1))),
    BlendMode.COLOR_BURN: lambda b, o: np.where(o == 0, 0, np.maximum(0, 255 - 255 * (255 - b) // np.maximum(o, 1))),
    BlendMode.OVERLAY: lambda b, o: np.where(b < 128, _mul(2 * b, o), 255 - _mul(2 * (255 - b), 255 - o)),
}


def blend(base: Pixels, overlay: Pixels, mode: BlendMode) -> Pixels:
    if mode == BlendMode.NORMAL:
        return _normal(base, overlay)
    if mode == BlendMode.OVERLAY_CUTOUT:
        erased = base.copy()
        erased[overlay[..., 3] > 0, 3] = 0
        return erased
    under, under_alpha = np.split(base.astype(np.int32), [3], axis=-1)
    over, over_alpha = np.split(overlay.astype(np.int32), [3], axis=-1)
    if mode == BlendMode.OVERLAY:
        over = over * over_alpha // 255
    under_only, both = _mul(under_alpha, 255 - over_alpha), _mul(under_alpha, over_alpha)
    alpha = under_only + over_alpha
    colour = under * under_only + over * (over_alpha - both) + _MIXES[mode](under, over) * both
    return np.concatenate([colour // np.maximum(alpha, 1), alpha], axis=-1).astype(np.uint8)


def _normal(base: Pixels, overlay: Pixels) -> Pixels:
    # Single precision, in the game's order of operations, because it truncates.
    p, q = (pixels[..., 3:].astype(np.float32) / np.float32(255) for pixels in (overlay, base))
    alpha = p + q * (1 - p)
    colour = (overlay[..., :3] * p + base[..., :3] * q * (1 - p)) / np.where(alpha > 0, alpha, np.float32(1))
    return np.concatenate([colour, 255 * alpha], axis=-1).astype(np.uint8)


def faded(pixels: Pixels, alpha: int) -> Pixels:
    if alpha == 255:
        return pixels
    result = pixels.copy()
    result[..., 3] = pixels[..., 3] * (np.float32(alpha) / np.float32(255))
    return result
