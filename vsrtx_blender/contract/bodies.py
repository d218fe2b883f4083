"""Finds bodies of absorbing glass that several materials bound, and lines them with faces of one.

Cycles lets a ray leave a volume only through the material that it entered by. Any other way out, it is absorbed for
ever, and the body's shadow is black.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..game.formats.ragged import distinct_rows
from ..game.shapes.model import Quads, Surface
from . import fallback
from .composite import MaterialOf
from .material import Material
from .settings import Settings
from .surfaces import Draw, absorption_of, face_material

_BOX = 6  # faces; a chiselled block has more, and may hold several media
_DEPTH = 2.5e-4  # metres under the faces: clear of those that were moved off one another


def lined(
    quads: Quads, draws: Sequence[Draw], material_of: MaterialOf, settings: Settings
) -> tuple[Quads, tuple[Draw, ...]]:
    """The `surface` column indexes `draws`, in the arguments and in the result."""
    materials = [_material(draw.surface, material_of, settings) for draw in draws]
    found = list(_mixed_media(quads, draws, materials))
    if not found:
        return quads, tuple(draws)
    skins = [replace(draw, part="skin") for draw in draws]
    every = [*draws, *skins, *(replace(draws[slot], part="lining") for slot, _ in found)]
    slots, linings = quads.surface.copy(), []
    for index, (_, faces) in enumerate(found):
        slots[faces] += len(draws)
        linings.append(_lining(quads[faces], 2 * len(draws) + index))
    quads = Quads.joined([replace(quads, surface=slots), *linings])
    used, place = np.unique(quads.surface, return_inverse=True)
    return replace(quads, surface=place.astype(np.int32)), tuple(every[slot] for slot in used)


def _material(surface: Surface, material_of: MaterialOf, settings: Settings) -> Material:
    """Good for its scalars, which overlays do not change. Planned Rules may be switched once the mesh is built."""
    plain = material_of(surface.texture.base)
    if not surface.owner.material_overrides:
        return plain
    planned = face_material(surface, material_of, replace(settings, planned_rules=True))[0]
    return planned if _may_absorb(planned, surface) else plain


def _may_absorb(material: Material, surface: Surface) -> bool:
    is_glass = fallback.class_of(material, surface.render_pass) == "glass"
    return is_glass and absorption_of(material) is not None and bool(material.scalars.get("solid", True))


def _mixed_media(
    quads: Quads, draws: Sequence[Draw], materials: Sequence[Material]
) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    """A slot of each such medium, and the faces by which a ray can leave it. Blocks of one medium may have merged."""
    media, exits = defaultdict(list), []
    for slot, (draw, material) in enumerate(zip(draws, materials, strict=True)):
        if fallback.class_of(material, draw.surface.render_pass) != "opaque" and not draw.surface.paired:
            exits.append(slot)
        if _may_absorb(material, draw.surface):
            absorption = material.scalars["absorption"]
            media[*absorption["color"], absorption["distance"]].append(slot)
    if not media or len(exits) < 2:
        return
    free = np.isin(quads.surface, exits)
    body = np.zeros(len(quads), np.intp)
    body[free] = distinct_rows(np.column_stack([quads.cell, quads.element])[free])[1]
    free &= np.bincount(body, free)[body] <= _BOX
    for slots in media.values():
        faces = free & np.isin(body, body[free & np.isin(quads.surface, slots)])
        free &= ~faces
        if len(np.unique(quads.surface[faces])) > 1:
            yield slots[0], faces


def _lining(faces: Quads, slot: int) -> Quads:
    """Its UVs have no area, so that nothing bakes from it or paints on it."""
    corners = faces.positions
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    inwards = -_DEPTH * normals / np.linalg.norm(normals, axis=1, keepdims=True)
    return replace(
        faces,
        positions=(corners + inwards[:, None]).astype(np.float32),
        uvs=np.zeros_like(faces.uvs),
        surface=np.full(len(faces), slot, np.int32),
    )
