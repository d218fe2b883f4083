"""One texture as the checks see it, whether it comes from a pack's files or from an edit."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...authoring.texels.picture import Grey, Mask
from ...contract.fallback import class_of
from ...contract.maps import MapKind, TexelKind, texel_kinds
from ...contract.material import Material
from ...contract.scalars import MaterialClass, Scalars
from ...game.formats.png import Pixels
from ...game.usage import Use
from ...problems import Problem, Severity

TEXELS_PER_PROBLEM = 16_384  # no more are listed, though the message counts them all
TEXELS_PER_RUN = 250_000


@dataclass(eq=False)
class CheckedTexture:
    material: Material  # resolved. Not `found` when the mod with its picture is not loaded
    files: dict[MapKind, str]  # what the pack itself supplies
    scalars: Scalars  # likewise
    rule_file: str
    find_uses: Callable[[], list[Use]]
    original: Pixels | None = None  # the picture that the pack's base replaces
    owns_colour: bool = False  # whether the base's values are this artist's choice
    stale_bake: bool | None = None  # None where only the map itself can tell
    draft: bool = False
    holes_unseen: bool = False  # its absent picture is known to have transparent texels

    @cached_property
    def uses(self) -> list[Use]:
        """Slow on a large game, so checks ask last."""
        return self.find_uses()

    def own(self, kind: MapKind) -> Pixels | None:
        return self.material.map(kind) if kind in self.files else None

    @cached_property
    def classes(self) -> set[MaterialClass]:
        if "class" in self.material.scalars or not self.uses:
            return {class_of(self.material, None)}
        return {class_of(self.material, use.surface.render_pass) for use in self.uses}

    @cached_property
    def is_solid(self) -> bool:
        return bool(self.material.base[..., 3].min() == 255)

    @cached_property
    def kinds(self) -> Grey:
        if self.is_solid:
            return np.full(self.material.base.shape[:2], TexelKind.OPAQUE, np.uint8)
        return texel_kinds(self.material.base, self.material.m, "glass" if "glass" in self.classes else "cutout")

    @cached_property
    def opaque(self) -> Mask:
        opaque: Mask = self.kinds == TexelKind.OPAQUE.value
        return opaque

    def problem(
        self, code: str, about: MapKind | None, message: str, texels: Mask | None = None, severity: Severity = "warning"
    ) -> Problem:
        """`about` names the map at fault, or None for the rule."""
        file = self.files.get(about, self.rule_file) if about else self.rule_file
        rows, columns = (
            ((), ()) if texels is None else (axis[:TEXELS_PER_PROBLEM].tolist() for axis in texels.nonzero())
        )
        return Problem(severity, code, file, message, self.material.name, tuple(map(_texel, columns, rows)))


@functools.lru_cache(maxsize=4 * TEXELS_PER_PROBLEM)
def _texel(column: int, row: int) -> tuple[int, int]:
    """Shared between problems, which makes a long list of them an eighth of the size."""
    return column, row


class TexelBudget:
    """Keeps memory flat when thousands of textures share a fault: the later problems come without their texels."""

    def __init__(self) -> None:
        self._left = TEXELS_PER_RUN

    def spend(self, problems: Iterable[Problem]) -> Iterator[Problem]:
        for problem in problems:
            self._left -= len(problem.texels)
            yield problem if self._left >= 0 else replace(problem, texels=())


def texel_count(mask: Mask) -> str:
    count = np.count_nonzero(mask)
    return "1 texel" if count == 1 else f"{count} texels"
