"""Reads a layout's plans, which sample_scenes/README.md describes, into boxes."""

import re
from collections.abc import Iterator

import numpy as np
from PIL import Image

from vsrtx_blender.game.builds.voxels import VOXELS

from .masonry import Box

_HIGHEST_DIGIT = 9


def read_plan(plan: str) -> Iterator[Box]:
    for entry in re.split(r"\n(?=\S)", re.sub(r"#.*", "", plan).strip()):
        line, *rows = entry.strip().splitlines()
        try:
            yield from _entry(line.split(), [row.strip() for row in rows if row.strip()])
        except (ValueError, TypeError, IndexError) as error:
            raise SystemExit(f"Cannot read {line!r}: expected a block, then x, y and z spans ({error}).") from error


def _entry(words: list[str], rows: list[str]) -> Iterator[Box]:
    name, east, north, up, *settings = words
    code, axes = f"sample:{name}", [[_span(span) for span in axis.split(",")] for axis in (east, north, up)]
    values = {key: float(value) for key, value in (setting.split("=") for setting in settings)}
    for x in axes[0]:
        for y in axes[1]:
            for z in axes[2]:
                yield from _relief(code, x, y, z, rows, **values) if rows else [Box(code, (x, y, z))]


def _span(text: str) -> range:
    """`2:3.5`, or `2` for `2:3`."""
    start, _, stop = text.partition(":")
    return range(_voxels(float(start)), _voxels(float(stop) if stop else float(start) + 1))


def _voxels(metres: float) -> int:
    return round(metres * VOXELS)


def _relief(
    code: str, x: range, y: range, z: range, rows: list[str], wide: float = 1, step: float = 1, rough: float = 0
) -> Iterator[Box]:
    """Columns that rise from the start of `z`, or hang from it, as far as a smoothly stretched map of digits says."""
    side, rise = _voxels(wide), _voxels(step)
    wests, souths = x[::side], y[::side][::-1]
    digits = Image.fromarray(np.array([list(map(int, row)) for row in rows], np.float32))
    shares = np.array(digits.resize((len(wests), len(souths)), Image.Resampling.BILINEAR)) / _HIGHEST_DIGIT
    # The legacy generator gives the same numbers in every numpy.
    jitter = np.random.RandomState(0).uniform(-rough, rough, shares.shape) * VOXELS * (shares > 0)
    steps = np.rint((shares * abs(z.stop - z.start) + jitter) / rise).astype(int)
    for row, column in np.argwhere(steps > 0).tolist():
        west, south, length = wests[column], souths[row], int(steps[row, column]) * rise
        foot = z.start if z.stop > z.start else z.start - length
        yield Box(code, (range(west, west + side), range(south, south + side), range(foot, foot + length)))
