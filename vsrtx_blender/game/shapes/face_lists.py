"""Which faces a shape file draws, without their geometry. Finding a texture's users reads every shape this way."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.fields import Context, Fields
from ..mods.assets import Assets
from ..mods.patches import read_document
from .model import SIDES, Gloss, Quads, RenderPass
from .shape_files import FaceLabel, Shape, collector_paused, face_uvs, load_shape, texture_paths, texture_sizes

_READ = "texture uv rotation enabled glow reflectiveMode faces children renderPass climateColorMap seasonColorMap"
_SOLID = dict.fromkeys(SIDES, 1)
_SPELLINGS = {key.lower(): key for key in _READ.split()}


@dataclass(frozen=True, eq=False)
class FaceList:
    file: str
    domain: str
    textures: dict[str, str]  # code -> path, as written
    labels: tuple[FaceLabel, ...]  # only those that are drawn
    uvs: Callable[[FaceLabel], NDArray[np.float32]]  # faces x 4 x 2


def load_face_list(assets: Assets, location: str) -> FaceList:
    lists = assets.derived(_loaded_lists)
    if location not in lists and location.endswith(".json"):
        with collector_paused(), suppress(ValueError, TypeError, KeyError, AttributeError, OverflowError):
            document, file = read_document(assets, location, exact=False)[0], assets.versions(location)[-1]
            lists[location] = _as_the_editor_saves(document, file.path, file.domain)
    if location not in lists:
        shape = load_shape(assets, location)
        lists[location] = face_list_of(shape, shape.quads)
    return lists[location]


def face_list_of(shape: Shape, quads: Quads) -> FaceList:
    def uvs(label: FaceLabel) -> NDArray[np.float32]:
        chosen: NDArray[np.bool_] = np.array([label == other for other in shape.labels], np.bool_)[quads.surface]
        return quads.uvs[chosen]

    drawn = dict.fromkeys(shape.labels[index] for index in dict.fromkeys(quads.surface.tolist()))
    return FaceList(shape.file, shape.domain, shape.textures, tuple(drawn), cache(uvs))


def _loaded_lists(_: Assets) -> dict[str, FaceList]:
    return {}


def _as_the_editor_saves(document: Any, file: str, domain: str) -> FaceList:
    """Five times as quick as `read_shape` on the game's files. It raises on anything unusual, which that then reads."""
    root, groups = Fields([document], Context(file)), _grouped_faces(document["elements"])
    numbers: dict[FaceLabel, list[NDArray[np.float64]]] = {}
    for (texture, glow, gloss, (drawn, climate, season), _), rows in groups.items():
        render_pass = None if drawn == -1 else RenderPass(drawn)
        if not isinstance(texture + climate + season, str):
            raise TypeError("these are not text")
        label = FaceLabel(texture[1:], render_pass, min(max(int(glow), 0), 255), Gloss(gloss), climate, season)
        numbers.setdefault(label, []).append(np.array(rows, np.float64).reshape(-1, 5))
    codes = [label.code for label in numbers]
    sizes = dict(zip(codes, texture_sizes(root, codes), strict=True))

    def uvs(label: FaceLabel) -> NDArray[np.float32]:
        rows = np.concatenate(numbers[label])
        corners: NDArray[np.float32] = face_uvs(rows[:, :4], rows[:, 4], sizes[label.code])
        return corners.reshape(-1, 4, 2)

    return FaceList(file, domain, texture_paths(root), tuple(numbers), cache(uvs))


def _grouped_faces(roots: list[Any]) -> dict[tuple[Any, ...], list[Any]]:
    """For each label's values: u1, v1, u2, v2 and the rotation of face after face."""
    groups: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
    elements, drawn = list(roots), []
    for element in elements:
        elements += element.get("children", ())
        (x1, y1, z1), (x2, y2, z2) = element["from"], element["to"]
        x, y, z = x2 - x1, y2 - y1, z2 - z1
        has_area = (
            _SOLID if x and y and z else dict(zip(SIDES, (x * y, z * y, x * y, z * y, x * z, x * z), strict=True))
        )
        shared = element.get("renderPass", -1), element.get("climateColorMap", ""), element.get("seasonColorMap", "")
        for side, face in element.get("faces", {}).items():
            if has_area[side] and (enabled := face.get("enabled", True)):
                u1, v1, u2, v2 = face["uv"]
                key = face["texture"], face.get("glow", 0), face.get("reflectiveMode", 0), shared, +enabled
                groups[key] += u1, v1, u2, v2, face.get("rotation", 0)
                drawn.append(face)
    if any(_SPELLINGS.get(key.lower(), key) != key for key in set().union(*elements, *drawn)):
        raise KeyError("a name is in another case")
    return groups
