"""What can be told about the bake of an _n map that arrives without its settings."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from ...game.formats.png import Pixels
from .bake import MAX_STRENGTH, SLOPE_UNIT, BakeSettings, Island, bake_normals, slopes
from .picture import Integers, Mask

_CLEAR_STEP = 0.2 / SLOPE_UNIT  # texels of height
_STALE_SHARE = 0.4
_FACET_STEP = 24  # bytes of X plus Y between neighbours, about 11 degrees
_NOISY_SHARE = 0.35
_FEWEST_TO_JUDGE = 36
_LIKELY = (BakeSettings(), *(BakeSettings("smooth", radius=radius) for radius in (1, 2, 0, 3)))


def stale_texels(n: Pixels, base: Pixels | None = None, islands: tuple[Island, ...] = ()) -> Mask:
    """Steps in height that the normals ignore. Hand-set normals explain a few, so a few give none."""
    across, down = slopes(n, BakeSettings(wrap_x=False, wrap_y=False, islands=islands), base)
    steps = np.abs(across) + np.abs(down) >= _CLEAR_STEP
    ignored = steps & ~_leans_with(n, across, down)
    if np.count_nonzero(ignored) <= _STALE_SHARE * np.count_nonzero(steps) or _is_another_bake(n, base, islands):
        return np.zeros_like(ignored)
    return ignored


def _leans_with(n: Pixels, across: Integers, down: Integers) -> Mask:
    return across * (128 - n[..., 0].astype(np.int32)) + down * (n[..., 1].astype(np.int32) - 128) > 0


def _is_another_bake(n: Pixels, base: Pixels | None, islands: tuple[Island, ...]) -> bool:
    """Wrapping, smoothing and holes each level some steps, such as those of ribs one texel wide."""
    for settings, wrap_x, wrap_y, holes in product(_LIKELY, (True, False), (True, False), (True, False)):
        if holes and (base is None or base[..., 3].min() == 255):
            continue
        across, down = slopes(n, replace(settings, wrap_x=wrap_x, wrap_y=wrap_y, cutout=holes, islands=islands), base)
        tilted = (np.abs(across) + np.abs(down) >= _CLEAR_STEP / 4) | (n[..., :2] != 128).any(axis=-1)
        if not tilted.any() and (across.any() or down.any()):
            continue  # too faint to tell
        if np.count_nonzero(tilted & ~_leans_with(n, across, down)) <= _STALE_SHARE / 8 * np.count_nonzero(tilted):
            return True
    return False


def infer_bake(n: Pixels, base: Pixels) -> tuple[BakeSettings, Mask]:
    """The settings that best explain a map, and the tilted texels that they do not, which count as hand-set."""
    tilted = (n[..., 0] != 128) | (n[..., 1] != 128)
    if not tilted.any():
        return BakeSettings(), tilted

    def unexplained(settings: BakeSettings) -> Mask:
        differs: Mask = (bake_normals(n, settings, base) != n).any(axis=-1)
        return differs

    best, fewest = BakeSettings(), tilted.size + 1
    for likely in _LIKELY:
        for strength in _likely_strengths(n, base, likely):
            settings = replace(likely, strength=strength)
            if (count := int(np.count_nonzero(unexplained(settings)))) < fewest:
                best, fewest = settings, count
        if fewest < np.count_nonzero(tilted) / 4:
            break
    if fewest:
        edges = [replace(best, wrap_x=x, wrap_y=y) for x in (True, False) for y in (True, False)]
        best = min(edges, key=lambda settings: int(np.count_nonzero(unexplained(settings))))
    return best, unexplained(best) & tilted


def _likely_strengths(n: Pixels, base: Pixels, settings: BakeSettings) -> list[float]:
    """The measured ratio of tilt to slope, and the round numbers near it."""
    steepness = np.maximum if settings.mode == "bevel" else np.hypot
    slope = steepness(*np.abs(slopes(n, settings, base))) * SLOPE_UNIT
    tilt = np.hypot(n[..., 0] - 128.0, n[..., 1] - 128.0) / np.maximum(n[..., 2] - 128.0, 1)
    telling = (slope > 0) & (tilt > 0) & (tilt < 1.7)  # at 60 degrees the tilt was limited
    if not telling.any():
        return [1.0]
    telling &= slope >= np.median(slope[telling])
    ratio = min(float(np.median(tilt[telling] / slope[telling])), MAX_STRENGTH)
    return list(dict.fromkeys([round(ratio, 1), round(ratio * 20) / 20, round(ratio, 2)]))


def is_noisy(n: Pixels, base: Pixels) -> bool:
    """Whether it would draw noisy-normals, as a cutout or as an opaque texture."""
    views = (lambda: base[..., 3] >= 128, lambda: np.ones(n.shape[:2], np.bool_))
    return any(noisy_texels(n, seen) is not None for seen in views)


def noisy_texels(n: Pixels, find_seen: Callable[[], Mask]) -> Mask | None:
    """A facet shares its tilt with some neighbour. Noise shares it with none."""
    x, y = n[..., 0].astype(np.int16), n[..., 1].astype(np.int16)
    if np.count_nonzero((x != 128) | (y != 128)) < _FEWEST_TO_JUDGE:
        return None
    apart_x = np.abs(x[:, 1:] - x[:, :-1]) + np.abs(y[:, 1:] - y[:, :-1]) > _FACET_STEP
    if np.count_nonzero(apart_x) < _FEWEST_TO_JUDGE * _NOISY_SHARE:
        return None
    apart_y = np.abs(x[1:] - x[:-1]) + np.abs(y[1:] - y[:-1]) > _FACET_STEP
    lone = np.zeros(x.shape, bool)
    lone[1:-1, 1:-1] = apart_x[1:-1, 1:] & apart_x[1:-1, :-1] & apart_y[1:, 1:-1] & apart_y[:-1, 1:-1]
    if np.count_nonzero(lone) < _FEWEST_TO_JUDGE * _NOISY_SHARE:
        return None
    seen = find_seen()
    lone &= seen
    judged = max(int(np.count_nonzero(seen[1:-1, 1:-1])), _FEWEST_TO_JUDGE)
    return lone if np.count_nonzero(lone) > _NOISY_SHARE * judged else None
