"""Minecraft: Bedrock Edition's texture sets."""

import json
import posixpath
import uuid
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...authoring.texels.bake import SLOPE_UNIT, BakeSettings, bake_normals, slopes
from ...authoring.texels.picture import Grey
from ...contract.maps import decode_normals, flat_normals
from ...game.formats import png, relaxed_json
from ...game.formats.png import Pixels
from ...problems import VsrtxError
from .frame_strips import SQUARE, first_frames, flipbooks
from .sets import (
    PICTURES,
    Losses,
    MapSet,
    Readers,
    SourceFiles,
    channels,
    name_textures,
    normals_from_rgb,
    note,
    rounded,
    xy_to_y_down,
)

NAMES_FILE = "vsrtx-names.json"  # Bedrock has no domains, so this holds the texture that each path came from

_SUFFIX = ".texture_set.json"
_SET = "minecraft:texture_set"
_MER = "metalness_emissive_roughness"
_MERS = f"{_MER}_subsurface"
_STEEPEST_STEP = 1.4  # texels of height between neighbours: 54 degrees, where the limit is 60


def readers(files: SourceFiles, domain: str, lost: Losses) -> Readers:
    stems = (name.removesuffix(_SUFFIX) for name in files.names if name.endswith(_SUFFIX))
    listed = min((name for name in files.names if posixpath.basename(name) == NAMES_FILE), key=len, default=None)
    known = _names_in(files.read(listed), files.shown(listed)) if listed else {}
    named, animated = name_textures(stems, domain, lost, known), flipbooks(files)
    return {name: partial(_read, files, stem + _SUFFIX, name, animated) for name, stem in named.items()}


def names_file(before: bytes | None, textures: list[str], by_domain: bool) -> bytes | None:
    """None while all are the game's own, under their own paths."""
    names = (_names_in(before, NAMES_FILE) if before else {}) | {_path_of(name, by_domain): name for name in textures}
    names = {path: name for path, name in names.items() if name != f"game:{path}"}
    return json.dumps(names, indent=2, sort_keys=True).encode() if names else None


def _names_in(data: bytes, file: str) -> dict[str, str]:
    names = relaxed_json.loads(data, file)
    if not isinstance(names, dict) or not all(isinstance(name, str) and ":" in name for name in names.values()):
        message = 'should give each path its texture, as in {"block/x": "mymod:block/x"}. Correct it, or delete it.'
        raise VsrtxError(message, file=file, code="broken-json")
    return names


def _path_of(texture: str, by_domain: bool) -> str:
    return texture.replace(":", "/") if by_domain else texture.partition(":")[2]


def _read(files: SourceFiles, file: str, name: str, animated: set[str]) -> MapSet:
    document = relaxed_json.loads(files.read(file), files.shown(file))
    given = document.get(_SET) if isinstance(document, dict) else None
    if not isinstance(given, dict) or "color" not in given:
        raise _bad_set(files, file, f'has no "{_SET}" with a "color". Add one')
    for one, other in (("normal", "heightmap"), (_MER, _MERS)):
        if one in given and other in given:
            raise _bad_set(files, file, f"gives both {one} and {other}. Keep one")
    texture = MapSet(name)
    keys = [key for key in ("color", "normal", "heightmap", _MER, _MERS) if key in given]
    pictures = {key: _picture_name(files, file, key, given[key]) for key in keys if not _is_constant(given[key])}
    # Blocks are square, and packs lean on the game's own list of the animated ones.
    is_strip = "textures/blocks/" in file or any(each.rpartition(".")[0] in animated for each in pictures.values())
    layers = first_frames(files, pictures, SQUARE if is_strip else None, texture.lost)
    shape = next((pixels.shape for pixels in layers.values()), (16, 16, 4))
    layers |= {key: np.full(shape, _constant(files, file, key, given[key])) for key in keys if key not in pictures}
    texture.base = layers["color"]
    note(texture.lost, "unknown layers", bool(given.keys() - layers.keys()))
    if "normal" in layers:
        texture.n = flat_normals(texture.base)
        texture.n[..., :3] = normals_from_rgb(layers["normal"], texture.lost)
    elif "heightmap" in layers:
        texture.n = _relief(layers["heightmap"][..., 0], texture.base)
        note(texture.lost, "the scale of the heightmap", np.ptp(texture.n[..., 3]))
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


def _picture_name(files: SourceFiles, file: str, key: str, value: str) -> str:
    stem = posixpath.normpath(posixpath.join(posixpath.dirname(file), value.lower()))
    for name in (*(f"{stem}.{suffix}" for suffix in PICTURES), stem):
        if name in files.names:
            return name
    raise _bad_set(files, file, f"names {value!r} as its {key}, but there is no such picture. Add it")


def _constant(files: SourceFiles, file: str, key: str, value: Any) -> Pixels:
    """One value is a grey."""
    try:
        listed = bytes.fromhex(value[1:]) if isinstance(value, str) else value if isinstance(value, list) else [value]
        values = [float(item) for item in listed]
        if len(values) not in (1, 3, 4) or not all(0 <= item <= 255 for item in values):
            raise ValueError(value)
    except (TypeError, ValueError, OverflowError):
        raise _bad_set(files, file, f"has {value!r:.60} as its {key}. Give a name, or 1, 3 or 4 bytes") from None
    if isinstance(value, str) and len(values) == 4:
        values = [*values[1:], values[0]]  # hex is ARGB
    return rounded([*(values * 3 if len(values) == 1 else values), 255][:4])


def _bad_set(files: SourceFiles, file: str, message: str) -> VsrtxError:
    return VsrtxError(f"{message}.", file=files.shown(file), code="bad-texture-set")


def _height_scale(width: int) -> float:
    """Our bytes for one of theirs. None is published, so black to white is a sixteenth of a block, if it fits."""
    return min(max(width, 16) / 64, 1)


def _relief(grey: Grey, base: Pixels) -> Pixels:
    n = flat_normals(base)
    n[..., 3] = grey
    steepest = max(int(np.abs(slope).max()) for slope in slopes(n, BakeSettings(), base)) * SLOPE_UNIT
    n[..., 3] = rounded(128 + (grey - 128.0) * min(_height_scale(n.shape[1]), _STEEPEST_STEP / max(steepest, 1)))
    return bake_normals(n, BakeSettings(), base)


def _heightmap(n: Pixels, lost: set[str]) -> Grey:
    rise = (n[..., 3] - 128.0) / _height_scale(n.shape[1])
    excess = max(np.abs(rise).max() / 128, 1)
    note(lost, "the scale of the heightmap", excess > 1)
    return rounded(128 + rise / excess)


def written(texture: MapSet, by_domain: bool, heightmaps: bool) -> Iterator[tuple[str, bytes]]:
    if texture.base is None:
        message = "has no picture here, and a texture set needs one. Load the mod that has it (-a)."
        raise VsrtxError(message, file=texture.name, code="missing-texture")
    stem = f"textures/{_path_of(texture.name, by_domain)}"
    layers = {"color": ("", texture.base)}
    if (n := texture.n) is not None and heightmaps:
        note(texture.lost, "normals", n[..., :2] != 128)
        layers["heightmap"] = "_heightmap", _heightmap(n, texture.lost)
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
