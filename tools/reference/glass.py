"""Glass interfaces. A ray that carries an image bends at them; one that only gathers light goes straight on."""

from dataclasses import dataclass

import numpy as np

from .surfaces import ggx, visible_microfacet
from .vectors import Array, dot, reflect, refract, unit
from .world import Points

_LEAST_MIRRORED = 0.25  # more than glass reflects, since only a bounce can find a small flame's mirror image


@dataclass(frozen=True)
class Crossing:
    direction: Array
    weight: Array
    mirrored: Array
    scatters: Array  # it met the body, so it is for `surfaces` to go on with


def fresnel(cosine: Array, ior: Array) -> Array:
    """Unpolarised reflectance."""
    outer = abs(cosine)
    inner = np.sqrt(np.maximum(1 - (1 - outer**2) / ior**2, 0))
    s, p = (outer - ior * inner) / (outer + ior * inner), (ior * outer - inner) / (ior * outer + inner)
    return np.asarray((s**2 + p**2) / 2)


def _tint(at: Points) -> Array:
    return np.where(at.behind, at.texel["tint_out"], at.texel["tint_in"])


def _body_share(at: Points) -> Array:
    return np.asarray(at.texel["body_share"] * ~at.behind)


def highlight(at: Points, view: Array, light: Array) -> Array:
    """What rough glass reflects of the sun, which is too small for a bounce to find."""
    return np.asarray(fresnel(dot(view, unit(view + light)), at.texel["ior"]) * ggx(at, view, light)[0])


def straight_through(at: Points, direction: Array) -> Array:
    """What a shadow ray keeps at any texel."""
    with np.errstate(invalid="ignore", divide="ignore"):
        kept = (1 - fresnel(dot(direction, at.facet), at.texel["ior"])) * (1 - _body_share(at)) * _tint(at)
    return np.where(at.absent, 1, np.where(at.texel["glass"], kept, 0))


def extinction_after(at: Points, before: Array) -> Array:
    """Per metre, for a ray that has passed through these points."""
    return np.where(at.texel["extinction"].any(axis=1, keepdims=True), at.texel["extinction"] * ~at.behind, before)


def cross(at: Points, direction: Array, bends: Array, rng: np.random.Generator) -> Crossing:
    ior, solid = at.texel["ior"], at.texel["solid"]
    facet = visible_microfacet(at.facet, -direction, at.texel["roughness"], rng)
    facet = np.where(at.texel["roughness"] > 0, facet, at.facet)
    relative = np.where(solid & bends & at.behind, 1 / ior, ior)
    reflectance = fresnel(dot(direction, facet), relative)
    chance = np.maximum(reflectance, _LEAST_MIRRORED)
    mirrored = rng.random(ior.shape) < chance
    scatters = ~mirrored & (rng.random(ior.shape) < _body_share(at))

    inside = refract(direction, facet, relative)
    prism = refract(inside, at.face, 1 / ior)  # a pane bends on entry, as its facet over a flat back would
    bent = np.where(solid, inside, np.where(at.behind | (dot(prism, prism) == 0), direction, prism))
    onward = np.where(mirrored, reflect(direction, facet), np.where(bends, bent, direction))
    proper = (dot(onward, at.face) > 0) == mirrored
    passed = (1 - reflectance) / np.maximum(1 - chance, 1e-30)
    weight = np.where(mirrored, reflectance / chance, passed * np.where(scatters, 1, _tint(at)))
    return Crossing(onward, weight * (proper | scatters), mirrored, scatters)
