"""What exact shading costs: render time against a plain Principled material, and building and updating materials."""

import time
from dataclasses import replace
from itertools import count
from typing import Any

import bpy
import numpy as np

from tools.timing import best_of, report
from vsrtx_blender import api
from vsrtx_blender.contract.settings import Settings
from vsrtx_blender.contract.shade import Shade
from vsrtx_blender.game.formats.png import Pixels
from vsrtx_blender.game.shapes.primitives import box_quads
from vsrtx_blender.scene import meshes
from vsrtx_blender.scene.materials import apply_shade
from vsrtx_blender.shading.builder import Graph
from vsrtx_blender.shading.images import image_of

_seeds = count()


def _noise(size: int, low: tuple[int, ...], high: tuple[int, ...]) -> Pixels:
    return np.random.default_rng(next(_seeds)).integers(low, high, (size, size, 4), np.uint8, endpoint=True)


def _stone(size: int = 32) -> Shade:
    base = _noise(size, (90, 90, 90, 255), (200, 200, 200, 255))
    n = _noise(size, (100, 100, 240, 0), (156, 156, 255, 255))
    m = _noise(size, (60, 0, 0, 255), (230, 0, 0, 255))
    m[::4, :, 1] = 255
    return Shade("stone", "opaque", base, n, m)


def _ours(shade: Shade, settings: Settings) -> bpy.types.Material:
    material = bpy.data.materials.new("Ours")
    apply_shade(material, shade, settings)
    return material


def _principled(shade: Shade) -> Any:
    """The same three maps, wired as anyone would."""
    assert shade.n is not None and shade.m is not None
    material: Any = bpy.data.materials.new("Principled")
    material.node_tree.nodes.clear()
    graph = Graph(material.node_tree)
    images = (image_of(shade.base, "colour"), image_of(shade.n), image_of(shade.m))
    base, n, m = (graph.node("ShaderNodeTexImage", image=image, interpolation="Closest")[0] for image in images)
    roughness, metalness, _ = m.split()
    normal = graph.node("ShaderNodeNormalMap", {"Color": n})[0]
    inputs = {"Base Color": base, "Roughness": roughness, "Metallic": metalness, "Normal": normal}
    graph.node("ShaderNodeOutputMaterial", {0: graph.node("ShaderNodeBsdfPrincipled", inputs)[0]})
    return material


def _courtyard() -> Any:
    """Columns of blocks that fill the frame, under a sun and a sky. Returns their mesh."""
    api.prepare_scene()
    scene: Any = bpy.context.scene
    x, z = np.indices((24, 24)).reshape(2, -1) - 12
    low = np.column_stack([x, np.random.default_rng(0).integers(0, 3, len(x)), z]).astype(np.float64)
    blocks = box_quads(np.zeros_like(low), np.ones_like(low))
    blocks.positions[:] += low.repeat(6, axis=0)[:, None]
    mesh = bpy.data.meshes.new("Blocks")
    mesh.materials.append(None)
    meshes.fill(mesh, blocks)
    contents = {"Blocks": mesh, "Camera": bpy.data.cameras.new("Camera"), "Sun": bpy.data.lights.new("Sun", "SUN")}
    for name, data in contents.items():
        scene.collection.objects.link(bpy.data.objects.new(name, data))
    scene.camera = scene.objects["Camera"]
    scene.camera.location, scene.camera.rotation_euler = (0, -9, 10), (0.8, 0, 0)
    scene.objects["Sun"].rotation_euler = (0.5, 0.4, 0)
    scene.world = bpy.data.worlds.new("Sky")
    scene.render.resolution_x, scene.render.resolution_y, scene.cycles.samples = 320, 200, 16
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    return mesh


def _render_times(materials: list[bpy.types.Material], mesh: Any) -> list[float]:
    """Takes turns, so that other work on the machine slows all alike."""
    rounds = []
    for _ in range(3):
        for material in materials:
            mesh.materials[0] = material
            start = time.process_time()
            bpy.ops.render.render()
            rounds.append(time.process_time() - start)
    return list(np.reshape(rounds, (-1, len(materials))).min(axis=0))


def _stroke(size: int) -> float:
    shade = _stone(size)
    material = _ours(shade, Settings())
    strokes = iter([replace(shade, m=_stone(size).m) for _ in range(5)])
    return best_of(lambda: apply_shade(material, next(strokes), Settings()), runs=5)


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    mesh, shade = _courtyard(), _stone()
    materials = [_principled(shade), _ours(shade, Settings()), _ours(shade, Settings(minification=True))]
    plain, exact, minified = _render_times(materials, mesh)
    report("Opaque scene / plain Principled with the same maps", exact / plain, 1.25, "x")
    report("Minification on / off", minified / exact, 1.4, "x")
    report("Update after a stroke, 32 px", _stroke(32) * 1000, 5, "ms")
    report("Update after a stroke, 512 px", _stroke(512) * 1000, 50, "ms")
    shades = [_stone() for _ in range(300)]
    report("Build 300 materials", best_of(lambda: [_ours(shade, Settings()) for shade in shades], runs=1), 2, "s")


if __name__ == "__main__":
    main()
