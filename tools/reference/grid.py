"""Finds the quad that a ray meets, by walking the block grid."""

from dataclasses import dataclass

import numpy as np

from .vectors import Array, dot, unit

_NEAR = 1e-6  # metres: well under the gap that is left between coincident faces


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
        self._to_place = np.linalg.pinv(self.edges)

        first = np.floor(corners.min(axis=1) - _NEAR).astype(int)
        last = np.floor(corners.max(axis=1) + _NEAR).astype(int)
        self._low = first.min(axis=0)
        self._size = last.max(axis=0) + 1 - self._low
        cells = np.stack(np.indices(self._size), axis=-1).reshape(-1, 1, 3) + self._low
        touching = ((first <= cells) & (cells <= last)).all(axis=-1)
        self._quads, self._counts = np.nonzero(touching)[1], touching.sum(axis=1)
        self._starts = np.cumsum(self._counts) - self._counts
        # How many cells a ray may skip in every direction, because all are empty.
        self._clearance = np.maximum(abs(cells - cells[self._counts > 0, 0]).max(axis=-1).min(axis=1) - 1, 0)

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
            self._test(rays, index, origin, direction, hits)
            skip = self._clearance[index, None]
            wall = self._low + np.where(per_metre[rays] > 0, cell + 1 + skip, cell - skip)
            leaving = ((wall - origin[rays]) * per_metre[rays]).min(axis=1)
            travelled[rays] = np.maximum(leaving, travelled[rays] + _NEAR)
            rays = rays[travelled[rays] + _NEAR < np.minimum(hits.distance[rays], end[rays])]
        return hits

    def _test(self, rays: Array, cells: Array, origin: Array, direction: Array, hits: Hits) -> None:
        """Tries each ray on every quad of its cell, keeping the nearest hit so far."""
        counts = self._counts[cells]
        ray = np.repeat(rays, counts)
        quad = self._quads[np.arange(len(ray)) + np.repeat(self._starts[cells] - (np.cumsum(counts) - counts), counts)]
        offset, heading, normal = origin[ray] - self.corner[quad], direction[ray], self.normal[quad]
        with np.errstate(divide="ignore", invalid="ignore"):
            distance = (-dot(offset, normal) / dot(heading, normal))[:, 0]
        ahead = np.flatnonzero((distance > _NEAR) & (distance < hits.distance[ray]))
        ray, quad, distance = ray[ahead], quad[ahead], distance[ahead]
        place = np.einsum("ni,nij->nj", offset[ahead] + heading[ahead] * distance[:, None], self._to_place[quad])
        inside = (abs(place - 0.5) <= 0.5 + _NEAR).all(axis=1)
        np.minimum.at(hits.distance, ray[inside], distance[inside])
        nearest = inside & (distance == hits.distance[ray])
        hits.quad[ray[nearest]], hits.place[ray[nearest]] = quad[nearest], place[nearest]
