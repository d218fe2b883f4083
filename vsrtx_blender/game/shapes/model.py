"""What the game draws for a target: quads, and the labels that decide each one's material."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...problems import Problem
from ..formats.textures import Composite
from .elements import Elements

SIDES = ("north", "east", "south", "west", "up", "down")
# Texture codes that stand for several sides, strongest first.
SIDE_GROUPS = {
    "sides": SIDES,
    "horizontals": SIDES[:4],
    "verticals": SIDES[4:],
    "westeast": ("west", "east"),
    "northsouth": ("north", "south"),
}


class RenderPass(IntEnum):
    OPAQUE = 0
    OPAQUE_NO_CULL = 1
    BLEND_NO_CULL = 2
    TRANSPARENT = 3
    LIQUID = 4
    TOP_SOIL = 5
    META = 6
    OPAQUE_WATER_PLANT = 7
    DECOR = 8


class Gloss(IntEnum):
    """A face's reflectiveMode."""

    NONE = 0
    WEAK = 1
    MEDIUM = 2
    STRONG = 3
    SPARKLY = 4
    MILD = 5


@dataclass(frozen=True)
class ColourMap:
    code: str
    texture: str
    padding: int = 0
    tropical: bool = False


@dataclass(frozen=True)
class Owner:
    """The block, item or entity that draws a face; for a bare shape or texture, the target."""

    code: str = ""
    light_hsv: tuple[int, int, int] | None = None
    material_overrides: str = ""  # attributes.vsrtxMaterial as JSON text, which keeps this hashable


@dataclass(frozen=True)
class Surface:
    """Everything about a face but its place."""

    texture: Composite
    code: str = ""  # the texture code, without '#'
    owner: Owner = Owner()
    render_pass: RenderPass | None = None  # None where no pass applies: bare shapes, items and entities
    glow: int = 0
    gloss: Gloss = Gloss.NONE
    climate: ColourMap | None = None
    season: ColourMap | None = None
    grass: Composite | None = None  # TopSoil's double-width second texture
    grass_half: int = 0  # 0 on the sides, 1 on top
    paired: bool = False  # one of two back-to-back faces that stand for a single sheet


@dataclass(frozen=True)
class Quads:
    """Parallel arrays, one row a face, in game axes and metres."""

    positions: NDArray[np.float32]  # n x 4 x 3, counter-clockwise from outside
    uvs: NDArray[np.float32]  # n x 4 x 2, 0-1 over the picture, v downwards
    surface: NDArray[np.int32]  # into Model.surfaces
    element: NDArray[np.int32]  # into Model.element_names
    side: NDArray[np.int8]  # into SIDES, before any rotation
    shaded: NDArray[np.bool_]  # the element's `shade`, which culling looks at
    anchored: NDArray[np.bool_]  # the element's `disableRandomDrawOffset`
    z_offset: NDArray[np.int8]
    wind: NDArray[np.int8]  # n x 4 wind modes, 0 for none
    cell: NDArray[np.int16]  # n x 3, the block position within a build

    @classmethod
    def of(cls, positions: Any, uvs: Any, **columns: Any) -> "Quads":
        """Columns broadcast, and those left out take their neutral value."""
        corners = np.asarray(positions, np.float32).reshape(-1, 4, 3)

        def column(name: str, dtype: type, *shape: int, default: int = 0) -> Any:
            return np.full((len(corners), *shape), columns.get(name, default), dtype)

        return cls(
            corners,
            np.asarray(uvs, np.float32).reshape(-1, 4, 2),
            surface=column("surface", np.int32),
            element=column("element", np.int32),
            side=column("side", np.int8),
            shaded=column("shaded", np.bool_, default=1),
            anchored=column("anchored", np.bool_),
            z_offset=column("z_offset", np.int8),
            wind=column("wind", np.int8, 4),
            cell=column("cell", np.int16, 3),
        )

    @classmethod
    def joined(cls, parts: Sequence["Quads"]) -> "Quads":
        if not parts:
            return cls.of([], [])
        return cls(*(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(cls)))

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: Any) -> "Quads":
        return Quads(*(getattr(self, column.name)[rows] for column in fields(self)))

    def transformed(self, matrix: NDArray[np.float64]) -> "Quads":
        return replace(self, positions=(self.positions @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32))


@dataclass(frozen=True, eq=False)
class Skeleton:
    """What an armature needs. `Quads.element` indexes `elements`; faces past their end never move."""

    elements: Elements
    animations: tuple[dict[str, Any], ...]  # as the shape file has them
    matrix: NDArray[np.float64]  # from the shape's space to the model's


@dataclass(frozen=True)
class Model:
    name: str
    quads: Quads
    surfaces: tuple[Surface, ...]
    element_names: tuple[str, ...]
    problems: tuple[Problem, ...] = field(default=(), repr=False)
    skeleton: Skeleton | None = field(default=None, repr=False)
    faces_south: bool = False  # whether its front is there, away from where a stage's camera usually stands
