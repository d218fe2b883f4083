"""From the light that an artist asks for to the mask and scalars that give it (contract: "Emission")."""

import numpy as np

from ...contract import blackbody
from ...contract.colour import REC2020_TO_REC709, Floats, Rgb, as_rgb
from ...contract.maps import TexelKind, texel_kinds, to_byte
from ...contract.material import Material
from ...contract.scalars import Scalars
from ...game.formats.png import Pixels
from .layers import Layers
from .picture import LINEAR_WHITE, Mask, encoded, linear_luminance, visible_texels

_DARKEST_EMITTER = 1e-4  # black emits nothing, however many nits it is given


def average_nits(material: Material) -> float:
    """The mean luminance of the texels that emit, before any tint or glow flag."""
    if material.m is None:
        return 0.0
    lit = _lit(material.base, material.m, material.scalars)
    if not lit.any():
        return 0.0
    share = _colour_luminance(material.base[lit], material.scalars) * (material.m[lit, 2] / 255) ** 2
    return float(share.mean() * material.scalars.get("emissiveNits", 0))


def light(layers: Layers, chosen: Mask, nits: float, kelvin: float | None) -> None:
    """Makes the chosen emitters average `nits`. The texture's other emitters keep their colour and brightness."""
    m, before = layers.write("m"), layers.resolved_scalars
    if not m[chosen, 2].any():
        m[chosen, 2] = 255
    lit = _lit(layers.read("base"), m, before)
    ours, others = lit & chosen, lit & ~chosen
    if not ours.any():
        return
    squared = (m[lit, 2] / 255) ** 2
    # Until it has nits of its own a mask has no brightness to keep, so it shares this one.
    emitted = squared * _colour_luminance(layers.read("base")[lit], before) * before.get("emissiveNits", nits)
    if kelvin is not None and not others.any():
        layers.set_scalars({"emissiveKelvin": _tidy(kelvin)})
    elif kelvin is not None and kelvin != before.get("emissiveKelvin"):
        # There is one scalar colour to a texture, so each emitter's goes into its base colour instead.
        if (earlier := _scalar_colour(before)) is not None:
            layers.write("base")[others, :3] = _as_base_colour(earlier)
        layers.write("base")[ours, :3] = _as_base_colour(blackbody.colour(kelvin))
        layers.use_own_colours()

    colour = np.maximum(_colour_luminance(layers.read("base")[lit], layers.resolved_scalars), _DARKEST_EMITTER)
    shape = (squared * colour)[ours[lit]]
    emitted[ours[lit]] = shape * (nits / shape.mean())
    needed = emitted / colour
    full = _tidy(float(needed.max() / squared.max()))
    m[lit, 2] = np.maximum(to_byte(np.sqrt(needed / full)), 1)
    layers.set_scalars({"emissiveNits": full})


def _lit(base: Pixels, m: Pixels, scalars: Scalars) -> Mask:
    present = texel_kinds(base, m, scalars["class"]) != TexelKind.ABSENT if "class" in scalars else visible_texels(base)
    lit: Mask = (m[..., 2] > 0) & present
    return lit


def _scalar_colour(scalars: Scalars) -> Rgb | None:
    if "emissiveColor" in scalars:
        return as_rgb(scalars["emissiveColor"])
    return blackbody.colour(scalars["emissiveKelvin"]) if "emissiveKelvin" in scalars else None


def _colour_luminance(texels: Pixels, scalars: Scalars) -> Floats:
    if "emissiveColor" in scalars or "emissiveKelvin" in scalars:
        return np.ones(len(texels))
    return linear_luminance(texels) / LINEAR_WHITE


def _as_base_colour(working: Rgb) -> Pixels:
    """As bright as sRGB holds it."""
    linear = REC2020_TO_REC709 @ working
    return encoded(np.rint(linear / linear.max() * LINEAR_WHITE))


def _tidy(value: float) -> float:
    short = float(f"{value:.5g}")
    return int(short) if short.is_integer() else short
