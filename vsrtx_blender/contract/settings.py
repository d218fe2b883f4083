"""Preview choices. None of them is ever exported."""

from dataclasses import dataclass
from typing import Literal

Look = Literal["vanilla", "fallback", "authored"]
LOOKS: tuple[Look, ...] = ("vanilla", "fallback", "authored")

View = Literal["shaded", "base", "normal", "height", "roughness", "metalness", "nits", "translucency", "kind"]


@dataclass(frozen=True)
class Settings:
    look: Look = "authored"
    view: View = "shaded"
    minification: bool = False
    solid_glass: bool = False
    planned_rules: bool = False
    soften_steep_facets: bool = False  # Cycles' bump map correction: no black bevels, but no longer exact
    torch_lumens: float = 100.0
    lanterns: tuple[str, ...] = ("game:lantern-*",)  # block codes
    mask_only_textures: tuple[str, ...] = ("game:block/candle",)  # their own mask decides, whatever the glow
    celsius: float = 12.5
    rainfall: float = 180 / 255
    year_fraction: float | None = None  # None: no season tint, as in the inventory
    grass_weight: float = 1.0
