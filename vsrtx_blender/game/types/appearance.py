"""How a block, item or entity dresses a shape: its textures, light and flags."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Self

from ...problems import Problem
from ..formats.fields import Fields, as_number
from ..formats.locations import domain_of
from ..formats.textures import Composite
from ..mods.assets import Assets
from ..shapes.face_lists import FaceList
from ..shapes.model import Gloss, Owner, RenderPass, Surface
from ..shapes.shape_files import FaceLabel, Shape
from .catalogue import Variant
from .colour_maps import colour_map
from .composite_shapes import CompositeShape, face_list_or_none, shape_alternates
from .texture_codes import UNKNOWN, TextureCodes, TextureSet, plain_set

_LIGHT_HSV_MOST = (63, 7, 31)


class Appearance:
    def __init__(self, assets: Assets, variant: Variant) -> None:
        self.assets = assets
        self.variant = variant
        self.code = variant.code
        self.type_fields = variant.fields
        self.context = self.type_fields.context
        self.fields = self.type_fields.child("client") if variant.kind == "entity" else self.type_fields
        self.render_pass: RenderPass | None = None
        self._unbound: dict[str, None] = {}

    @property
    def problems(self) -> list[Problem]:
        """What has been found wrong so far."""
        message = f"gives no texture for {', '.join(self._unbound)}. Add it, unless the mod's code chooses one."
        unbound = [Problem("warning", "unbound-texture", self.context.file, message)] if self._unbound else []
        return self.context.problems + unbound

    @cached_property
    def attributes(self) -> Fields:
        return self.type_fields.child("attributes")

    @cached_property
    def shine(self) -> tuple[int, Gloss]:
        """The glow that it adds to every face, and the gloss of those that have none."""
        return self.fields.integer("glowLevel") if self.variant.kind == "entity" else 0, Gloss.NONE

    @property
    def grass(self) -> TextureSet | None:
        return None

    def behaviour(self, *names: str) -> Fields | None:
        """The properties of its first behaviour of one of these names, which are in lower case."""
        found = (entry for entry in self.fields.children("behaviors") if entry.text("name").lower() in names)
        return next((entry.child("properties") for entry in found), None)

    @cached_property
    def textures(self) -> TextureCodes:
        return TextureCodes(self.assets, self.fields, domain_of(self.code))

    @cached_property
    def shapes(self) -> list[CompositeShape]:
        return shape_alternates(self.assets, self.fields.child("shape"), domain_of(self.code))

    @cached_property
    def owner(self) -> Owner:
        overrides = self.attributes.value("vsrtxMaterial")
        is_keyed = isinstance(overrides, dict) and all(isinstance(scalars, dict) for scalars in overrides.values())
        if overrides is not None and not is_keyed:
            self.context.refuse("vsrtxMaterial", overrides, 'it by texture code, as {"all": {"roughness": 0.5}}')
        return Owner(self.code, self.light_in(self.type_fields), "" if overrides is None else json.dumps(overrides))

    @cached_property
    def alternates(self) -> int:
        sets = filter(None, map(self.textures.own, self.textures.codes))
        return max([len(self.shapes), *(len(textures.alternates) for textures in sets if not textures.tiles)])

    def texture_set(self, code: str, shapes: Sequence[Shape | FaceList] = ()) -> TextureSet | None:
        """What `#code` means on the first of these shapes."""
        codes = self.textures
        if own := codes.own(code):
            return own
        for naming in shapes:
            if path := naming.textures.get(code):
                shared = codes.inheriting(code, path, naming.domain)
                if self.variant.kind != "item":
                    shared = shared or codes.for_side(code) or codes.own("all")
                return shared or plain_set(self.assets, path, naming.domain)
        return (self.variant.kind != "item" and codes.for_side(code)) or codes.own("all")

    def pass_of(self, label: FaceLabel) -> RenderPass | None:
        return self.render_pass if label.render_pass is None else label.render_pass

    def dress(self, label: FaceLabel, picture: Composite | None) -> Surface:
        if picture is None:
            self._unbound[f"#{label.code}"] = None
        (glow, gloss), (climate, season) = self.shine, self._colour_maps
        return Surface(
            picture or UNKNOWN,
            label.code,
            self.owner,
            self.pass_of(label),
            min(max(label.glow + glow, 0), 255),
            label.gloss or gloss,
            colour_map(self.assets, label.climate or climate, self.context),
            colour_map(self.assets, label.season or season, self.context),
        )

    def nearest_code(self, *codes: str) -> str:
        """The first of these codes that the type names, else its first."""
        named = [code for code in codes if self.textures.own(code) or self.textures.for_side(code)]
        fallback = [*codes[-1:], "all"] if self.textures.own("all") else [*self.textures.codes, "all"]
        return (named + fallback)[0]

    def surface(self, *codes: str, alternate: int = 0) -> Surface:
        return self.surface_of(self.nearest_code(*codes), alternate)

    def surface_of(self, code: str, alternate: int) -> Surface:
        """A face with exactly this code, which shows the unknown texture if the type does not bind it."""
        textures = self.texture_set(code)
        return self.dress(FaceLabel(code), textures.pick(alternate) if textures else None)

    def drawn_set(self, code: str, shape: Shape | FaceList) -> TextureSet | None:
        if found := self.texture_set(code, [shape]):
            return found
        return self.texture_set(code, self._related_shapes) if shape.file else None

    def quiet(self) -> Self:
        """A copy whose problems nobody hears of."""
        return type(self)(self.assets, self.variant)

    @cached_property
    def _colour_maps(self) -> tuple[str, str]:
        return self.fields.text("climateColorMap"), self.fields.text("seasonColorMap")

    @cached_property
    def _related_shapes(self) -> list[FaceList]:
        """The game pools the textures of a type's shapes, so one may lean on another's."""
        composites = [part for composite in self.shapes for part in (composite, *composite.overlays)]
        return [shape for composite in composites if (shape := face_list_or_none(self.assets, composite))]

    def light_in(self, holder: Fields) -> tuple[int, int, int] | None:
        given = holder.value("lightHsv")
        if given is None:
            return None
        numbers = [number for number in map(as_number, given if isinstance(given, list) else ()) if number is not None]
        if len(numbers) < 3:
            self.context.warn("bad-field", f"lightHsv is {given!r:.60}, so it gives no light. Write three numbers.")
            return None
        hue, saturation, level = (
            min(max(round(n), 0), most) for n, most in zip(numbers, _LIGHT_HSV_MOST, strict=False)
        )
        return (hue, saturation, level)
