"""The six grey images that an artist paints, and where each is packed."""

import math
from dataclasses import dataclass

from ...contract.maps import HEIGHT_RANGE, MapKind
from ...game.formats.png import Pixels
from .picture import Grey


@dataclass(frozen=True)
class Channel:
    name: str
    label: str
    kind: MapKind
    index: int
    inverted: bool = False  # the map holds 255 minus the grey
    low: float = 0.0  # what black and white mean
    high: float = 1.0

    def grey(self, value: float) -> int:
        return math.floor((value - self.low) / (self.high - self.low) * 255 + 0.5)

    def value(self, grey: int) -> float:
        """The shortest decimal that gives this grey."""
        exact = self.low + (self.high - self.low) * grey / 255
        return next(short for digits in range(4) if self.grey(short := round(exact, digits) + 0.0) == grey)

    def read(self, packed: Pixels) -> Grey:
        stored = packed[..., self.index]
        return 255 - stored if self.inverted else stored.copy()


_CHANNELS = (
    Channel("height", "Height", "n", 3, low=-HEIGHT_RANGE / 2, high=HEIGHT_RANGE / 2),
    Channel("roughness", "Roughness", "m", 0),
    Channel("metalness", "Metalness", "m", 1),
    Channel("emission", "Emissive Mask", "m", 2),
    Channel("translucency", "Translucency", "m", 3, inverted=True),
    Channel("alpha", "Base Alpha", "base", 3),
)
CHANNELS = {channel.name: channel for channel in _CHANNELS}
