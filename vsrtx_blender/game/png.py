"""PNG bytes to and from arrays of stored values, untouched by colour management."""

import hashlib
import io
import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .. import limits
from ..problems import VsrtxError

Pixels = NDArray[np.uint8]  # height x width x RGBA, row 0 on top

SIGNATURE = b"\x89PNG\r\n\x1a\n"


@dataclass(frozen=True)
class Png:
    pixels: Pixels
    has_alpha: bool  # whether the file itself stores any


def decode(data: bytes, file: str) -> Png:
    if not data.startswith(SIGNATURE):
        raise VsrtxError("is not a PNG. Export it from your editor as PNG.", file=file, code="unreadable-png")
    try:
        width, height = struct.unpack(">II", data[16:24])
        if max(width, height) > limits.IMAGE_SIDE:
            message = f"is {width} x {height}, past the limit of {limits.IMAGE_SIDE} a side. Scale it down."
            raise VsrtxError(message, file=file, code="too-large")
        image = Image.open(io.BytesIO(data), formats=["PNG"])
        return Png(_rgba(image), image.has_transparency_data)
    except (OSError, SyntaxError, ValueError, struct.error) as error:
        raise VsrtxError("is a damaged or cut-off PNG. Save it again.", file=file, code="unreadable-png") from error


def _rgba(image: Image.Image) -> Pixels:
    if image.mode != "I;16":
        return np.array(image if image.mode == "RGBA" else image.convert("RGBA"))
    grey = np.asarray(image)  # Pillow's own conversion clips 16-bit grey.
    alpha = np.where(grey == image.info.get("transparency", -1), 0, 255)
    return np.dstack([grey >> 8] * 3 + [alpha]).astype(np.uint8)


def encode(pixels: Pixels, compression: int = 6) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_level=compression)
    return stream.getvalue()


def fingerprint(pixels: Pixels) -> str:
    """Identifies a picture by its size and values, however its file was encoded."""
    digest = hashlib.sha256(struct.pack(">II", *pixels.shape[:2]))
    digest.update(pixels.tobytes())
    return digest.hexdigest()[:16]
