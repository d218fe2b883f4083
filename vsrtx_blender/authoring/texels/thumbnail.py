"""A lit picture of a material's maps, from the contract's formulas: no shadows or bounces, and no renderer.

Colours and vectors lie along the first axis, in single precision, which is several times quicker.
"""

import functools

import numpy as np

from ...contract import fallback
from ...contract.colour import (
    LINEAR_OF_BYTE,
    LUMINANCE_WEIGHTS,
    MAX_REFLECTANCE,
    REC709_TO_REC2020,
    REC2020_TO_REC709,
    Floats,
    linear_to_srgb,
)
from ...contract.emission import PLACEHOLDER_NITS, emitter_colour
from ...contract.maps import MIN_NORMAL_Z, MIN_ROUGHNESS, TexelKind, decode_normals, texel_kinds, to_byte
from ...contract.material import Material
from ...game.formats.png import Pixels
from ...game.shapes.model import RenderPass

LARGEST_SIDE = 128  # a larger picture is lit at every nth texel
# In widths of the face, from its centre. Near, so that a highlight lies on it and its size shows the roughness.
_LAMP, _EYE = (-0.55, 0.7, 0.9), (0.15, -0.2, 1.0)
_LAMP_LUX = 0.85 * np.pi  # with the sky, a flat matte face comes out about as it was painted
_SKY_NITS = 0.4
_LAMP_SPREAD = 0.2  # the least roughness that it lights: a point's image in a mirror would miss every texel
_WHITE_NITS = 30.0  # an emitter this bright shows its colour at full strength, and none more than twice that
_BACKDROP = (0.2, 0.55)  # the greys of the checker that is seen through glass
_STRIPE, _STRIPE_PITCH = (84, 100, 128, 255), 5
_STEPS = 4095
_BYTE_OF_LINEAR = to_byte(linear_to_srgb(np.arange(_STEPS + 1) / _STEPS))


def lit(material: Material, render_pass: RenderPass | None = None) -> Pixels:
    """sRGB, one pixel a texel, with holes transparent. `render_pass` decides the class where no scalar does."""
    base, m = thinned(material.base), thinned(fallback.surface_map(material, render_pass=render_pass))
    kinds = texel_kinds(base, m, fallback.class_of(material, render_pass)).ravel()
    colour = _single(REC709_TO_REC2020) @ _single(LINEAR_OF_BYTE).take(_planes(base)[:3])
    roughness, metalness, mask, opacity = _planes(m) / np.float32(255)
    normals = _single([[0], [0], [1]]) if material.n is None else _normals(thinned(material.n))
    to_lamp, to_eye, squares = _places(*base.shape[:2])

    def shaded(colour: Floats, roughness: Floats, metalness: Floats) -> Floats:
        direct = reflectance(colour, np.maximum(roughness, _LAMP_SPREAD), metalness, normals, to_lamp, to_eye)
        return _LAMP_LUX * direct + _from_sky(colour, roughness, metalness, normals, to_eye)

    light = shaded(colour, roughness, metalness)
    if (clear := kinds >= TexelKind.GLASS).any():
        alpha, scatters = base[..., 3].ravel() / 255, kinds == TexelKind.SCATTERING
        tint = (1 + (colour - 1) * alpha) ** 2
        if "absorption" in material.scalars:
            tint = np.array(material.scalars["absorption"]["color"])[:, None]
        tint, body = np.where(scatters, 1 + (colour - 1) * (1 - opacity), tint), scatters * alpha
        frosting = roughness * ~scatters
        backdrop = np.mean(_BACKDROP) + squares * np.ptp(_BACKDROP) * np.clip(1 - 3 * frosting, 0, 1)
        sheen = shaded(np.full((3, 1), 0.04), frosting, np.ones(1))  # a mirror of glass's strength
        light = np.where(clear, sheen + body * colour + (1 - body) * tint * backdrop, light)
    if mask.any():
        nits, hue = material.scalars.get("emissiveNits", PLACEHOLDER_NITS) * mask**2, emitter_colour(material.scalars)
        light = light + 2 * nits / (nits + _WHITE_NITS) * (colour if hue is None else np.array(hue)[:, None] / max(hue))
    steps = (_single(REC2020_TO_REC709 * _STEPS) @ light + 0.5).clip(0, _STEPS).astype(np.intp)
    planes = [*_BYTE_OF_LINEAR.take(steps), (kinds != TexelKind.ABSENT) * np.uint8(255)]
    return np.stack(planes, axis=-1).reshape(base.shape)


