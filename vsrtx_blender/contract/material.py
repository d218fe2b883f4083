"""A texture's resolved material, and an artist's changes to it."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..game.formats.png import Pixels, fingerprint
from ..problems import Problem
from .maps import MAP_KINDS, MapKind
from .scalars import Scalars, merged

EDITED = "your edit"


@dataclass(frozen=True, eq=False)
class Material:
    """Holds only what files and edits give. What falls back does so per face, in `shade`."""

    name: str
    base: Pixels
    n: Pixels | None = None
    m: Pixels | None = None
    scalars: Scalars = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)  # map kind or field -> where it came from
    dropped: tuple[str, ...] = ()  # each map or rule that does not apply, and why
    problems: tuple[Problem, ...] = ()
    mods: dict[str, str] = field(default_factory=dict)  # map kind or field -> the mod that gave it
    is_repaint: bool = False  # its picture is one that a pack of ours put over the original

    @property
    def found(self) -> bool:
        """False for the checker that stands in for a missing or unreadable picture."""
        return "base" in self.sources

    @property
    def has_maps(self) -> bool:
        return self.n is not None or self.m is not None

    def map(self, kind: MapKind) -> Pixels | None:
        return {"base": self.base, "n": self.n, "m": self.m}[kind]


@dataclass(frozen=True, eq=False)
class Edit:
    """Only what the artist changed on one plain texture."""

    texture: str
    picture: str  # fingerprint of the base picture that it was made for
    maps: dict[MapKind, Pixels] = field(default_factory=dict)
    scalars: Scalars = field(default_factory=dict)  # None takes a field away, which only a changed base can export


def edited(source: Material, edit: Edit) -> Material:
    """The material that `source` becomes once a pack holding `edit` loads after it."""
    maps = {kind: edit.maps.get(kind, source.map(kind)) for kind in MAP_KINDS}
    base = edit.maps.get("base", source.base)
    problems = source.problems
    if any(pixels is not None and pixels.shape != base.shape for pixels in maps.values()):
        message = "changed size since you edited it, so your edit is kept but not shown. Load the old picture."
        return replace(source, problems=(*problems, Problem("error", "resized", source.name, message, source.name)))
    if edit.picture != fingerprint(source.base) and not np.array_equal(edit.maps.get("base", ()), source.base):
        message = "was repainted since you edited it. Check that your maps still fit the picture."
        problems += (Problem("warning", "repainted", source.name, message, source.name),)
    scalars = {name: value for name, value in merged(source.scalars, edit.scalars).items() if value is not None}
    sources = source.sources | dict.fromkeys([*edit.maps, *edit.scalars], EDITED)
    sources = {name: origin for name, origin in sources.items() if name in scalars or name in MAP_KINDS}
    return Material(source.name, base, maps["n"], maps["m"], scalars, sources, source.dropped, problems)
