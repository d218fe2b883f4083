"""One scene rendered several times over, with fresh seeds, by the tracer and by Cycles."""

import functools
import json
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from vsrtx_blender.contract.face_groups import drawing_of
from vsrtx_blender.contract.library import Library
from vsrtx_blender.contract.settings import Settings
from vsrtx_blender.contract.surfaces import shade_of
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.game.builds import Build, build_model
from vsrtx_blender.game.mods.assets import Assets, open_assets
from vsrtx_blender.game.shapes.spacing import separated
from vsrtx_blender.scene.loading import add_model
from vsrtx_blender.scene.meshes import to_blender
from vsrtx_blender.scene.working_space import prepare_scene
from vsrtx_blender.stage.capture import scene_values

from .scenes import LEGEND, Scene
from .tracer import Tracer
from .vectors import Array
from .world import World


class Renders:
    def __init__(self, scene: Scene, size: int, direct: bool = False) -> None:
        self._scene, self._size, self._direct = scene, size, direct
        self._scratch = tempfile.TemporaryDirectory()
        self._assets = _without_flicker(Path(self._scratch.name))
        build = Build.from_layers([layer.replace(" ", "\n") for layer in scene.layers], LEGEND)
        self._model = build_model(self._assets, build, "scene")
        material_of = functools.cache(Library(self._assets).material)
        drawing = drawing_of(separated(self._model), material_of, Settings())
        self._shades = [shade_of(draw, material_of, Settings()) for draw in drawing.draws]
        self._world = World(drawing.quads, self._shades, scene.daylight)

    def regions(self) -> Array:
        """For each pixel, the name of the texture whose face its middle meets first; empty for the sky."""
        rays = self._scene.camera.rays(self._size, np.full((1, self._size, self._size, 2), 0.5))
        quad = self._world.grid.cast(*rays).quad
        names = np.array([shade.name.rpartition("/")[2].rstrip("0123456789") for shade in self._shades])
        return np.where(quad < 0, "", names[self._world.shade[quad]]).reshape(self._size, self._size)

    def traced(self, runs: int, samples: int) -> Array:
        tracer = Tracer(self._world, direct=self._direct)
        return np.stack([tracer.picture(self._scene.camera, self._size, samples) for _ in range(runs)])

    def cycled(self, runs: int, samples: int) -> Array:
        """Starts a new file."""
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        prepare_scene()
        add_model(self._assets, self._model)
        scene: Any = bpy.context.scene
        self._light_and_frame(scene)
        scene.render.resolution_x = scene.render.resolution_y = self._size
        scene.render.use_persistent_data = True
        cycles = scene.cycles
        cycles.samples, cycles.pixel_filter_type = samples, "BOX"
        cycles.use_denoising = cycles.use_adaptive_sampling = False
        if self._direct:
            cycles.max_bounces = 0
        pictures = []
        for run in range(runs):
            cycles.seed = run
            pictures.append(scene_values(scene))
        return np.stack(pictures).astype(float)

    def _light_and_frame(self, scene: Any) -> None:
        daylight, camera = self._scene.daylight, self._scene.camera
        scene.world = bpy.data.worlds.new("Sky")
        background = next(node for node in scene.world.node_tree.nodes if node.type == "BACKGROUND")
        background.inputs[0].default_value, background.inputs[1].default_value = (1, 1, 1, 1), daylight.sky_nits

        sun: Any = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
        sun.data.energy, sun.data.angle = daylight.sun_lux, 0
        sun.rotation_euler = Vector(to_blender(np.array(daylight.to_sun)).tolist()).to_track_quat("Z").to_euler()

        eye: Any = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        eye.data.angle, eye.data.clip_start = np.radians(camera.degrees), 0.001
        eye.rotation_euler = Matrix(to_blender(camera.axes()).T.tolist()).to_euler()
        eye.location = to_blender(np.array(camera.eye))
        scene.camera = eye
        for obj in (sun, eye):
            scene.collection.objects.link(obj)


def _without_flicker(pack: Path) -> Assets:
    """The contract does not say which noise flickers, so two renderers cannot agree on it."""
    rules = Library(open_assets([SAMPLE_MOD])).rules.all
    steady = {"emissiveFlicker": {"amplitude": 0, "hz": 1}}
    file = pack / "assets" / "sample" / "materials" / "steady.json"
    file.parent.mkdir(parents=True)
    materials = {rule.pattern: steady for rule in rules if "emissiveFlicker" in rule.scalars}
    file.write_text(json.dumps({"contract": "1.17", "materials": materials}))
    return open_assets([SAMPLE_MOD, pack])
