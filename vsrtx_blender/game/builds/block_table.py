"""The kinds of block in one build, and the surfaces and problems that they bring to its model."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...problems import Problem, VsrtxError, unique
from ..formats.locations import GAME, path_of, qualified
from ..formats.ragged import distinct
from ..mods.assets import Assets
from ..shapes.matrices import Matrix
from ..shapes.model import Model, Quads, RenderPass, Surface
from ..shapes.primitives import cube_quads
from ..shapes.spacing import separated
from ..types.block_class import BlockClass
from ..types.blocks import SHAPED, Block, CullMode, DrawType, find_block
from ..types.states import State
from ..types.texture_codes import UNKNOWN
from ..types.type_models import class_of, model_of, pieces_of
from .culling import CullFacts

BUILD_KINDS = 30_000

AIR = 0
PLACEHOLDER = Surface(UNKNOWN, "unknown", render_pass=RenderPass.OPAQUE)

_CHISELLED = ("chiseledblock", "microblock")
_MOST_LISTED = 12
_ALL_SIDES = (True,) * 6


@dataclass(frozen=True)
class Kind:
    code: str
    block: Block | None  # None where no loaded mod defines it

    @property
    def is_chiselled(self) -> bool:
        """Known by its code, so that its form shows even with no game loaded."""
        return path_of(self.code).partition("-")[0] in _CHISELLED

    @cached_property
    def block_class(self) -> BlockClass | None:
        return class_of(self.block) if self.block else None

    @property
    def is_shaped(self) -> bool:
        """Whether its faces can lie anywhere, and not only on the sides of its cell."""
        return self.draw_type in SHAPED or type(self.block_class) not in (BlockClass, type(None))

    @property
    def draw_type(self) -> DrawType:
        return self.block.draw_type if self.block else DrawType.CUBE

    @property
    def cull_facts(self) -> CullFacts:
        if self.is_chiselled:
            return CullFacts(self.code, CullMode.DEFAULT, material="chiselled", is_shape=True)
        if (block := self.block) is None:
            return CullFacts(self.code, CullMode.DEFAULT, _ALL_SIDES, _ALL_SIDES, "unknown")
        is_shape = block.draw_type in (DrawType.JSON, DrawType.JSON_AND_SNOW_LAYER)
        snow = block.fields.integer("snowLevel", block.draw_type if block.draw_type < DrawType.JSON else 1)
        snow *= block.material == "snow"
        return CullFacts(
            self.code, block.cull_mode, block.side_opaque, block.side_solid, block.material, is_shape, snow
        )


class BlockTable:
    """A kind's number is also its element in the model, which so names every face's block."""

    def __init__(self, assets: Assets, codes: Mapping[int, str], file: str) -> None:
        self.assets = assets
        self.kinds = [Kind("game:air", None)]
        self._codes = codes
        self._file = file
        self._numbers = {"game:air": AIR}
        self._surfaces: dict[Surface, int] = {}
        self._unmoved: dict[tuple[int, int, str], tuple[Quads, Matrix, list[str]]] = {}
        self._problems: list[Problem] = []
        self._of_blocks: dict[Problem, None] = {}
        self.left_out: Counter[tuple[str, str]] = Counter()  # blocks, by code and what they lack
        self.incomplete = 0  # blocks that lack anything

    @property
    def surfaces(self) -> list[Surface]:
        return list(self._surfaces)

    def code_of(self, block_id: int) -> str:
        return self._codes.get(block_id, f"id {block_id}" if block_id else "air")

    def kinds_of(self, ids: NDArray[np.intp]) -> NDArray[np.intp]:
        used, which = distinct(ids)
        return np.array([self.kind(self.code_of(number)) for number in used.tolist()], np.intp)[which]

    def kind(self, code: str) -> int:
        """World generation's markers count as air, since players never see them."""
        code = qualified(code, GAME)
        if code not in self._numbers:
            if path_of(code).startswith("meta-"):
                return AIR
            if len(self.kinds) > BUILD_KINDS:
                message = f"has more than the limit of {BUILD_KINDS:,} kinds of block. Export a smaller part of it."
                raise VsrtxError(message, code="too-large")
            self._numbers[code] = len(self.kinds)
            self.kinds.append(Kind(code, find_block(self.assets, code)))
        return self._numbers[code]

    def cull_facts(self) -> list[CullFacts]:
        return [CullFacts(), *(kind.cull_facts for kind in self.kinds[1:])]

    def surface(self, surface: Surface) -> int:
        return self._surfaces.setdefault(surface, len(self._surfaces))

    def quads(self, kind: int, state: State) -> Quads:
        """One block in the unit cell. A ruin has the same clutter at many angles, so that is built only once."""
        found = self.kinds[kind].block_class
        if not (found and found.placed_by):
            return self._built(kind, state)
        pieces = pieces_of(found, trial := replace(state, left_out=[]))
        if trial.left_out or not pieces or pieces[0].matrix is None:
            return self._built(kind, state)
        values = {key: value for key, value in state.values.items() if key not in found.placed_by}
        if (key := (kind, state.alternate, repr(values))) not in self._unmoved:
            unmoved = replace(state, values=values, left_out=[])
            start = pieces_of(found, unmoved)[0].matrix
            back = np.eye(4) if start is None else np.linalg.inv(start)
            self._unmoved[key] = self._built(kind, unmoved), back, unmoved.left_out
        quads, back, left_out = self._unmoved[key]
        state.left_out.extend(left_out)
        return quads.transformed(pieces[0].matrix @ back)

    def _built(self, kind: int, state: State) -> Quads:
        """Its faces are parted here, where float precision is best and it is done once."""
        found = self.kinds[kind].block_class
        model = model_of(found, state) if found else Model("", cube_quads(), (PLACEHOLDER,), ())
        self._of_blocks.update(dict.fromkeys(model.problems))
        if self.kinds[kind].is_shaped:
            model = separated(model)
        surfaces = np.array([self.surface(surface) for surface in model.surfaces], np.int32)
        elements = np.full(len(model.quads), kind, np.int32)
        return replace(model.quads, surface=surfaces[model.quads.surface], element=elements)

    def warn(self, code: str, message: str) -> None:
        self._problems.append(Problem("warning", code, self._file, message))

    def model(self, name: str, quads: Quads) -> Model:
        used, surface = distinct(quads.surface)
        surfaces = self.surfaces
        self._report_unknown()
        self._report_left_out()
        of_blocks = [problem for kind in self.kinds if kind.block for problem in kind.block.problems]
        return Model(
            name,
            replace(quads, surface=surface.astype(np.int32)),
            tuple(surfaces[index] for index in used.tolist()),
            tuple(kind.code for kind in self.kinds),
            tuple(unique([*self._problems, *self._of_blocks, *of_blocks])),
        )

    def _report_unknown(self) -> None:
        if codes := sorted(kind.code for kind in self.kinds[1:] if not kind.block and not kind.is_chiselled):
            fix = "Load the mods that have them" if self.assets.has_game else "Load the game and its mods"
            message = f"holds blocks that are not loaded, drawn as placeholders. {fix}: {', '.join(codes)}."
            self.warn("unknown-blocks", message)

    def _report_left_out(self) -> None:
        if self.incomplete:
            listed = [f"{count:,} x {code} without {what}" for (code, what), count in self.left_out.most_common()]
            more = f"; and {len(listed) - _MOST_LISTED:,} more" if len(listed) > _MOST_LISTED else ""
            message = f"has {self.incomplete:,} block(s) that differ from the game: {'; '.join(listed[:_MOST_LISTED])}"
            self.warn("not-drawn", f"{message}{more}.")
