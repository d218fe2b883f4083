"""What the bytes of the _n and _m maps mean (contract: "Maps")."""

from enum import IntEnum
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..game.formats.png import Pixels, Png
from .colour import Floats
from .scalars import MaterialClass

MapKind = Literal["base", "n", "m"]
MAP_KINDS: tuple[MapKind, ...] = ("base", "n", "m")
COMPANIONS: tuple[MapKind, ...] = ("n", "m")

FLAT = (128, 128, 255, 128)
MIN_NORMAL_Z = 0.5
HEIGHT_RANGE = 4.0  # texels
MIN_ROUGHNESS = 0.045
MIN_GLASS_ROUGHNESS = 0.1


class TexelKind(IntEnum):
    ABSENT = 0
    OPAQUE = 1
    GLASS = 2
    SCATTERING = 3


def map_location(texture: str, kind: MapKind) -> str:
    return texture.replace(":", ":materials/textures/", 1) + f"_{kind}.png"


def to_byte(unit: ArrayLike) -> NDArray[np.uint8]:
    return np.asarray(np.minimum(np.maximum(np.floor(np.asarray(unit) * 255 + 0.5), 0), 255), np.uint8)


def map_pixels(file: Png, kind: MapKind) -> Pixels:
    """An _n saved without alpha has no relief, rather than full height."""
    if kind == "n" and not file.has_alpha:
        file.pixels[..., 3] = FLAT[3]
    return file.pixels


def flat_normals(like: Pixels) -> Pixels:
    return _filled(like, bytes(FLAT))


def uniform_surface(like: Pixels, roughness: float, metalness: float) -> Pixels:
    return _filled(like, _surface_texel(roughness, metalness))


@lru_cache(maxsize=64)
def _surface_texel(roughness: float, metalness: float) -> bytes:
    return to_byte([roughness, metalness, 0, 1]).tobytes()


def _filled(like: Pixels, texel: bytes) -> Pixels:
    """numpy fills with four values ten times as slowly."""
    return np.frombuffer(bytearray(texel) * (like.size // 4), np.uint8).reshape(like.shape)


def stored_normals(n: Pixels) -> Floats:
    """Unit vectors as the file has them, however steep. A zero vector stays zero."""
    vectors = np.maximum((n[..., :3] - 128.0) / 127, -1)
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return unit


def limit_tilt(normals: Floats, min_z: float = MIN_NORMAL_Z) -> Floats:
    """Raises steep unit vectors to `min_z`, keeping their azimuth. Those without one become flat."""
    across = np.linalg.norm(normals[..., :2], axis=-1, keepdims=True)
    z = np.where(across > 0, np.clip(normals[..., 2:], min_z, 1), 1)
    return np.concatenate([normals[..., :2] * np.sqrt(1 - z * z) / np.maximum(across, 1e-12), z], axis=-1)


def decode_normals(n: Pixels) -> Floats:
    return limit_tilt(stored_normals(n))


def encode_normals(normals: Floats) -> NDArray[np.uint8]:
    """Unit vectors as RGB bytes that decode to at most 60 degrees of tilt."""
    rgb = (128 + np.rint(127 * limit_tilt(normals))).astype(np.uint8)
    rgb[..., 2] += stored_normals(rgb)[..., 2] < MIN_NORMAL_Z  # rounding can tip one over the limit
    return rgb


def decode_height(n: Pixels) -> Floats:
    return (n[..., 3] / 255 - 0.5) * HEIGHT_RANGE


def encode_height(texels: ArrayLike) -> NDArray[np.uint8]:
    return to_byte(np.asarray(texels) / HEIGHT_RANGE + 0.5)


def texel_kinds(base: Pixels, m: Pixels | None, material_class: MaterialClass) -> NDArray[np.uint8]:
    """Each texel's TexelKind, always from level 0 (contract: "Base colour", "Glass")."""
    alpha = base[..., 3]
    kinds = np.full(alpha.shape, TexelKind.OPAQUE, np.uint8)
    if material_class in ("cutout", "thin"):
        kinds[alpha < 128] = TexelKind.ABSENT
    elif material_class == "liquid":
        kinds[:] = TexelKind.GLASS
    elif material_class == "glass":
        kinds[alpha < 255] = TexelKind.GLASS
        if m is not None:
            kinds[(alpha < 255) & (m[..., 3] < 255)] = TexelKind.SCATTERING
        kinds[alpha < 6] = TexelKind.ABSENT
    return kinds
