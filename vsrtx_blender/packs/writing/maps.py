"""Decides which of one texture's PNGs a pack must hold, and whether those there now may be replaced."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...contract.maps import COMPANIONS, MapKind, map_pixels
from ...contract.material import Edit, Material
from ...game.formats import png
from ...game.formats.png import Pixels
from ...problems import Problem, VsrtxError
from ..storage.files import PackFiles
from ..storage.records import Record, digest, location_of, path_in_pack


@dataclass
class MapPlan:
    ours: dict[MapKind, bytes] = field(default_factory=dict)  # written by us, now or earlier
    foreign: dict[MapKind, bytes] = field(default_factory=dict)  # someone else's, which stay
    original: Pixels | None = None  # the other origin's picture, when the pack replaces it
    repaints: bool = False
    problems: list[Problem] = field(default_factory=list)


@dataclass
class MapPlanner:
    files: PackFiles
    source: Material
    edit: Edit
    target: Material
    old: Record
    present: dict[MapKind, bytes]
    inherited: Callable[[MapKind], Pixels | None]  # what would apply without the pack
    is_familiar: Callable[[MapKind, str], bool]  # false for a version that VSRTX wrote on another computer
    overwrite: bool

    def plan(self) -> MapPlan:
        plan = MapPlan()
        original = self.inherited("base")
        if original is not None:
            is_original = np.array_equal(original, self.target.base)
        else:  # its mod is not loaded, or the pack is that mod
            is_original = self.old.repaints and png.fingerprint(self.target.base) == self.old.picture
        plan.repaints = not is_original and (original is not None or self.old.repaints)
        plan.original = original if plan.repaints else None
        self._place(plan, "base", needed=not is_original)
        for kind in COMPANIONS:
            wanted = self.target.map(kind)
            self._place(plan, kind, wanted is not None and (plan.repaints or not _same(wanted, self.inherited(kind))))
        return plan

    def _place(self, plan: MapPlan, kind: MapKind, needed: bool) -> None:
        wanted, present = self.target.map(kind), self.present.get(kind)
        data = png.encode(wanted) if needed and wanted is not None else None
        if present is not None and not self._may_replace(kind, present, data):
            file = self.files.shown(path_in_pack(location_of(self.target.name, kind)))
            pixels = _decoded(present, kind)
            if _same(pixels, wanted):
                plan.foreign[kind] = present
                return
            if kind not in self.edit.maps:
                message = (
                    "was not loaded when you edited this texture, so it stays and applies. Open the pack to see it."
                )
                plan.problems.append(Problem("warning", "unseen-file", file, message, self.target.name))
                plan.foreign[kind] = present
                return
            if not (self.overwrite or _same(pixels, self.source.map(kind))):
                message = "was made or changed by someone else. Move it away, or export with Overwrite (--overwrite)."
                raise VsrtxError(message, file=file, code="changed-outside")
        if data is not None:
            plan.ours[kind] = data

    def _may_replace(self, kind: MapKind, present: bytes, data: bytes | None) -> bool:
        version = digest(present)
        if self.old.files.get(kind) != version:
            return self.overwrite and kind in self.old.files
        return self.overwrite or present == data or self.is_familiar(kind, version)


def _decoded(data: bytes, kind: MapKind) -> Pixels | None:
    try:
        return map_pixels(png.decode(data, ""), kind)
    except VsrtxError:
        return None


def _same(one: Pixels | None, other: Pixels | None) -> bool:
    return one is not None and other is not None and np.array_equal(one, other)
