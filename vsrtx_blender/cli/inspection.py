"""`vsrtx inspect`"""

import argparse
import functools
import json
from typing import Any

from ..contract import fallback
from ..contract.composite import MaterialOf
from ..contract.emission import emitter_colour
from ..contract.face_groups import drawing_of, problems_of
from ..contract.library import Library
from ..contract.maps import COMPANIONS, MAP_KINDS
from ..contract.scalars import FIELDS, merged
from ..contract.settings import Settings
from ..contract.shade import Shade
from ..contract.surfaces import Draw, face_material, shade_of
from ..game.targets import assets_for, open_target
from .common import Commands, add_common_flags, open_assets_from, report

_WITHOUT = {"base": "a checker", "n": "fallback: flat", "m": "fallback: the constants below"}


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("inspect", help="show each texture's material, and where each value came from")
    parser.add_argument("target", metavar="TARGET", help="a code, a shape, a texture or a file")
    parser.add_argument("--planned-rules", action="store_true", help="apply what the renderer does not read yet")
    add_common_flags(parser, _run)


def _run(args: argparse.Namespace) -> int:
    assets = assets_for(open_assets_from(args), args.target)
    model, library = open_target(assets, args.target), Library(assets)
    settings, material_of = Settings(planned_rules=args.planned_rules), functools.cache(library.material)
    drawing = drawing_of(model, material_of, settings)
    shades = [shade_of(draw, material_of, settings) for draw in drawing.draws]
    materials = []
    for draw, shade in zip(drawing.draws, shades, strict=True):
        if (described := _describe(draw, shade, material_of, settings)) not in materials:
            materials.append(described)
    if not args.json:
        print("\n\n".join([model.name, *map(_as_text, materials)]))
    return report(problems_of(model, library, drawing, shades), args, target=model.name, materials=materials)


def _describe(draw: Draw, shade: Shade, material_of: MaterialOf, settings: Settings) -> dict[str, Any]:
    material, _ = face_material(draw.surface, material_of, settings)
    values: dict[str, Any] = {
        kind: None if (pixels := material.map(kind)) is None else f"{pixels.shape[1]} x {pixels.shape[0]}"
        for kind in MAP_KINDS
    }
    scalars = material.scalars | {"class": shade.material_class}
    scalars |= dict.fromkeys(("roughness", "metalness"), "per texel")
    sources = _WITHOUT | shade.sources
    if shade.m is None:
        scalars |= {"roughness": shade.roughness, "metalness": shade.metalness}
        if shade.material_class in ("glass", "liquid") and "roughness" not in material.scalars:
            scalars["roughness"] = fallback.glass_roughness_of(material)
            sources["roughness"] = f"fallback: glass is clear; opaque texels take {shade.roughness:g}"
    if shade.emission.lit:
        scalars["emissiveNits"] = round(shade.emission.nits, 3)
        if (colour := shade.emission.colour) and colour != emitter_colour(material.scalars):  # the block's own
            scalars = merged(scalars, {"emissiveColor": [round(channel, 3) for channel in colour]})
            sources["emissiveColor"] = sources["emissiveNits"]
    values |= {name: scalars[name] for name in FIELDS if name in scalars}
    return {
        "texture": shade.name,
        "glow": draw.surface.glow,
        "values": {name: {"value": value, "source": sources[name]} for name, value in values.items()},
        "dropped": list(material.dropped),
    }


def _as_text(material: dict[str, Any]) -> str:
    lines = [material["texture"] + (f"  (glow {material['glow']})" if material["glow"] else "")]
    for name, entry in material["values"].items():
        label = f"_{name}" if name in COMPANIONS else name
        lines.append(f"  {label:<20} {_shown(entry['value']):<12} {entry['source']}")
    return "\n".join([*lines, *(f"  not applied: {reason}" for reason in material["dropped"])])


def _shown(value: Any) -> str:
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value)
