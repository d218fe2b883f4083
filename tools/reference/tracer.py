"""Follows paths from the camera. Light found by shadow rays and by bouncing is weighed by the balance heuristic."""

from dataclasses import dataclass, fields, replace

import numpy as np

from . import glass, surfaces
from .lights import SKY_DENSITY, Beam, Lights
from .vectors import Array, luminance, unit
from .world import Points, Triple, World

_SURE_BOUNCES = 4  # before paths may be ended by chance
_MOST_STEPS = 128
_RAYS_AT_ONCE = 20_000
_EVEN_STEP = 1.324717957244746 ** -np.array([1, 2])  # by the plastic number, which covers a square evenly


@dataclass(frozen=True)
class Camera:
    eye: Triple
    target: Triple
    degrees: float = 40.0  # across the square picture

    def axes(self) -> Array:
        """Right, up and backwards."""
        back = unit(np.subtract(self.eye, self.target))
        right = unit(np.cross((0, 1, 0), back))
        return np.stack([right, np.cross(back, right), back])

    def rays(self, size: int, within_pixel: Array) -> tuple[Array, Array]:
        """`within_pixel` is samples x size x size x 2."""
        spot = (np.indices((size, size)).T + within_pixel).reshape(-1, 2) / size * 2 - 1
        spot *= np.tan(np.radians(self.degrees) / 2) * np.array([1, -1])
        direction = unit(np.column_stack([spot, -np.ones(len(spot))]) @ self.axes())
        return np.full_like(direction, self.eye), direction


@dataclass(frozen=True)
class _Paths:
    ray: Array
    origin: Array
    direction: Array
    weight: Array
    extinction: Array  # of the body that the path is in
    bounced_at: Array
    density: Array  # of the last bounce's direction; infinite where no shadow ray could have taken it
    turned: Array  # whether it has left the camera's straight line

    def __getitem__(self, rows: Array) -> "_Paths":
        return _Paths(*(getattr(self, field.name)[rows] for field in fields(self)))

    @staticmethod
    def joined(*parts: "_Paths") -> "_Paths":
        return _Paths(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(_Paths)))


class Tracer:
    def __init__(self, world: World, seed: int = 0, direct: bool = False) -> None:
        """With `direct`, a path that has turned once can only meet light."""
        self._direct = direct
        self._world, self._lights, self._rng = world, Lights(world), np.random.default_rng(seed)

    def picture(self, camera: Camera, size: int, samples: int) -> Array:
        """Size x size x RGB, in nits."""
        spread = np.arange(samples)[:, None, None, None] * _EVEN_STEP + self._rng.random((size, size, 2))
        origin, direction = camera.rays(size, spread % 1)
        batches = [slice(start, start + _RAYS_AT_ONCE) for start in range(0, len(origin), _RAYS_AT_ONCE)]
        seen = np.concatenate([self.radiance(origin[batch], direction[batch]) for batch in batches])
        return np.asarray(seen.reshape(samples, size, size, 3).mean(axis=0))

    def radiance(self, origin: Array, direction: Array) -> Array:
        seen, zeros = np.zeros_like(origin), np.zeros_like(origin)
        paths = _Paths(
            np.arange(len(origin)), origin, direction, zeros + 1, zeros, origin, zeros[:, :1] + np.inf, zeros[:, 0] > 0
        )
        for step in range(_MOST_STEPS):
            paths = self._survivors(self._step(paths, seen), by_chance=step >= _SURE_BOUNCES)
            if not len(paths.ray):
                break
        return seen

    def _step(self, paths: _Paths, seen: Array) -> _Paths:
        hits = self._world.grid.cast(paths.origin, paths.direction)
        met = hits.quad >= 0
        free = paths[~met]
        seen[free.ray] += free.weight * self._world.daylight.sky_nits / (1 + SKY_DENSITY / free.density)

        paths = paths[met]
        at = self._world.points(hits.quad[met], hits.place[met], paths.direction)
        absorbed = np.exp(-paths.extinction * hits.distance[met, None])
        paths = replace(paths, origin=at.position, weight=paths.weight * absorbed)
        shadow_density = self._lights.lamp_density(at, paths.bounced_at)
        seen[paths.ray] += paths.weight * at.emitted / (1 + shadow_density / paths.density)

        absent = at.absent[:, 0]
        is_glass = at.texel["glass"][:, 0] & ~absent
        crossed, in_body = self._cross_glass(paths[is_glass], at[is_glass], seen)
        paths.weight[np.flatnonzero(is_glass)[in_body]] = crossed.weight[in_body]
        scatters = ~absent & ~is_glass
        scatters[is_glass] = in_body
        ended = paths.turned & self._direct
        turns = ~np.isclose(crossed.direction, paths.direction[is_glass], atol=1e-5).all(axis=1)
        crossed = replace(crossed, turned=crossed.turned | turns)[~in_body & ~(ended[is_glass] & turns)]
        scatters &= ~ended
        return _Paths.joined(paths[absent], crossed, self._scatter(paths[scatters], at[scatters], seen))

    def _cross_glass(self, paths: _Paths, at: Points, seen: Array) -> tuple[_Paths, Array]:
        sun = self._lights.sun(len(paths.ray))
        self._gather(paths, sun, glass.highlight(at, -paths.direction, sun.direction), seen)
        crossing = glass.cross(at, paths.direction, np.isinf(paths.density), self._rng)
        crossed = replace(
            paths,
            direction=crossing.direction,
            weight=paths.weight * crossing.weight,
            extinction=np.where(crossing.mirrored, paths.extinction, glass.extinction_after(at, paths.extinction)),
            density=np.where(crossing.mirrored, np.inf, paths.density),
        )
        return crossed, crossing.scatters[:, 0]

    def _scatter(self, paths: _Paths, at: Points, seen: Array) -> _Paths:
        view = -paths.direction
        for beam in self._lights.beams(at.position, self._rng):
            value, density = surfaces.scattered(at, view, beam.direction)
            self._gather(paths, beam, value / (1 + density / beam.density), seen)

        direction, proper = surfaces.sample(at, view, self._rng)
        value, density = surfaces.scattered(at, view, direction)
        weight = paths.weight * proper * value / np.maximum(density, 1e-30)
        return replace(
            paths,
            direction=direction,
            weight=weight,
            bounced_at=at.position,
            density=density,
            turned=np.ones(len(view), bool),
        )

    def _gather(self, paths: _Paths, beam: Beam, share: Array, seen: Array) -> None:
        light = paths.weight * share * beam.light
        lit = light.any(axis=1)
        shadow_rays = paths.origin[lit], beam.direction[lit], beam.distance[lit], paths.extinction[lit]
        seen[paths.ray[lit]] += light[lit] * self._lights.reaching(*shadow_rays)

    def _survivors(self, paths: _Paths, by_chance: bool) -> _Paths:
        strength = luminance(paths.weight)
        chance = np.minimum(np.sqrt(strength), 1) if by_chance else (strength > 0).astype(float)
        alive = (self._rng.random(chance.shape) < chance)[:, 0]
        return replace(paths[alive], weight=paths.weight[alive] / chance[alive])
