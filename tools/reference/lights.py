"""Picks directions towards the sun, the sky and emitters, and casts shadow rays along them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from . import glass
from .vectors import Array, dot, luminance, on_sphere, unit
from .world import Points, World

SKY_DENSITY = 1 / (4 * np.pi)
_SHORT_OF_LAMP = 1e-5


@dataclass(frozen=True)
class Beam:
    direction: Array
    distance: Array
    light: Array  # radiance over density
    density: Array  # per steradian; infinite for the sun


class Lights:
    """Each texel of each emitting face is a lamp, picked as often as its share of the power."""

    def __init__(self, world: World) -> None:
        self._world = world
        patches = np.concatenate([self._patches(quad) for quad in range(len(world.shade))])
        quad, low, high = patches[:, 0].astype(int), patches[:, 1:3], patches[:, 3:]
        area = np.linalg.norm(np.cross(*world.grid.edges[quad].swapaxes(0, 1)), axis=1) * (high - low).prod(axis=1)
        power = area * luminance(world.texel(quad, (low + high) / 2)["emitted"])[:, 0]
        self._quad, self._low, self._high, self._power = (column[power > 0] for column in (quad, low, high, power))

    def _patches(self, quad: int) -> Array:
        """Rows of (quad, low place, high place), one a texel."""
        spans = []
        for edge in self._world.texel_edges[quad]:
            axis = abs(edge).argmax()
            start, length = self._world.texel_corner[quad, axis], edge[axis]
            borders = np.arange(np.floor(min(start, start + length)) + 1, max(start, start + length))
            cuts = np.sort(np.r_[0, (borders - start) / length, 1])
            spans.append(np.column_stack([cuts[:-1], cuts[1:]]))
        return np.array([(quad, s[0], t[0], s[1], t[1]) for s, t in product(*spans)])

    def sun(self, count: int) -> Beam:
        ones, daylight = np.ones((count, 1)), self._world.daylight
        return Beam(ones * unit(np.array(daylight.to_sun)), ones[:, 0] * np.inf, ones * daylight.sun_lux, ones * np.inf)

    def beams(self, position: Array, rng: np.random.Generator) -> Iterator[Beam]:
        count, daylight = len(position), self._world.daylight
        ones, far = np.ones((count, 1)), np.full(count, np.inf)
        if daylight.sun_lux:
            yield self.sun(count)
        if daylight.sky_nits:
            yield Beam(on_sphere(rng, count), far, ones * daylight.sky_nits / SKY_DENSITY, ones * SKY_DENSITY)
        if len(self._power):
            lamp = rng.choice(len(self._power), count, p=self._power / self._power.sum())
            quad, place = self._quad[lamp], rng.uniform(self._low[lamp], self._high[lamp])
            offset = self._world.position(quad, place) - position
            at = self._world.points(quad, place, unit(offset))
            density = self.lamp_density(at, position)
            yield Beam(unit(offset), np.linalg.norm(offset, axis=1) - _SHORT_OF_LAMP, at.emitted / density, density)

    def lamp_density(self, at: Points, seen_from: Array) -> Array:
        offset = at.position - seen_from
        per_area = luminance(at.texel["emitted"]) / max(self._power.sum(), 1e-30)
        return np.asarray(per_area * dot(offset, offset) / np.maximum(abs(dot(unit(offset), at.face)), 1e-12))

    def reaching(self, origin: Array, direction: Array, distance: Array, extinction: Array) -> Array:
        """The share of light that gets through to `origin`."""
        kept, rays = np.ones_like(origin), np.arange(len(origin))
        while len(rays):
            hits = self._world.grid.cast(origin, direction)
            kept[rays] *= np.exp(-extinction * np.minimum(hits.distance, distance).clip(max=1e9)[:, None])
            met = hits.distance < distance
            at = self._world.points(hits.quad[met], hits.place[met], direction[met])
            rays, direction, distance = rays[met], direction[met], distance[met] - hits.distance[met]
            kept[rays] *= glass.straight_through(at, direction)
            state = rays, at.position, direction, distance, glass.extinction_after(at, extinction[met])
            going = kept[rays].any(axis=1)
            rays, origin, direction, distance, extinction = (column[going] for column in state)
        return kept
