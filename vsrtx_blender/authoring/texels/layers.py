"""The maps and scalars of one texture while steps work on them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...contract.maps import MapKind
from ...contract.scalars import EMITTER_COLOURS, Scalars, merged
from ...game.formats.png import Pixels
from .channels import Channel
from .picture import Grey, Mask, Picture

FirstMap = Callable[[MapKind, "Layers"], Pixels]  # what a map holds before it is first written


class Layers:
    """A map is copied when it is first written, so `fork` costs nothing."""

    def __init__(self, picture: Picture, inherited: Scalars, first_map: FirstMap) -> None:
        self.picture = picture  # what selections read
        self.inherited = inherited  # from the rules that are loaded
        self.maps: dict[MapKind, Pixels] = {}
        self.scalars: Scalars = {}
        self.own_colours = False  # emitters shine in their base colours
        self.hand_set: Mask = np.zeros(picture.shape, np.bool_)  # normals that baking leaves alone
        self.is_baked: bool | None = True  # None for normals that were made elsewhere
        self.borrowed: dict[str, tuple[str, Any]] = {}  # map kind or field -> the mod that it came from, and its value
        self.clipped = 0  # texels that a gain took past white
        self.remarks: list[str] = []
        self._first_map = first_map
        self._copied: set[MapKind] = set()

    def fork(self) -> "Layers":
        for kind in self._copied:
            self.maps[kind].flags.writeable = False
        self._copied = set()
        twin = object.__new__(Layers)  # `copy` takes five times as long, and each step may fork
        vars(twin).update(vars(self))
        twin.maps, twin.scalars, twin.borrowed = dict(self.maps), dict(self.scalars), dict(self.borrowed)
        twin.remarks, twin._copied = [], set()
        return twin

    def read(self, kind: MapKind) -> Pixels:
        return self.maps[kind] if kind in self.maps else self._first_map(kind, self)

    def write(self, kind: MapKind) -> Pixels:
        if kind not in self._copied:
            self.maps[kind] = self.read(kind).copy()
            self._copied.add(kind)
        if kind == "n" or (kind == "base" and self.is_baked):  # holes stop a bevel
            self.is_baked = False
        return self.maps[kind]

    def put(self, kind: MapKind, pixels: Pixels) -> None:
        self.maps[kind] = pixels
        self._copied.discard(kind)

    def fill(self, channel: Channel, grey: Grey | int, mask: Mask | None = None) -> None:
        stored = self.write(channel.kind)[..., channel.index]
        if mask is None:
            stored[:] = 255 - grey if channel.inverted else grey
        else:
            np.copyto(stored, np.asarray(255 - grey if channel.inverted else grey, np.uint8), where=mask)

    def set_scalars(self, scalars: Mapping[str, Any]) -> None:
        """None takes back a value that was set here, or else one that was copied in."""
        self.scalars = merged(self.scalars, {name: value for name, value in scalars.items() if value is not None})
        for name, value in scalars.items():
            if value is None:
                if self.scalars.pop(name, None) is None and name in self.borrowed:
                    del self.borrowed[name]
                    self.inherited = {key: item for key, item in self.inherited.items() if key != name}
            elif name in EMITTER_COLOURS:
                self.own_colours = False

    def use_own_colours(self) -> None:
        self.set_scalars(dict.fromkeys(EMITTER_COLOURS))
        self.own_colours = True

    @property
    def resolved_scalars(self) -> Scalars:
        inherited = {k: v for k, v in self.inherited.items() if not (self.own_colours and k in EMITTER_COLOURS)}
        return merged(inherited, self.scalars)
