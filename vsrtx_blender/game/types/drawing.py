"""The model of a block, item or entity."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...problems import VsrtxError
from ..formats.png import Pixels
from ..formats.textures import Composite, picture_location
from ..mods.assets import Assets
from ..shapes.assembly import Assembly
from ..shapes.matrices import rotation, scaling, translation
from ..shapes.model import Model
from ..shapes.primitives import extruded_quads
from ..shapes.shape_files import plain_shape
from .appearance import Appearance
from .blending import blend, faded
from .block_class import BlockClass, State
from .blocks import Block
from .catalogue import Variant
from .choices import Choices
from .classes import class_of
from .composite_shapes import attached, filtered_quads, shape_or_none
from .pieces import Piece, by_side, with_overlays

_FAINTEST_EXTRUDED_ALPHA = 6
_CENTRED = translation((-0.5, 0, -0.5))


def appearance_of(assets: Assets, variant: Variant) -> Appearance:
    """Of a copy, which starts without earlier problems and does not stay in the catalogue."""
    return (Block if variant.kind == "block" else Appearance)(assets, replace(variant))


def variant_model(assets: Assets, variant: Variant, choices: Choices) -> Model:
    return model_of(class_of(appearance_of(assets, variant)), State(choices.look, choices.alternate))


def model_of(kind: BlockClass, state: State) -> Model:
    wearer, assembly = kind.wearer, Assembly()
    for piece in pieces_of(kind, state):
        piece.add_to(assembly, state.alternate)
    model = assembly.model(wearer.code, wearer.problems)
    return replace(model, quads=wearer.flagged(model.quads)) if isinstance(wearer, Block) else model


def pieces_of(kind: BlockClass, state: State) -> list[Piece]:
    wearer, alternate = kind.wearer, state.alternate
    if isinstance(wearer, Block):
        plain = wearer.pieces(alternate)
    else:
        plain = (_item_pieces if wearer.variant.kind == "item" else _entity_pieces)(wearer, alternate)
    return kind.pieces(replace(state, values={**kind.default_look(), **state.values}), plain)


def _item_pieces(item: Appearance, alternate: int) -> list[Piece]:
    shape = item.fields.child("shape")
    if shape.has("base") and not shape.flag("voxelizeTexture"):
        return with_overlays(item, item.shapes[alternate % len(item.shapes)])
    surface = item.surface(*item.textures.codes[:1], alternate=alternate)
    return [
        by_side(item, plain_shape(extruded_quads(_solid_texels(item, surface.texture)), "Item"), [surface.code] * 6)
    ]


def _solid_texels(item: Appearance, composite: Composite) -> NDArray[np.bool_]:
    """A picture that is missing or huge gives one slab."""
    base, *overlays = (_pixels(item.assets, texture) for texture in composite.layers)
    if base is None or max(base.shape) > limits.EXTRUDED_SIDE:
        return np.ones((1, 1), np.bool_)
    for overlay, pixels in zip(composite.overlays, overlays, strict=True):
        if pixels is not None and pixels.shape == base.shape:
            base = blend(base, pixels, overlay.mode)
    if base.shape[0] == base.shape[1] or composite.rotation == 180:
        base = np.rot90(base, composite.rotation // 90)
    return faded(base, composite.alpha)[..., 3] >= _FAINTEST_EXTRUDED_ALPHA


def _pixels(assets: Assets, texture: str) -> Pixels | None:
    file = assets.get(picture_location(texture))
    try:
        return file.png().pixels if file else None
    except VsrtxError:
        return None  # Reported when the texture is shaded.


def _entity_pieces(entity: Appearance, alternate: int) -> list[Piece]:
    if not entity.fields.child("shape").has("base"):
        return []
    composite = entity.shapes[alternate % len(entity.shapes)]
    shape = shape_or_none(entity.assets, composite, entity.context)
    if shape is None:
        return [Piece(entity, composite, _CENTRED)]
    for overlay in composite.overlays:
        if guest := shape_or_none(entity.assets, overlay, entity.context):
            shape = attached(shape, guest, entity.context)
    turned = rotation(np.add(composite.rotation, (0, 90, 0)))
    matrix = translation(composite.offset) @ turned @ scaling([entity.fields.number("size", 1)] * 3) @ _CENTRED
    return [Piece(entity, replace(shape, quads=filtered_quads(shape, composite.filter)), matrix)]
