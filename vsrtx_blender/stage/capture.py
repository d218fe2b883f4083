"""Runs Cycles on one scene and collects the result, whichever scene the user is in."""

import math
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..contract.colour import Floats
from ..problems import VsrtxError


@contextmanager
def overriding(owner: Any, **values: Any) -> Iterator[None]:
    before = {name: getattr(owner, name) for name in values}
    try:
        for name, value in values.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(owner, name, value)


@contextmanager
def without_stdout() -> Iterator[None]:
    """Blender logs there, which would spoil a command's JSON."""
    kept = os.dup(1)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def run_cycles(scene: bpy.types.Scene) -> None:
    try:
        # Naming the scene to the operator instead would render it at the frame of the user's.
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            finished = "FINISHED" in bpy.ops.render.render()
    except RuntimeError as error:
        message = f"Cycles could not render ({str(error).strip()}). Try the CPU, or a smaller picture."
        raise VsrtxError(message, code="render-failed") from error
    if not finished:
        raise VsrtxError("Another render is running. Wait for it, or cancel it.", code="render-failed")


def save_result(scene: bpy.types.Scene, path: Path) -> None:
    result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
    try:
        result.save_render(str(path), scene=scene)
    except RuntimeError as error:
        raise OSError(0, str(error).strip()) from error


def set_format(scene: Any, file_format: str, depth: str, mode: str = "RGB") -> None:
    settings = scene.render.image_settings
    settings.media_type = "MULTI_LAYER_IMAGE" if file_format == "OPEN_EXR_MULTILAYER" else "IMAGE"
    settings.file_format, settings.color_depth, settings.color_mode = file_format, depth, mode


@contextmanager
def using_format(scene: Any, file_format: str, depth: str) -> Iterator[None]:
    settings = scene.render.image_settings
    before = settings.file_format, settings.color_depth, settings.color_mode
    set_format(scene, file_format, depth)
    try:
        yield
    finally:
        set_format(scene, *before)


def scene_values(scene: Any) -> Floats:
    """Renders to height x width x RGB in nits, row 0 on top. Python can reach a render only through a file."""
    with overriding(scene.render, use_compositing=False):
        run_cycles(scene)
    with tempfile.TemporaryDirectory() as folder, using_format(scene, "OPEN_EXR", "32"):
        save_result(scene, path := Path(folder, "render.exr"))
        image: Any = bpy.data.images.load(str(path))
        image.colorspace_settings.is_data = True
        width, height = image.size
        pixels = np.empty((height, width, 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(image)
    return pixels[::-1, :, :3]


@contextmanager
def panorama_scene(width: int, height: int, samples: int) -> Iterator[Any]:
    """A throwaway scene whose camera sees all around: north in the middle, east to the right of it."""
    scene: Any = bpy.data.scenes.new("Stage Probe")
    lens: Any = bpy.data.cameras.new("Stage Probe")
    scene.world = world = bpy.data.worlds.new("Stage Probe")
    scene.camera = camera = bpy.data.objects.new("Stage Probe", lens)
    try:
        scene.collection.objects.link(camera)
        camera.rotation_euler = (math.pi / 2, 0, 0)
        lens.type, lens.panorama_type = "PANO", "EQUIRECTANGULAR"
        scene.render.engine = "CYCLES"
        scene.render.resolution_x, scene.render.resolution_y = width, height
        scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.use_adaptive_sampling = samples, False, False
        scene.cycles.pixel_filter_type = "BOX"
        yield scene
    finally:
        bpy.data.batch_remove([scene, camera, lens, world])
