"""Joins labelled quads into one model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...problems import Problem, unique
from .model import Model, Quads, RenderPass, Skeleton, Surface
from .shape_files import FaceLabel

Dresser = Callable[[FaceLabel], Surface]


class Assembly:
    def __init__(self) -> None:
        self.skeleton: Skeleton | None = None
        self._parts: list[Quads] = []
        self._surfaces: dict[Surface, int] = {}
        self._element_names: list[str] = []

    @property
    def is_empty(self) -> bool:
        return not self._parts

    def add(self, quads: Quads, labels: Sequence[FaceLabel], names: Sequence[str], dress: Dresser) -> None:
        """Only labels that are drawn get a surface, and faces of the Meta pass are left out."""
        indices = np.full(len(labels), -1, np.int32)
        for label in np.flatnonzero(np.bincount(quads.surface)).tolist():
            surface = dress(labels[label])
            if surface.render_pass is not RenderPass.META:
                indices[label] = self._surfaces.setdefault(surface, len(self._surfaces))
        quads = replace(quads, surface=indices[quads.surface], element=quads.element + len(self._element_names))
        self._parts.append(quads if (quads.surface >= 0).all() else quads[quads.surface >= 0])
        self._element_names += names

    def model(self, name: str, problems: Iterable[Problem]) -> Model:
        quads = Quads.joined(self._parts)
        return Model(
            name, quads, tuple(self._surfaces), tuple(self._element_names), tuple(unique(problems)), self.skeleton
        )
