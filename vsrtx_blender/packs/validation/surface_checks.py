"""Checks on an _m map and on base colour (contract: "Surface", "Energy")."""

from collections.abc import Iterator

import numpy as np

from ...authoring.texels.base_colour import metal_gain
from ...authoring.texels.picture import Grey, Integers, Mask, components, mean_luminance, neighbour
from ...contract.colour import MAX_REFLECTANCE, linear_to_srgb, to_working
from ...contract.fallback import in_metal_family, metalness_of, surface_map
from ...contract.maps import TexelKind, texel_kinds
from ...game.formats.png import Pixels
from ...problems import Problem
from .checked_texture import CheckedTexture, texel_count

PART_METAL_SHARE = 0.03
FINISH_SPREAD = 13  # bytes of roughness
METAL_MEAN = 0.5

_OTHER_METAL = 0.06  # in a channel's share of the colour: gold beside iron is past it, grime on iron is not
_BRIGHTEST_SAFE_BYTE = int(linear_to_srgb(MAX_REFLECTANCE) * 255)
_USEFUL_GAIN = 1.02  # less is lost in rounding to bytes
_NEARLY_OPAQUE = 248
_STRAY_SHARE = 0.05


def surface_problems(subject: CheckedTexture) -> Iterator[Problem]:
    m = subject.own("m")
    if m is not None and not subject.holes_unseen:
        if m[..., 1].any():
            yield from _metal_problems(subject, m)
        if m[..., 3].min() < 255:
            yield from _stray_scattering(subject, m)
    if subject.material.found:
        yield from _too_bright(subject)
        yield from _dark_metal(subject)


def _metal_problems(subject: CheckedTexture, m: Pixels) -> Iterator[Problem]:
    part = (m[..., 1] > 0) & (m[..., 1] < 255)
    if part.any():
        part &= subject.opaque
        if np.count_nonzero(part) > PART_METAL_SHARE * np.count_nonzero(subject.opaque):
            message = f"has {texel_count(part)} part metal, but a texel is either metal or not. Set green to 0 or 255."
            yield subject.problem("part-metal", "m", message, part)
    roughness = m[..., 0][m[..., 1] >= 128]
    if roughness.size and roughness.max() - roughness.min() > FINISH_SPREAD and subject.material.found:
        metal = (m[..., 1] >= 128) & subject.opaque
        if (patches := _other_finishes(subject.material.base, m, metal)).any():
            message = f"gives {texel_count(patches)} another roughness than the metal round them, which reads as "
            yield subject.problem("metal-finishes", "m", message + "spots. Give each metal one finish.", patches)


def _other_finishes(base: Pixels, m: Pixels, metal: Mask) -> Mask:
    """Texels far from the median roughness of a body that has too wide a spread."""
    patches = np.zeros_like(metal)
    if metal.any():
        _, body, sizes = np.unique(_bodies(base, metal)[metal], return_inverse=True, return_counts=True)
        roughness = m[..., 0][metal].astype(np.int16)
        ordered, starts = roughness[np.lexsort((roughness, body))], sizes.cumsum() - sizes
        too_wide = ordered[starts + sizes - 1] - ordered[starts] > FINISH_SPREAD
        patches[metal] = too_wide[body] & (np.abs(roughness - ordered[starts + sizes // 2][body]) > FINISH_SPREAD / 2)
    return patches


def _bodies(base: Pixels, metal: Mask) -> Integers:
    """A label for each run of touching metal texels of one hue, however light or dark."""
    colour = base[..., :3] + np.float32(8)  # near black has no hue to speak of
    shares = colour / colour.sum(axis=-1, keepdims=True)
    below, right = (
        metal & neighbour(metal, axis, 1) & (np.abs(shares - neighbour(shares, axis, 1)).max(axis=-1) < _OTHER_METAL)
        for axis in (0, 1)
    )
    return components(below, right)


def _stray_scattering(subject: CheckedTexture, m: Pixels) -> Iterator[Problem]:
    kinds = subject.kinds
    if not subject.material.found and subject.material.scalars.get("class") == "glass":
        kinds = texel_kinds(subject.material.base // 2, m, "glass")  # without its picture, any texel may be glass
    strays = stray_texels(kinds, m)
    if strays.any():
        message = f"has {texel_count(strays)} of glass with alpha under 255 that seem unmeant. Any amount turns clear "
        yield subject.problem("stray-scattering", "m", message + "glass to ice. Set it to 255 there.", strays)


def stray_texels(kinds: Grey, m: Pixels) -> Mask:
    """Scattering texels of glass that seem unmeant. Once they are clear, none of the rest seems so."""
    scattering, glass = kinds == TexelKind.SCATTERING.value, np.count_nonzero(kinds >= TexelKind.GLASS.value)
    strays: Mask = scattering & (m[..., 3] >= _NEARLY_OPAQUE)
    if np.count_nonzero(strays) == glass:
        return np.zeros_like(strays)  # all of it: an untinted body, or no glass at all
    rest = scattering & ~strays
    if (count := np.count_nonzero(rest)) < _STRAY_SHARE * (glass - count):
        strays |= rest & ~np.logical_or.reduce([neighbour(rest, axis, by) for axis in (0, 1) for by in (-1, 1)])
    return strays


def _metal_texels(subject: CheckedTexture) -> Mask:
    m = subject.material.m
    return subject.opaque & (metalness_of(subject.material) >= 0.5 if m is None else m[..., 1] >= 128)


def _too_bright(subject: CheckedTexture) -> Iterator[Problem]:
    base, m = subject.material.base, subject.material.m
    if not subject.owns_colour or base[..., :3].max() <= _BRIGHTEST_SAFE_BYTE:
        return
    bright = (to_working(base).max(axis=-1) > MAX_REFLECTANCE) & subject.opaque & ~_metal_texels(subject)
    if m is not None:
        bright &= m[..., 2] == 0  # an emitter's colour is not clamped
    if subject.original is not None and subject.original.shape == base.shape:
        bright &= (base[..., :3] != subject.original[..., :3]).any(axis=-1)
    if bright.any() and not any(use.surface.climate or use.surface.season or use.surface.glow for use in subject.uses):
        message = f"has {texel_count(bright)} above {MAX_REFLECTANCE} in linear light, where the renderer clamps and "
        yield subject.problem("too-bright", "base", message + "detail is lost. Keep to sRGB 243 or less.", bright)


def _dark_metal(subject: CheckedTexture) -> Iterator[Problem]:
    """A draft never touches art, and a rule that repeats the fallback changes nothing, so neither is blamed."""
    material, m = subject.material, subject.own("m")
    if m is None:
        sets_metal = subject.scalars.get("metalness", 0) >= 0.5 and not in_metal_family(material.name)
    elif not (sets_metal := m[..., 1].max() >= 128):
        return
    if not (subject.owns_colour or (sets_metal and not subject.draft)):
        return
    metal = _metal_texels(subject)
    if not metal.any() or (mean := mean_luminance(material.base[metal])) >= METAL_MEAN:
        return
    if (gain := metal_gain(material.base, surface_map(material))) > _USEFUL_GAIN:
        message = f"has metal that reflects {int(100 * mean)}% on average, where real ones reach {METAL_MEAN:.0%}. "
        message += f"Apply Metal Gain, which brightens its base colour {gain:.2f} times, also without the path tracer."
        yield subject.problem("dark-metal", "base" if "base" in subject.files else "m", message, metal)
