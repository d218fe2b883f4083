"""PNG bytes to and from arrays of stored values, untouched by colour management."""

import functools
import hashlib
import io
import struct
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, PngImagePlugin

from ... import limits
from ...problems import VsrtxError
from .signatures import named_kind

Pixels = NDArray[np.uint8]  # height x width x RGBA, row 0 on top

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY, _RGB, _GREY_ALPHA, _RGBA = 0, 2, 4, 6
_REMEMBERED_BYTES = 4 * limits.MIB
_SMALL_BYTES = 128 * 128 * 4


@dataclass(frozen=True)
class Png:
    pixels: Pixels
    has_alpha: bool  # whether the file itself stores any


def decode(
    data: bytes, file: str, kind: type[ImageFile.ImageFile] = PngImagePlugin.PngImageFile, *, strip: bool = False
) -> Png:
    """Any colour type and depth. Of 16 bits, the high byte is kept.

    Other games' pictures may be of another `kind`, or a `strip` of frames, which is limited by area and not by height.
    """
    if kind.format == "PNG" and not data.startswith(SIGNATURE):
        what = f"is {named}, not a PNG" if (named := named_kind(data)) else "is not a PNG" if data else "is empty"
        raise VsrtxError(f"{what}. Export it from your editor as PNG.", file=file, code="unreadable-png")
    try:
        data = _without_notes(data) if kind.format == "PNG" else data
        if (pixels := _as_we_write(data)) is not None:
            return Png(pixels, True)
        image = kind(io.BytesIO(data))
        if max(image.width, image.height * (image.width / limits.IMAGE_SIDE if strip else 1)) > limits.IMAGE_SIDE:
            message = f"is {image.width} x {image.height}, past the limit of {limits.IMAGE_SIDE} a side. Scale it down."
            raise VsrtxError(message, file=file, code="too-large")
        kind(io.BytesIO(data)).verify()  # Decoding alone does not look at the checksums.
        if kind.format == "PNG" and data[25] in (_GREY, _RGB):
            return Png(_keyed(image, data, depth=data[24]), image.has_transparency_data)
        return Png(np.array(image if image.mode == "RGBA" else image.convert("RGBA")), image.has_transparency_data)
    except (OSError, SyntaxError, ValueError, IndexError, struct.error) as error:
        message = f"is a damaged or cut-off {kind.format}. Save it again."
        raise VsrtxError(message, file=file, code="unreadable-png") from error


def _as_we_write(data: bytes) -> Pixels | None:
    """RGBA in one chunk. Opening and verifying a pack's thousands of small maps took a fifth of `validate`."""
    width, height, stream = int.from_bytes(data[16:20]), int.from_bytes(data[20:24]), data[41:-16]
    if 0 < min(width, height) <= max(width, height) <= limits.IMAGE_SIDE and data == _file(
        width, height, _RGBA, stream
    ):
        values = Image.frombytes("RGBA", (width, height), stream, "zip", "RGBA").tobytes()
        return np.frombuffer(bytearray(values), np.uint8).reshape(height, width, 4)
    return None


def _without_notes(data: bytes) -> bytes:
    """Profiles and notes change no stored value, and Pillow refuses a file over a large or damaged one."""
    kept, end = [SIGNATURE], len(SIGNATURE)
    while (start := end) < len(data):
        end += 12 + int.from_bytes(data[start : start + 4])
        if data[start + 4 : start + 8] in (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"):
            kept.append(data[start:end])
    return b"".join(kept)


def _keyed(image: Image.Image, data: bytes, depth: int) -> Pixels:
    """Pillow clips 16-bit grey, and compares a transparent colour at 8 bits whatever the file's depth."""
    samples: NDArray[Any] = np.atleast_3d(np.asarray(image.convert("L") if depth == 1 else image))
    pixels = np.full((*samples.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = samples >> 8 if depth == 16 and image.mode != "RGB" else samples
    if (key := image.info.get("transparency")) is not None:
        if depth == 16 and image.mode == "RGB":
            low_bytes = PngImagePlugin.PngImageFile(io.BytesIO(data))
            low_bytes.tile = [tile._replace(args="RGB;16L") for tile in low_bytes.tile]
            samples = samples.astype(np.uint16) << 8 | np.asarray(low_bytes)
        elif depth < 8:
            samples = samples // (255 // (2**depth - 1))
        pixels[(samples == np.array(key) & (2**depth - 1)).all(axis=-1), 3] = 0
    return pixels


def encode(pixels: Pixels) -> bytes:
    """Of 1 to 4 channels. Pixel art packs tighter without row filters, and Pillow's search for them takes most time."""
    if pixels.nbytes <= _SMALL_BYTES:
        return _recently_encoded(pixels.shape, pixels.tobytes())
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_level=6)
    return stream.getvalue()


@functools.lru_cache(256)  # a family's members have the same maps
def _recently_encoded(shape: tuple[int, ...], values: bytes) -> bytes:
    return encode_unfiltered(np.frombuffer(values, np.uint8).reshape(shape), 4)


def encode_unfiltered(pixels: Pixels, level: int = 0) -> bytes:
    """At level 0 it is not compressed either, and quick enough for a paint stroke."""
    height, width, channels = np.atleast_3d(pixels).shape
    rows = np.zeros((height, 1 + width * channels), np.uint8)
    rows[:, 1:] = pixels.reshape(height, -1)
    return _file(width, height, (_GREY, _GREY_ALPHA, _RGB, _RGBA)[channels - 1], zlib.compress(rows.data, level))


def _file(width: int, height: int, colour_type: int, stream: bytes) -> bytes:
    chunks = (b"IHDR" + struct.pack(">IIBB3x", width, height, 8, colour_type), b"IDAT" + stream, b"IEND")
    return SIGNATURE + b"".join([(len(each) - 4).to_bytes(4) + each + zlib.crc32(each).to_bytes(4) for each in chunks])


def fingerprint(pixels: Pixels) -> str:
    """Identifies a picture by its size and values, however its file was encoded."""
    digest = _recent_digest if pixels.nbytes <= _REMEMBERED_BYTES else _digest
    return digest(struct.pack(">II", *pixels.shape[:2]), pixels.tobytes())


def _digest(size: bytes, values: bytes) -> str:
    digest = hashlib.sha256(size)
    digest.update(values)
    return digest.hexdigest()[:16]


_recent_digest = functools.lru_cache(8)(_digest)  # a stroke asks again for every map that it left alone
