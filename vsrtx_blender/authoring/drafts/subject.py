"""A texture to draft, with all that its picture, name and types say."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...contract.fallback import class_of
from ...contract.material import Material
from ...game.mods.assets import Assets
from ...game.shapes.model import Gloss, RenderPass
from ...game.usage import Use, sampled_texels
from ..texels.picture import Mask, picture_of
from ..texels.selection import read_where
from .features import Features
from .substances import Substance, substance_of
from .type_hints import type_hints

PANES = {"opacity": [0.02, 0.996]}

_partial = read_where(PANES)


def light_levels(uses: Sequence[Use]) -> set[int]:
    return {(use.surface.owner.light_hsv or (0, 0, 0))[2] for use in uses}


class DraftSubject:
    def __init__(self, material: Material, uses: Sequence[Use] = (), assets: Assets | None = None) -> None:
        self.material, self.uses, self.assets = material, uses, assets
        self.name = material.name
        self.picture = picture_of(material.base)
        self.features = Features(self.picture)

    @cached_property
    def substance(self) -> Substance:
        named = substance_of(self.name)
        if not (self.assets and self.uses) or named.certainty >= 0.8:
            return named
        return substance_of(self.name, type_hints(self.assets, self.name, self.uses))

    @cached_property
    def glowing(self) -> Mask:
        """The texels of its glow faces."""
        return self.sampled([use for use in self.uses if use.surface.glow])

    @cached_property
    def panes(self) -> Mask:
        """The texels that are seen through."""
        material = self.material
        classes = {class_of(material, use.surface.render_pass) for use in self.uses} or {class_of(material, None)}
        if "liquid" in classes:  # every texel of a liquid is clear, whatever its alpha
            return np.ones(self.picture.shape, np.bool_)
        named = "class" not in material.scalars and "glass" in self.name.partition(":")[2]
        return _partial(self.picture) & ("glass" in classes or named)

    @cached_property
    def shows_holes(self) -> bool:
        """The game's opaque pass leaves out transparent texels, where the contract's opaque class would draw them."""
        holes = self.material.base[..., 3] < 128
        own = (use for use in self.uses if use.surface.texture.layers == (self.name,))
        opaque = [use for use in own if use.surface.render_pass == RenderPass.OPAQUE] if holes.any() else []
        return bool((self.sampled(opaque) & holes).any())

    @cached_property
    def gloss(self) -> Gloss:
        """The commonest label of its faces."""
        faces = dict.fromkeys(Gloss, 0)
        for use in self.uses:
            faces[use.surface.gloss] += len(use.uvs)
        return max(faces, key=faces.__getitem__)

    @cached_property
    def light_levels(self) -> set[int]:
        return light_levels(self.uses)

    def sampled(self, uses: Sequence[Use]) -> Mask:
        return sampled_texels(uses, *self.picture.shape[::-1]) if uses else np.zeros(self.picture.shape, np.bool_)
