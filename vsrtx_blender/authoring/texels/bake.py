"""Height to normals. The contract leaves the method open, so this is ours: whole texels, in integers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...contract.maps import HEIGHT_RANGE, encode_normals
from ...game.formats.png import Pixels
from ...game.usage import Use
from .. import json_values
from .picture import Integers, Mask, neighbour, visible_texels

Island = tuple[int, int, int, int]  # x, y, width and height in texels

MODES = ("bevel", "smooth")
EDGES = ("wrap", "clamp")
MAX_STRENGTH = 16.0
MAX_RADIUS = 8
MAX_ISLANDS = 20_000

SLOPE_UNIT = HEIGHT_RANGE / 255 / 2  # slopes are counted in half bytes of height per texel
_STEEPEST = 2 * 255
_SLOPE_COUNT = 2 * _STEEPEST + 1
_GENTLE, _MISSES_OF_A_PACK = 96, 32


@dataclass(frozen=True)
class BakeSettings:
    mode: Literal["bevel", "smooth"] = "bevel"
    strength: float = 1.0
    wrap_x: bool = True
    wrap_y: bool = True
    radius: int = 1  # how far smooth mode spreads a step, in texels
    cutout: bool = True  # the rim of a hole is no step
    islands: tuple[Island, ...] = ()  # nor is the border between two of these

    def as_json(self) -> dict[str, Any]:
        across, down = ("wrap" if wraps else "clamp" for wraps in (self.wrap_x, self.wrap_y))
        data = {"mode": self.mode, "strength": self.strength, "edge": across if across == down else [across, down]}
        extras = {"radius": self.radius, "cutout": self.cutout, "islands": [list(island) for island in self.islands]}
        usual = {"radius": 1, "cutout": True, "islands": []}
        return data | {name: value for name, value in extras.items() if value != usual[name]}

    @classmethod
    def from_json(cls, value: Any) -> "BakeSettings":
        given = json_values.fields("bake", value, ("mode", "strength", "edge", "radius", "cutout", "islands"))
        edges = [json_values.choice("edge", edge, EDGES) for edge in json_values.one_or_more(given.get("edge", "wrap"))]
        if len(edges) not in (1, 2):
            json_values.wrong("edge", edges, "wrap, clamp, or a list of the two for x and y")
        islands = json_values.items("islands", given.get("islands", []))
        if len(islands) > MAX_ISLANDS:
            json_values.refuse(f"islands is past the limit of {MAX_ISLANDS}. Merge some.")
        return cls(
            "bevel" if json_values.choice("mode", given.get("mode", "bevel"), MODES) == "bevel" else "smooth",
            json_values.number("strength", given.get("strength", 1), 0, MAX_STRENGTH),
            edges[0] == "wrap",
            edges[-1] == "wrap",
            json_values.whole("radius", given.get("radius", 1), 0, MAX_RADIUS),
            json_values.flag("cutout", given.get("cutout", True)),
            tuple(json_values.rectangle("islands", island) for island in islands),
        )


def bake_normals(n: Pixels, settings: BakeSettings, base: Pixels | None = None, keep: Mask | None = None) -> Pixels:
    """`n` with normals from its height. `base` gives the holes, and texels in `keep` stay as they are."""
    across, down = slopes(n, settings, base)
    baked = _facet_table(settings.mode, settings.strength).facets(across, down).view(np.uint8).reshape(n.shape)
    baked[..., 3] = n[..., 3]
    if keep is not None and keep.any():
        baked[keep] = n[keep]
    return baked


def slopes(n: Pixels, settings: BakeSettings, base: Pixels | None = None) -> tuple[Integers, Integers]:
    """How fast height rises to the right and downwards, in SLOPE_UNIT."""
    links = _links((n.shape[0], n.shape[1]), settings.wrap_x, settings.wrap_y, settings.islands)
    if settings.cutout and base is not None and not (visible := visible_texels(base)).all():
        links = [link & visible & neighbour(visible, axis, 1) for axis, link in enumerate(links)]
    if settings.mode == "bevel":
        height = n[..., 3].astype(np.int32)
        return _bevel(height, links[1], 1), _bevel(height, links[0], 0)
    blurred = n[..., 3].astype(np.int64)
    for axis in (0, 1) * settings.radius:
        ahead, behind = _rises(blurred, links[axis], axis)
        blurred = 4 * blurred + ahead - behind
    scale = 16**settings.radius
    return _gradient(blurred, links[1], 1, scale), _gradient(blurred, links[0], 0, scale)


def uv_islands(uvs: ArrayLike, width: int, height: int) -> tuple[Island, ...]:
    """The texels that faces draw, as rectangles. `uvs` is faces x corners x 2, 0-1 with v downwards."""
    corners = np.asarray(uvs, np.float64)
    if not corners.size:
        return ()
    corners, size = np.ascontiguousarray(corners.transpose(1, 2, 0)), np.array([[width], [height]])
    slack = 1e-3  # a face that ends on a texel's edge does not draw the next
    start = np.minimum(np.maximum(np.floor(corners.min(axis=0) * size + slack), 0), size)
    end = np.minimum(np.maximum(np.ceil(corners.max(axis=0) * size - slack), 0), size)
    boxes = np.concatenate([start, -end]).astype(int)  # so that one inside another is greater
    boxes, kept = boxes.compress((end > start).all(axis=0), axis=1), []
    while boxes.size:
        largest = boxes[:, boxes.sum(axis=0).argmin()]
        kept.append(largest.tolist())
        boxes = boxes.compress((boxes < largest[:, None]).any(axis=0), axis=1)
    islands = tuple(sorted((x, y, -right - x, -bottom - y) for x, y, right, bottom in kept))
    return () if islands == ((0, 0, width, height),) else islands


def drawn_islands(uses: Iterable[Use], shape: tuple[int, ...]) -> tuple[Island, ...]:
    """Those of all the faces that draw a picture of this shape upright."""
    upright = list({id(use.uvs): use.uvs for use in uses if not use.surface.texture.rotation}.values())  # often shared
    return uv_islands(np.concatenate(upright), shape[1], shape[0]) if upright else ()


@lru_cache(maxsize=8)
def _links(shape: tuple[int, int], wrap_x: bool, wrap_y: bool, islands: tuple[Island, ...]) -> list[Mask]:
    """Whether each texel is one surface with the next below, and the next to the right: in one island, or in none."""
    below, right, outside = np.zeros(shape, np.bool_), np.zeros(shape, np.bool_), np.ones(shape, np.bool_)
    for x, y, width, height in islands:
        if width and height:
            outside[y : y + height, x : x + width] = False
            below[y : y + height - (height < shape[0]), x : x + width] = True
            right[y : y + height, x : x + width - (width < shape[1])] = True
    below |= outside & neighbour(outside, 0, 1)
    right |= outside & neighbour(outside, 1, 1)
    below[-1] &= wrap_y
    right[:, -1] &= wrap_x
    return [below, right]


def _rises(height: Integers, link: Mask, axis: int) -> tuple[Integers, Integers]:
    """From each texel to the next, and from the one before to it."""
    ahead = (neighbour(height, axis, 1) - height) * link
    return ahead, neighbour(ahead, axis, -1)


def _bevel(height: Integers, link: Mask, axis: int) -> Integers:
    """The upper texel takes the whole of a step, so a bevel is one texel wide and a groove's floor is flat."""
    ahead, behind = _rises(height, link, axis)
    slope: Integers = 2 * (np.minimum(ahead, 0) + np.maximum(behind, 0))
    return slope


