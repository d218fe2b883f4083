"""A small picture of a model, from the north-west and above, with its materials lit."""

import numpy as np

from ...contract.colour import REC2020_TO_REC709, linear_to_srgb
from ...contract.composite import MaterialOf
from ...contract.settings import Settings
from ...contract.surfaces import face_material, tint_of
from ...game.formats.png import Pixels
from ...game.formats.ragged import spans
from ...game.shapes.matrices import rotation
from ...game.shapes.model import Model, Surface
from .thumbnail import lit

_VIEW = (rotation((30, 0, 0)) @ rotation((0, 145, 0)))[:3, :3]
_TOWARDS_LIGHT = np.array([0.25, 0.8, 0.55])
_POINTS_A_PIXEL = 1.5  # along each edge: enough that a turned face leaves no gaps
_MOST_POINTS = 400_000


def model_picture(model: Model, material_of: MaterialOf, side: int = 64) -> Pixels:
    """Each face is drawn as a grid of points, the nearest last."""
    picture, quads = np.zeros((side, side, 4), np.uint8), model.quads
    if not len(quads):
        return picture
    corners = quads.positions @ _VIEW.T * (1, -1, 1)
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    corners = (corners - (low + high) / 2) * (side - 1) / max(*(high - low)[:2], 1e-6) + side / 2
    edges = corners[:, [1, 3]] - corners[:, :1]
    counts = np.ceil(np.linalg.norm(edges[..., :2], axis=-1) * _POINTS_A_PIXEL).astype(np.intp).clip(1)
    nearest_first = np.argsort(-corners[..., 2].max(axis=1))
    drawn = nearest_first[np.cumsum(counts.prod(axis=1)[nearest_first]) <= _MOST_POINTS]
    face, point = spans(counts.prod(axis=1)[drawn])
    face = drawn[face]
    shares = (np.column_stack(np.divmod(point, counts[face, 1])) + 0.5) / counts[face]
    places = corners[face, 0] + np.einsum("ne,nex->nx", shares, edges[face])
    uvs = quads.uvs[face, 0] + np.einsum("ne,nex->nx", shares, (quads.uvs[:, [1, 3]] - quads.uvs[:, :1])[face])

    colours = np.zeros((len(face), 4), np.uint8)
    for number in np.unique(quads.surface).tolist():
        texels, on = _texels(model.surfaces[number], material_of), quads.surface[face] == number
        size = np.array(texels.shape[1::-1])
        columns, rows = (uvs[on] * size).astype(np.intp).clip(0, size - 1).T
        colours[on] = texels[rows, columns]
    normals = np.cross(*np.moveaxis(quads.positions[:, [1, 3]] - quads.positions[:, :1], 1, 0))
    facing = abs(normals @ _TOWARDS_LIGHT) / np.linalg.norm(normals, axis=1).clip(1e-12)
    colours[:, :3] = np.minimum(colours[:, :3] * (0.55 + 0.65 * facing[face, None]), 255)
    seen = np.flatnonzero(colours[:, 3])
    seen = seen[np.argsort(places[seen, 2])]
    columns, rows = places[seen, :2].astype(np.intp).clip(0, side - 1).T
    picture[rows, columns] = colours[seen]
    return picture


def _texels(surface: Surface, material_of: MaterialOf) -> Pixels:
    material, grass = face_material(surface, material_of, Settings())
    texels = lit(material, surface.render_pass)
    tint = linear_to_srgb(REC2020_TO_REC709 @ tint_of(surface, material_of, Settings()))
    if grass is not None and grass.shape == texels.shape:
        return np.where(grass[..., 3:] > 127, grass * (*tint, 1), texels).astype(np.uint8)
    return (texels * (*tint, 1)).astype(np.uint8)
