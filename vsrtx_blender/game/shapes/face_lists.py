"""Which faces a shape draws, without their geometry. Finding a texture's users reads every shape this way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from .elements import Tree
from .model import Quads
from .shape_files import FaceLabel, Shape

_NO_TREE = Tree((), np.zeros(0, np.int32), ())


@dataclass(frozen=True, eq=False)
class FaceList:
    file: str
    domain: str
    textures: dict[str, str]  # code -> path, as written
    labels: tuple[FaceLabel, ...]  # only those that are drawn
    uvs: Callable[[FaceLabel], NDArray[np.float32]]  # faces x 4 x 2
    tree: Tree = _NO_TREE  # only that of a file has these two
    elements: Mapping[FaceLabel, NDArray[np.int32]] = field(default_factory=dict)  # of each face

    def of_elements(self, kept: NDArray[np.bool_]) -> "FaceList":
        if kept.all():
            return self
        elements = {label: rest for label, owners in self.elements.items() if len(rest := owners[kept[owners]])}
        uvs = cache(lambda label: self.uvs(label)[kept[self.elements[label]]])
        return replace(self, labels=tuple(elements), uvs=uvs, elements=elements)


def face_list_of(shape: Shape, quads: Quads) -> FaceList:
    rows: dict[FaceLabel, NDArray[np.bool_]] = {}
    for index in dict.fromkeys(quads.surface.tolist()):
        rows[shape.labels[index]] = (quads.surface == index) | rows.get(shape.labels[index], False)
    elements = {label: quads.element[chosen] for label, chosen in rows.items()}
    uvs = cache(lambda label: quads.uvs[rows[label]])
    return FaceList(shape.file, shape.domain, shape.textures, tuple(rows), uvs, shape.elements, elements)
