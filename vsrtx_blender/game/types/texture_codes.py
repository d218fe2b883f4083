"""A type's `textures`: each code's composite texture, with its alternates and tiles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.fields import Fields, as_member
from ..formats.locations import domain_of, path_of, qualified
from ..formats.textures import BlendMode, Composite, Overlay, texture_at
from ..mods.assets import Assets
from ..shapes.model import SIDE_GROUPS, SIDES

UNKNOWN = Composite("game:unknown")
INHERIT = "inherit"

_GROUPS_OF = {side: [group for group, sides in SIDE_GROUPS.items() if side in sides] for side in SIDES}
_TURN_OR_ALPHA = re.compile(r"@(\d{1,3})|å(\d{1,3})")
# Per side, how x, y and z add up to a tile's column and row.
_TILE_AXES = np.array(
    [
        [(-1, 0, 1), (0, -1, 0)],
        [(-1, 0, -1), (0, -1, 0)],
        [(1, 0, 1), (0, -1, 0)],
        [(-1, 0, 1), (0, -1, 0)],
        [(-1, 1, 0), (0, 0, -1)],
        [(-1, 1, 0), (0, 0, 1)],
    ]
)


@dataclass(frozen=True, eq=False)
class TextureSet:
    """The pictures that one code can show."""

    alternates: tuple[Composite, ...]
    tiles: tuple[Composite, ...] = ()
    tiles_width: int = 1

    @cached_property
    def showing(self) -> dict[str, list[Composite]]:
        """For each plain texture, the pictures that have it as a layer."""
        found: dict[str, list[Composite]] = {}
        for picture in dict.fromkeys(self.tiles or self.alternates):
            for layer in dict.fromkeys(picture.layers):
                found.setdefault(layer, []).append(picture)
        return found

    @cached_property
    def names(self) -> str:
        return " ".join(picture.name for picture in self.tiles or self.alternates)

    def pick(self, alternate: int) -> Composite:
        return self.tiles[0] if self.tiles else self.alternates[alternate % len(self.alternates)]

    def tile_indices(self, side: int, cells: NDArray[np.integer]) -> NDArray[np.intp]:
        column, row = _TILE_AXES[side] @ cells.astype(np.intp).T
        rows = len(self.tiles) // self.tiles_width
        return np.asarray(column % self.tiles_width + self.tiles_width * (row % rows), np.intp)


class TextureCodes:
    """Sets are read when first asked for: a type may list hundreds and draw two."""

    def __init__(self, assets: Assets, holder: Fields, domain: str) -> None:
        self._assets = assets
        self._domain = domain
        self._entries: dict[str, Sequence[Any]] = {}
        for code, entry in holder.entries("textures").items():
            if isinstance(entry, str):  # Some mods give the path alone, as a shape does.
                entry = {"base": entry}
            elif entry is not None and not isinstance(entry, dict):
                holder.context.refuse(f"the texture {code!r:.60}", entry, '{"base": "its/path"}')
            if entry:
                self._entries[code] = (entry,)
        self._context = holder.context
        if holder.has("texture") and ("all" not in self._entries or holder.last_of("texture", "textures") == "texture"):
            self._entries["all"] = holder.child("texture").layers
        self._sets: dict[str, TextureSet | None] = {}

    @property
    def codes(self) -> list[str]:
        return list(self._entries)

    def own(self, code: str) -> TextureSet | None:
        if code not in self._entries:
            return None
        if code not in self._sets:
            entry = Fields(self._entries[code], self._context)
            self._sets[code] = entry.once(("textures", self._domain), partial(self._read, entry))
        return self._sets[code]

    def _read(self, entry: Fields) -> TextureSet | None:
        if (base := entry.text("base")).lower() in ("", INHERIT):
            return None
        if entry.has_only("base"):  # as most have, and many types then name the same picture
            return plain_set(self._assets, base, self._domain)
        return _texture_set(self._assets, entry, self._domain, base)

    def inheriting(self, code: str, path: str, domain: str) -> TextureSet | None:
        """For a base of `inherit`: the shape's path under this entry's overlays, rotation and alpha."""
        entry = Fields(self._entries[code], self._context) if code in self._entries else None
        if entry is None or entry.text("base").lower() != INHERIT:
            return None
        return _texture_set(self._assets, entry, self._domain, qualified(path, domain))

    def for_side(self, code: str) -> TextureSet | None:
        for group in _GROUPS_OF.get(code, ()):
            if group in self._entries and (found := self.own(group)):
                return found
        return None


def plain_set(assets: Assets, path: str, domain: str) -> TextureSet:
    """A texture that is given by its path alone."""
    sets = assets.derived(_plain_sets)
    if (path, domain) not in sets:
        sets[path, domain] = TextureSet(tuple(_expanded(assets, parse_composite(path, domain))))
    return sets[path, domain]


def _plain_sets(_: Assets) -> dict[tuple[str, str], TextureSet]:
    return {}


def parse_composite(name: str, domain: str) -> Composite:
    """Reads `base++mode~overlay@rotationåalpha`, the game's own name for a composite, which mods may type."""
    marks = _TURN_OR_ALPHA.findall(name)
    if not marks and "++" not in name:
        return Composite(_texture(name, domain))
    base, *layers = _TURN_OR_ALPHA.sub("", name).split("++")
    base = _texture(base, domain)
    overlays = []
    for layer in layers:
        mode, _, path = layer.rpartition("~")
        overlays.append(Overlay(_texture(path, domain_of(base)), as_member(BlendMode, mode) or BlendMode.NORMAL))
    rotation = next((int(turn) for turn, _ in marks if turn), 0)
    alpha = next((int(alpha) for _, alpha in marks if alpha), 255)
    return Composite(base, tuple(overlays), _quarter_turns(rotation), min(alpha, 255))


