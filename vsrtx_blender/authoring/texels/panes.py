"""Which texels a glass finish is meant for, and making them glass (contract: "Glass")."""

import numpy as np

from ...contract.maps import TexelKind, texel_kinds
from .layers import Layers
from .picture import Mask, Picture

_CLEAR = (255, 255, 255, 26)  # for a hole: white tints nothing
_TINTED, _CLOUDY = 77, 153  # alphas for what was opaque; the game's own glass and lake ice have about these


def panes_among(picture: Picture, selected: Mask | None) -> Mask:
    """Opaque texels beside see-through ones are a frame. With no selection, holes beside glass are spare room."""
    kinds = texel_kinds(picture.pixels, None, "glass")
    among = np.ones(picture.shape, np.bool_) if selected is None else selected
    choices = (kinds == TexelKind.GLASS,) * (selected is None) + (kinds != TexelKind.OPAQUE,)
    return next((among & choice for choice in choices if (among & choice).any()), among)


def make_see_through(layers: Layers, panes: Mask) -> None:
    kinds = texel_kinds(layers.read("base"), None, "glass")
    if (holes := panes & (kinds == TexelKind.ABSENT)).any():
        layers.write("base")[holes] = _CLEAR
    if (opaque := panes & (kinds == TexelKind.OPAQUE)).any():
        layers.write("base")[opaque, 3] = _TINTED
    if (cloudy := (holes | opaque) & (layers.read("m")[..., 3] < 255)).any():
        layers.write("base")[cloudy, 3] = _CLOUDY
