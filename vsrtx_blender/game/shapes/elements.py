"""A shape's tree of boxes, as parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .matrices import Matrix, rotation, scaling, translation


@dataclass(frozen=True, eq=False)
class Tree:
    """Parents come before their children."""

    names: tuple[str, ...]
    parents: NDArray[np.int32]  # -1 for a root
    step_parents: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)


@dataclass(frozen=True, eq=False)
class Elements(Tree):
    """Lengths are metres, in the parent's frame."""

    start: NDArray[np.float64]  # `from`
    end: NDArray[np.float64]  # `to`
    origin: NDArray[np.float64]
    rotation: NDArray[np.float64]  # degrees
    scale: NDArray[np.float64]

    @cached_property
    def rest(self) -> Matrix:
        """Each element's frame in the shape's space; its box runs from 0 to `end - start` there."""
        world = translation(self.origin) @ rotation(self.rotation) @ scaling(self.scale)
        world = world @ translation(self.start - self.origin)
        ancestors = self.parents.copy()
        # Each round doubles the run of ancestors that a matrix covers.
        while (rows := np.flatnonzero(ancestors >= 0)).size:
            world[rows] = world[ancestors[rows]] @ world[rows]
            ancestors[rows] = ancestors[ancestors[rows]]
        return world

    def with_guest(self, guest: "Elements", carriers: NDArray[np.int32]) -> "Elements":
        """Appends another tree, where `carriers` has the element of this one that each of its own hangs under."""
        parents = np.where(guest.parents < 0, carriers, guest.parents + len(self)).astype(np.int32)
        joined = Elements(
            self.names + guest.names,
            np.concatenate([self.parents, parents]),
            self.step_parents + guest.step_parents,
            np.concatenate([self.start, guest.start]),
            np.concatenate([self.end, guest.end]),
            np.concatenate([self.origin, guest.origin]),
            np.concatenate([self.rotation, guest.rotation]),
            np.concatenate([self.scale, guest.scale]),
        )
        frames = np.where(carriers[:, None, None] >= 0, self.rest[carriers], np.eye(4)) if len(self) else np.eye(4)
        vars(joined)["rest"] = np.concatenate([self.rest, frames @ guest.rest])  # as the property would, but sooner
        return joined


class ElementFilter(NamedTuple):
    """A composite shape's quantityElements, selectiveElements and ignoreElements."""

    quantity: int = 0
    selective: tuple[str, ...] | None = None
    ignored: tuple[str, ...] | None = None

    def kept(self, elements: Tree) -> NDArray[np.bool_]:
        kept = np.ones(len(elements), np.bool_)
        if self.selective is not None or self.ignored is not None:
            for_children: dict[int, Sequence[str] | None] = {-1: self.selective}
            for index, (name, parent) in enumerate(zip(elements.names, elements.parents.tolist(), strict=True)):
                if parent in for_children and not self._ignores(name, parent):
                    wanted = for_children[parent]
                    if wanted is None:
                        for_children[index] = None
                    elif (below := _select(name, wanted)) is not None:
                        for_children[index] = below
                kept[index] = index in for_children
        return kept & (np.cumsum(kept) <= self.quantity) if self.quantity > 0 else kept

    def _ignores(self, name: str, parent: int) -> bool:
        applies = parent < 0 or self.selective is None
        return applies and _select(name, self.ignored or ()) is not None


EVERY_ELEMENT = ElementFilter()


def _select(name: str, entries: Sequence[str]) -> list[str] | None:
    """The entries that apply to an element's children, or None if no entry matches it."""
    for entry in entries:
        if entry == name:
            return []
        if entry == f"{name}/*" or (entry.endswith("*") and name.startswith(entry[:-1])):
            return ["*"]
        if entry.startswith(f"{name}/"):
            return [other.removeprefix(f"{name}/") for other in entries if other.startswith(f"{name}/")]
    return None
