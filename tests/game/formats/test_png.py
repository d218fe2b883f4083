"""Files come from a writer made here from the PNG specification, not from Pillow."""

import hashlib
import io
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from vsrtx_blender import limits
from vsrtx_blender.game.formats import png
from vsrtx_blender.problems import VsrtxError

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: (1, 2, 4, 8, 16), RGB: (8, 16), PALETTE: (1, 2, 4, 8), GREY_ALPHA: (8, 16), RGBA: (8, 16)}
ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def written(samples, colour_type, depth=8, interlaced=False, extra=b"", claimed_height=None):
    height, width = samples.shape[:2]
    passes = [samples[top::down, left::across] for top, left, down, across in ADAM7] if interlaced else [samples]
    bits = [(row.reshape(-1, 1) >> np.arange(depth)[::-1]) & 1 for part in passes if part.size for row in part]
    data = zlib.compress(b"".join(b"\0" + np.packbits(row).tobytes() for row in bits))
    header = struct.pack(">IIBBBBB", width, claimed_height or height, depth, colour_type, 0, 0, interlaced)
    return png.SIGNATURE + chunk(b"IHDR", header) + extra + chunk(b"IDAT", data) + chunk(b"IEND", b"")


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(
    ("colour_type", "depth", "keyed"),
    [(kind, depth, keyed) for kind in DEPTHS for depth in DEPTHS[kind] for keyed in {False, kind < GREY_ALPHA}],
)
def test_every_colour_type_and_depth(colour_type, depth, keyed, interlaced):
    chance = np.random.default_rng(depth)
    samples = chance.integers(0, 2**depth, (9, 11, CHANNELS[colour_type]))
    samples[0, 0] |= 1
    samples[0, 1] = samples[0, 0] ^ 1  # Differs from the transparent colour in its lowest bit alone.
    values = samples >> 8 if depth == 16 else samples * (255 // (2**depth - 1))
    expected, extra = np.full((9, 11, 4), 255), b""
    if colour_type == PALETTE:
        palette = chance.integers(0, 256, (2**depth, 4), np.uint8)
        palette[-1 if keyed else 0 :, 3] = 255
        extra = chunk(b"PLTE", palette[:, :3].tobytes()) + keyed * chunk(b"tRNS", palette[:-1, 3].tobytes())
        expected = palette[samples[..., 0]]
    elif colour_type in (GREY_ALPHA, RGBA):
        expected[..., :3], expected[..., 3] = values[..., :-1], values[..., -1]
    else:
        expected[..., :3] = values
        if keyed:
            extra = chunk(b"tRNS", samples[0, 0].astype(">u2").tobytes())
            expected[(samples == samples[0, 0]).all(axis=-1), 3] = 0
    picture = png.decode(written(samples, colour_type, depth, interlaced, extra), "p.png")
    assert picture.pixels.dtype == np.uint8
    assert np.array_equal(picture.pixels, expected)
    assert picture.has_alpha == (keyed or colour_type >= GREY_ALPHA)


def test_profiles_and_damaged_notes_change_nothing():
    samples = np.random.default_rng(0).integers(0, 256, (4, 4, 4))
    profile = chunk(b"iCCP", b"big\0\0" + zlib.compress(bytes(5_000_000)))
    extra = chunk(b"gAMA", struct.pack(">I", 100_000)) + profile + chunk(b"tEXt", b"a\0b")[:-1] + b"!"
    assert np.array_equal(png.decode(written(samples, RGBA, extra=extra), "p.png").pixels, samples)


def test_damage_never_passes_for_a_picture():
    samples = np.random.default_rng(0).integers(0, 256, (4, 4, 4))
    data, chance = written(samples, RGBA), random.Random(0)
    flipped = [
        data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :] for at in range(len(data) - 12)
    ]
    for damaged in [*(data[:end] for end in range(len(data) - 12)), *flipped]:
        with pytest.raises(VsrtxError, match=r"^p\.png: "):
            png.decode(damaged, "p.png")


def test_a_huge_picture_is_refused_from_its_header():
    data = written(np.zeros((1, 1, 1), int), GREY, claimed_height=limits.IMAGE_SIDE + 1)
    with pytest.raises(VsrtxError, match="past the limit"):
        png.decode(data, "p.png")


def test_a_renamed_jpeg_is_named():
    with pytest.raises(VsrtxError, match="is a JPEG, not a PNG"):
        png.decode(b"\xff\xd8\xff\xe0", "p.png")


@pytest.mark.parametrize("shape", [(1, 1), (5, 3), (3, 5, 3), (2, 7, 4), (200, 300, 4)])
def test_pillow_reads_an_uncompressed_picture(shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)[::-1, ::-1]
    data = png.encode_unfiltered(pixels)
    Image.open(io.BytesIO(data)).verify()
    assert np.array_equal(Image.open(io.BytesIO(data)), pixels)


@pytest.mark.parametrize("side", [2, 1025])
def test_a_fingerprint_follows_a_picture_that_changes_in_place(side):
    pixels = np.zeros((side, side, 4), np.uint8)
    for pixels[-1, -1, 3] in (0, 1, 0):
        assert png.fingerprint(pixels) == hashlib.sha256(side.to_bytes(4) * 2 + pixels.tobytes()).hexdigest()[:16]
