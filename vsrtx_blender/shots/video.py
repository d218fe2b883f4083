"""Encodes pictures as H.264 with Blender's own FFmpeg."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from PIL import Image

from ..files import replacing
from ..problems import VsrtxError
from ..shading.colour_config import choose
from ..stage.capture import without_stdout

_SHORTEST_SIDE = 16  # pixels: Blender encodes nothing smaller


def check_encoder() -> None:
    app: Any = bpy.app
    if not app.ffmpeg.supported:
        raise VsrtxError("This Blender has no FFmpeg, so it writes no video. Use blender.org's.", code="no-ffmpeg")


def write_video(path: Path, pictures: Iterable[Image.Image], fps: int) -> None:
    with replacing(path) as draft, tempfile.TemporaryDirectory() as folder:
        files, size = [], (0, 0)
        for number, picture in enumerate(map(_padded, pictures)):
            files.append(Path(folder, f"{number}.png"))
            picture.save(files[-1], compress_level=1)
            size = picture.size
        # Blender reads #, { and } in a path as templates, so it is given a plain one.
        _encode(files, size, fps, video := Path(folder, "video.mp4"))
        draft.write_bytes(video.read_bytes())


def _padded(picture: Image.Image) -> Image.Image:
    """H.264 needs even sides. The last row or column is repeated."""
    columns, rows = (max(side % 2, _SHORTEST_SIDE - side) for side in picture.size)
    return Image.fromarray(np.pad(np.asarray(picture), ((0, rows), (0, columns), (0, 0)), "edge"))


def _encode(files: list[Path], size: tuple[int, int], fps: int, path: Path) -> None:
    scene: Any = bpy.data.scenes.new("Video")
    try:
        strip = scene.sequence_editor_create().strips.new_image("Frames", str(files[0]), 1, 1)
        for file in files[1:]:
            strip.elements.append(file.name)
        render = scene.render
        scene.frame_end, render.fps, render.filepath = len(files), fps, str(path)
        render.resolution_x, render.resolution_y = size
        render.dither_intensity = 0  # they are finished pictures
        choose(strip.colorspace_settings, "name", "sRGB")
        choose(scene.display_settings, "display_device", "sRGB")
        choose(scene.view_settings, "view_transform", "Standard")
        render.image_settings.media_type = "VIDEO"
        render.ffmpeg.format, render.ffmpeg.codec, render.ffmpeg.constant_rate_factor = "MPEG4", "H264", "PERC_LOSSLESS"
        with without_stdout():  # which gets a line for every frame
            bpy.ops.render.render(animation=True, scene=scene.name)
    except RuntimeError as error:
        message = f"The video could not be encoded ({str(error).strip()}). Try another size."
        raise VsrtxError(message, code="render-failed") from error
    finally:
        bpy.data.scenes.remove(scene)
