"""Shapes and textures opened by themselves, with no type to dress them."""

import json
import re

import numpy as np

from ..formats.fields import Context
from ..formats.locations import domain_of, path_of
from ..formats.patterns import matches
from ..formats.textures import Composite, picture_location
from ..mods.assets import Assets
from ..shapes.assembly import Assembly
from ..shapes.model import Model, Owner, RenderPass, Skeleton, Surface
from ..shapes.primitives import cube_quads
from ..shapes.shape_files import FaceLabel, Shape, load_shape
from .appearance import Appearance
from .catalogue import TYPE_FOLDERS, Catalogue, ObjectType
from .colour_maps import colour_map
from .texture_codes import UNKNOWN, TextureSet, plain_set

_BASE = re.compile(r'"base": "(?:[^":]*:)?([^"@]*)"')


def texture_model(name: str, texture: Composite) -> Model:
    return Model(name, cube_quads(), (Surface(texture, "all", Owner(name), RenderPass.OPAQUE),), ("Block",))


def shape_model(assets: Assets, location: str, alternate: int = 0) -> Model:
    name = location.removesuffix(".json")
    shape = load_shape(assets, location)
    context = Context(shape.file, problems=list(shape.problems))
    textures = _textures(assets, shape, location)
    if unbound := sorted({label.code for label in shape.labels} - textures.keys()):
        codes = ", ".join(f"#{code}" for code in unbound)
        context.warn("unbound-texture", f"gives no texture for {codes}, nor does any loaded type that draws it.")

    def dress(label: FaceLabel) -> Surface:
        texture = textures[label.code].pick(alternate) if label.code in textures else UNKNOWN
        climate, season = (colour_map(assets, code, context) for code in (label.climate, label.season))
        return Surface(texture, label.code, Owner(name), label.render_pass, label.glow, label.gloss, climate, season)

    assembly = Assembly()
    assembly.skeleton = Skeleton(shape.elements, shape.animations, np.eye(4))
    assembly.add(shape.quads, shape.labels, shape.elements.names, dress)
    return assembly.model(name, context.problems)


def _textures(assets: Assets, shape: Shape, location: str) -> dict[str, TextureSet]:
    """Most shapes leave some codes to their type, or name pictures on their author's disk. Those are borrowed."""
    codes = {label.code for label in shape.labels}
    textures = {code: plain_set(assets, path, shape.domain) for code, path in shape.textures.items() if code in codes}
    lacking = [code for code in codes if code not in textures or not _is_loaded(assets, textures[code])]
    if lacking and (appearance := _first_wearer(assets, location)):
        for code in lacking:
            borrowed = appearance.texture_set(code)
            if borrowed and (code not in textures or _is_loaded(assets, borrowed)):
                textures[code] = borrowed
    return textures


def _is_loaded(assets: Assets, textures: TextureSet) -> bool:
    return assets.get(picture_location(textures.pick(0).base)) is not None


def _first_wearer(assets: Assets, location: str) -> Appearance | None:
    path = path_of(location).removeprefix("shapes/").removesuffix(".json")
    for kind in TYPE_FOLDERS:
        for found in assets.derived(Catalogue).types(kind):
            if domain_of(found.code) == domain_of(location) and _may_name(assets, found, path):
                for variant in found.variants.values():
                    appearance = Appearance(assets, variant)
                    if any(
                        part.location == location for shape in appearance.shapes for part in (shape, *shape.overlays)
                    ):
                        return appearance
    return None


def _may_name(assets: Assets, found: ObjectType, path: str) -> bool:
    """A quick look at a type's text, which spares resolving every variant of every type."""
    patterns = assets.derived(_shape_patterns)
    if found not in patterns:
        holders = [value for key, value in found.document.items() if key.lower().startswith(("shape", "client"))]
        bases = _BASE.findall(json.dumps(holders, ensure_ascii=False).lower())
        patterns[found] = {re.sub(r"\{[^}]*\}", "*", base) for base in bases}
    return any(matches(pattern, path) for pattern in patterns[found])


def _shape_patterns(_: Assets) -> dict[ObjectType, set[str]]:
    return {}
