"""Compares Cycles with Mitsuba 3: `python -m tools.reference.against_mitsuba [CASE...]`."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from PIL import Image

from vsrtx_blender import api
from vsrtx_blender.stage.capture import scene_values
from vsrtx_blender.stage.owned_data import quad_mesh
from vsrtx_blender.stage.scenery_nodes import SceneryNodes
from vsrtx_blender.stage.solids import sheet

from . import mitsuba_side as given
from .mitsuba_side import CASES, Case
from .vectors import Array
from .verdict import compare

RUNS, SIZE, SAMPLES = 12, 20, 512
LIMIT = 0.02  # Mitsuba's dielectrics follow Fresnel's equations and ours Schlick's, which alone makes nearly 1%
_RULES: dict[str, dict[str, Any]] = {
    "cutout": {"class": "cutout"},
    "emitter": {"emissiveNits": given.NITS},
    "glass": {"class": "glass", "solid": True, "absorption": {"color": given.LEFT_AFTER_A_METRE, "distance": 1}},
}


def both_sides(case: Case, samples: int = SAMPLES) -> tuple[Array, Array, Array]:
    """Cycles' runs, Mitsuba's, and the regions. Starts a new file."""
    return _cycled(case, samples), *given.pictures(case, SIZE, RUNS, samples)


def _write_mod(case: Case, home: Path) -> None:
    sides = ("north", "east", "south", "west", "up", "down") if case.kind == "glass" else ("up",)
    faces = {side: {"texture": "#all", "uv": [0, 0, 16, 16]} for side in sides}
    documents = {
        "shapes/block.json": {"elements": [{"name": "box", "from": [0, 0, 0], "to": [16, 16, 16], "faces": faces}]},
        "blocktypes/block.json": {"code": "block", "shape": {"base": "block"}, "textures": {"all": {"base": "face"}}},
        "materials/rules.json": {"contract": "1.17", "materials": {"face": _RULES.get(case.kind, {"class": "opaque"})}},
    }
    for folder in ("shapes", "blocktypes", "textures", "materials/textures"):
        (home / folder).mkdir(parents=True)
    for name, document in documents.items():
        (home / name).write_text(json.dumps(document))
    pictures = ("textures/face.png", "materials/textures/face_n.png", "materials/textures/face_m.png")
    for name, pixels in zip(pictures, case.maps(), strict=True):
        Image.fromarray(pixels).save(home / name)


def _cycled(case: Case, samples: int) -> Array:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    api.prepare_scene()
    with tempfile.TemporaryDirectory() as folder:
        _write_mod(case, Path(folder, "assets", "case"))
        api.load(api.open_assets([folder]), "case:block")
    scene: Any = bpy.context.scene

    def add(data: Any, place: Any = (0, 0, 0), backwards: Any = (0, 0, 1)) -> Any:
        thing = bpy.data.objects.new(data.name, data)
        thing.location, thing.rotation_euler = place, Vector(backwards).to_track_quat("Z", "Y").to_euler()
        scene.collection.objects.link(thing)
        return thing

    scene.camera = add(bpy.data.cameras.new("Camera"), given.EYE, np.subtract(given.EYE, given.TARGET))
    scene.camera.data.angle = np.radians(given.DEGREES)
    scene.world = bpy.data.worlds.new("Sky")
    with SceneryNodes(scene.world) as shader:
        shader.finish(shader.emission(1.0, case.sky))
    if case.floor:
        with SceneryNodes(grey := bpy.data.materials.new("Floor")) as shader:
            shader.finish(shader.diffuse(given.FLOOR_ALBEDO))
        add(quad_mesh("Floor", sheet(given.FLOOR_REACH, given.FLOOR_HEIGHT), [grey])).rotation_euler = (0, 0, 0)
    if case.sun:
        sun = add(bpy.data.lights.new("Sun", "SUN"), backwards=given.TO_SUN).data
        sun.energy, sun.angle = case.sun, 0
    if case.lamp:
        lamp = add(bpy.data.lights.new("Lamp", "POINT"), given.LAMP).data
        lamp.energy, lamp.shadow_soft_size, lamp.use_soft_falloff = 4 * np.pi * case.lamp, given.LAMP_RADIUS, False
    scene.render.resolution_x = scene.render.resolution_y = SIZE
    scene.render.use_persistent_data = True
    cycles = scene.cycles
    cycles.samples, cycles.pixel_filter_type = samples, "BOX"
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    pictures = []
    for cycles.seed in range(RUNS):
        pictures.append(scene_values(scene))
    return np.stack(pictures).astype(float)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)} (default: all)")
    parser.add_argument("--samples", type=int, default=SAMPLES, help=f"a pixel, in each of {RUNS} runs")
    args = parser.parse_args()
    agreed = True
    for name in args.cases or CASES:
        found = compare(*both_sides(CASES[name], args.samples), LIMIT)
        print(f"{name}: {found.differing.sum()} pixels differ;", "; ".join(map(str, found.regions)), flush=True)
        agreed &= found.agrees or bool(CASES[name].why_it_differs)
    return int(not agreed)


if __name__ == "__main__":
    sys.exit(main())