def _texture(reference: str, domain: str) -> str:
    return qualified(reference, domain).removesuffix(".png")


def _quarter_turns(degrees: int) -> int:
    return degrees % 360 if degrees % 90 == 0 else 0


def _texture_set(assets: Assets, entry: Fields, domain: str, base: str = "") -> TextureSet:
    main = _composite(entry, domain, base)
    alternates = _expanded(assets, main)
    for alternate in entry.children("alternates"):
        if alternate.has("base"):
            alternates += _expanded(assets, _composite(alternate, domain))
    tiles = []
    for tile in (_composite(tile, domain) for tile in entry.children("tiles") if tile.has("base")):
        bases = [tile.base]
        if tile.base.endswith("*"):
            bases = sorted(_matching(assets, main.base) or _matching(assets, tile.base), key=_numeric_suffix)
        tiles += [replace(tile, base=name, overlays=main.overlays or tile.overlays) for name in bases]
    return TextureSet(tuple(alternates), tuple(tiles), max(1, min(entry.integer("tilesWidth", 1), len(tiles))))


def _composite(entry: Fields, domain: str, base: str = "") -> Composite:
    named = parse_composite(base or entry.text("base"), domain)
    if entry.has_only("base"):
        return named
    if entry.last_of("overlays", "blendedOverlays") == "overlays":
        overlays = [Overlay(_texture(path, domain)) for path in entry.texts("overlays") if path]
    else:
        overlays = [
            Overlay(_texture(overlay.text("base"), domain), overlay.choice("blendMode", BlendMode.NORMAL))
            for overlay in entry.children("blendedOverlays")
            if overlay.text("base")
        ]
    degrees = entry.integer("rotation", named.rotation)
    if degrees % 90:
        entry.context.refuse("a texture's rotation", degrees, "0, 90, 180 or 270")
    alpha = min(max(entry.integer("alpha", named.alpha), 0), 255)
    return Composite(named.base, (*named.overlays, *overlays), _quarter_turns(degrees), alpha)


def _expanded(assets: Assets, composite: Composite) -> list[Composite]:
    """A wildcard's first hit keeps the overlays; the others become alternates without them."""
    if not composite.base.endswith("*"):
        return [composite]
    first, *others = _matching(assets, composite.base) or [composite.base]
    return [replace(composite, base=first), *(replace(composite, base=name, overlays=()) for name in others)]


def _matching(assets: Assets, texture: str) -> list[str]:
    if not texture.endswith("*"):
        return []
    locations = assets.under(f"textures/{path_of(texture)[:-1]}", domain_of(texture))
    return [texture_at(location) for location in locations if location.endswith(".png")]


def _numeric_suffix(texture: str) -> int:
    return int(texture[len(texture.rstrip("0123456789")) :] or 0)
