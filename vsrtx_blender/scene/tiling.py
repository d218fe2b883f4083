"""Eight linked copies around a block, to show how its texture repeats."""

import itertools
from typing import Any

import bpy
import numpy as np

_PATTERN, _COPY = "vsrtx_tiled", "vsrtx_tile"
_AXES = {"WALL": [0, 2], "FLOOR": [0, 1]}
_GAP = 2e-4  # metres; solid glass renders black where faces coincide


def original(obj: Any) -> Any:
    return obj.parent if _COPY in obj and obj.parent else obj


def pattern_of(obj: Any) -> str:
    """Copies that were only on the stage are not saved once another block has taken their place."""
    block = original(obj)
    return str(block[_PATTERN]) if _PATTERN in block and copies_of(block) else "ALONE"


def copies_of(block: Any) -> list[Any]:
    return [child for child in block.children if _COPY in child]


def tile(block: Any, pattern: str) -> list[Any]:
    """`pattern` is ALONE, WALL or FLOOR. Returns the copies, in no scene yet, which replace any earlier ones."""
    bpy.data.batch_remove(copies_of(block))
    block[_PATTERN] = pattern
    if pattern not in _AXES:
        return []
    step = np.maximum(np.round(np.ptp(np.array(block.bound_box), axis=0)), 1) + _GAP
    copies = []
    for across, along in itertools.product((-1, 0, 1), (0, 1, 2) if pattern == "WALL" else (-1, 0, 1)):
        if across or along:
            cell = np.zeros(3)
            cell[_AXES[pattern]] = across, along
            copy: Any = bpy.data.objects.new(f"{block.name} tile", block.data)
            copy.parent, copy.location, copy[_COPY] = block, cell * step, True
            copies.append(copy)
    return copies
