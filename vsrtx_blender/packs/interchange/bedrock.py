"""Minecraft: Bedrock Edition's texture sets."""

import json
import posixpath
import uuid
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...authoring.texels.bake import BakeSettings, bake_normals
from ...contract.maps import FLAT, MIN_NORMAL_Z, decode_normals, encode_normals, flat_normals
from ...game.formats import png, relaxed_json
from ...game.formats.png import Pixels
from ...problems import VsrtxError
from .sets import (
    PICTURES,
    Losses,
    MapSet,
    Readers,
    SourceFiles,
    channels,
    name_textures,
    note,
    rounded,
    xy_from_y_down,
    xy_to_y_down,
)

_SUFFIX = ".texture_set.json"
_SET = "minecraft:texture_set"
_MER = "metalness_emissive_roughness"
_MERS = f"{_MER}_subsurface"


def readers(files: SourceFiles, domain: str, lost: Losses) -> Readers:
    stems = (name.removesuffix(_SUFFIX) for name in files.names if name.endswith(_SUFFIX))
    named = name_textures(stems, domain, lost)
    return {name: partial(_read, files, stem + _SUFFIX, name) for name, stem in named.items()}


def _read(files: SourceFiles, file: str, name: str) -> MapSet:
    document = relaxed_json.loads(files.read(file), files.shown(file))
    given = document.get(_SET) if isinstance(document, dict) else None
    if not isinstance(given, dict) or "color" not in given:
        raise _bad_set(files, file, f'has no "{_SET}" with a "color". Add one')
    for one, other in (("normal", "heightmap"), (_MER, _MERS)):
        if one in given and other in given:
            raise _bad_set(files, file, f"gives both {one} and {other}. Keep one")
    layers: dict[str, Pixels] = {}
    keys = [key for key in ("color", "normal", "heightmap", _MER, _MERS) if key in given]
    for key in sorted(keys, key=lambda key: _is_constant(given[key])):  # a constant takes the pictures' size
        layers[key] = _layer(files, file, key, given[key], next(iter(layers.values()), None))
    texture = MapSet(name, layers["color"])
    note(texture.lost, "unknown layers", bool(given.keys() - layers.keys()))
    if "normal" in layers:
        texture.n = _normals_in(layers["normal"], texture.lost)
    elif "heightmap" in layers:
        relief = flat_normals(layers["color"])
        relief[..., 3] = layers["heightmap"][..., 0]
        texture.n = bake_normals(relief, BakeSettings(), texture.base)
        texture.lost.add("the scale of the heightmap")
    if _MER in layers or _MERS in layers:
        metal, emission, roughness, alpha = np.moveaxis(layers[_MER if _MER in layers else _MERS], -1, 0)
        subsurface = alpha * (_MERS in layers)
        note(texture.lost, "the lesser of metalness and subsurface", (metal > 0) & (subsurface > 0))
        metal_wins = metal > subsurface
        texture.m = channels(
            roughness, metal * metal_wins, 255 * np.sqrt(emission / 255), 255 - subsurface * ~metal_wins
        )
    return texture


def _is_constant(value: Any) -> bool:
    return not isinstance(value, str) or value.startswith("#")


def _layer(files: SourceFiles, file: str, key: str, value: Any, like: Pixels | None) -> Pixels:
    if not _is_constant(value):
        stem = posixpath.normpath(posixpath.join(posixpath.dirname(file), value.lower()))
        name = next(filter(files.names.__contains__, [*(f"{stem}.{suffix}" for suffix in PICTURES), stem]), None)
        if name is None:
            raise _bad_set(files, file, f"names {value!r} as its {key}, but there is no such picture. Add it")
        return files.picture(name, like).pixels
    try:
        values = list(bytes.fromhex(value[1:])) if isinstance(value, str) else [float(item) for item in value]
        if len(values) not in (3, 4) or not all(0 <= item <= 255 for item in values):
            raise ValueError(value)
    except (TypeError, ValueError):
        raise _bad_set(files, file, f"has {value!r:.60} as its {key}. Give a name, or 3 or 4 bytes") from None
    if isinstance(value, str) and len(values) == 4:
        values = [*values[1:], values[0]]  # hex is ARGB
    return np.full((16, 16, 4) if like is None else like.shape, rounded([*values, 255][:4]))


def _bad_set(files: SourceFiles, file: str, message: str) -> VsrtxError:
    return VsrtxError(f"{message}.", file=files.shown(file), code="bad-texture-set")


def _normals_in(normal: Pixels, lost: set[str]) -> Pixels:
    vectors = np.dstack([xy_from_y_down(normal), normal[..., 2] / 127.5 - 1])
    vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
    note(lost, "tilt past 60 degrees", vectors[..., 2] < MIN_NORMAL_Z)
    return np.dstack([encode_normals(vectors), np.full(normal.shape[:2], FLAT[3], np.uint8)])


def written(texture: MapSet, by_domain: bool, heightmaps: bool) -> Iterator[tuple[str, bytes]]:
    if texture.base is None:
        message = "has no picture here, and a texture set needs one. Load the mod that has it with -a."
        raise VsrtxError(message, file=texture.name, code="missing-texture")
    stem = "textures/" + (texture.name.replace(":", "/") if by_domain else texture.name.partition(":")[2])
    layers = {"color": ("", texture.base)}
    if (n := texture.n) is not None and heightmaps:
        note(texture.lost, "normals", n[..., :2] != 128)
        layers["heightmap"] = "_heightmap", np.ascontiguousarray(n[..., 3])
    elif n is not None:
        note(texture.lost, "height", n[..., 3] != 128)
        normals = decode_normals(n)
        layers["normal"] = "_normal", channels(*xy_to_y_down(normals), 127.5 * (1 + normals[..., 2]))
    if texture.m is not None:
        roughness, metalness, mask, opacity = np.moveaxis(texture.m.astype(np.float64), -1, 0)
        mers = channels(metalness, mask**2 / 255, roughness, 255 - opacity)
        note(texture.lost, "the faintest emission", (mask > 0) & (mers[..., 1] == 0))
        note(texture.lost, "the lesser of metalness and subsurface", (metalness > 0) & (opacity < 255))
        layers |= {_MERS: ("_mers", mers)} if mers[..., 3].any() else {_MER: ("_mer", mers[..., :3])}
    for suffix, pixels in layers.values():
        yield f"{stem}{suffix}.png", png.encode(pixels)
    names = {key: posixpath.basename(stem) + suffix for key, (suffix, _) in layers.items()}
    document = {"format_version": "1.21.30" if _MERS in layers else "1.16.100", _SET: names}
    yield stem + _SUFFIX, json.dumps(document, indent=2).encode()


def pack_files(name: str) -> dict[str, bytes]:
    header, module = (str(uuid.uuid5(uuid.NAMESPACE_OID, f"vsrtx {part} {name}")) for part in ("header", "module"))
    version = [1, 0, 0]
    manifest = {
        "format_version": 2,
        "header": {
            "name": name,
            "description": name,
            "uuid": header,
            "version": version,
            "min_engine_version": [1, 21, 120],
        },
        "modules": [{"type": "resources", "uuid": module, "version": version}],
        "capabilities": ["pbr", "raytraced"],
    }
    return {"manifest.json": json.dumps(manifest, indent=2).encode()}
