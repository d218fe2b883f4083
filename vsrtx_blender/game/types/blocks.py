"""Blocks: what each draw type draws, and the facts that culling needs."""

from dataclasses import replace
from enum import IntEnum
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from ...problems import Problem
from ..formats.fields import as_flag, as_member
from ..formats.locations import GAME, domain_of, qualified
from ..formats.textures import Composite
from ..mods.assets import Assets
from ..shapes.model import SIDES, Gloss, Quads, RenderPass, Surface
from ..shapes.primitives import DOWN, UP, cross_quads, cube_quads, decor_quad
from ..shapes.shape_files import Shape, plain_shape
from .appearance import Appearance
from .catalogue import Catalogue, Variant
from .composite_shapes import shape_alternates
from .pieces import Piece, by_side, with_overlays
from .texture_codes import TextureSet


class DrawType(IntEnum):
    BLOCK_LAYER_1 = 1
    BLOCK_LAYER_2 = 2
    BLOCK_LAYER_3 = 3
    BLOCK_LAYER_4 = 4
    BLOCK_LAYER_5 = 5
    BLOCK_LAYER_6 = 6
    BLOCK_LAYER_7 = 7
    JSON = 8
    EMPTY = 9
    CUBE = 10
    CROSS = 11
    TRANSPARENT = 12
    LIQUID = 13
    TOP_SOIL = 14
    CROSS_AND_SNOW_LAYER = 15
    JSON_AND_WATER = 16
    JSON_AND_SNOW_LAYER = 17
    CROSS_AND_SNOW_LAYER_2 = 18
    CROSS_AND_SNOW_LAYER_3 = 19
    CROSS_AND_SNOW_LAYER_4 = 20
    SURFACE_LAYER = 21


class CullMode(IntEnum):
    DEFAULT = 0
    NEVER_CULL = 1
    MERGE = 2
    COLLAPSE = 3
    MERGE_MATERIAL = 4
    COLLAPSE_MATERIAL = 5
    LIQUID = 6
    CALLBACK = 7
    MERGE_SNOW_LAYER = 8
    FLUSH_EXCEPT_TOP = 9
    STAIRS = 10


class _Wind(IntEnum):
    NO_WIND = 0
    WEAK_WIND = 1
    NORMAL_WIND = 2
    LEAVES = 3
    BEND = 4
    TALL_BEND = 5
    WATER = 6
    EXTRA_WEAK_WIND = 7
    FRUIT = 8
    WEAK_WIND_NO_BEND = 9
    WEAK_WIND_INVERSE_BEND = 10
    WATER_PLANT = 11


SHAPED = (DrawType.JSON, DrawType.JSON_AND_WATER, DrawType.JSON_AND_SNOW_LAYER)
_SNOW_EIGHTHS = {
    DrawType.JSON_AND_SNOW_LAYER: 1,
    DrawType.CROSS_AND_SNOW_LAYER: 1,
    DrawType.CROSS_AND_SNOW_LAYER_2: 2,
    DrawType.CROSS_AND_SNOW_LAYER_3: 3,
    DrawType.CROSS_AND_SNOW_LAYER_4: 4,
}
_SNOW_BLOCK = "game:snowlayer-1"
FULL_LIQUID_LEVEL = 7
_FLUID_CLASSES = ("blockwater", "blocklava", "blocklakeice", "blockforfluidslayer")


