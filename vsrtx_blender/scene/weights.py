"""Carries a rigged mesh's vertex groups across a refill. Each element moves as one, so they go by element."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from . import meshes


@dataclass(frozen=True)
class Weights:
    owner: Any  # an object, through which alone Python reaches the groups
    names: list[str]
    of_element: dict[int, tuple[tuple[int, float], ...]]  # groups and weights

    def restore(self) -> None:
        if self.owner is None:
            return
        groups = [self.owner.vertex_groups.get(name) or self.owner.vertex_groups.new(name=name) for name in self.names]
        elements = _elements(self.owner.data)
        for element, weights in self.of_element.items():
            for group, weight in weights:
                groups[group].add(np.flatnonzero(elements == element).tolist(), weight, "REPLACE")


def weights_of(mesh: Any) -> Weights | None:
    """None where the user has painted weights of their own."""
    owner = next((obj for obj in bpy.data.objects if obj.data == mesh and obj.vertex_groups), None)
    if owner is None:
        return Weights(None, [], {})
    held = (tuple((each.group, each.weight) for each in vertex.groups) for vertex in mesh.vertices)
    pairs = set(zip(_elements(mesh).tolist(), held, strict=True))
    return Weights(owner, list(owner.vertex_groups.keys()), dict(pairs)) if len(dict(pairs)) == len(pairs) else None


def _elements(mesh: Any) -> Any:
    return np.repeat(meshes.read(mesh, meshes.ELEMENT, np.int32), 4)
