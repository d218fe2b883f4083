"""Makes a Blender material draw a Shade."""

from typing import Any

import bpy

from ..contract.colour import LINEAR_OF_BYTE, REC709_TO_REC2020, as_rgb
from ..contract.settings import Settings
from ..contract.shade import Shade
from ..shading.images import images_in, release
from ..shading.material import PICTURE_NODE, MaterialOptions, wire
from ..shading.views import typical_nits
from ..shading.wiring import PREFIX, update
from ..shading.working_space import filtering

OWN_SAMPLING = "vsrtx_sampling"  # how the material's own emission is sampled
GLOW_NITS = "vsrtx_glow_nits"  # the luminance at which it gives off most of its light
RUNTIME_NITS = "vsrtx_runtime_nits"  # set while an object's runtime glow or heat makes it a lamp: the heat's nits


def apply_shade(material: bpy.types.Material, shade: Shade, settings: Settings, *, sampled: bool = True) -> None:
    """Builds the material on the first call, and afterwards changes only what differs.

    `sampled` is false on an emitter's unlit pieces.
    """
    tree: Any = material.node_tree
    if material.get(OWN_SAMPLING) is None:
        tree.nodes.clear()
    elif not any(node.name.startswith(PREFIX) for node in tree.nodes):
        return  # the artist has made it their own
    shown = images_in(tree)
    is_new = PICTURE_NODE not in tree.nodes
    options = MaterialOptions(settings.view, settings.minification, material.get(RUNTIME_NITS, 0.0))
    wire(tree, shade, options)
    if is_new:
        tree.nodes.active = tree.nodes[PICTURE_NODE]  # what Solid mode shows as the texture
    release(shown)

    is_lamp = sampled and shade.emission.is_lamp and settings.view == "shaded"
    sides = "FRONT" if shade.emission.front_only else "FRONT_BACK"
    material[OWN_SAMPLING] = sides if is_lamp else "NONE"
    material[GLOW_NITS] = typical_nits(shade) if settings.view == "shaded" else 0.0
    choose_sampling(material)
    update(_cycles(material), use_bump_map_correction=settings.soften_steep_facets)
    _set_preview(material, shade, settings)


def choose_sampling(material: bpy.types.Material) -> None:
    """Never Auto: every material could glow at run time, so Cycles would make a lamp of every triangle."""
    sampling = "FRONT_BACK" if material.get(RUNTIME_NITS) is not None else material[OWN_SAMPLING]
    update(_cycles(material), emission_sampling=sampling)


def remove_material(material: bpy.types.Material) -> None:
    """Removes it, with the images that only it used."""
    shown = images_in(material.node_tree)
    bpy.data.materials.remove(material)
    release(shown)


def _cycles(material: Any) -> Any:
    return material.cycles


def _set_preview(material: bpy.types.Material, shade: Shade, settings: Settings) -> None:
    """For EEVEE and Solid mode."""
    see_through = shade.material_class in ("glass", "liquid") and settings.view == "shaded"
    step = max(len(shade.base) // 32, 1)
    texels = shade.base[::step, ::step].reshape(-1, 4)
    weights = texels[:, 3] + 1e-3
    mean = REC709_TO_REC2020 @ (weights @ LINEAR_OF_BYTE[texels[:, :3]]) / weights.sum()
    colour = filtering(as_rgb(mean * (shade.tint if shade.cover is None else 1)))
    update(
        material,
        surface_render_method="BLENDED" if see_through else "DITHERED",
        diffuse_color=(*colour, 0.5 if see_through else 1.0),
    )
