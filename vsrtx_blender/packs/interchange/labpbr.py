"""LabPBR 1.3, the _n and _s maps of Minecraft: Java Edition's shaders."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...contract.colour import LINEAR_OF_BYTE, linear_to_srgb
from ...contract.maps import MIN_NORMAL_Z, decode_normals, encode_normals
from ...game.formats.png import Pixels
from . import java_packs
from .java_packs import FIRST_METAL
from .sets import Losses, MapSet, Readers, SourceFiles, channels, note, rounded, xy_from_y_down, xy_to_y_down

_DIELECTRIC = 10  # an F0 of 0.04
_FIRST_SUBSURFACE = 65
# The standard's refractive index and extinction, as RGB, of the metals from 230 up.
_INDEX, _EXTINCTION = np.array(
    [
        [(2.9114, 2.9497, 2.5845), (3.0893, 2.9318, 2.7670)],  # iron
        [(0.18299, 0.42108, 1.3734), (3.4242, 2.3459, 1.7704)],  # gold
        [(1.3456, 0.96521, 0.61722), (7.4746, 6.3995, 5.3031)],  # aluminium
        [(3.1071, 3.1812, 2.3230), (3.3314, 3.3291, 3.1350)],  # chrome
        [(0.27105, 0.67693, 1.3164), (3.6092, 2.6248, 2.2921)],  # copper
        [(1.9100, 1.8300, 1.4400), (3.5100, 3.4000, 3.1800)],  # lead
        [(2.3757, 2.0847, 1.8453), (4.2655, 3.7153, 3.1365)],  # platinum
        [(0.15943, 0.14512, 0.13547), (3.9291, 3.1900, 2.3808)],  # silver
    ]
).swapaxes(0, 1)
_PRESET_F0 = ((_INDEX - 1) ** 2 + _EXTINCTION**2) / ((_INDEX + 1) ** 2 + _EXTINCTION**2)


def readers(files: SourceFiles, domain: str, tint_metals: bool, lost: Losses) -> Readers:
    named = java_packs.stems(files, domain, lost)
    return {name: partial(_read, files, stem, name, tint_metals) for name, stem in named.items()}


def _read(files: SourceFiles, stem: str, name: str, tint_metals: bool) -> MapSet:
    texture = MapSet(name)
    found = java_packs.pictures(files, stem, texture.lost)
    texture.base = found.get("")
    if "_n" in found:
        texture.n = normals_in(found["_n"], texture.lost)
    if "_s" in found:
        texture.m = _surface_in(found["_s"], texture.lost)
        preset = found["_s"][..., 1].astype(int) - FIRST_METAL
        named = (preset >= 0) & (preset < len(_PRESET_F0))
        if tint_metals and texture.base is not None:
            tinted = LINEAR_OF_BYTE[texture.base[named, :3]] * _PRESET_F0[preset[named]]
            texture.base[named, :3] = rounded(255 * linear_to_srgb(tinted))
        else:
            note(texture.lost, "the colour of preset metals (--tint-metals keeps it)", named)
    return texture


def normals_in(n: Pixels, lost: set[str]) -> Pixels:
    xy = xy_from_y_down(n)
    z = np.sqrt(np.maximum(0, 1 - (xy**2).sum(axis=-1, keepdims=True)))
    note(lost, "ambient occlusion", n[..., 2] < 255)
    note(lost, "tilt past 60 degrees", z < MIN_NORMAL_Z)
    return np.dstack([encode_normals(np.dstack([xy, z])), java_packs.height_in(n, lost)])


def _surface_in(s: Pixels, lost: set[str]) -> Pixels:
    smoothness, f0, blue, emission = np.moveaxis(s.astype(np.float64), -1, 0)
    metal = f0 >= FIRST_METAL
    translucency = np.where(metal, 0, np.maximum(blue - _FIRST_SUBSURFACE, 0) / 190)
    note(lost, "dielectric F0", ~metal & (f0 != _DIELECTRIC) & (f0 > 0))
    note(lost, "porosity", (blue > 0) & (blue < _FIRST_SUBSURFACE))
    note(lost, "subsurface on metal", metal & (blue > _FIRST_SUBSURFACE))
    mask = np.where(emission == 255, 0, 255 * np.sqrt(emission / 254))
    return channels(255 - smoothness, 255 * metal, mask, 255 * (1 - translucency))


def written(texture: MapSet) -> Iterator[tuple[str, bytes]]:
    if (n := texture.n) is not None:
        n = channels(*xy_to_y_down(decode_normals(n)), 255, java_packs.height_out(n, texture.lost))
    return java_packs.files_of(texture, n, None if texture.m is None else _surface_out(texture.m, texture.lost))


def _surface_out(m: Pixels, lost: set[str]) -> Pixels:
    roughness, metalness, mask, opacity = np.moveaxis(m.astype(np.float64), -1, 0)
    emission = rounded(254 * (mask / 255) ** 2)
    note(lost, "part metal", (metalness > 0) & (metalness < 255))
    note(lost, "the faintest emission", (mask > 0) & (emission == 0))
    subsurface = np.where(opacity == 255, 0, _FIRST_SUBSURFACE + 190 * (1 - opacity / 255))
    f0 = np.where(metalness >= 128, 255, _DIELECTRIC)
    return channels(255 - roughness, f0, subsurface, np.where(emission == 0, 255, emission))


def pack_files(name: str) -> dict[str, bytes]:
    return java_packs.pack_files(name) | {java_packs.DECLARATION: b"format=lab-pbr/1.3\n"}
