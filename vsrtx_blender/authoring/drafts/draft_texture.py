"""A texture to draft, with all that its picture, name and types say."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...contract.fallback import class_of
from ...contract.maps import TexelKind, texel_kinds
from ...contract.material import Material
from ...contract.scalars import MaterialClass
from ...game.mods.assets import Assets
from ...game.shapes.model import Gloss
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
    def classes(self) -> set[MaterialClass]:
        """Those that it is drawn as."""
        passes = {use.surface.render_pass for use in self.uses} or {None}
        return {class_of(self.material, render_pass) for render_pass in passes}

    @cached_property
    def panes(self) -> Mask:
        """The texels that are seen through."""
        material, classes = self.material, self.classes
        if "liquid" in classes:  # every texel of a liquid is clear, whatever its alpha
            return np.ones(self.picture.shape, np.bool_)
        named = "class" not in material.scalars and "glass" in self.name.partition(":")[2]
        return _partial(self.picture) & ("glass" in classes or named)

    @cached_property
    def needed_class(self) -> MaterialClass | None:
        """One that keeps its holes on opaque faces, and its panes elsewhere. No class does that for a liquid."""
        if "class" in self.material.scalars or "liquid" in self.classes or not self._shows_holes():
            return None
        return "glass" if "glass" in self.classes and self.panes.any() else "cutout"

    @cached_property
    def seen(self) -> Mask:
        """The texels that are no holes."""
        kinds = texel_kinds(self.material.base, None, "glass" if "glass" in self.classes else "cutout")
        return np.asarray(kinds != TexelKind.ABSENT.value)

    def _shows_holes(self) -> bool:
        """The game's opaque passes leave out transparent texels, where the contract's opaque class would draw them."""
        holes = self.material.base[..., 3] < 128
        own = (use for use in self.uses if use.surface.texture.layers == (self.name,)) if holes.any() else ()
        opaque = [use for use in own if class_of(self.material, use.surface.render_pass) == "opaque"]
        return bool((self.sampled(opaque) & holes).any())

    @cached_property
    def gloss(self) -> Gloss:
        """The commonest label of its faces."""
        if len(labels := {use.surface.gloss for use in self.uses}) == 1:  # which spares working out their faces
            return labels.pop()
        faces = dict.fromkeys(Gloss, 0)
        for use in self.uses:
            faces[use.surface.gloss] += len(use.uvs)
        return max(faces, key=faces.__getitem__)

    @cached_property
    def light_levels(self) -> set[int]:
        return light_levels(self.uses)

    def sampled(self, uses: Sequence[Use]) -> Mask:
        return sampled_texels(uses, *self.picture.shape[::-1]) if uses else np.zeros(self.picture.shape, np.bool_)
