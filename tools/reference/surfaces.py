"""How opaque texels and scattering bodies scatter: Lambert, and GGX with Schlick's Fresnel."""

import numpy as np

from .vectors import Array, dot, luminance, mix, on_sphere, reflect, unit
from .world import Points


def scattered(at: Points, view: Array, light: Array) -> tuple[Array, Array]:
    """The BSDF times the cosine, and the density with which `sample` picks `light`."""
    albedo, metal, roughness, through = (
        at.texel[name] for name in ("albedo", "metalness", "roughness", "translucency")
    )
    cos_view, cos_light, above = dot(at.facet, view), dot(at.facet, light), dot(at.face, light) > 0
    metal = metal * ~at.texel["glass"]
    sheen = np.minimum(luminance(albedo) / 0.04, 1) ** 2 * ~at.texel["glass"]

    lambert = np.where(above, (1 - through) * np.maximum(cos_light, 0), through * np.maximum(-cos_light, 0)) / np.pi
    # The contract leaves open how much the diffuse lobe yields to the specular one. This is VSRTX's choice.
    yielded = sheen * mix(0.04, 1, (1 - roughness) ** 2 * (1 - abs(cos_view)) ** 5)

    fresnel = mix(mix(0.04 * sheen, albedo, metal), mix(sheen, 1, metal), (1 - dot(view, unit(view + light))) ** 5)
    specular, specular_density = np.where(at.texel["glass"], 0, ggx(at, view, light))

    value = albedo * (1 - metal) * (1 - yielded) * lambert + fresnel * specular
    return value, mix(lambert, specular_density, _specular_chance(at))


def ggx(at: Points, view: Array, light: Array) -> Array:
    """A white lobe times the cosine, with height-correlated masking, and the density of its visible microfacets."""
    cos_view, cos_light, alpha = dot(at.facet, view), dot(at.facet, light), at.texel["roughness"] ** 2
    exists = (dot(at.face, light) > 0) & (cos_view > 0) & (cos_light > 0) & (alpha > 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        normals = alpha**2 / (np.pi * mix(1, alpha**2, dot(at.facet, unit(view + light)) ** 2) ** 2) / (4 * cos_view)
        masking = _lambda(cos_view, alpha)
        return np.where(exists, [normals / (1 + masking + _lambda(cos_light, alpha)), normals / (1 + masking)], 0)


def sample(at: Points, view: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """A direction, and whether it left on the side of the face that its lobe belongs to."""
    count = len(view)
    glossy = rng.random((count, 1)) < _specular_chance(at)
    through = ~glossy & (rng.random((count, 1)) < at.texel["translucency"])
    diffuse = unit(np.where(through, -at.facet, at.facet) + on_sphere(rng, count))
    mirrored = reflect(-view, visible_microfacet(at.facet, view, at.texel["roughness"], rng))
    light = np.where(glossy, mirrored, diffuse)
    lobe_exists = ~glossy | ((dot(at.facet, view) > 0) & (dot(at.facet, light) > 0))
    return light, lobe_exists & ((dot(at.face, light) < 0) == through)


def visible_microfacet(normal: Array, view: Array, roughness: Array, rng: np.random.Generator) -> Array:
    """A GGX microfacet, as often as `view` sees it: squash the surface into a hemisphere, and pick a spot on that."""
    alpha = roughness**2

    def squashed(vector: Array) -> Array:
        upright = dot(vector, normal) * normal
        return unit(upright + (vector - upright) * alpha)

    seen_from = squashed(view)
    height = mix(-dot(seen_from, normal), 1, rng.random((len(view), 1)))
    around = unit(np.cross(normal, on_sphere(rng, len(view))))
    return squashed(seen_from + normal * height + around * np.sqrt(abs(1 - height**2)))


def _lambda(cosine: Array, alpha: Array) -> Array:
    return np.asarray((np.sqrt(1 + alpha**2 * (1 / cosine**2 - 1)) - 1) / 2)


def _specular_chance(at: Points) -> Array:
    return np.asarray(mix(0.2, 1, at.texel["metalness"]) * ~at.texel["glass"])
