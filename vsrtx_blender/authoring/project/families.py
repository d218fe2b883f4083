"""Which textures are siblings, by picture, name and alternates, and all of them grouped into families."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...game.formats.png import Pixels
from ...game.formats.textures import texture_at
from ...game.mods.assets import Assets
from ...game.types.appearance import Appearance
from ...game.types.catalogue import TYPE_FOLDERS, Catalogue
from ...game.types.drawn_items import readable_pixels
from ..texels.picture import Picture
from ..texels.picture_signatures import UNIT, Layout, layout_of

SLICE = 0.03  # seconds of work between yields

_TWIN, _SURE, _POSSIBLE = 0.97, 0.72, 0.5  # correlations
_SAME_OUTLINE, _NEAR_OUTLINE = 0.97, 0.7
_SAME_STYLE = 22
_CLEAR_CONTRAST = 10
_MOST_REMEMBERED = 256  # siblings of one texture; more would make memory grow as the square
_BATCH = 32  # pictures compared at once
_NOT_IN_THE_WORLD = ("gui/", "environment/", "hud/", "icons/", "particle/")


@dataclass(frozen=True)
class Sibling:
    texture: str
    same_layout: bool  # it can take `like`; any other takes only the steps
    doubtful: bool
    reason: str
    likeness: float = 0.0  # of the pictures, up to 1


@dataclass(frozen=True)
class Family:
    head: str
    members: tuple[Sibling, ...]  # the others, as siblings of the head. None is doubtful

    @property
    def textures(self) -> tuple[str, ...]:
        return (self.head, *(member.texture for member in self.members))


def takes_maps(texture: str) -> bool:
    path = texture.partition(":")[2]
    return not (path.startswith(_NOT_IN_THE_WORLD) or path.endswith(("_n", "_m")))


def find_families(
    assets: Assets,
    textures: Sequence[str] | None = None,
    heads: Container[str] = (),
    pixels_of: Callable[[str], Pixels | None] | None = None,
) -> Generator[float, None, "Families"]:
    """Yields the share done after each short slice of work, and returns the result.

    Those in `heads`, such as the textures that have been authored, lead their families.
    """
    if textures is None:
        pictures = (location for location in assets.under("textures/") if location.endswith(".png"))
        textures = list(filter(takes_maps, map(texture_at, pictures)))
    families = Families()

    def work() -> Iterator[float]:
        for done, texture in enumerate(textures):
            if (pixels := pixels_of(texture) if pixels_of else readable_pixels(assets, texture)) is not None:
                families.add(texture, pixels)
            yield 0.7 * done / len(textures)
        for alternates in _alternates(assets):
            families.add_alternates(alternates)
            yield 0.7
        yield from (0.7 + 0.3 * share for share in families.group(heads))

    yield from sliced(work())
    return families


def sliced(shares: Iterable[float]) -> Iterator[float]:
    """Passes one on only when a slice of time is up."""
    due = time.perf_counter() + SLICE
    for share in shares:
        if time.perf_counter() >= due:
            yield share
            due = time.perf_counter() + SLICE


class Families:
    def __init__(self) -> None:
        self.all: list[Family] = []  # largest first, once grouped. Each readable texture is in one
        self.layouts: dict[str, Layout] = {}
        self._family: dict[str, Family] = {}
        self._layout_heads: dict[str, str] = {}
        self._sized: dict[tuple[int, int], list[str]] = defaultdict(list)
        self._patterns: dict[tuple[int, int], NDArray[np.float32]] = {}
        self._near: dict[str, tuple[NDArray[np.intp], NDArray[np.float32]]] = {}  # places in `_sized`, and likeness
        self._swaps: dict[tuple[tuple[int, int], bytes], list[str]] = defaultdict(list)
        self._named: dict[str, list[str]] = defaultdict(list)
        self._alternates: dict[str, set[str]] = defaultdict(set)

    def add(self, texture: str, pixels: Pixels) -> None:
        self.layouts[texture] = layout = layout_of(Picture(pixels))
        self._sized[layout.shape].append(texture)
        self._patterns.pop(layout.shape, None)
        self._near.clear()
        if layout.palette_key:
            self._swaps[layout.shape, layout.palette_key].append(texture)
        for key in _name_keys(texture):
            self._named[key].append(texture)

    def add_alternates(self, textures: Collection[str]) -> None:
        for texture in textures:
            self._alternates[texture].update(textures)

    def family_of(self, texture: str) -> Family:
        return self._family.get(texture) or Family(texture, ())

    def siblings(self, texture: str) -> list[Sibling]:
        """The sure ones first and, among those, the ones of its layout."""
        if texture not in self.layouts:
            return []
        alike = self.by_picture(texture)
        found = {sibling.texture: sibling for sibling in self._by_name(texture, alike)}
        for sibling in alike:
            named = found.get(sibling.texture)
            if not (sibling.doubtful and named and not named.doubtful):
                found[sibling.texture] = sibling
        if (family := self.family_of(texture)).head == texture:
            found |= {member.texture: member for member in family.members}
        return sorted(found.values(), key=lambda one: (one.doubtful, not one.same_layout, -one.likeness, one.texture))

    def layout_head(self, texture: str) -> str:
        """The one that leads those of its layout. It is the family's head too, unless they joined that by name."""
        return self._layout_heads.get(texture, texture)

    def by_picture(self, texture: str, among: Container[str] | None = None) -> list[Sibling]:
        """Those that have its layout, or may have, most alike first."""
        found = self._alike(texture, among) if texture in self.layouts else []
        return sorted(found, key=lambda one: (one.doubtful, -one.likeness, one.texture))

    def _same_layouts(self, heads: Container[str] = ()) -> Generator[float, None, list[Family]]:
        """Families by picture alone."""
        ranks: dict[str, tuple[bool, int, int, int, str]] = {}
        for batch in self._batches():
            for texture, row in zip(batch, self._correlations(batch), strict=True):
                layout, near = self.layouts[texture], np.flatnonzero(row >= _POSSIBLE)
                if len(near) <= _MOST_REMEMBERED:
                    self._near[texture] = near, row[near]
                swaps = len(self._swaps.get((layout.shape, layout.palette_key), ()))
                sure = (row[row >= _SURE] * 1000).astype(np.int64)
                # The one with most siblings leads, and of those the most typical that is not faint.
                typical = int(sure.sum()) * min(layout.contrast, _CLEAR_CONTRAST)
                ranks[texture] = (texture not in heads, -max(len(sure), swaps), -typical, -layout.contrast, texture)
            yield 0.6 * len(ranks) / len(self.layouts)
        families: list[Family] = []
        left = set(ranks)
        for texture in sorted(ranks, key=ranks.__getitem__):
            if texture in left:
                left.remove(texture)
                alike = self._alike(texture, left)
                families.append(Family(texture, tuple(sibling for sibling in alike if not sibling.doubtful)))
                left.difference_update(families[-1].textures)
                yield 1 - 0.4 * len(left) / len(ranks)
        return families

    def group(self, heads: Container[str] = ()) -> Iterator[float]:
        """Fills `all`: families by picture, joined where their heads are surely siblings by name."""
        left = {family.head: family for family in (yield from self._same_layouts(heads))}
        self._layout_heads = {member.texture: head for head, family in left.items() for member in family.members}
        families = []
        for head in list(left):
            if family := left.pop(head, None):
                members = list(family.members)
                for sibling in self._by_name(head, family.members, left):
                    if not sibling.doubtful and (other := left.pop(sibling.texture, None)):
                        kin = f"Has the layout of {_short(other.head)}"
                        members += [sibling, *(Sibling(member.texture, False, False, kin) for member in other.members)]
                families.append(Family(head, tuple(sorted(members, key=lambda m: (not m.same_layout, m.texture)))))
                yield 1.0
        self.all = sorted(families, key=lambda family: (-len(family.members), family.head))
        self._family = {texture: family for family in self.all for texture in family.textures}

    def _batches(self) -> Iterator[list[str]]:
        for textures in self._sized.values():
            size = max(min(_BATCH, _BATCH * 4000 // len(textures)), 1)
            yield from (textures[start : start + size] for start in range(0, len(textures), size))

    def _correlations(self, textures: list[str]) -> NDArray[np.float32]:
        """Of pictures of one size, with all of that size."""
        shape = self.layouts[textures[0]].shape
        if shape not in self._patterns:
            self._patterns[shape] = np.array([self.layouts[one].pattern for one in self._sized[shape]], np.float32)
        rows = np.array([self.layouts[texture].pattern for texture in textures], np.float32)
        return np.asarray(rows @ self._patterns[shape].T / UNIT**2, np.float32)

    def _alike(self, texture: str, among: Container[str] | None = None) -> list[Sibling]:
        layout = self.layouts[texture]
        if texture in self._near:
            near, values = self._near[texture]
        else:
            row = self._correlations([texture])[0]
            near, values = np.flatnonzero(row >= _POSSIBLE), row[row >= _POSSIBLE]
        names = self._sized[layout.shape]
        likeness = dict(zip((names[place] for place in near.tolist()), values.tolist(), strict=True))
        swaps = dict.fromkeys(self._swaps.get((layout.shape, layout.palette_key), ()), 1.0)
        found = []
        for other, alike in (likeness | swaps).items():
            if other != texture and (among is None or other in among):
                overlap = layout.outline_overlap(self.layouts[other])
                sure = alike >= _SURE and overlap >= _SAME_OUTLINE
                sure = sure and (alike >= _TWIN or not layout.differs_in_places(self.layouts[other]))
                reason = "Palette swap" if other in swaps else "Same layout" if sure else "Similar layout"
                if overlap >= _NEAR_OUTLINE:
                    found.append(Sibling(other, True, not sure, reason, min(round(alike, 2), 1.0)))
        return found

    def _by_name(self, texture: str, alike: Iterable[Sibling], among: Container[str] | None = None) -> list[Sibling]:
        layout, (numbered, *worded) = self.layouts[texture], _name_keys(texture)
        # If red-tiles has the layout of blue-tiles, the first word is a colour and red-path is another thing.
        swapped = {one.texture for one in alike if not one.doubtful}.difference(self._named[numbered])
        varying = [key for key in worded if not swapped.isdisjoint(self._named[key])] or worded
        found = {}
        for others, reason, allowed in (
            *((self._named[key], "Similar name", _SAME_STYLE if key in varying else -1) for key in worded),
            (self._named[numbered], "Same name", 2 * _SAME_STYLE),
            (sorted(self._alternates.get(texture, ())), "Alternate", 200),
        ):
            for other in others:
                if other != texture and other in (self.layouts if among is None else among):
                    theirs = self.layouts[other]
                    resized = reason == "Similar name" and layout.shape != theirs.shape
                    found[other] = Sibling(other, False, resized or layout.style_distance(theirs) > allowed, reason)
        return list(found.values())


def _name_keys(texture: str) -> list[str]:
    """Its name without numbers, then with each word left open."""
    folder, _, name = texture.rpartition("/") if "/" in texture else texture.rpartition(":")
    words = re.findall(r"[^\W\d_]+", name)
    keys = [f"{folder}/{'-'.join(words)}"]
    # A folder such as block/ or block/metal/ holds all sorts, where block/stone/cobblestone/ holds one.
    if len(words) > 1 or folder.count("/") > 1:
        keys += [f"{folder}/{'-'.join([*words[:place], '*', *words[place + 1 :]])}" for place in range(len(words))]
    return keys


def _short(texture: str) -> str:
    return texture.rpartition("/")[2]


def _alternates(assets: Assets) -> Iterable[set[str]]:
    """Often empty, so that the caller can pause. Only the types that list alternates are expanded."""
    catalogue = assets.derived(Catalogue)
    for kind in TYPE_FOLDERS:
        yield from (set() for _ in catalogue.read_in_steps(kind))
        for found in catalogue.types(kind):
            yield set()
            given = [value for key, value in found.document.items() if key.lower().startswith(("texture", "client"))]
            for variant in found.variants.values() if "alternates" in repr(given).lower() else ():
                codes = Appearance(assets, variant).textures
                for textures in filter(None, map(codes.own, codes.codes)):
                    yield {composite.base for composite in (*textures.alternates, *textures.tiles)}
