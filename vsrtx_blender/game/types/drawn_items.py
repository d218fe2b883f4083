"""What an item's own fields draw: its shape, or its picture as a slab."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...problems import VsrtxError
from ..formats.png import Pixels
from ..formats.textures import Composite, picture_location
from ..mods.assets import Assets
from ..shapes.assembly import Assembly
from ..shapes.face_lists import FaceList
from ..shapes.primitives import extruded_quads
from ..shapes.shape_files import FaceLabel, plain_shape
from .appearance import Appearance
from .blending import blend, faded
from .composite_shapes import CompositeShape
from .pieces import Piece, with_overlays
from .texture_codes import UNKNOWN

_FAINTEST_EXTRUDED_ALPHA = 6


def item_pieces(item: Appearance, alternate: int) -> list[Piece]:
    shape = item.fields.child("shape")
    if shape.has("base") and not shape.flag("voxelizeTexture"):
        return with_overlays(item, item.shapes[alternate % len(item.shapes)])
    return [_Slab(item, CompositeShape())]


class _Slab(Piece):
    """Its form comes from its picture, which is not read until it is needed."""

    def _face(self, alternate: int) -> tuple[FaceLabel, Composite]:
        code = self.appearance.nearest_code(*self.appearance.textures.codes[:1])
        textures = (self.textures and self.textures(code)) or self.appearance.texture_set(code)
        return FaceLabel(code), textures.pick(alternate) if textures else UNKNOWN

    def face_list(self) -> FaceList:
        assets, (label, picture) = self.appearance.assets, self._face(0)

        def uvs(_: FaceLabel) -> NDArray[np.float32]:
            return extruded_quads(_solid_texels(assets, picture)).uvs

        return FaceList("", "", {}, (label,), uvs)

    def add_to(self, assembly: Assembly, alternate: int) -> None:
        label, picture = self._face(alternate)
        shape = replace(
            plain_shape(extruded_quads(_solid_texels(self.appearance.assets, picture)), "Item"), labels=(label,) * 6
        )
        Piece(self.appearance, shape, self.matrix, self.textures, self.restyle).add_to(assembly, alternate)


def _solid_texels(assets: Assets, composite: Composite) -> NDArray[np.bool_]:
    """A picture that is missing or huge gives one slab."""
    base, *overlays = (readable_pixels(assets, texture) for texture in composite.layers)
    if base is None or max(base.shape) > limits.EXTRUDED_SIDE:
        return np.ones((1, 1), np.bool_)
    for overlay, pixels in zip(composite.overlays, overlays, strict=True):
        if pixels is not None and pixels.shape == base.shape:
            base = blend(base, pixels, overlay.mode)
    if base.shape[0] == base.shape[1] or composite.rotation == 180:
        base = np.rot90(base, composite.rotation // 90)
    return faded(base, composite.alpha)[..., 3] >= _FAINTEST_EXTRUDED_ALPHA


def readable_pixels(assets: Assets, texture: str) -> Pixels | None:
    file = assets.get(picture_location(texture))
    try:
        return file.png().pixels if file else None
    except VsrtxError:
        return None  # Reported when the texture is shaded.
