"""Decodes maps by the contract's formulas, into one table with a row for every texel."""

import numpy as np

from vsrtx_blender.contract.shade import Shade

from .vectors import Array, mix, unit

# ITU-R BT.2087
_REC709_TO_REC2020 = np.array([(0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.0880, 0.8956)])

_FLAGS = ("absent", "absent_behind", "glass", "solid", "emits_behind")
_NUMBERS = ("roughness", "metalness", "translucency", "ior", "body_share")
_VECTORS = ("albedo", "facet", "emitted", "tint_in", "tint_out", "extinction")
TEXEL = np.dtype(
    [(name, bool, (1,)) for name in _FLAGS]
    + [(name, float, (1,)) for name in _NUMBERS]
    + [(name, float, 3) for name in _VECTORS]
)


def decode(shade: Shade) -> Array:
    """Height x width of TEXEL."""
    texels = np.zeros(shade.base.shape[:2], TEXEL)
    colour, alpha = _colour(shade), shade.base[..., 3:] / 255
    m = (
        np.broadcast_to((shade.roughness, shade.metalness, 0, 1), shade.base.shape)
        if shade.m is None
        else shade.m / 255
    )
    roughness, metalness, mask, opacity = np.split(m, 4, axis=-1)

    texels["albedo"] = np.minimum(colour, 0.9)
    texels["facet"] = _facets(shade.n)
    texels["roughness"] = np.maximum(roughness, 0.045)
    texels["metalness"] = metalness
    light = shade.emission
    mask = np.maximum(mask * light.uses_mask, light.glow)
    texels["emitted"] = (colour if light.colour is None else np.array(light.colour)) * mask**2 * light.nits
    texels["emits_behind"] = not light.front_only

    if shade.material_class in ("cutout", "thin"):
        texels["absent"] = alpha < 0.5
        texels["translucency"] = 1 - opacity
    elif shade.material_class != "opaque":
        _add_glass(texels, shade, colour, alpha, shade.glass.roughness if shade.m is None else roughness, 1 - opacity)
    texels["absent_behind"] = texels["absent"] | (shade.paired & ~texels["glass"])
    texels["emitted"] *= ~texels["absent"]
    return texels


def _working(pixels: Array) -> Array:
    stored = pixels[..., :3] / 255
    return np.asarray(
        np.where(stored > 0.04045, ((stored + 0.055) / 1.055) ** 2.4, stored / 12.92) @ _REC709_TO_REC2020.T
    )


def _colour(shade: Shade) -> Array:
    if shade.cover is None:
        return np.asarray(_working(shade.base) * shade.tint)
    return mix(_working(shade.base), _working(shade.cover) * shade.tint, shade.cover[..., 3:] / 255)


def _facets(n: Array | None) -> Array:
    if n is None:
        return np.array([0, 0, 1])
    facets = unit(np.clip((n[..., :3] - 128.0) / 127, -1, 1))
    steepest = unit(facets * (1, 1, 0)) * np.sin(np.pi / 3) + (0, 0, 0.5)
    return unit(np.where(facets[..., 2:] < 0.5, steepest, facets))


def _add_glass(texels: Array, shade: Shade, colour: Array, alpha: Array, roughness: Array | float, t: Array) -> None:
    medium, liquid = shade.glass, shade.material_class == "liquid"
    texels["absent"] = (alpha < 0.02) & (not liquid)
    texels["glass"] = glass = (alpha < 0.999) | liquid
    scatters = glass & (t > 0) & (not liquid)
    texels["ior"] = medium.ior
    texels["solid"] = medium.solid & ~scatters
    texels["roughness"] = np.where(glass, roughness * (np.asarray(roughness) >= 0.1) * ~scatters, texels["roughness"])

    tint = mix(1, colour, alpha)
    if medium.absorption is not None and medium.solid:
        tint = np.ones(3)
        texels["extinction"] = -np.log(np.maximum(medium.absorption, 1e-6)) / medium.distance
    elif medium.absorption is not None:
        tint = np.sqrt(medium.absorption)
    texels["tint_in"] = np.where(scatters, mix(1, colour, t), tint)
    texels["tint_out"] = np.where(scatters, 1, tint)
    texels["body_share"] = alpha * scatters
    texels["translucency"] = medium.diffuse_transmission * scatters