class Block(Appearance):
    render_pass: RenderPass

    def __init__(self, assets: Assets, variant: Variant) -> None:
        super().__init__(assets, variant)
        self.draw_type = self.fields.choice("drawtype", DrawType.JSON)
        self.render_pass = self.fields.choice("renderpass", RenderPass.OPAQUE)

    @property
    def problems(self) -> list[Problem]:
        _ = self.cull_mode, self.material, self.liquid_level, self.z_offset, self.shine  # reading them checks them
        return super().problems

    @cached_property
    def cull_mode(self) -> CullMode:
        return self.fields.choice("faceCullMode", CullMode.DEFAULT)

    @cached_property
    def material(self) -> str:
        return self.fields.text("blockmaterial", "stone").lower()

    @property
    def liquid_level(self) -> int:
        return min(max(self.fields.integer("liquidLevel"), 0), FULL_LIQUID_LEVEL)

    @property
    def z_offset(self) -> int:
        return min(max(self.fields.child("vertexFlags").integer("zOffset"), 0), 7)

    @cached_property
    def shine(self) -> tuple[int, Gloss]:
        flags = self.fields.child("vertexFlags")
        return flags.integer("glowLevel"), Gloss.WEAK if flags.flag("reflective") else Gloss.NONE

    @cached_property
    def side_opaque(self) -> tuple[bool, ...]:
        return self._side_flags("sideopaque")

    @cached_property
    def side_solid(self) -> tuple[bool, ...]:
        return self._side_flags("sidesolid")

    @property
    def is_fluid(self) -> bool:
        """Whether it lives in the fluid layer, where it can share a cell with a solid block."""
        return self.draw_type is DrawType.LIQUID or self.fields.text("class").lower().startswith(_FLUID_CLASSES)

    @property
    def grass(self) -> TextureSet | None:
        return self.textures.own("specialSecondTexture") if self.draw_type is DrawType.TOP_SOIL else None

    @cached_property
    def has_tiles(self) -> bool:
        return any(textures.tiles for textures in filter(None, map(self.textures.own, self.textures.codes)))

    def tiles(
        self, code: str, side: int, cells: NDArray[np.integer]
    ) -> tuple[tuple[Composite, ...], NDArray[np.intp]] | None:
        """A tiled code's pictures, and which one this side shows at each block position."""
        textures = self.texture_set(code)
        return (textures.tiles, textures.tile_indices(side, cells)) if textures and textures.tiles else None

    def surface_of(self, code: str, alternate: int) -> Surface:
        surface = super().surface_of(code, alternate)
        return self._with_grass(surface, alternate) if self.draw_type is DrawType.TOP_SOIL else surface

    def pieces(self, alternate: int) -> list[Piece]:
        """What its draw type draws."""
        pieces = []
        if self.draw_type in SHAPED:
            pieces += with_overlays(self, self.shapes[alternate % len(self.shapes)])
            if self.fields.has("lod0Shape") and (close_up := self.fields.child("lod0Shape")).has("base"):
                alternates = shape_alternates(self.assets, close_up, domain_of(self.code))
                pieces += with_overlays(self, alternates[alternate % len(alternates)])
        elif self.draw_type is DrawType.SURFACE_LAYER:  # A decor has one picture, under whatever code.
            pieces.append(by_side(self, _plain_shape(self.draw_type, 0)))
        elif self.draw_type is not DrawType.EMPTY:
            restyle = self._with_grass if self.draw_type is DrawType.TOP_SOIL else None
            pieces.append(Piece(self, _plain_shape(self.draw_type, self.liquid_level), restyle=restyle))
        if self.draw_type in _SNOW_EIGHTHS and (snow := find_block(self.assets, _SNOW_BLOCK)):
            pieces.append(by_side(snow, _snow(_SNOW_EIGHTHS[self.draw_type])))
        return pieces

    def flagged(self, quads: Quads) -> Quads:
        """With the block's vertex flags."""
        return replace(quads, z_offset=np.maximum(quads.z_offset, np.int8(self.z_offset)), wind=self._with_wind(quads))

    def _with_grass(self, soil: Surface, alternate: int) -> Surface:
        """Only the grass is tinted, and there is none underneath."""
        grass = self.grass
        if grass is None or soil.code == SIDES[DOWN]:
            return replace(soil, climate=None, season=None)
        return replace(soil, grass=grass.pick(alternate), grass_half=int(soil.code == SIDES[UP]))

    def _with_wind(self, quads: Quads) -> NDArray[np.int8]:
        """The block's mode goes to faces with none of their own. All but leaves stay rooted in the ground."""
        if not (wind := as_member(_Wind, self.fields.child("vertexFlags").value("windMode"))):
            return quads.wind
        moves = (quads.positions[..., 1] > 0.01) | (wind in (_Wind.LEAVES, _Wind.WATER))
        return np.where(quads.wind.any(axis=1, keepdims=True), quads.wind, moves * int(wind)).astype(np.int8)

    def _side_flags(self, name: str) -> tuple[bool, ...]:
        given = self.fields.entries(name) or self.fields.entries("sideSolidOpaqueAo")
        flags = {key.lower(): as_flag(value) for key, value in given.items()}
        keys = [(side, "verticals" if side in SIDES[UP:] else "horizontals", "all") for side in SIDES]
        return tuple(next((bool(flags[key]) for key in order if flags.get(key) is not None), True) for order in keys)


@cache
def _plain_shape(draw_type: DrawType, liquid_level: int) -> Shape:
    if draw_type is DrawType.CROSS or draw_type in _SNOW_EIGHTHS:
        return plain_shape(cross_quads(), "Block")
    if draw_type is DrawType.SURFACE_LAYER:
        return plain_shape(decor_quad(), "Block")
    eighths = (liquid_level or FULL_LIQUID_LEVEL) if draw_type is DrawType.LIQUID else min(draw_type, 8)
    return plain_shape(cube_quads(eighths / 8), "Block")


@cache
def _snow(eighths: int) -> Shape:
    return plain_shape(cube_quads(eighths / 8), "Snow")


def appearance_of(assets: Assets, variant: Variant) -> Appearance:
    return (Block if variant.kind == "block" else Appearance)(assets, variant)


def find_appearance(assets: Assets, kind: str, code: str) -> Appearance | None:
    variant = assets.derived(Catalogue).find(kind, qualified(code, GAME))
    return appearance_of(assets, variant) if variant else None


def find_block(assets: Assets, code: str) -> Block | None:
    blocks = assets.derived(_found_blocks)
    if code not in blocks:
        variant = assets.derived(Catalogue).find("block", qualified(code, GAME))
        blocks[code] = Block(assets, variant) if variant else None
    return blocks[code]


def _found_blocks(_: Assets) -> dict[str, Block | None]:
    return {}
