"""Everything that a shader needs for one kind of face, with every rule and fallback already applied."""

from dataclasses import dataclass, field
from typing import Literal

from ..game.formats.png import Pixels
from ..problems import Problem
from .colour import WHITE, Rgb
from .scalars import MaterialClass

# Of a glass body that several materials bound, the skin is the faces alone, and an unseen lining holds the medium.
Part = Literal["whole", "skin", "lining"]


@dataclass(frozen=True)
class Emission:
    """radiance = colour x max(texture mask, glow, runtime glow)² x nits x flicker"""

    nits: float = 0.0  # on a dark surface, what a runtime glow would emit
    colour: Rgb | None = None  # luminance 1; None for the texel's own, tinted and unclamped
    uses_mask: bool = False  # whether the _m's blue counts; only ever true if some texel has any
    glow: float = 0.0  # the mask's floor over the whole face
    front_only: bool = False
    flicker_amplitude: float = 0.0
    flicker_hz: float = 0.0

    @property
    def lit(self) -> bool:
        return self.nits > 0 and (self.uses_mask or self.glow > 0)

    @property
    def is_lamp(self) -> bool:
        return self.lit and self.nits >= 1


@dataclass(frozen=True)
class Glass:
    ior: float = 1.5
    solid: bool = False
    roughness: float = 0.0  # of glass texels, when there is no _m
    absorption: Rgb | None = None
    distance: float = 1.0
    diffuse_transmission: float = 0.0
    part: Part = "whole"

    @property
    def is_absorbing_body(self) -> bool:
        """Cycles lets a ray leave such a body only through the material that it entered by."""
        return self.solid and self.absorption is not None and self.part != "skin"


@dataclass(frozen=True, eq=False)
class Shade:
    name: str
    material_class: MaterialClass
    base: Pixels
    n: Pixels | None = None
    m: Pixels | None = None
    roughness: float = 0.85  # these two hold when there is no _m
    metalness: float = 0.0
    tint: Rgb = WHITE  # multiplies `cover` where there is one, else `base`
    cover: Pixels | None = None  # TopSoil's grass, laid over `base` by its alpha
    emission: Emission = Emission()
    glass: Glass = Glass()
    matte: bool = False  # the Vanilla look: Lambert in base colour, with alpha as the game's rasteriser takes it
    paired: bool = False  # absent from behind, where its twin shows
    sources: dict[str, str] = field(default_factory=dict)  # map kind or field -> where it came from
    problems: tuple[Problem, ...] = ()
