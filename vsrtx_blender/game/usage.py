"""Which blocks, items and entities draw a texture, and which of its texels they sample."""

import gc
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import user_cache
from .formats.textures import Composite
from .mods.assets import Assets
from .shapes.face_lists import FaceList
from .shapes.model import RenderPass, Surface
from .shapes.shape_files import FaceLabel, collector_paused
from .targets import target_of
from .types.block_class import BlockClass
from .types.blocks import appearance_of
from .types.catalogue import TYPE_FOLDERS, Catalogue, Variant
from .types.looks import VIEW, Look, with_look
from .types.pieces import Piece
from .types.states import State
from .types.texture_codes import TextureSet
from .types.traits import reading_all_types
from .types.type_models import class_of, looks_of, pieces_of

TICK = 0.03  # seconds for `advance` in a window, which leaves room for the largest shape file within 0.1

_EDGE = 1e-3  # texels; a face that only touches the next one does not sample it


class Example(NamedTuple):
    target: str
    alternate: int
    render_pass: RenderPass | None


class _Drawn(NamedTuple):
    """A piece of one target."""

    target: str
    is_block: bool
    piece: Piece
    shape: FaceList
    alternate: int  # the first that has this shape
    alternates: int  # of shapes


class _Faces(NamedTuple):
    """Those of one label on a piece."""

    drawn: _Drawn
    label: FaceLabel
    pictures: TextureSet
    soil: TextureSet | None = None  # what lies under the pictures, if they are grass


class Use:
    """The faces of one label that a target draws in one picture. Most callers need little of it, so it is lazy."""

    def __init__(self, faces: _Faces, picture: Composite) -> None:
        self.target = faces.drawn.target
        self._faces, self._picture = faces, picture

    @cached_property
    def surface(self) -> Surface:
        drawn, label, _, soil = self._faces
        if soil:
            return replace(drawn.piece.surface(label, soil.pick(0), 0), grass=self._picture)
        return drawn.piece.surface(label, self._picture, 0)

    @cached_property
    def uvs(self) -> NDArray[np.float32]:
        """Faces x 4 x 2, over the plain texture itself, whatever turn the composite gives it."""
        uvs = self._faces.drawn.shape.uvs(self._faces.label)
        if self._faces.soil:
            uvs = ((uvs + np.array([self.surface.grass_half, 0])) / (2, 1)).astype(np.float32)
        return _unturned(uvs, self._picture.rotation)


class Usage:
    """Get one with `usage_of`. The first question reads every type and shape, but builds no geometry.

    Where an earlier run has read the same files, a question about one texture reads only the variants that draw it.
    """

    def __init__(self, assets: Assets) -> None:
        self.progress = 0.0  # of the reading, from 0 to 1
        self._assets = assets
        self._faces: dict[str, dict[int, list[_Faces]]] = {}  # by texture, then by place in `_variants`
        self._variants: list[Variant] = []
        self._unread: set[int] = set()
        self._recalled: dict[str, list[int]] | None = None
        self._steps = self._read()

    def advance(self, seconds: float = float("inf")) -> bool:
        """Reads on for about this long, and tells whether all has been read. A window calls it from a timer."""
        if not self.knows():
            end = time.perf_counter() + seconds
            self._read_until(lambda: time.perf_counter() >= end)
            if self.knows():
                gc.unfreeze()
        return self.knows()

    def in_steps(self, texture: str = "") -> Iterator[float]:
        """For a window's job: yields the share done until it knows this texture, or all."""
        while not (self.knows(texture) or self.advance(TICK / 3)):
            yield self.progress

    def knows(self, texture: str = "") -> bool:
        """Whether it can answer at once about this texture, or about all."""
        if texture and self._recalled is not None and self._unread.isdisjoint(self._recalled.get(texture, ())):
            return True
        return self.progress == 1

    def textures(self) -> list[str]:
        """Every plain texture that is drawn."""
        self.advance()
        return sorted(self._faces)

    def targets(self, texture: str) -> list[str]:
        """A look is named only where it draws the texture otherwise than its plain target does."""
        drawing = {(not faces.drawn.is_block, faces.drawn.target) for faces in self._drawing(texture)}
        return [target for _, target in sorted(drawing)]

    def counts(self, texture: str) -> tuple[int, int]:
        """How many of its targets are blocks, and how many items or entities."""
        kinds = {faces.drawn.target: faces.drawn.is_block for faces in self._drawing(texture)}
        return sum(kinds.values()), len(kinds) - sum(kinds.values())

    def uses(self, texture: str) -> list[Use]:
        return [Use(faces, picture) for faces in self._drawing(texture) for picture in faces.pictures.showing[texture]]

    def plainest(self, texture: str) -> Example | None:
        """The best place to see it, of those read so far: a block, a cube, no look, and with few other pictures."""

        def rank(faces: _Faces) -> tuple[int, ...]:
            shape, is_look = faces.drawn.shape, faces.drawn.target.endswith("]")
            return not faces.drawn.is_block, bool(shape.file), is_look, len(faces.pictures.showing), len(shape.labels)

        if (faces := min(self._read_so_far(texture), key=rank, default=None)) is None:
            return None
        drawn, pictures = faces.drawn, faces.pictures
        with_shape = range(drawn.alternate, drawn.alternates * len(pictures.alternates), drawn.alternates)
        showing = (alternate for alternate in with_shape if texture in pictures.pick(alternate).layers)
        return Example(drawn.target, next(showing, drawn.alternate), drawn.piece.appearance.pass_of(faces.label))

    def _drawing(self, texture: str) -> list[_Faces]:
        if not self.knows(texture):
            if self._recalled is None:
                self._read_until(lambda: self._recalled is not None)
            with collector_paused():
                deque(chain.from_iterable(map(self._read_variant, (self._recalled or {}).get(texture, ()))), 0)
            gc.unfreeze()
        return self._read_so_far(texture)

    def _read_so_far(self, texture: str) -> list[_Faces]:
        by_variant = self._faces.get(texture, {})
        return [faces for place in sorted(by_variant) for faces in by_variant[place]]

    def _read_until(self, is_enough: Callable[[], bool]) -> None:
        with collector_paused():
            try:
                any(is_enough() for _ in self._steps)
            except BaseException:  # An interrupted generator cannot go on.
                self._steps = self._read()
                raise
            gc.freeze()  # A collection would stop a window for over 0.1 s, so none may see the objects until the end.

    def _read(self) -> Iterator[None]:
        yield from reading_all_types(self._assets)
        types = chain.from_iterable(map(self._assets.derived(Catalogue).types, TYPE_FOLDERS))
        variants = [variant for found in types for variant in found.variants.values()]
        self._variants, self._unread = variants, set(range(len(variants)))
        cache = None
        if len(variants) >= user_cache.FEWEST_VARIANTS:
            user_cache.watch_files(self._assets)
            yield
            cache = user_cache.UserCache(self._assets)
        yield
        self._recalled = cache.recall() if cache else None
        yield
        for place in range(len(variants)):
            self.progress = place / len(variants)
            yield from self._read_variant(place)
        if cache and self._recalled is None:
            cache.remember({texture: list(by_variant) for texture, by_variant in self._faces.items()})
        self.progress = 1

    def _read_variant(self, place: int) -> Iterator[None]:
        variant = self._variants[place]
        drawn: dict[str, list[_Faces]] = {}
        # Another type may have taken its code.
        if place in self._unread and self._assets.derived(Catalogue).find(variant.kind, variant.code) is variant:
            kind, name = class_of(appearance_of(self._assets, variant)), target_of(self._assets, variant)
            by_default: set[Hashable] = set()
            is_block = variant.kind == "block"
            for look in ({}, *looks_of(self._assets, variant)):
                seen = set(by_default) if look else by_default
                target, (alternates, count) = with_look(name, look), _shape_alternates(kind, look)
                for alternate in alternates:
                    for piece in pieces_of(kind, State(look, alternate)):
                        for faces in _faces_of(piece, target, is_block, seen, (alternate, count)):
                            for texture in faces.pictures.showing:
                                drawn.setdefault(texture, []).append(faces)
                        yield
        for texture, found in drawn.items():
            self._faces.setdefault(texture, {})[place] = found
        self._unread.discard(place)


