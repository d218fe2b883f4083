"""The maps and scalars of one texture while steps work on them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...contract.maps import MAP_KINDS, MapKind
from ...contract.material import Edit, Material
from ...contract.scalars import EMITTER_COLOURS, Scalars, merged
from ...game.formats.png import Pixels
from .channels import Channel
from .picture import Grey, Mask, picture_of

Seed = Callable[[MapKind, "Layers"], Pixels]  # what a map holds before it is first written

NO_EMITTER_COLOUR = {"emissiveKelvin": None}  # in an Edit: the source's emitter colour is taken away


class Layers:
    """A map is copied when it is first written, so the canvas that these came from never changes."""

    def __init__(self, source: Material, edit: Edit, seed: Seed, hand_set: Mask) -> None:
        self.source = source
        self.picture = picture_of(source.base)
        self.maps = dict(edit.maps)
        self.scalars = {name: value for name, value in edit.scalars.items() if value is not None}
        self.own_colours = len(self.scalars) < len(edit.scalars)  # emitters shine in their base colours
        self.hand_set = hand_set
        self.remarks: list[str] = []
        self._made_for = edit.picture
        self._seed = seed
        self._copied: set[MapKind] = set()

    def read(self, kind: MapKind) -> Pixels:
        return self.maps[kind] if kind in self.maps else self._seed(kind, self)

    def write(self, kind: MapKind) -> Pixels:
        if kind not in self._copied:
            self.maps[kind] = self.read(kind).copy()
            self._copied.add(kind)
        return self.maps[kind]

    def fill(self, channel: Channel, grey: Grey | int, mask: Mask | None = None) -> None:
        stored = self.write(channel.kind)[..., channel.index]
        if mask is None:
            stored[:] = 255 - grey if channel.inverted else grey
        else:
            np.copyto(stored, np.asarray(255 - grey if channel.inverted else grey, np.uint8), where=mask)

    def set_scalars(self, scalars: Mapping[str, Any]) -> None:
        """None takes back a value that was set here."""
        self.scalars = merged(self.scalars, {name: value for name, value in scalars.items() if value is not None})
        for name, value in scalars.items():
            if value is None:
                self.scalars.pop(name, None)
            elif name in EMITTER_COLOURS:
                self.own_colours = False

    def use_own_colours(self) -> None:
        self.set_scalars(dict.fromkeys(EMITTER_COLOURS))
        self.own_colours = True

    @property
    def resolved_scalars(self) -> Scalars:
        inherited = {k: v for k, v in self.source.scalars.items() if not (self.own_colours and k in EMITTER_COLOURS)}
        return merged(inherited, self.scalars)

    def edit(self) -> Edit:
        maps = {kind: self.maps[kind] for kind in MAP_KINDS if kind in self.maps}
        if "base" in maps and np.array_equal(maps["base"], self.source.base):
            del maps["base"]
        for kind in self._copied:
            self.maps[kind].flags.writeable = False
        self._copied.clear()
        scalars = dict(self.scalars)
        # Only a changed base sheds the rules that loaded before it.
        if self.own_colours and "base" in maps and any(name in self.source.scalars for name in EMITTER_COLOURS):
            scalars |= NO_EMITTER_COLOUR
        return Edit(self.source.name, self._made_for, maps, dict(sorted(scalars.items())))
