"""Renders a stage to a file or an array."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from ..files import given_path, replacing
from ..game.formats.png import Pixels
from ..problems import Problem, VsrtxError
from .blend_file import save_blend
from .capture import overriding, run_cycles, save_result, using_format
from .device import using_device
from .staging import Stage

SUFFIXES = (".png", ".exr", ".blend")


def render(stage: Stage, path: Path | str, frame: int | None = None) -> list[Problem]:
    """A PNG as displayed, an EXR in nits with its passes, or a .blend that holds the stage and needs no add-on."""
    path = given_path(path, "file to write")
    if check_suffix(path) == ".blend":
        with _at_frame(stage, frame):
            save_blend(stage.scene, path)
        return []
    with writing(stage, path, frame):
        run_cycles(stage.scene)
    return stage.problems


def render_picture(stage: Stage, frame: int | None = None) -> Pixels:
    """The picture as a PNG would hold it, to 8 bits."""
    with tempfile.TemporaryDirectory() as folder, _ready(stage, frame):
        run_cycles(stage.scene)
        with overriding(stage.scene.render.image_settings, compression=0):
            save_result(stage.scene, path := Path(folder, "render.png"))
        with Image.open(path) as picture:
            return np.array(picture.convert("RGBA"))


def check_suffix(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        message = f"is no kind of file that a stage writes. End its name with one of {', '.join(SUFFIXES)}."
        raise VsrtxError(message, file=str(path), code="unknown-output")
    return path.suffix.lower()


@contextmanager
def writing(stage: Stage, path: Path, frame: int | None = None) -> Iterator[None]:
    """Sets the scene up for a PNG or an EXR, and saves the render that is made meanwhile."""
    scene, layer = stage.scene, stage.scene.view_layers[0]
    with replacing(path) as draft, _ready(stage, frame), ExitStack() as exr:
        draft.touch()  # a place that cannot be written fails before the render, not after it
        if check_suffix(path) == ".exr":
            exr.enter_context(using_format(scene, "OPEN_EXR_MULTILAYER", "32"))
            exr.enter_context(overriding(scene.render, use_compositing=False))
            exr.enter_context(overriding(layer, use_pass_z=True, use_pass_normal=True))
            exr.enter_context(overriding(layer.cycles, denoising_store_passes=True))  # albedo, of metals and glass too
        yield
        save_result(scene, draft)


@contextmanager
def _ready(stage: Stage, frame: int | None) -> Iterator[None]:
    with using_device(stage.scene, stage.options.device), _at_frame(stage, frame):
        yield


@contextmanager
def _at_frame(stage: Stage, frame: int | None) -> Iterator[None]:
    stage.unshare()
    stage.choose_sampling()
    scene = stage.scene
    with overriding(scene, frame_current=scene.frame_current if frame is None else frame):
        if scene.animation_data is not None and scene.animation_data.action is not None:
            scene.frame_set(scene.frame_current)  # saving reads the exposure from the scene itself, not from the render
        yield
