"""Builds node_groups/, the shaders as an asset library: `python -m tools.build_node_groups`.

Run it on the oldest supported Blender, so that every supported one can open the file.
"""

import argparse
import uuid
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from vsrtx_blender.contract.maps import flat_normals, uniform_surface
from vsrtx_blender.files import NODE_LIBRARY, replacing, write_atomically
from vsrtx_blender.shading.asset_library import GROUPS, MATERIALS
from vsrtx_blender.shading.builder import Graph
from vsrtx_blender.shading.groups import Group

FILE_NAME = "vsrtx.blend"
_ROOT = "VSRTX"


def catalogue_id(path: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, path))


def _mark(asset: Any, catalogue: str, description: str) -> Any:
    asset.asset_mark()
    details = asset.asset_data
    details.catalog_id = catalogue_id(f"{_ROOT}/{catalogue}")
    details.description = description
    details.license = "CC0-1.0"
    details.tags.new("Vintage Story")
    return asset


def _starter(group: Group, alpha: int, roughness: float) -> Any:
    """A material with its three Image Textures set up as the contract needs."""
    material: Any = bpy.data.materials.new(f"VSRTX {group.name}")
    material.node_tree.nodes.clear()
    material.cycles.use_bump_map_correction = False
    material.cycles.emission_sampling = "FRONT_BACK"
    base = np.full((32, 32, 4), (180, 180, 180, alpha), np.uint8)
    pictures = {"Base": base, "_n": flat_normals(base), "_m": uniform_surface(base, roughness, 0)}
    with Graph(material.node_tree) as graph:
        maps = []
        for label, pixels in pictures.items():
            image: Any = bpy.data.images.new(f"{group.name} {label}", 32, 32, alpha=True, is_data=label != "Base")
            image.alpha_mode = "CHANNEL_PACKED"
            image.pixels.foreach_set(pixels.astype(np.float32).ravel() / 255)
            image.pack()
            maps.append(graph.node("ShaderNodeTexImage", image=image, interpolation="Closest", label=label))
        colour, n, m = maps
        inputs = {"Base Colour": colour[0], "Alpha": colour[1], "Normal Map": n[0], "Surface Map": m[0]}
        shader = group(graph, inputs | {"Surface Alpha": m[1]})
        volume = shader["Volume"] if len(shader.raw.outputs) > 1 else None
        graph.node("ShaderNodeOutputMaterial", {"Surface": shader[0], "Volume": volume})
    material.node_tree.nodes.active = colour.raw
    return _mark(material, "Materials", f"{group.description}. Swap its three images for yours")


def build(folder: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    assets = {_mark(group.tree(), group.catalogue, group.description) for group in GROUPS}
    solid, glass = MATERIALS
    assets |= {_starter(solid, 255, 0.85), _starter(glass, 64, 0)}
    with replacing(folder / FILE_NAME) as draft:
        bpy.data.libraries.write(str(draft), assets, fake_user=True, compress=True)
    paths = [_ROOT, *sorted({f"{_ROOT}/{group.catalogue}" for group in GROUPS})]
    lines = ["VERSION 1", *(f"{catalogue_id(path)}:{path}:{path.replace('/', '-')}" for path in paths), ""]
    write_atomically(folder / "blender_assets.cats.txt", "\n".join(lines).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=NODE_LIBRARY)
    build(parser.parse_args().folder.resolve())
