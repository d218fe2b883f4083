"""What a texture's first _m starts at, so that it looks as the texture did without one."""

from dataclasses import dataclass
from typing import Any

from ...contract.fallback import glass_roughness_of, metalness_of, roughness_of
from ...contract.maps import TexelKind, texel_kinds, to_byte, uniform_surface
from ...contract.material import Material
from ...contract.scalars import CLASSES, MaterialClass
from ...game.formats.png import Pixels
from ...game.shapes.model import Gloss
from .. import json_values

_SEE_THROUGH = ("glass", "liquid")


@dataclass(frozen=True)
class Seed:
    roughness: float
    metalness: float
    material_class: MaterialClass = "cutout"
    glass_roughness: float = 0.0  # of the texels that are clear in that class

    @classmethod
    def of(cls, material: Material, gloss: Gloss = Gloss.NONE) -> "Seed":
        material_class = material.scalars.get("class", "cutout")
        return cls(roughness_of(material, gloss), metalness_of(material), material_class, glass_roughness_of(material))

    def surface(self, base: Pixels) -> Pixels:
        m = uniform_surface(base, self.roughness, self.metalness)
        if self.material_class in _SEE_THROUGH:
            m[texel_kinds(base, None, self.material_class) == TexelKind.GLASS, 0] = to_byte(self.glass_roughness)
        return m

    def as_json(self) -> dict[str, Any]:
        glass = {"class": self.material_class, "glass_roughness": self.glass_roughness}
        plain = {"roughness": self.roughness, "metalness": self.metalness}
        return {**plain, **(glass if self.material_class in _SEE_THROUGH else {})}

    @classmethod
    def from_json(cls, value: Any) -> "Seed":
        given = json_values.fields("seed", value, ("roughness", "metalness", "class", "glass_roughness"))
        usual = {"roughness": 0.85, "metalness": 0, "glass_roughness": 0}
        roughness, metalness, glass = (json_values.number(k, given.get(k, usual[k]), 0, 1) for k in usual)
        material_class: Any = json_values.choice("class", given.get("class", "cutout"), CLASSES)
        return cls(roughness, metalness, material_class, glass)
