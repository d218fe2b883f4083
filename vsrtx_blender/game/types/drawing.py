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
from ..shapes.model import Model, Skeleton
from ..shapes.primitives import cube_quads, extruded_quads
from ..shapes.shape_files import FaceLabel
from .appearance import Appearance
from .blending import blend, faded
from .blocks import Block
from .catalogue import Variant
from .choices import Choices
from .composite_shapes import attached, filtered_quads, shape_or_none

_FAINTEST_EXTRUDED_ALPHA = 6
_CENTRED = translation((-0.5, 0, -0.5))


def variant_model(assets: Assets, variant: Variant, choices: Choices | None = None) -> Model:
    choices = choices or Choices()
    variant = replace(variant)  # A copy starts without the problems of earlier choices.
    if variant.kind == "block":
        return Block(assets, variant).model(choices)
    appearance, assembly = Appearance(assets, variant), Assembly()
    (_add_item if variant.kind == "item" else _add_entity)(assembly, appearance, choices.alternate)
    return assembly.model(variant.code, appearance.problems)


def _add_item(assembly: Assembly, item: Appearance, alternate: int) -> None:
    shape = item.fields.child("shape")
    if shape.has("base") and not shape.flag("voxelizeTexture"):
        composite = item.shapes[alternate % len(item.shapes)]
        item.add_shape(assembly, composite, alternate)
        return
    surface = item.surface(*item.textures.codes[:1], alternate=alternate)
    quads = extruded_quads(_solid_texels(item, surface.texture))
    assembly.add(quads, [FaceLabel(surface.code)], ["Item"], lambda _: surface)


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


def _add_entity(assembly: Assembly, entity: Appearance, alternate: int) -> None:
    if not entity.fields.child("shape").has("base"):
        return
    composite = entity.shapes[alternate % len(entity.shapes)]
    shape = shape_or_none(entity.assets, composite, entity.context)
    if shape is None:
        entity.add_missing_shape(assembly, cube_quads().transformed(_CENTRED), alternate)
        return
    for overlay in composite.overlays:
        if guest := shape_or_none(entity.assets, overlay, entity.context):
            shape = attached(shape, guest, entity.context)
    turned = rotation(np.add(composite.rotation, (0, 90, 0)))
    matrix = turned @ scaling([entity.fields.number("size", 1)] * 3) @ _CENTRED
    matrix = translation(composite.offset) @ matrix
    assembly.skeleton = Skeleton(shape.elements, shape.animations, matrix)
    quads = filtered_quads(shape, composite.filter).transformed(matrix)
    assembly.add(quads, shape.labels, shape.elements.names, entity.dresser(shape, alternate))
