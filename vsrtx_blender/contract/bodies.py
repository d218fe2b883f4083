"""Finds bodies of absorbing glass or water that are open, or that several materials bound, and lines them with one.

Cycles lets a ray leave a volume only through the material that it entered by. Any other way out, it is absorbed for
ever, and the body's shadow is black.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..game.formats.ragged import distinct_rows
from ..game.shapes.model import Quads, Surface
from . import fallback
from .composite import MaterialOf
from .sampling import face_normals
from .settings import Settings
from .surfaces import Draw, absorption_of, face_material

_OPAQUE, _CLEAR = "opaque", "clear"  # what a face bounds, where that is no absorbing medium
_DEPTH = 2.5e-4  # metres under the faces: clear of those that were moved off one another
_FLAT = 1e-3  # metres
_EDGE_GRID = 256  # to a metre: edges whose middles round alike are one
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
# The unit cube's faces, counter-clockwise from outside: the low and the high side of each axis in turn.
_CUBE = np.array(
    [
        np.roll(np.column_stack([np.full(4, high), _SQUARE[:: 2 * high - 1]]), axis, axis=1)
        for axis in range(3)
        for high in (0, 1)
    ]
)


def medium_of(surface: Surface, material_of: MaterialOf, settings: Settings) -> str:
    """What lies behind a face, as a key. Planned Rules and Solid Glass may be switched once the mesh is built."""
    materials = [material_of(surface.texture.base)]  # good for its scalars, which overlays do not change
    if surface.owner.material_overrides:
        materials.insert(0, face_material(surface, material_of, replace(settings, planned_rules=True))[0])
    for material in materials:
        material_class, absorption = fallback.class_of(material, surface.render_pass), absorption_of(material)
        if material_class == "liquid":
            return "water"
        if material_class == "glass" and absorption and material.scalars.get("solid", True):
            return repr([*absorption["color"], absorption["distance"]])
    return _OPAQUE if material_class == "opaque" or surface.paired else _CLEAR


def absorbs(medium: str) -> bool:
    return medium not in (_OPAQUE, _CLEAR)


def lined(quads: Quads, draws: Sequence[Draw], media: Sequence[str]) -> tuple[Quads, tuple[Draw, ...]]:
    """The `surface` column indexes `draws`, in the arguments and in the result. `media` has one for each draw."""
    found = list(_leaking_bodies(quads, media))
    if not found:
        return quads, tuple(draws)
    skins = [replace(draw, part="skin") for draw in draws]
    every = [*draws, *skins, *(replace(draws[slot], part="lining") for slot, _, _ in found)]
    slots, linings = quads.surface.copy(), []
    for index, (_, faces, lids) in enumerate(found):
        slots[faces] += len(draws)
        linings.append(_lining(Quads.joined([quads[faces], lids]), 2 * len(draws) + index))
    quads = Quads.joined([replace(quads, surface=slots), *linings])
    used, place = np.unique(quads.surface, return_inverse=True)
    return replace(quads, surface=place.astype(np.int32)), tuple(every[slot] for slot in used)


def _leaking_bodies(quads: Quads, media: Sequence[str]) -> Iterator[tuple[int, NDArray[np.bool_], Quads]]:
    """A slot of each such medium, the faces by which a ray can leave it, and those that it lacks."""
    if not any(map(absorbs, media)) or not len(quads):
        return
    body = distinct_rows(np.column_stack([quads.cell, quads.element]))[1]
    exits = np.array([medium != _OPAQUE for medium in media])[quads.surface]
    free = np.ones(len(quads), bool)
    for medium in dict.fromkeys(filter(absorbs, media)):
        slots = [slot for slot, other in enumerate(media) if other == medium]
        around = free & np.isin(body, body[free & np.isin(quads.surface, slots)])
        free &= ~around
        if around.any():
            lids = _lids(quads[around], body[around])
            if len(lids) or len(np.unique(quads.surface[around & exits])) > 1:
                yield slots[0], around & exits, lids


def _lids(faces: Quads, body: NDArray[np.intp]) -> Quads:
    """The sides that each box lacks, but for those where the medium goes on in a neighbour."""
    _, first, body = np.unique(body, return_index=True, return_inverse=True)
    corners, normals = faces.positions.astype(float), face_normals(faces.positions)
    origin, along = corners[first, 0], corners[first, 1] - corners[first, 0]
    along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-12)
    axes = np.stack([along, np.cross(normals[first], along), normals[first]], axis=1)

    own = np.einsum("nij,nkj->nki", axes[body], corners - origin[body, None])
    low, high = np.zeros((2, len(first), 3))
    np.minimum.at(low, body, own.min(axis=1))
    np.maximum.at(high, body, own.max(axis=1))
    is_lone = np.bincount(body) == 1  # its depth is unknown, so it reaches to the far side of its block
    behind = ((origin - faces.cell[first] - (axes[:, 2] < 0)) * axes[:, 2]).sum(axis=1)
    low[is_lone, 2] = -behind[is_lone].clip(1 / 16, 1)
    boxes = low[:, None, None] + _CUBE * (high - low)[:, None, None]
    sides = origin[:, None, None] + np.einsum("nski,nij->nskj", boxes, axes)

    facing = np.einsum("nij,nj->ni", axes[body], normals)
    lacking = np.ones((len(first), 6), bool)
    lacking[body, 2 * abs(facing).argmax(axis=1) + (facing.sum(axis=1) > 0)] = False
    is_box = (np.bincount(body) + lacking.sum(axis=1) == 6) & ((high - low).min(axis=1) > _FLAT)

    edges = np.concatenate([corners, sides.reshape(-1, 4, 3)])
    middles = np.rint((edges + np.roll(edges, 1, axis=1)) * (_EDGE_GRID / 2) + 0.25).astype(np.int64)
    places, edge = distinct_rows(middles.reshape(-1, 3))
    of_faces, of_sides = edge[: 4 * len(faces)], edge[4 * len(faces) :].reshape(-1, 6, 4)
    owners = distinct_rows(np.column_stack([of_faces, np.repeat(body, 4)]))[0]
    goes_on = (np.bincount(owners[:, 0], minlength=len(places)) > 1)[of_sides].any(axis=2)
    goes_on[is_lone] = goes_on[is_lone].any(axis=1, keepdims=True)

    rows, side = np.nonzero(lacking & is_box[:, None] & ~goes_on)
    return replace(faces[first[rows]], positions=sides[rows, side].astype(np.float32))


def _lining(faces: Quads, slot: int) -> Quads:
    """Its UVs have no area, so that nothing bakes from it or paints on it."""
    return replace(
        faces,
        positions=(faces.positions - _DEPTH * face_normals(faces.positions)[:, None]).astype(np.float32),
        uvs=np.zeros_like(faces.uvs),
        surface=np.full(len(faces), slot, np.int32),
    )
