"""PNG bytes to and from arrays of stored values, untouched by colour management."""

import functools
import hashlib
import io
import struct
import zlib
from collections.abc import Iterator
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
_GREY, _RGB, _RGBA = 0, 2, 6
_PLAIN_RGBA = bytes((8, _RGBA, 0, 0, 0))  # depth, colour type, and no interlacing
_REMEMBERED_BYTES = 4 * limits.MIB


@dataclass(frozen=True)
class Png:
    pixels: Pixels
    has_alpha: bool  # whether the file itself stores any


def decode(data: bytes, file: str) -> Png:
    """Any colour type and depth. Of 16 bits, the high byte is kept."""
    if not data.startswith(SIGNATURE):
        what = f"is {kind}, not a PNG" if (kind := named_kind(data)) else "is not a PNG" if data else "is empty"
        raise VsrtxError(f"{what}. Export it from your editor as PNG.", file=file, code="unreadable-png")
    try:
        width, height, depth, colour_type = struct.unpack(">IIBB", data[16:26])
        if max(width, height) > limits.IMAGE_SIDE:
            message = f"is {width} x {height}, past the limit of {limits.IMAGE_SIDE} a side. Scale it down."
            raise VsrtxError(message, file=file, code="too-large")
        chunks = list(_picture_chunks(data))
        # Most files are this, and Pillow takes longer to open one than to decode it.
        if (data[12:16], data[24:29]) == (b"IHDR", _PLAIN_RGBA) and width and height:
            stream = b"".join(chunk[8:-4] for chunk in chunks if chunk[4:8] == b"IDAT")
            return Png(np.array(Image.frombytes("RGBA", (width, height), stream, "zip", "RGBA")), True)
        bare = SIGNATURE + b"".join(chunks)
        key = next((chunk[8:-4] for chunk in chunks if chunk[4:8] == b"tRNS"), None)
        if colour_type in (_GREY, _RGB):
            return Png(_keyed(bare, depth, colour_type, key), key is not None)
        image = _opened(bare)
        return Png(np.array(image if image.mode == "RGBA" else image.convert("RGBA")), image.has_transparency_data)
    except (OSError, SyntaxError, ValueError, struct.error) as error:
        raise VsrtxError("is a damaged or cut-off PNG. Save it again.", file=file, code="unreadable-png") from error


def _picture_chunks(data: bytes) -> Iterator[bytes]:
    """Profiles and notes change no stored value, and Pillow refuses a file over a large or damaged one."""
    start = len(SIGNATURE)
    while start + 8 <= len(data) and (name := data[start + 4 : start + 8]) != b"IEND":
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if name in (b"IHDR", b"PLTE", b"tRNS", b"IDAT"):
            chunk = data[start:end]
            if zlib.crc32(chunk[4:-4]) != int.from_bytes(chunk[-4:]) or (name == b"IHDR") != (start == len(SIGNATURE)):
                raise ValueError(f"bad {name!r} chunk")
            yield chunk
        start = end


def _opened(data: bytes) -> ImageFile.ImageFile:
    return PngImagePlugin.PngImageFile(io.BytesIO(data))


def _keyed(data: bytes, depth: int, colour_type: int, key: bytes | None) -> Pixels:
    """Pillow clips 16-bit grey, and compares a transparent colour at 8 bits whatever the file's depth."""
    image = _opened(data)
    samples: NDArray[Any] = np.atleast_3d(np.asarray(image.convert("L") if depth == 1 else image))
    pixels = np.full((*samples.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = samples >> 8 if (depth, colour_type) == (16, _GREY) else samples
    if key is not None:
        if (depth, colour_type) == (16, _RGB):
            low_bytes = _opened(data)
            low_bytes.tile = [tile._replace(args="RGB;16L") for tile in low_bytes.tile]
            samples = samples.astype(np.uint16) << 8 | np.asarray(low_bytes)
        elif depth < 8:
            samples = samples // (255 // (2**depth - 1))
        pixels[(samples == np.frombuffer(key, ">u2", samples.shape[2]) & (2**depth - 1)).all(axis=-1), 3] = 0
    return pixels


def encode(pixels: Pixels) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_level=6)
    return stream.getvalue()


def encode_uncompressed(pixels: Pixels) -> bytes:
    """Grey, RGB or RGBA. Pillow searches for row filters even at level 0, which is too slow for a paint stroke."""
    height, width, channels = np.atleast_3d(pixels).shape
    header = struct.pack(">IIBB3x", width, height, 8, {1: _GREY, 3: _RGB, 4: _RGBA}[channels])
    rows = np.hstack([np.zeros((height, 1), np.uint8), pixels.reshape(height, -1)])
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 0), b"IEND")
    return SIGNATURE + b"".join((len(each) - 4).to_bytes(4) + each + zlib.crc32(each).to_bytes(4) for each in chunks)


def fingerprint(pixels: Pixels) -> str:
    """Identifies a picture by its size and values, however its file was encoded."""
    digest = _recent_digest if pixels.nbytes <= _REMEMBERED_BYTES else _digest
    return digest(struct.pack(">II", *pixels.shape[:2]), pixels.tobytes())


def _digest(size: bytes, values: bytes) -> str:
    digest = hashlib.sha256(size)
    digest.update(values)
    return digest.hexdigest()[:16]


_recent_digest = functools.lru_cache(8)(_digest)  # a stroke asks again for every map that it left alone
