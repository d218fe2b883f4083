"""How opaque texels and scattering bodies scatter: Lambert, and GGX with Schlick's Fresnel."""

from dataclasses import replace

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
    turned, share = second_bounce(at, view)
    second_density = np.where(at.texel["glass"], 0, ggx(turned, view, light)[1])
    value += share * mix(albedo, 1, (1 - dot(view, unit(view + light))) ** 5) * _beckmann(turned, view, light)
    return value, mix(lambert, mix(specular_density, second_density, share), _specular_chance(at))


def second_bounce(at: Points, view: Array) -> tuple[Points, Array]:
    """VSRTX's choice: a facet that sends out what a metal would reflect into its own face, and its share."""
    mirrored = reflect(-view, at.facet)
    height, alpha = dot(mirrored, at.face), np.maximum(at.texel["roughness"], 1e-3) ** 2
    flat, tilted = (np.sin(np.arctan(sine / 2 / alpha)) for sine in (dot(view, at.face), height))
    share = np.maximum(flat - tilted, 0) / 2 * np.clip(1 - height / 0.2, 0, 1) * at.texel["metalness"]
    facet = unit(view + np.where(height < 0, reflect(mirrored, at.face), mirrored))
    texel = at.texel.copy()
    texel["roughness"] = texel["roughness"].clip(1e-3, 0.35)
    return replace(at, facet=facet, texel=texel), share * ~at.texel["glass"]


def _beckmann(at: Points, view: Array, light: Array) -> Array:
    """A white lobe times the cosine. The masking is Walter's fit."""
    alpha = at.texel["roughness"] ** 2
    cos_view, cos_light, cos_half = (dot(at.facet, way).clip(1e-6, 1) for way in (view, light, unit(view + light)))
    normals = np.exp((1 - cos_half**-2) / alpha**2) / (np.pi * alpha**2 * cos_half**4)
    a = np.stack([cosine / np.sqrt(1 - cosine**2 + 1e-12) / alpha for cosine in (cos_view, cos_light)])
    masking = np.where(a < 1.6, (1 - 1.259 * a + 0.396 * a**2) / (3.535 * a + 2.181 * a**2), 0).sum(axis=0)
    return np.asarray(normals / (1 + masking) / (4 * cos_view) * (dot(at.face, light) > 0))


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
    turned, share = second_bounce(at, view)
    second = rng.random((count, 1)) < share
    facet = np.where(second, turned.facet, at.facet)
    roughness = np.where(second, turned.texel["roughness"], at.texel["roughness"])
    mirrored = reflect(-view, visible_microfacet(facet, view, roughness, rng))
    light = np.where(glossy, mirrored, diffuse)
    lobe_exists = ~glossy | ((dot(facet, view) > 0) & (dot(facet, light) > 0))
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
