"""The glowing particles that a block gives off by its `particleProperties`: flames, embers and sparks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..formats.fields import Fields
from ..mods.assets import Assets
from ..shapes import matrices
from ..shapes.model import Model
from .catalogue import Catalogue

Spread = tuple[float, float]  # an average, and how far a value may lie to either side
Evolution = tuple[float, float]  # what is added over a whole life, in proportion to age and to its square

_TICKS_PER_SECOND = 30
_SECONDS_PER_LIFE_LENGTH = 5.0
_GRAVITY = 12.0  # m/s², at a gravityEffect of 1
_QUAD, _CUBE = 1 / 4, 1 / 16  # metres wide, at a size of 1
_MOST_KINDS, _LARGEST = 16, 1000.0  # for one block; of any number


@dataclass(frozen=True)
class Particles:
    """One kind, in the game's axes, metres and seconds."""

    starts: tuple[tuple[float, ...], ...]  # one for each block that gives it off
    offset: tuple[Spread, ...]
    velocity: tuple[Spread, ...]
    hsva: tuple[Spread, ...]  # 0 to 255 each
    per_second: float
    life: Spread
    gravity: float
    size: Spread
    growth: Evolution
    fading: Evolution  # of alpha
    glow: int


def glowing_particles(assets: Assets, model: Model) -> list[Particles]:
    found: list[Particles] = []
    for code in dict.fromkeys(surface.owner.code for surface in model.surfaces):
        variant = assets.derived(Catalogue).find("block", code)
        listed = variant.fields.value("particleProperties") if variant else None
        kinds = [Fields([kind]) for kind in listed[:_MOST_KINDS]] if isinstance(listed, list) else []
        if variant and (kinds := [kind for kind in kinds if kind.integer("vertexFlags") & 255]):
            own = np.array([surface.owner.code == code for surface in model.surfaces])[model.quads.surface]
            starts = np.unique(model.quads.cell[own], axis=0) + _top_middle(variant.fields)
            found += [_read(kind, tuple(map(tuple, starts.round(4).tolist()))) for kind in kinds if len(starts)]
    return found


def _top_middle(block: Fields) -> Any:
    """Of its collision boxes, else of its selection boxes. A box that is not given is the whole block."""
    for name in ("collisionBox", "selectionBox"):
        given = block.value(f"{name}es") or [block.value(name)]
        if isinstance(given, list) and (boxes := [_corners(Fields([box])) for box in given if isinstance(box, dict)]):
            x, _, z = boxes[0].mean(axis=0)
            return x, max(box[:, 1].max() for box in boxes), z
        if not block.sets(name) and not block.sets(f"{name}es"):
            break
    return 0.5, 1.0, 0.5


def _corners(box: Fields) -> Any:
    corners = np.array([[_number(box, f"{axis}{end}") for axis in "xyz"] for end in (1, 2)])
    turn = matrices.rotation([_number(box, f"rotate{axis}") for axis in "XYZ"])
    return (corners - 0.5) @ turn[:3, :3].T + 0.5


def _read(kind: Fields, starts: tuple[tuple[float, ...], ...]) -> Particles:
    is_quad = kind.text("particleModel").lower() in ("quad", "0")
    width = _QUAD if is_quad else _CUBE
    size = _spread(kind.child("size"), (1, 0), width)
    return Particles(
        starts,
        _spreads(kind, "posOffset", [(0, 0)] * 3),
        _spreads(kind, "velocity", [(0, 0.5)] * 3),
        _spreads(kind, "hsvaColor", [(128, 128)] * 3 + [(255, 0)]),
        _spread(kind.child("quantity"), (1, 0), _TICKS_PER_SECOND)[0],
        _spread(kind.child("lifeLength"), (1, 0), _SECONDS_PER_LIFE_LENGTH),
        _spread(kind.child("gravityEffect"), (1, 0), _GRAVITY)[0],
        size,
        _evolution(kind.child("sizeEvolve"), width),
        _evolution(kind.child("opacityEvolve"), 1),
        kind.integer("vertexFlags") & 255,
    )


def _number(fields: Fields, name: str) -> float:
    return min(max(fields.number(name), -_LARGEST), _LARGEST)


def _spread(given: Fields, default: Spread, scale: float = 1) -> Spread:
    average, variation = (_number(given, "avg"), _number(given, "var")) if given else default
    return average * scale, variation * scale


def _spreads(kind: Fields, name: str, defaults: list[Any]) -> tuple[Spread, ...]:
    given = [*kind.children(name), *[Fields([])] * len(defaults)]
    return tuple(_spread(one, default) for one, default in zip(given, defaults, strict=False))


def _evolution(given: Fields, scale: float) -> Evolution:
    """The game's rarer curves count as no change."""
    factor = _number(given, "factor")
    curves = {"linear": (factor, 0), "linearincrease": (factor, 0), "quadratic": (0, factor * abs(factor))}
    curves |= dict.fromkeys(("linearreduce", "linearnullify"), (-abs(factor), 0))
    linear, square = curves.get(given.text("transform").lower(), (0, 0))
    return linear * scale, square * scale