def _gradient(height: Integers, link: Mask, axis: int, scale: int) -> Integers:
    ahead, behind = _rises(height, link, axis)
    one_sided = link ^ neighbour(link, axis, -1)
    slope: Integers = np.rint((ahead + behind) * (1 + one_sided) / scale).astype(np.int32)
    return slope


class _FacetTable:
    """Encoded normals by slope, filled as slopes are met: one picture has few of them."""

    def __init__(self, mode: str, strength: float) -> None:
        self._mode, self._strength = mode, strength
        self._table = np.zeros(_SLOPE_COUNT**2, np.uint32)
        self._misses = 0

    def facets(self, across: Integers, down: Integers) -> NDArray[np.uint32]:
        index = across * _SLOPE_COUNT + down + _STEEPEST * (_SLOPE_COUNT + 1)
        if (facets := self._table.take(index)).all():
            return facets
        self._fill(np.unique(index[facets == 0]))
        self._misses += 1
        if self._misses == _MISSES_OF_A_PACK:  # Many pictures share it, and between them have most gentle slopes.
            gentle = np.arange(_STEEPEST - _GENTLE, _STEEPEST + _GENTLE)
            self._fill(np.add.outer(gentle * _SLOPE_COUNT, gentle).ravel())
        return self._table.take(index)

    def _fill(self, places: Integers) -> None:
        x, y = ((slope - _STEEPEST) * (SLOPE_UNIT * self._strength) for slope in np.divmod(places, _SLOPE_COUNT))
        if self._mode == "bevel":  # a corner is as steep as its sides, or it would show as a speck
            mitre = np.maximum(np.abs(x), np.abs(y)) / np.maximum(np.sqrt(x * x + y * y), 1e-12)
            x, y = x * mitre, y * mitre
        # +Y is towards the top row, so ground that rises downwards faces +Y.
        normals = np.stack([-x, y, np.ones_like(x)], axis=-1) / np.sqrt(x * x + y * y + 1)[:, None]
        self._table.view(np.uint8).reshape(-1, 4)[places, :3] = encode_normals(normals)


_facet_table = lru_cache(maxsize=16)(_FacetTable)
