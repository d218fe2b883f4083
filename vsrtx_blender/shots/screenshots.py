"""The artist's own picture from the game, and the camera that took it."""

import warnings

import numpy as np
from PIL import Image, ImageOps

from ..problems import VsrtxError
from ..stage.framing import as_point, direction
from ..stage.options import MAX_PICTURE_SIDE, MIN_PICTURE_SIDE, Options

_FOCUS_METRES = 3.0


def read_screenshot(path: str, size: tuple[int, int] | None = None) -> Image.Image:
    """Alpha is dropped: the game leaves values there that are no transparency."""
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning), Image.open(path) as file:
            ImageOps.exif_transpose(file, in_place=True)
            picture = _as_rgb(file)
    except (Image.DecompressionBombWarning, Image.DecompressionBombError) as error:
        raise VsrtxError("is far larger than any screen. Scale it down.", file=path, code="too-large") from error
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or no picture"
        message = f"cannot be read ({cause}). Choose a PNG or JPEG screenshot."
        raise VsrtxError(message, file=path, code="unreadable-screenshot") from error
    return picture.resize(size, Image.Resampling.LANCZOS) if size else picture


def _as_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):  # which Pillow's convert would clip
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    return picture.convert("RGB")


def shaped_like(options: Options, path: str, width: int | None = None) -> Options:
    """The screenshot's own size, or its shape at this width."""
    own_width, own_height = read_screenshot(path).size
    width = width or own_width
    size = width, max(round(width * own_height / own_width), MIN_PICTURE_SIDE)
    if width < MIN_PICTURE_SIDE or max(size) > MAX_PICTURE_SIDE:
        sides = f"A render's sides are from {MIN_PICTURE_SIDE} to {MAX_PICTURE_SIDE:,}"
        message = f"would need a render of {size[0]:,} x {size[1]:,} pixels. {sides}, so crop or scale it."
        raise VsrtxError(message, file=path, code="unreadable-screenshot")
    return options.changed(size=size)


def from_game_camera(options: Options, x: float, y: float, z: float, bearing: float, pitch: float) -> Options:
    """The eye is in the game's axes, from the subject's origin. Bearing is clockwise from north, and pitch upwards."""
    eye = np.array([x, -z, y])
    target = eye + direction(bearing, min(max(pitch, -89.9), 89.9)) * _FOCUS_METRES
    return options.changed(camera_position=as_point(eye), camera_target=as_point(target))
