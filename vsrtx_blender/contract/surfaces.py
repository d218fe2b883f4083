"""From a face's labels and its textures' materials to the Shade that draws it."""

import json
from dataclasses import dataclass, replace

import numpy as np

from ..game.formats.png import Pixels
from ..game.shapes.model import SIDE_GROUPS, ColourMap, Surface
from ..game.types import tints
from ..problems import Problem
from . import fallback, lanterns
from .colour import REC709_TO_REC2020, WHITE, Rgb, as_rgb, srgb_to_linear
from .composite import MaterialOf, compose, with_grass
from .emission import PLACEHOLDER, PLACEHOLDER_NITS, emission_of
from .maps import TexelKind, texel_kinds
from .material import Material
from .sampling import rect_means, texel_rects
from .scalars import MaterialClass, Scalars, merged, read_scalars
from .settings import Settings
from .shade import Emission, Glass, Part, Shade

WATER_IOR = 1.33
WATER_ABSORPTION = (0.15, 0.05, 0.03)  # per metre, in Rec.709: a clear lake. The renderer's own is unpublished


@dataclass(frozen=True)
class GlowPatch:
    """Some of one block's glow-flagged area."""

    surface: Surface
    bounds: tuple[float, ...]  # of its UVs
    area: float


@dataclass(frozen=True)
class Draw:
    """All that decides a face's Shade, but for the materials of its textures and the settings."""

    surface: Surface
    glow_patches: tuple[GlowPatch, ...] = ()  # the whole block's, where they may share its flux
    lantern_flame: bool = False
    part: Part = "whole"

    @property
    def textures(self) -> list[str]:
        """Every plain texture that it depends on, its own first."""
        surface = self.surface
        grass = surface.grass.layers if surface.grass else ()
        colour_maps = [colour_map.texture for colour_map in (surface.climate, surface.season) if colour_map]
        sharing = [texture for patch in self.glow_patches for texture in patch.surface.texture.layers]
        return list(dict.fromkeys([*surface.texture.layers, *grass, *colour_maps, *sharing]))


def shade_of(draw: Draw, material_of: MaterialOf, settings: Settings) -> Shade:
    surface = draw.surface
    material, cover = face_material(surface, material_of, settings)
    material_class = fallback.class_of(material, surface.render_pass)
    shade = Shade(
        surface.texture.name,
        material_class,
        material.base,
        material.n,
        material.m,
        fallback.roughness_of(material, surface.gloss),
        fallback.metalness_of(material),
        tint_of(surface, material_of, settings) if cover is not None or not surface.grass else WHITE,
        cover,
        glass=replace(_glass(material, material_class, settings), part=draw.part),
        matte=settings.look == "vanilla",
        paired=surface.paired,
        sources=fallback.fallback_sources(material, surface.gloss, surface.render_pass),
        problems=material.problems,
    )
    if shade.matte or draw.part == "lining":
        return shade
    emission, source = _emission(draw, material, material_of, settings)
    if source == PLACEHOLDER:
        message = f"glows, but has no emissiveNits and no block light. Set one; {PLACEHOLDER_NITS:g} nits stand in."
        problem = Problem("warning", "no-emitter-power", material.sources.get("base", ""), message, material.name)
        shade = replace(shade, problems=(*shade.problems, problem))
    return replace(shade, emission=emission, sources=shade.sources | ({"emissiveNits": source} if source else {}))


def face_material(surface: Surface, material_of: MaterialOf, settings: Settings) -> tuple[Material, Pixels | None]:
    """The composited material under the current look, and TopSoil's grass where there is some."""

    def plain(texture: str) -> Material:
        material = material_of(texture)
        if settings.look != "authored":
            picture = {kind: source for kind, source in material.sources.items() if kind == "base"}
            return replace(material, n=None, m=None, scalars={}, sources=picture)
        return _overridden(material, surface, settings) if texture == surface.texture.base else material

    def seed(material: Material) -> Pixels:
        return fallback.surface_map(material, surface.gloss, surface.render_pass)

    material = compose(surface.texture, plain, seed)
    if surface.grass is None:
        return material, None
    return with_grass(material, compose(surface.grass, plain), surface.grass_half, settings.grass_weight, seed)