def hatched(pixels: Pixels) -> Pixels:
    """With stripes in its holes, which on a plain ground would pass for dark paint."""
    if not (holes := pixels[..., 3] == 0).any():
        return pixels
    stripes = np.add.outer(*map(np.arange, holes.shape)) % _STRIPE_PITCH == 0
    return np.where((holes & stripes)[..., None], np.array(_STRIPE, np.uint8), pixels)


def thinned(pixels: Pixels) -> Pixels:
    step = -(-max(pixels.shape[:2]) // LARGEST_SIDE)
    return pixels[::step, ::step]


def reflectance(
    colour: Floats, roughness: Floats, metal: Floats, normals: Floats, to_lamp: Floats, to_eye: Floats
) -> Floats:
    """Nits for each lux: Lambert under GGX, with Schlick's Fresnel."""
    colour, half = np.minimum(colour, MAX_REFLECTANCE), _unit(to_lamp + to_eye)
    facing, seen = _dot(normals, to_lamp), np.maximum(_dot(normals, to_eye), 1e-3)
    lamp, alpha2 = np.maximum(facing, 1e-3), (np.maximum(roughness, MIN_ROUGHNESS) ** 2) ** 2
    spread = alpha2 / (np.pi * (_dot(normals, half) ** 2 * (alpha2 - 1) + 1) ** 2)
    hidden = (np.sqrt(1 + alpha2 * (1 / lamp**2 - 1)) + np.sqrt(1 + alpha2 * (1 / seen**2 - 1))) / 2
    sheen, edge, mirrored = _sheen(colour), _fifth(1 - _dot(half, to_eye)), spread / (4 * hidden * seen)
    white = mirrored * ((1 - metal) * sheen * (0.04 + 0.96 * edge) + metal * edge)
    diffuse = (1 - metal) * (1 - sheen * (0.04 + 0.96 * (1 - roughness) ** 2 * _fifth(1 - seen))) * lamp / np.pi
    nits: Floats = (white + colour * (diffuse + mirrored * metal * (1 - edge))) * (facing > 0)
    return nits


def _sheen(colour: Floats) -> Floats:
    """The share of a dielectric's reflection that is kept: it fades on near-black texels."""
    share: Floats = np.minimum(_single(LUMINANCE_WEIGHTS / 0.04) @ colour, 1) ** 2
    return share


def _from_sky(colour: Floats, roughness: Floats, metal: Floats, normals: Floats, to_eye: Floats) -> Floats:
    """A sky that is brighter towards the picture's top. Without one, metal would be black."""
    mirrored = 1 + (1 - 0.6 * roughness) * (2 * _dot(normals, to_eye) * normals[1] - to_eye[1])
    coloured = np.minimum(colour, MAX_REFLECTANCE) * (metal * mirrored + (1 - metal) * (1 + 0.6 * normals[1]))
    light: Floats = _SKY_NITS * (coloured + (1 - metal) * 0.04 * _sheen(colour) * mirrored)
    return light


def _normals(n: Pixels) -> Floats:
    normals = _unit(np.maximum((_single(_planes(n)[:3]) - 128) / 127, -1))
    return normals if normals[2].min() >= MIN_NORMAL_Z else _single(decode_normals(n).reshape(-1, 3).T)


@functools.lru_cache(16)
def _places(height: int, width: int) -> tuple[Floats, Floats, Floats]:
    """For each texel the ways to the lamp and the eye, and whether a light or a dark square is behind it."""
    rows, columns = np.indices((height, width)).reshape(2, -1)
    places = np.array([(columns + 0.5) / width - 0.5, 0.5 - (rows + 0.5) / height, 0 * rows])
    to_lamp, to_eye = (_single(_unit(np.array(point)[:, None] - places)) for point in (_LAMP, _EYE))
    return to_lamp, to_eye, (rows * 6 // max(height, width) + columns * 6 // max(height, width)) % 2 - 0.5


def _planes(pixels: Pixels) -> Pixels:
    return np.ascontiguousarray(pixels.reshape(-1, 4).T)


def _single(values: object) -> Floats:
    return np.asarray(values, np.float32)


def _fifth(values: Floats) -> Floats:
    return (values**2) ** 2 * values


def _dot(first: Floats, second: Floats) -> Floats:
    products: Floats = (first * second).sum(axis=0)
    return products


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.sqrt(_dot(vectors, vectors)), 1e-12)
    return unit
