"""A lit picture of a material's maps, from the contract's formulas: no shadows or bounces, and no renderer."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from ...contract import fallback
from ...contract.colour import LUMINANCE_WEIGHTS, MAX_REFLECTANCE, Floats, to_stored, to_working
from ...contract.emission import PLACEHOLDER_NITS, emitter_colour
from ...contract.maps import MIN_ROUGHNESS, TexelKind, decode_normals, texel_kinds
from ...contract.material import Material
from ...game.formats.png import Pixels
from ...game.shapes.model import RenderPass

LARGEST_SIDE = 128  # a larger picture is lit at every nth texel
_UP = np.array([0.0, 0.0, 1.0])
# In widths of the face, from its centre. Near, so that a highlight lies on it and its size shows the roughness.
_LAMP = np.array([-0.55, 0.7, 0.9])
_EYE = np.array([0.15, -0.2, 1.0])
_LAMP_LUX = 0.85 * np.pi  # with the sky, a flat matte face comes out about as it was painted
_SKY_NITS = 0.4
_LAMP_SPREAD = 0.2  # the least roughness that it lights: a point's image in a mirror would miss every texel
_WHITE_NITS = 30.0  # an emitter this bright shows its colour at full strength
_BACKDROP = (0.2, 0.55)  # the greys of the checker that is seen through glass


def lit(material: Material, render_pass: RenderPass | None = None) -> Pixels:
    """sRGB, one pixel a texel, with holes transparent. `render_pass` decides the class where no scalar does."""
    step = -(-max(material.base.shape[:2]) // LARGEST_SIDE)
    base = material.base[::step, ::step]
    m = fallback.surface_map(material, render_pass=render_pass)[::step, ::step]
    normals = _UP if material.n is None else decode_normals(material.n[::step, ::step])
    kinds = texel_kinds(base, m, fallback.class_of(material, render_pass))
    colour, surface = to_working(base), m / 255
    roughness, metalness = surface[..., :1], surface[..., 1:2]
    to_lamp, to_eye = _directions(*base.shape[:2])

    def shaded(colour: Floats, roughness: Floats, metalness: ArrayLike) -> Floats:
        direct = reflectance(colour, np.maximum(roughness, _LAMP_SPREAD), metalness, normals, to_lamp, to_eye)
        return _LAMP_LUX * direct + _from_sky(colour, roughness, metalness, normals, to_eye)

    light = shaded(colour, roughness, metalness)
    if (clear := kinds >= TexelKind.GLASS).any():
        alpha, scatters = base[..., 3:] / 255, (kinds == TexelKind.SCATTERING)[..., None]
        tint = np.where(scatters, 1 + (colour - 1) * (1 - surface[..., 3:]), (1 + (colour - 1) * alpha) ** 2)
        if "absorption" in material.scalars:
            tint = np.where(scatters, tint, material.scalars["absorption"]["color"])
        body = scatters * alpha
        sheen = shaded(np.full(3, 0.04), roughness * ~scatters, 1.0)  # a mirror of glass's strength
        seen = sheen + body * colour + (1 - body) * tint * _backdrop(base.shape[:2], roughness * ~scatters)
        light = np.where(clear[..., None], seen, light)
    if surface[..., 2].any():
        nits = material.scalars.get("emissiveNits", PLACEHOLDER_NITS) * surface[..., 2:3] ** 2
        hue = emitter_colour(material.scalars)
        light = light + np.log2(1 + nits / _WHITE_NITS) * (colour if hue is None else np.array(hue) / max(hue))
    return np.dstack([to_stored(light), np.where(kinds == TexelKind.ABSENT, 0, 255).astype(np.uint8)])


def reflectance(
    colour: Floats, roughness: Floats, metalness: ArrayLike, normals: Floats, to_lamp: Floats, to_eye: Floats
) -> Floats:
    """Nits for each lux: Lambert under GGX, with Schlick's Fresnel. The last axis holds colours and vectors."""
    colour, metal = np.minimum(colour, MAX_REFLECTANCE), np.asarray(metalness)
    half = _unit(to_lamp + to_eye)
    facing, seen = _dot(normals, to_lamp), np.maximum(_dot(normals, to_eye), 1e-3)
    lamp = np.maximum(facing, 1e-3)
    alpha2 = np.maximum(roughness, MIN_ROUGHNESS) ** 4
    spread = alpha2 / (np.pi * (_dot(normals, half) ** 2 * (alpha2 - 1) + 1) ** 2)
    hidden = (np.sqrt(1 + alpha2 * (1 / lamp**2 - 1)) + np.sqrt(1 + alpha2 * (1 / seen**2 - 1))) / 2
    sheen, edge = _sheen(colour), (1 - _dot(half, to_eye)) ** 5
    fresnel = (1 - metal) * sheen * (0.04 + 0.96 * edge) + metal * (colour + (1 - colour) * edge)
    diffuse = (1 - metal) * (1 - sheen * (0.04 + 0.96 * (1 - roughness) ** 2 * (1 - seen) ** 5)) * colour / np.pi
    return np.where(facing > 0, fresnel * spread / (4 * hidden * seen) + diffuse * lamp, 0)


def _sheen(colour: Floats) -> Floats:
    """The share of a dielectric's reflection that is kept: it fades on near-black texels."""
    share: Floats = np.minimum((colour @ LUMINANCE_WEIGHTS)[..., None] / 0.04, 1) ** 2
    return share


def _from_sky(colour: Floats, roughness: Floats, metalness: ArrayLike, normals: Floats, to_eye: Floats) -> Floats:
    """A sky that is brighter towards the picture's top. Without one, metal would be black."""
    colour, metal = np.minimum(colour, MAX_REFLECTANCE), np.asarray(metalness)
    mirrored = 2 * _dot(normals, to_eye) * normals[..., 1:2] - to_eye[..., 1:2]
    specular = (metal * colour + (1 - metal) * 0.04 * _sheen(colour)) * (1 + (1 - 0.6 * roughness) * mirrored)
    light: Floats = _SKY_NITS * (specular + (1 - metal) * colour * (1 + 0.6 * normals[..., 1:2]))
    return light


def _backdrop(shape: tuple[int, ...], roughness: Floats) -> Floats:
    """Rough glass blurs it away."""
    rows, columns = np.indices(shape) * 6 // max(shape)
    contrast = np.clip(1 - 3 * roughness, 0, 1)
    greys: Floats = np.mean(_BACKDROP) + ((rows + columns)[..., None] % 2 - 0.5) * np.ptp(_BACKDROP) * contrast
    return greys


@functools.lru_cache(16)
def _directions(height: int, width: int) -> tuple[Floats, Floats]:
    rows, columns = np.indices((height, width)) + 0.5
    places = np.dstack([columns / width - 0.5, 0.5 - rows / height, np.zeros((height, width))])
    return _unit(_LAMP - places), _unit(_EYE - places)


def _dot(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("...i,...i", first, second)[..., None]
    return products


def _unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt(_dot(vectors, vectors))
