"""The layout of SEUS, or "old PBR". It has LabPBR's file names, but _s holds smoothness, metalness and emission."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...contract.maps import decode_normals
from . import java_packs
from .sets import Losses, MapSet, Readers, SourceFiles, channels, normals_from_rgb, note, xy_to_y_down


def readers(files: SourceFiles, domain: str, lost: Losses) -> Readers:
    return {name: partial(_read, files, stem, name) for name, stem in java_packs.stems(files, domain, lost).items()}


def _read(files: SourceFiles, stem: str, name: str) -> MapSet:
    texture = MapSet(name)
    found = java_packs.pictures(files, stem, texture.lost)
    texture.base = found.get("")
    if (n := found.get("_n")) is not None:
        texture.n = np.dstack([normals_from_rgb(n, texture.lost), java_packs.height_in(n, texture.lost)])
    if (s := found.get("_s")) is not None:
        smoothness, metalness, emission, _ = np.moveaxis(s.astype(np.float64), -1, 0)
        note(texture.lost, "part metal", (metalness > 0) & (metalness < 255))
        texture.m = channels(255 - smoothness, 255 * (metalness >= 128), 255 * np.sqrt(emission / 255), 255)
    return texture


def written(texture: MapSet) -> Iterator[tuple[str, bytes]]:
    if (n := texture.n) is not None:
        normals, height = decode_normals(n), java_packs.height_out(n, texture.lost)
        n = channels(*xy_to_y_down(normals), 127.5 * (1 + normals[..., 2]), height)
    if (s := texture.m) is not None:
        roughness, metalness, mask, opacity = np.moveaxis(s.astype(np.float64), -1, 0)
        s = channels(255 - roughness, metalness, mask**2 / 255, 255)
        note(texture.lost, "the faintest emission", (mask > 0) & (s[..., 2] == 0))
        note(texture.lost, "translucency", opacity < 255)
    return java_packs.files_of(texture, n, s)
