"""What the subject's materials mean for the light that suits it, and for the work of rendering it."""

import math
from collections.abc import Iterable
from typing import Any

from ..scene.materials import GLOW_NITS, OWN_SAMPLING, RUNTIME_NITS
from .options import STUDIO_LUX, Options

_LIT_OVER_WHITE = 3.0  # an emitter looks lit at this many times the luminance of a white card
_DIMMEST_LUX = 1.0
_MOST_PLAIN_FACES = 5000  # more make a build, with dark corners


def _materials(objects: Iterable[Any]) -> set[Any]:
    return {slot.material for thing in objects for slot in thing.material_slots if slot.material}


def studio_lux(objects: Iterable[Any], options: Options) -> float:
    """Unless the light or the exposure is set, the light dims until the brightest emitter stands out."""
    if options.studio_lux is not None or options.lux is not None:
        return float(options.chosen("studio_lux"))
    nits = max((max(each.get(GLOW_NITS, 0), each.get(RUNTIME_NITS, 0)) for each in _materials(objects)), default=0)
    return min(max(math.pi * nits / _LIT_OVER_WHITE, _DIMMEST_LUX), STUDIO_LUX) if nits >= 1 else STUDIO_LUX


def has_lamps(objects: Iterable[Any]) -> bool:
    """Materials that are not ours might emit."""
    objects = list(objects)
    emitting = (material.cycles.emission_sampling != "NONE" for material in _materials(objects))
    return any(emitting) or any(thing.type == "LIGHT" or thing.is_instancer for thing in objects)


def is_plain(objects: Iterable[Any]) -> bool:
    """A few faces in our materials, with no glass and no light of their own."""
    objects = list(objects)
    solid = (OWN_SAMPLING in each and each.surface_render_method != "BLENDED" for each in _materials(objects))
    faces = sum(len(thing.data.polygons) for thing in objects if thing.type == "MESH")
    return all(solid) and not has_lamps(objects) and faces <= _MOST_PLAIN_FACES
