"""Eight copies around a block, to show how it repeats. They mix its alternates and turns as the game does."""

import itertools
import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ..game.builds.variety import TURNS, varied
from ..game.mods.assets import Assets
from ..game.targets import variant_of
from ..game.types.blocks import Block
from . import meshes
from .loading import CHOICES, TARGET, load

_PATTERN, _COPY = "vsrtx_tiled", "vsrtx_tile"
_CELLS = {  # in the game's axes, the block's own first
    "WALL": [(x, y, 0) for y, x in itertools.product((0, 1, 2), (0, -1, 1))],
    "FLOOR": [(x, 0, z) for z, x in itertools.product((0, -1, 1), repeat=2)],
}
_GAP = 2e-4  # metres; solid glass renders black where faces coincide
_PLACES_TRIED = 256
_MIDDLE = Matrix.Translation((0.5, -0.5, 0))


def original(obj: Any) -> Any:
    return obj.parent if _COPY in obj and obj.parent else obj


def pattern_of(obj: Any) -> str:
    """Copies that were only on the stage are not saved once another block has taken their place."""
    block = original(obj)
    return str(block[_PATTERN]) if _PATTERN in block and copies_of(block) else "ALONE"


def copies_of(block: Any) -> list[Any]:
    return [child for child in block.children if _COPY in child]


def tile(block: Any, pattern: str, assets: Assets) -> list[Any]:
    """`pattern` is ALONE, WALL or FLOOR. Returns the copies, in no scene yet, which replace any earlier ones."""
    remove_with_meshes(copies_of(block))
    block[_PATTERN] = pattern
    if pattern not in _CELLS:
        return []
    cells, choices = np.array(_CELLS[pattern]), dict(block.get(CHOICES, {}))
    variant = variant_of(assets, block.get(TARGET, ""))
    kind = Block(assets, variant) if variant and variant.kind == "block" else None
    own = choices.get("alternate", 0) % (kind.alternates if kind else 1)
    step = np.maximum(np.round(np.ptp(np.array(block.bound_box), axis=0)), 1) + _GAP
    shapes, copies = {own: block.data}, []
    for cell, alternate, turn in list(zip(cells, *_most_varied(kind, cells, own), strict=True))[1:]:
        if alternate not in shapes:
            choices["alternate"] = alternate
            (loaded,) = load(assets, block[TARGET], **choices).objects
            shapes[alternate] = loaded.data
            bpy.data.objects.remove(loaded)
        copy: Any = bpy.data.objects.new(f"{block.name} tile", shapes[alternate])
        turned = _MIDDLE @ Matrix.Rotation(math.radians(TURNS[turn]), 4, "Z") @ _MIDDLE.inverted()
        copy.matrix_basis = Matrix.Translation((meshes.to_blender(cell) * step).tolist()) @ turned
        copy.parent, copy[_COPY] = block, True
        copies.append(copy)
    return copies


def remove_with_meshes(objects: list[Any]) -> None:
    shapes = {obj.data for obj in objects if obj.data}
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([shape for shape in shapes if not shape.users])


def _most_varied(kind: Block | None, cells: NDArray[Any], own: int) -> tuple[list[int], list[int]]:
    """Of the places in the world where the first cell shows the alternate `own`, the one that shows most others."""
    places = (np.arange(_PLACES_TRIED)[:, None, None] * (3, 0, 0) + cells).reshape(-1, 3)
    found = varied([kind], np.zeros(len(places), np.intp), places)
    alternates, turns = (values.reshape(_PLACES_TRIED, -1).tolist() for values in found)
    best = max(range(_PLACES_TRIED), key=lambda place: (alternates[place][0] == own, len(set(alternates[place]))))
    return alternates[best], turns[best]
