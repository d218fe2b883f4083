"""Carries maps through the game's compositing, one material a texel (contract: "Composite textures")."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..game.formats.png import Pixels
from ..game.formats.textures import BlendMode, Composite
from ..game.types.blending import blend, faded
from ..problems import Problem
from .fallback import surface_map
from .maps import flat_normals, to_byte
from .material import Material

MaterialOf = Callable[[str], Material]
Seed = Callable[[Material], Pixels]  # an _m for a base that has none, which depends on the face
Texels = NDArray[np.bool_]


def compose(composite: Composite, material_of: MaterialOf, seed: Seed = surface_map) -> Material:
    """The result keeps its base's name, by which the metal fallback goes."""
    result = _turned(material_of(composite.base), composite.rotation)
    result = replace(result, base=faded(result.base, composite.alpha))
    for overlay in composite.overlays:
        layer = _turned(material_of(overlay.texture), composite.rotation)
        result = replace(result, dropped=result.dropped + layer.dropped, problems=result.problems + layer.problems)
        if not (layer.found and result.found):
            continue
        if layer.base.shape != result.base.shape:
            message = f"differs in size from {result.name}, so the game skips it as an overlay. Match their sizes."
            result = _warned(result, "overlay-size", layer, message)
            continue
        result = replace(result, base=blend(result.base, faded(layer.base, composite.alpha), overlay.mode))
        if overlay.mode in (BlendMode.NORMAL, BlendMode.OVERLAY_CUTOUT):
            result = _covered(result, layer, replaced_texels(layer.base), seed)
    return result


def replaced_texels(overlay: Pixels) -> Texels:
    alpha = overlay[..., 3].astype(np.float64)
    return np.asarray(alpha >= min(0.5 * 255, max(0.08 * 255, alpha.max() / 2)))


def with_grass(soil: Material, grass: Material, half: int, weight: float, seed: Seed) -> tuple[Material, Pixels | None]:
    """TopSoil: the soil under the grass's maps, and the grass's picture with the weight in its alpha."""
    soil = replace(soil, problems=soil.problems + grass.problems)
    if not grass.found or grass.base.shape[1] < 2:
        return soil, None
    width = grass.base.shape[1] // 2
    grass = _mapped(grass, lambda pixels: pixels[:, half * width : (half + 1) * width])
    size = np.maximum(soil.base.shape[:2], grass.base.shape[:2])
    soil, grass = (_mapped(material, lambda pixels: _enlarged(pixels, *size)) for material in (soil, grass))
    share = weight * grass.base[..., 3].astype(np.float64) / 255
    return _covered(soil, grass, share >= 0.5, seed), np.dstack([grass.base[..., :3], to_byte(share)])


def _enlarged(pixels: Pixels, height: int, width: int) -> Pixels:
    rows, columns = np.arange(height) * pixels.shape[0] // height, np.arange(width) * pixels.shape[1] // width
    return pixels[np.ix_(rows, columns)]


def _mapped(material: Material, change: Callable[[Pixels], Pixels]) -> Material:
    n, m = (None if pixels is None else change(pixels) for pixels in (material.n, material.m))
    return replace(material, base=change(material.base), n=n, m=m)


def _turned(material: Material, degrees: int) -> Material:
    turns = degrees // 90 % 4
    if turns % 2 and material.base.shape[0] != material.base.shape[1]:
        message = "is not square, so the game cannot give it a quarter turn. Remove the rotation."
        return _warned(material, "rotation-size", material, message)
    for _ in range(turns):
        material = _mapped(material, lambda pixels: np.rot90(pixels).copy())
        if material.n is not None:  # (x, y) becomes (-y, x) about 128; bytes 0 and 1 both mean -1
            material.n[..., :2] = np.dstack([255 - (np.maximum(material.n[..., 1], 1) - 1), material.n[..., 0]])
    return material


def _covered(under: Material, over: Material, texels: Texels, seed: Seed) -> Material:
    if not texels.any():
        return under
    if over.n is not None:
        n = np.where(texels[..., None], over.n, flat_normals(under.base) if under.n is None else under.n)
        under = replace(under, n=n, sources=_also_from(under, over, "n"))
    if over.m is not None:
        m = np.where(texels[..., None], over.m, seed(under))
        under = _with_emitter(replace(under, m=m, sources=_also_from(under, over, "m")), over, m, texels)
    return under


def _also_from(under: Material, over: Material, kind: str) -> dict[str, str]:
    return under.sources | {kind: f"{over.sources[kind]}, over {under.sources.get(kind, 'the fallback')}"}


def _with_emitter(under: Material, over: Material, m: Pixels, texels: Texels) -> Material:
    """Emissive scalars follow the _m whose lit texels show. If both do, the brighter one's."""
    if not m[texels, 2].any():
        return under
    ours, theirs = _emissive(under.scalars), _emissive(over.scalars)
    if m[~texels, 2].any() and ours != theirs:
        message = f"and {under.name} under it both emit, but a face has one set of emissive fields. Give both the same."
        under = _warned(under, "mixed-emitters", over, message)
        low, high = sorted(scalars.get("emissiveNits", 0) for scalars in (under.scalars, over.scalars))
        ours_wins = under.scalars.get("emissiveNits", 0) > low
        dimmer = texels if ours_wins else ~texels
        m[dimmer, 2] = np.rint(m[dimmer, 2] * np.sqrt(low / high if high else 1))  # keeps each at its own luminance
        if ours_wins:
            return under
    scalars, sources = (
        {name: value for name, value in kept.items() if name not in ours} | _emissive(taken)
        for kept, taken in ((under.scalars, over.scalars), (under.sources, over.sources))
    )
    return replace(under, scalars=scalars, sources=sources)


def _emissive(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name.startswith("emissive")}


def _warned(material: Material, code: str, about: Material, message: str) -> Material:
    problem = Problem("warning", code, about.sources.get("base", about.name), message, about.name)
    return replace(material, problems=(*material.problems, problem))