def _shape_alternates(kind: BlockClass, look: Look) -> tuple[Iterable[int], int]:
    """Those that can draw other faces, and of how many. Further ones differ in pictures, which are taken at once."""
    if type(kind).alternates is not BlockClass.alternates:
        return range(count := kind.alternates(State(look))), count
    count = len(shapes := kind.appearance.shapes)
    if count == 1 or VIEW in look or kind.appearance.fields.has("lod0Shape"):
        return range(count), count
    firsts: dict[Hashable, int] = {}  # most only turn the shape
    for alternate, shape in enumerate(shapes):
        firsts.setdefault((shape.location, shape.filter, shape.overlays), alternate)
    return firsts.values(), count


def _faces_of(piece: Piece, target: str, is_block: bool, seen: set[Hashable], at: tuple[int, int]) -> list[_Faces]:
    if (shape := piece.face_list()) is None:
        return [] if piece.is_overlay else _faces_of(piece.substitute(), target, is_block, seen, at)
    appearance = piece.appearance
    found: list[_Faces] = []
    if not (piece.textures or piece.is_bare):
        if (whole := (shape, appearance)) in seen:  # as alternates that only turn it are
            return found
        seen.add(whole)
    drawn, grass = _Drawn(target, is_block, piece, shape, *at), piece.restyle and appearance.grass
    for label in shape.labels:
        pictures = piece.texture_set(label.code, shape)
        if pictures is None or (key := (shape, label, pictures.names)) in seen:
            continue
        seen.add(key)
        if appearance.pass_of(label) is not RenderPass.META:
            found.append(_Faces(drawn, label, pictures))
            if grass and piece.surface(label, pictures.pick(0), 0).grass:
                found.append(_Faces(drawn, label, grass, pictures))
    return found


def usage_of(assets: Assets) -> Usage:
    return assets.derived(Usage)


def sampled_texels(uses: Iterable[Use], width: int, height: int) -> NDArray[np.bool_]:
    return texels_under([use.uvs for use in uses], width, height)


def texels_under(uvs: Iterable[NDArray[np.float32]], width: int, height: int) -> NDArray[np.bool_]:
    """Row 0 on top. A face whose UVs have no area samples the one texel that they lie in."""
    size = np.array([width, height])
    corners = np.concatenate([np.zeros((0, 4, 2)), *{id(each): each for each in uvs}.values()]) * size
    low = np.floor(corners.min(axis=1) + _EDGE).clip(0, size - 1).astype(np.intp)
    high = np.maximum(np.ceil(corners.max(axis=1) - _EDGE).clip(0, size).astype(np.intp), low + 1)
    marks = np.zeros((height + 1, width + 1), np.int32)
    for rows, columns, sign in ((low, low, 1), (low, high, -1), (high, low, -1), (high, high, 1)):
        np.add.at(marks, (rows[:, 1], columns[:, 0]), sign)
    return np.asarray(marks.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0)


def _unturned(uvs: NDArray[np.float32], degrees: int) -> NDArray[np.float32]:
    for _ in range(degrees // 90):
        uvs = np.stack([1 - uvs[..., 1], uvs[..., 0]], axis=-1)
    return uvs
