"""Names for textures. A plain texture is `domain:path`, under textures/ and without its extension."""

from dataclasses import dataclass
from enum import IntEnum


class BlendMode(IntEnum):
    NORMAL = 0
    DARKEN = 1
    LIGHTEN = 2
    MULTIPLY = 3
    SCREEN = 4
    COLOR_DODGE = 5
    COLOR_BURN = 6
    OVERLAY = 7
    OVERLAY_CUTOUT = 8


@dataclass(frozen=True)
class Overlay:
    texture: str
    mode: BlendMode = BlendMode.NORMAL


@dataclass(frozen=True)
class Composite:
    """One picture in the game's atlas: a plain texture and what is done to it."""

    base: str
    overlays: tuple[Overlay, ...] = ()
    rotation: int = 0  # degrees, counter-clockwise
    alpha: int = 255

    @property
    def layers(self) -> tuple[str, ...]:
        return (self.base, *(overlay.texture for overlay in self.overlays))

    @property
    def name(self) -> str:
        overlays = "".join(f"++{overlay.mode:d}~{overlay.texture}" for overlay in self.overlays)
        rotation = f"@{self.rotation}" if self.rotation else ""
        return self.base + overlays + rotation + (f"å{self.alpha}" if self.alpha != 255 else "")


def picture_location(texture: str) -> str:
    return texture.replace(":", ":textures/", 1) + ".png"


def texture_at(location: str) -> str:
    """The plain texture that a picture's location, or a `domain:textures/path` target, names."""
    return location.replace(":textures/", ":", 1).removesuffix(".png")
