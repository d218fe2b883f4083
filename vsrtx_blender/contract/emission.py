"""What a face emits, from its texture's scalars, its glow flag and its block's light (contract: "Emission")."""

import math
from collections.abc import Callable
from dataclasses import replace

from ..game.shapes.model import Surface
from ..game.types.tints import light_colour
from . import blackbody
from .colour import Rgb, to_working, unit_luminance
from .material import Material
from .scalars import MAX_FLICKER_HZ, Scalars
from .settings import Settings
from .shade import Emission

TORCH_LEVEL = 14
PLACEHOLDER_NITS = 100.0
PLACEHOLDER = "placeholder: nothing gives this emitter a brightness"


def emitter_colour(scalars: Scalars) -> Rgb | None:
    if "emissiveColor" in scalars:
        return unit_luminance(scalars["emissiveColor"])
    return blackbody.colour(scalars["emissiveKelvin"]) if "emissiveKelvin" in scalars else None


def has_lit_texels(material: Material) -> bool:
    return material.m is not None and bool(material.m[..., 2].any())


def level_lumens(level: int, settings: Settings) -> float:
    return settings.torch_lumens * (level / TORCH_LEVEL) ** 2


def emission_of(
    material: Material, surface: Surface, settings: Settings, own_map: bool, glowing_area: Callable[[], float]
) -> tuple[Emission, str]:
    """The emission, and where its brightness comes from.

    `own_map` is whether the base texture itself has an _m. `glowing_area` gives the sum of area x mask² over the
    faces that share the block's flux.
    """
    scalars, light = material.scalars, surface.owner.light_hsv
    emission = Emission(
        PLACEHOLDER_NITS, emitter_colour(scalars), has_lit_texels(material), math.sqrt(surface.glow / 255)
    )
    if "emissiveNits" in scalars:
        if own_map and (not emission.uses_mask or material.name in settings.mask_only_textures):
            emission = replace(emission, glow=0.0)
        return _authored(emission, material, light[2] if light and settings.planned_rules else 0)
    if surface.glow and light is not None:
        lumens = level_lumens(light[2], settings)
        if not any(name.startswith("emissive") for name in scalars):
            emission = replace(emission, colour=unit_luminance(to_working(light_colour(*light[:2]))))
        area = glowing_area()
        emission = replace(emission, nits=lumens / (math.pi * area) if area else 0.0, front_only=True)
        return emission, f"fallback: {lumens:.3g} lumens from the block's light level of {light[2]}"
    return emission, PLACEHOLDER if emission.lit else ""


def _authored(emission: Emission, material: Material, level: int) -> tuple[Emission, str]:
    nits, source = float(material.scalars["emissiveNits"]), material.sources.get("emissiveNits", "")
    if level and (reference := material.scalars.get("emissiveRefLevel")):
        nits *= (level / reference) ** 2
        source += f", scaled from light level {reference:g} to {level}"
    flicker = material.scalars.get("emissiveFlicker", {"amplitude": 0, "hz": 0})
    amplitude, hz = float(flicker["amplitude"]), min(float(flicker["hz"]), MAX_FLICKER_HZ)
    return replace(emission, nits=nits, flicker_amplitude=amplitude, flicker_hz=hz), source