def _overridden(material: Material, surface: Surface, settings: Settings) -> Material:
    """attributes.vsrtxMaterial, which the contract specifies but the renderer does not read yet."""
    overrides = json.loads(surface.owner.material_overrides or "{}")
    groups = [group for group, sides in SIDE_GROUPS.items() if surface.code in sides]
    for code in ("all", *reversed(groups), surface.code):
        if not (isinstance(overrides, dict) and isinstance(overrides.get(code), dict)):
            continue
        where = f"vsrtxMaterial {code!r}"
        scalars, problems = read_scalars(overrides[code], surface.owner.code, where)
        source = f"{where} of {surface.owner.code}"
        material = replace(material, problems=(*material.problems, *problems))
        if settings.planned_rules:
            sources = merged(material.sources, dict.fromkeys(scalars, source))
            material = replace(material, scalars=merged(material.scalars, scalars), sources=sources)
        else:
            material = replace(material, dropped=(*material.dropped, f"{source} applies only under Planned Rules"))
    return material


def tint_of(surface: Surface, material_of: MaterialOf, settings: Settings) -> Rgb:
    def with_picture(colour_map: ColourMap | None) -> tuple[ColourMap, Pixels] | None:
        if colour_map is None or not (material := material_of(colour_map.texture)).found:
            return None
        return colour_map, material.base

    climate, season = with_picture(surface.climate), with_picture(surface.season)
    if not (climate or season):
        return WHITE
    stored = tints.tint(tints.Weather(settings.celsius, settings.rainfall, settings.year_fraction), climate, season)
    return as_rgb(REC709_TO_REC2020 @ srgb_to_linear(stored))


def absorption_of(material: Material) -> Scalars | None:
    """None on glass that only scatters: such texels take their colour from their translucency."""
    absorption: Scalars | None = material.scalars.get("absorption")
    if absorption is None or material.m is None:
        return absorption
    kinds = texel_kinds(material.base, material.m, "glass")
    return None if TexelKind.SCATTERING in kinds and TexelKind.GLASS not in kinds else absorption


def _glass(material: Material, material_class: MaterialClass, settings: Settings) -> Glass:
    roughness = fallback.glass_roughness_of(material)
    if material_class == "liquid":
        return Glass(WATER_IOR, True, roughness, as_rgb(np.exp(-REC709_TO_REC2020 @ WATER_ABSORPTION)))
    if material_class != "glass":
        return Glass()
    scalars = material.scalars
    absorption = absorption_of(material)
    return Glass(
        float(scalars.get("ior", Glass.ior)),
        scalars.get("solid", settings.solid_glass),
        roughness,
        as_rgb(absorption["color"]) if absorption else None,
        float(absorption["distance"]) if absorption else Glass.distance,
        float(scalars.get("diffuseTransmission", 0)),
    )


def _emission(draw: Draw, material: Material, material_of: MaterialOf, settings: Settings) -> tuple[Emission, str]:
    if draw.lantern_flame and "emissiveNits" not in material.scalars:
        return lanterns.FLAME_EMISSION, lanterns.FLAME_SOURCE

    def glow_of(surface: Surface, material: Material) -> int:
        cleared = lanterns.is_lantern_glass(surface, fallback.class_of(material, surface.render_pass), settings)
        return 0 if cleared else surface.glow

    def glowing_area() -> float:
        total = 0.0
        for surface in dict.fromkeys(patch.surface for patch in draw.glow_patches):
            shared, _ = face_material(surface, material_of, settings)
            if "emissiveNits" in shared.scalars or not glow_of(surface, shared):
                continue
            patches = [patch for patch in draw.glow_patches if patch.surface == surface]
            mask = np.zeros(shared.base.shape[:2]) if shared.m is None else shared.m[..., 2] / 255
            rects = texel_rects([patch.bounds for patch in patches], mask.shape)
            there = texel_kinds(shared.base, None, fallback.class_of(shared, surface.render_pass)) != TexelKind.ABSENT
            means = rect_means(np.maximum(mask**2, surface.glow / 255) * there, rects)
            total += float(means @ [patch.area for patch in patches])
        return total

    own_map = settings.look == "authored" and material_of(draw.surface.texture.base).m is not None
    surface = replace(draw.surface, glow=glow_of(draw.surface, material))
    return emission_of(material, surface, settings, own_map, glowing_area)
