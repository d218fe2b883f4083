"""Many targets side by side, each with its name on the ground in front of it."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..game.mods.assets import Assets
from ..problems import VsrtxError, unique
from . import meshes
from .loading import TARGET, Loaded, load

GALLERY_TARGETS = 1000

_GAP = 0.5  # metres between neighbours
_LABEL_DEPTH = 0.7
_LETTER_SIZE = 0.2
_LINE_LETTERS = 16
_LABEL = "vsrtx_label"  # marks the text objects and their material


def load_gallery(
    assets: Assets,
    targets: Sequence[str],
    *,
    collection: bpy.types.Collection | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Loaded:
    """Rows run along X, the first at the back. Labels are their objects' children. A target that fails is a problem."""
    if len(targets) > GALLERY_TARGETS:
        message = f"A gallery holds at most {GALLERY_TARGETS:,} targets, not {len(targets):,}. Narrow the search."
        raise VsrtxError(message, code="too-large")
    gallery = Loaded()
    with assets.unchanging():
        for done, target in enumerate(targets, 1):
            try:
                loaded = load(assets, target, collection=collection)
            except VsrtxError as error:
                gallery.problems.append(error.as_problem())
            else:
                gallery.objects += loaded.objects
                gallery.problems += loaded.problems
            progress(done, len(targets))
    _arrange(gallery.objects)
    return Loaded(gallery.objects, unique(gallery.problems))


def bounds_of(obj: Any) -> NDArray[np.float32]:
    """The lowest and highest corner of a mesh in its own space, without waiting for Blender to evaluate it."""
    if not obj.data.vertices:
        return np.array([(0, -1, 0), (1, 0, 1)], np.float32)
    points = meshes.read(obj.data, "position", np.float32, 3).reshape(-1, 3)
    return np.array([points.min(axis=0), points.max(axis=0)])


def relabel(obj: Any) -> None:
    for child in obj.children:
        if child.type == "FONT" and _LABEL in child:
            child.data.body = _wrapped(obj[TARGET])


def _arrange(objects: Sequence[Any]) -> None:
    if not objects:
        return
    bounds = np.array([bounds_of(obj) for obj in objects])
    rows, columns = np.divmod(np.arange(len(objects)), math.ceil(math.sqrt(len(objects) * 2)))
    sizes = np.maximum(bounds[:, 1] - bounds[:, 0], 1)
    widths, depths = np.zeros(columns.max() + 1), np.zeros(rows.max() + 1)
    np.maximum.at(widths, columns, sizes[:, 0] + _GAP)
    # Room behind, so that something tall does not hide the labels of the row beyond it.
    np.maximum.at(depths, rows, sizes[:, 1] + _LABEL_DEPTH + sizes[:, 2] * 0.8)
    middles, fronts = (np.cumsum(widths) - widths / 2)[columns], (depths.sum() - np.cumsum(depths))[rows]
    for obj, (low, high), middle, front in zip(objects, bounds, middles, fronts, strict=True):
        centre = (low[0] + high[0]) / 2
        obj.location = (middle - centre, front + _LABEL_DEPTH - low[1], max(-low[2], 0))
        _label(obj).location = (centre, low[1] - _LETTER_SIZE / 2, 0.002 - obj.location.z)


def _label(obj: Any) -> bpy.types.Object:
    text: Any = bpy.data.curves.new(f"{obj.name} label", "FONT")
    text.align_x, text.align_y, text.size, text.resolution_u = "CENTER", "TOP", _LETTER_SIZE, 2
    text.body = _wrapped(obj[TARGET])
    text.materials.append(_label_material())
    label = bpy.data.objects.new(text.name, text)
    label[_LABEL] = True
    label.parent, label.hide_select, label.visible_shadow = obj, True, False
    obj.users_collection[0].objects.link(label)
    return label


def _wrapped(name: str) -> str:
    lines = [""]
    for word in re.split(r"(?<=[-:/])", name):
        if lines[-1] and len(lines[-1] + word) > _LINE_LETTERS:
            lines.append("")
        lines[-1] += word
    return "\n".join(lines)


def _label_material() -> bpy.types.Material:
    material = next((material for material in bpy.data.materials if material.get(_LABEL)), None)
    if material is None:
        material = bpy.data.materials.new("VSRTX label")
        material[_LABEL] = True
    return material
