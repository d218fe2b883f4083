"""The face list of a shape file as the game's editor saves it, in an eighth of the time that its geometry takes."""

import codecs
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import compress
from typing import Annotated, Any

import numpy as np
from msgspec import DecodeError, Meta, Raw, Struct, field, json
from msgspec.structs import astuple
from numpy.typing import NDArray

from ..formats.fields import LARGEST_NUMBER
from ..mods.assets import AssetFile, Assets
from ..mods.patches import PatchIndex
from .elements import Tree
from .face_lists import FaceList, face_list_of
from .model import Gloss, RenderPass
from .shape_files import FaceLabel, face_uvs, load_shape

_Number = Annotated[float, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
_Size = Annotated[float, Meta(ge=1, le=LARGEST_NUMBER)]
_UNREAD = Raw()


class _Record(Struct, rename="camel", forbid_unknown_fields=True, gc=False):
    """An unknown name may be a known one in another case, so the fields that are not needed are listed too."""


class _Face(_Record):
    texture: str
    uv: tuple[_Number, _Number, _Number, _Number]
    enabled: bool = True
    rotation: _Number = 0
    glow: int = 0
    reflective_mode: Gloss = Gloss.NONE
    wind_mode: Raw = _UNREAD
    wind_data: Raw = _UNREAD
    auto_uv: Raw = _UNREAD
    snap_uv: Raw = _UNREAD


class _Faces(_Record):
    north: _Face | None = None
    east: _Face | None = None
    south: _Face | None = None
    west: _Face | None = None
    up: _Face | None = None
    down: _Face | None = None


class _Element(_Record):
    name: str
    start: tuple[float, float, float] = field(name="from")
    end: tuple[float, float, float] = field(name="to")
    faces: _Faces
    children: tuple["_Element", ...] = ()
    step_parent_name: str = ""
    render_pass: int = -1
    climate_color_map: str = ""
    season_color_map: str = ""
    rotation_origin: Raw = _UNREAD
    rotation_x: Raw = _UNREAD
    rotation_y: Raw = _UNREAD
    rotation_z: Raw = _UNREAD
    uv: Raw = _UNREAD
    shade: Raw = _UNREAD
    gradient_shade: Raw = _UNREAD
    auto_unwrap: Raw = _UNREAD
    unwrap_mode: Raw = _UNREAD
    unwrap_rotation: Raw = _UNREAD
    attachmentpoints: Raw = _UNREAD
    render_in_editor: Raw = _UNREAD
    z_offset: Raw = _UNREAD
    wind_mode: Raw = _UNREAD


class _File(_Record):
    elements: tuple[_Element, ...]
    textures: dict[str, str] = field(default_factory=dict)
    texture_width: _Size = 16
    texture_height: _Size = 16
    texture_sizes: dict[str, tuple[_Size, _Size]] = field(default_factory=dict)
    editor: Raw = _UNREAD
    animations: Raw = _UNREAD


def read_face_list(assets: Assets, location: str) -> FaceList:
    """A file with anything unusual in it goes to the reader that takes every spelling."""
    if location.endswith(".json") and not assets.derived(PatchIndex).patches_of(location):
        file = assets.versions(location)[-1]
        data = file.read().removeprefix(codecs.BOM_UTF8)
        has_escapes = b"\\" in data and b"\\u" in data  # one byte is found far sooner
        if not (has_escapes or _repeats_a_table(data)):
            with suppress(DecodeError, ValueError, RecursionError):  # The first is no ValueError in msgspec 0.19.
                return _face_list(json.decode(data, type=_File), file)
    shape = load_shape(assets, location)
    return face_list_of(shape, shape.quads)


def _repeats_a_table(data: bytes) -> bool:
    """The game joins the two, and msgspec keeps the last. A file that ends in a list is searched only at its head."""
    ends_in_list = b"".join(data[-32:].split()).endswith(b"]}")
    head = data[: data.find(b'"elements"')] if ends_in_list else data
    return head.count(b'"textures"') > 1 or head.count(b'"textureSizes"') > 1


def _face_list(document: _File, file: AssetFile) -> FaceList:
    tree, groups = _flattened(document.elements)
    numbers: dict[FaceLabel, NDArray[np.float64]] = {}
    for (texture, glow, gloss, (drawn, climate, season)), values in groups.items():
        render_pass = None if drawn == -1 else RenderPass(drawn)
        label = FaceLabel(texture[1:], render_pass, min(max(glow, 0), 255), gloss, climate, season)
        rows = np.fromiter(values, np.float64, len(values)).reshape(-1, 6)
        numbers[label] = np.concatenate([numbers[label], rows]) if label in numbers else rows
    sizes, usual_size = document.texture_sizes, (document.texture_width, document.texture_height)

    @cache
    def uvs(label: FaceLabel) -> NDArray[np.float32]:
        rows = numbers[label]
        return face_uvs(rows[:, :4].copy(), rows[:, 4], np.array(sizes.get(label.code, usual_size))).reshape(-1, 4, 2)

    textures = {code: path for code, path in document.textures.items() if path}
    elements = {label: rows[:, 5].astype(np.int32) for label, rows in numbers.items()}
    return FaceList(file.path, file.domain, textures, tuple(numbers), uvs, tree, elements)


def _flattened(roots: tuple[_Element, ...]) -> tuple[Tree, dict[tuple[Any, ...], list[float]]]:
    """Also, for each label's values: u1, v1, u2, v2, the rotation and the element of face after face."""
    groups: dict[tuple[Any, ...], list[float]] = defaultdict(list)
    names: list[str] = []
    parents, step_parents = [], []
    pending = [(root, -1) for root in reversed(roots)]
    while pending:
        element, parent = pending.pop()
        index = len(names)
        names.append(element.name)
        parents.append(parent)
        step_parents.append(element.step_parent_name)
        if element.children:
            pending += [(child, index) for child in reversed(element.children)]
        (x1, y1, z1), (x2, y2, z2), faces = element.start, element.end, astuple(element.faces)
        if x1 == x2 or y1 == y2 or z1 == z2:
            x, y, z = x1 != x2, y1 != y2, z1 != z2
            faces = tuple(compress(faces, (x and y, z and y, x and y, z and y, x and z, x and z)))
        shared = element.render_pass, element.climate_color_map, element.season_color_map
        for face in faces:
            if face is not None and face.enabled:
                values = groups[face.texture, face.glow, face.reflective_mode, shared]
                values += face.uv
                values += face.rotation, index
    return Tree(tuple(names), np.array(parents, np.int32), tuple(step_parents)), groups
