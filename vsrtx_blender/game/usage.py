"""Which blocks, items and entities draw a texture, and which of its texels they sample."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .formats.textures import Composite
from .mods.assets import Assets
from .shapes.model import Model, Surface
from .targets import target_of
from .types.appearance import Appearance
from .types.blocks import SHAPED, Block
from .types.catalogue import TYPE_FOLDERS, Catalogue, Variant
from .types.choices import Choices
from .types.classes import class_of
from .types.composite_shapes import shape_or_none
from .types.drawing import appearance_of, variant_model

_EDGE = 1e-3  # texels; a face that only touches the next one does not sample it


@dataclass(frozen=True, eq=False)
class Use:
    target: str
    surface: Surface
    uvs: NDArray[np.float32]  # faces x 4 x 2, over the plain texture itself, whatever turn the composite gives it


class Usage:
    """Get one with `usage_of`. Geometry is built only for the types that name the texture asked about."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._drawn: dict[Variant, dict[str, list[Use]]] = {}

    def textures(self) -> list[str]:
        """Every plain texture that a type, or a shape that it draws, names."""
        return sorted(self._naming)

    def targets(self, texture: str) -> list[str]:
        return list(dict.fromkeys(use.target for use in self.uses(texture)))

    def uses(self, texture: str) -> list[Use]:
        uses: list[Use] = []
        for variant in self._naming.get(texture, ()):
            if variant not in self._drawn:
                self._drawn[variant] = _uses_by_texture(self._assets, variant)
            uses += self._drawn[variant].get(texture, ())
        return uses

    @cached_property
    def _naming(self) -> dict[str, list[Variant]]:
        naming: dict[str, list[Variant]] = {}
        catalogue = self._assets.derived(Catalogue)
        for variant in (variant for kind in TYPE_FOLDERS for variant in catalogue.variants(kind).values()):
            composites = named_textures(appearance_of(self._assets, variant))
            for texture in {layer for composite in composites for layer in composite.layers}:
                naming.setdefault(texture, []).append(variant)
        return naming


def usage_of(assets: Assets) -> Usage:
    return assets.derived(Usage)


def sampled_texels(uses: Iterable[Use], width: int, height: int) -> NDArray[np.bool_]:
    return texels_under([use.uvs for use in uses], width, height)


def texels_under(uvs: Iterable[NDArray[np.float32]], width: int, height: int) -> NDArray[np.bool_]:
    """Row 0 on top. A face whose UVs have no area samples the one texel that they lie in."""
    size = np.array([width, height])
    corners = np.concatenate([np.zeros((0, 4, 2)), *uvs]) * size
    low = np.floor(corners.min(axis=1) + _EDGE).clip(0, size - 1).astype(np.intp)
    high = np.maximum(np.ceil(corners.max(axis=1) - _EDGE).clip(0, size).astype(np.intp), low + 1)
    marks = np.zeros((height + 1, width + 1), np.int32)
    for rows, columns, sign in ((low, low, 1), (low, high, -1), (high, low, -1), (high, high, 1)):
        np.add.at(marks, (rows[:, 1], columns[:, 0]), sign)
    return np.asarray(marks.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0)


def named_textures(appearance: Appearance) -> Iterator[Composite]:
    sets = [appearance.textures.own(code) for code in appearance.textures.codes]
    if not isinstance(appearance, Block) or appearance.draw_type in SHAPED:
        for part in (part for composite in appearance.shapes for part in (composite, *composite.overlays)):
            if shape := shape_or_none(appearance.assets, part, appearance.context):
                sets += [appearance.texture_set(code, [shape]) for code in shape.textures]
    return (composite for textures in filter(None, sets) for composite in textures.alternates + textures.tiles)


def _uses_by_texture(assets: Assets, variant: Variant) -> dict[str, list[Use]]:
    appearance, target = appearance_of(assets, variant), target_of(assets, variant)
    choices = [Choices(alternate) for alternate in range(appearance.alternates)]
    choices += [Choices(look=look) for look in class_of(appearance).looks()]
    faces: dict[Surface, dict[bytes, NDArray[np.float32]]] = {}
    for chosen in choices:
        for surface, uvs in _surface_uvs(variant_model(assets, variant, chosen), appearance):
            faces.setdefault(surface, {})[uvs.tobytes()] = uvs

    uses: dict[str, list[Use]] = {}
    for surface, parts in faces.items():
        uvs = np.concatenate(list(parts.values()))
        pictures = [(surface.texture, uvs)]
        if surface.grass:
            pictures.append((surface.grass, ((uvs + np.array([surface.grass_half, 0])) / (2, 1)).astype(np.float32)))
        for composite, seen in pictures:
            use = Use(target, surface, _unturned(seen, composite.rotation))
            for layer in dict.fromkeys(composite.layers):
                uses.setdefault(layer, []).append(use)
    return uses


def _surface_uvs(model: Model, appearance: Appearance) -> Iterator[tuple[Surface, NDArray[np.float32]]]:
    for number, surface in enumerate(model.surfaces):
        textures = appearance.texture_set(surface.code)
        for picture in (textures and textures.tiles) or (surface.texture,):
            yield replace(surface, texture=picture), model.quads.uvs[model.quads.surface == number]


def _unturned(uvs: NDArray[np.float32], degrees: int) -> NDArray[np.float32]:
    for _ in range(degrees // 90):
        uvs = np.stack([1 - uvs[..., 1], uvs[..., 0]], axis=-1)
    return uvs
