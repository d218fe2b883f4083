"""Shapes that hang on another by stepParentName: clothes and hair on a body, overlays on an entity."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..formats.fields import Context
from ..formats.locations import qualified
from ..mods.assets import Assets
from ..shapes.elements import EVERY_ELEMENT, Tree
from ..shapes.face_lists import FaceList, face_list_of
from ..shapes.model import Quads
from ..shapes.shape_files import FaceLabel, Shape
from .composite_shapes import CompositeShape, face_list_or_none, filtered_quads, shape_or_none


class Inset(NamedTuple):
    """A small picture that the game pastes into a large one. Here the faces that lie in its box wear it."""

    code: str
    into: str  # the large one's code
    box: Any  # start and size, 0-1 over the large one

    def moved(self, uvs: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """The UVs over the small picture, and which faces lie inside it."""
        moved = ((uvs - self.box[0]) / self.box[1]).astype(np.float32)
        return moved, (np.abs(moved - 0.5) < 0.51).all(axis=(1, 2))


@dataclass(frozen=True, eq=False)
class Outfit:
    """`face_list` gives the faces of `shape` without building it. Both give None if the body is missing."""

    body: CompositeShape  # its filter applies to the whole
    guests: tuple[CompositeShape, ...]
    shows: Callable[[str], bool] | None = None  # which of the body's codes are drawn; it then has no textures
    insets: tuple[Inset, ...] = ()
    prefixes: tuple[str, ...] = ()  # for the texture codes of the first guests, which keeps them apart

    def shape(self, assets: Assets, context: Context) -> Shape | None:
        if (shape := shape_or_none(assets, self.body, context)) is None:
            return None
        if self.shows:
            shown = np.array([self.shows(label.code) for label in shape.labels], np.bool_)
            shape = replace(shape, textures={}, quads=shape.quads[shown[shape.quads.surface]])
        for composite, prefix in zip(self.guests, chain(self.prefixes, repeat("")), strict=False):
            if guest := shape_or_none(assets, composite, context):
                guest = replace(guest, labels=tuple(_prefixed(prefix, label) for label in guest.labels))
                shape = attached(shape, guest, context)
        shape = replace(shape, quads=filtered_quads(shape, self.body.filter))
        for inset in self.insets:
            quads, (uvs, inside) = shape.quads, inset.moved(shape.quads.uvs)
            inside &= np.array([label.code == inset.into for label in shape.labels], np.bool_)[quads.surface]
            surface = np.where(inside, np.int32(len(shape.labels)), quads.surface)
            quads = replace(quads, uvs=np.where(inside[:, None, None], uvs, quads.uvs), surface=surface)
            shape = replace(shape, quads=quads, labels=(*shape.labels, FaceLabel(inset.code)))
        return shape

    def face_list(self, assets: Assets) -> FaceList | None:
        if self.guests and self.body.filter != EVERY_ELEMENT:  # It counts and names the elements of the joined tree.
            shape = self.shape(assets, Context())
            return face_list_of(shape, shape.quads) if shape else None
        if (body := face_list_or_none(assets, self.body)) is None:
            return None
        textures, names = {} if self.shows else body.textures, _indices(body.tree.names)
        shown = (label for label in body.labels if self.shows is None or self.shows(label.code))
        parts = {label: [partial(body.uvs, label)] for label in shown}
        for composite, prefix in zip(self.guests, chain(self.prefixes, repeat("")), strict=False):
            if guest := face_list_or_none(assets, composite.unfiltered):
                hanging = _hanging(guest, frozenset(names.keys() & map(str.lower, guest.tree.step_parents)))
                for label in hanging.labels:
                    parts.setdefault(_prefixed(prefix, label), []).append(partial(hanging.uvs, label))
                textures, names = _joined_textures(textures, guest), _indices(guest.tree.names) | names
        cut: dict[FaceLabel, NDArray[np.float32]] = {}

        def joined(label: FaceLabel) -> NDArray[np.float32]:
            return cut[label] if label in cut else np.concatenate([uvs() for uvs in parts[label]])

        for inset in self.insets:
            for label in [label for label in parts if label.code == inset.into]:
                moved, inside = inset.moved(uvs := joined(label))
                own = FaceLabel(inset.code)
                cut[label], cut[own] = uvs[~inside], np.concatenate([cut.get(own, uvs[:0]), moved[inside]])
        labels = tuple(label for label in parts | cut if label not in cut or len(cut[label]))
        return FaceList(body.file, body.domain, textures, labels, cache(joined))


def attached(host: Shape, guest: Shape, context: Context) -> Shape:
    """Hangs the guest's elements on the host's, by stepParentName. Roots without one are not drawn."""
    hosts = _indices(host.elements.names)
    guest = _cut_loose(guest, hosts)
    carriers = _carriers(guest.elements, hosts)
    for root in np.flatnonzero((guest.elements.parents < 0) & (carriers < 0)):
        if name := guest.elements.step_parents[root]:
            context.warn("missing-step-parent", f"{guest.file} hangs on an element {name!r} that is not there.")
    quads = guest.quads[carriers[guest.quads.element] >= 0]
    quads = replace(
        quads,
        positions=_in_frames(quads, host.elements.rest[carriers[quads.element]]),
        surface=quads.surface + len(host.labels),
        element=quads.element + len(host.elements),
    )
    return replace(
        host,
        textures=_joined_textures(host.textures, guest),
        elements=host.elements.with_guest(guest.elements, carriers),
        quads=Quads.joined([host.quads, quads]),
        labels=host.labels + guest.labels,
    )


def _cut_loose(guest: Shape, hosts: dict[str, int]) -> Shape:
    """A child that names one of the hosts leaves its own parent, and so becomes a root."""
    own = guest.elements
    leaves = np.array([bool(step) and step.lower() in hosts for step in own.step_parents], np.bool_) & (
        own.parents >= 0
    )
    if not leaves.any():
        return guest
    elements = replace(own, parents=np.where(leaves, np.int32(-1), own.parents))
    frames = (elements.rest @ np.linalg.pinv(own.rest))[guest.quads.element]
    return replace(guest, elements=elements, quads=replace(guest.quads, positions=_in_frames(guest.quads, frames)))


def _in_frames(quads: Quads, frames: NDArray[np.float64]) -> NDArray[np.float32]:
    return (quads.positions @ frames[:, :3, :3].transpose(0, 2, 1) + frames[:, None, :3, 3]).astype(np.float32)


@lru_cache(256)  # A body's looks differ in one part each.
def _indices(names: tuple[str, ...]) -> dict[str, int]:
    """Of the first element of each name, in lower case."""
    return dict(zip(map(str.lower, reversed(names)), reversed(range(len(names))), strict=True))


def _carriers(guest: Tree, hosts: dict[str, int]) -> NDArray[np.int32]:
    """For each of the guest's elements, the host's element that it hangs on, or -1."""
    carriers: list[int] = []
    for parent, step in zip(guest.parents.tolist(), guest.step_parents, strict=True):
        above = carriers[parent] if parent >= 0 else -1
        carriers.append(hosts.get(step.lower(), above) if step else above)
    return np.array(carriers, np.int32)


@lru_cache(256)
def _hanging(guest: FaceList, hosts: frozenset[str]) -> FaceList:
    return guest.of_elements(_carriers(guest.tree, dict.fromkeys(hosts, 0)) >= 0)


def _prefixed(prefix: str, label: FaceLabel) -> FaceLabel:
    return label._replace(code=prefix + label.code) if prefix else label


def _joined_textures(host: dict[str, str], guest: Shape | FaceList) -> dict[str, str]:
    return {code: qualified(path, guest.domain) for code, path in guest.textures.items() if code not in host} | host
