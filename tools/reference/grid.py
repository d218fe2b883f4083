"""Finds the quad that a ray meets, by walking the block grid."""

from dataclasses import dataclass

import numpy as np

from .vectors import Array, unit

_NEAR = 1e-6  # metres: well under the gap that is left between coincident faces
_RAYS_IN_CACHE = 512


@dataclass(frozen=True)
class Hits:
    quad: Array  # -1 for none
    distance: Array
    place: Array  # along the quad's two edges, each 0-1


class Grid:
    """Holds parallelograms, each given by its four corners."""

    def __init__(self, corners: Array) -> None:
        self.corner = corners[:, 0]
        self.edges = corners[:, [1, 3]] - corners[:, :1]
        self.normal = unit(np.cross(self.edges[:, 0], self.edges[:, 1]))
        # In its own axes a quad is the unit square at height 0.
        self._to_own_axes = np.linalg.inv(np.concatenate([self.edges, self.normal[:, None]], axis=1))
        self._own_corner = np.einsum("ni,nij->nj", self.corner, self._to_own_axes)

        first = np.floor(corners.min(axis=1) - _NEAR).astype(int)
        last = np.floor(corners.max(axis=1) + _NEAR).astype(int)
        self._low = first.min(axis=0)
        self._size = last.max(axis=0) + 1 - self._low
        cells = np.argwhere(np.ones(self._size))[:, None] + self._low
        touching = ((first <= cells) & (cells <= last)).all(axis=-1)
        self._quads = [np.flatnonzero(row) for row in touching]
        # How many cells a ray may skip in every direction, because all are empty.
        self._clearance = np.maximum(abs(cells - cells[touching.any(axis=1), 0]).max(axis=-1).min(axis=1) - 1, 0)

    def cast(self, origin: Array, direction: Array) -> Hits:
        hits = Hits(np.full(len(origin), -1), np.full(len(origin), np.inf), np.zeros((len(origin), 2)))
        per_metre = 1 / np.where(direction == 0, 1e-30, direction)
        walls = (np.stack([self._low, self._low + self._size])[:, None] - origin) * per_metre
        travelled, end = np.maximum(walls.min(axis=0).max(axis=1), 0), walls.max(axis=0).min(axis=1)
        rays = np.flatnonzero(travelled < end)
        while len(rays):
            point = origin[rays] + direction[rays] * (travelled[rays, None] + _NEAR)
            cell = np.clip(np.floor(point).astype(int) - self._low, 0, self._size - 1)
            index = np.ravel_multi_index(tuple(cell.T), self._size)
            for visited in np.flatnonzero(np.bincount(index)):
                here, quads = rays[index == visited], self._quads[visited]
                for first in range(0, len(here) if len(quads) else 0, _RAYS_IN_CACHE):
                    self._test(here[first : first + _RAYS_IN_CACHE], quads, origin, direction, hits)
            skip = self._clearance[index, None]
            wall = self._low + np.where(per_metre[rays] > 0, cell + 1 + skip, cell - skip)
            leaving = ((wall - origin[rays]) * per_metre[rays]).min(axis=1)
            travelled[rays] = np.maximum(leaving, travelled[rays] + _NEAR)
            rays = rays[travelled[rays] + _NEAR < np.minimum(hits.distance[rays], end[rays])]
        return hits

    def _test(self, rays: Array, quads: Array, origin: Array, direction: Array, hits: Hits) -> None:
        """Tries every ray on every quad, keeping each ray's nearest hit so far."""
        to_own_axes = self._to_own_axes[quads].T
        start = origin[rays] @ to_own_axes
        start -= self._own_corner[quads].T[:, None]
        heading = direction[rays] @ to_own_axes
        with np.errstate(divide="ignore", invalid="ignore"):
            distance = -start[2] / heading[2]
            place = start[:2] + heading[:2] * distance
        inside = ((place >= -_NEAR) & (place <= 1 + _NEAR)).all(axis=0)
        distance[~(inside & (distance > _NEAR))] = np.inf
        row = np.flatnonzero(distance.min(axis=1) < hits.distance[rays])
        ray, nearest = rays[row], distance[row].argmin(axis=1)
        hits.quad[ray], hits.distance[ray] = quads[nearest], distance[row, nearest]
        hits.place[ray] = place[:, row, nearest].T
