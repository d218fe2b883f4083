"""Preview choices. None of them is ever exported."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Literal, get_args

import numpy as np

from ..game.formats.locations import GAME, qualified
from ..game.formats.textures import texture_at
from ..problems import VsrtxError, did_you_mean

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
    soften_steep_facets: bool = False  # Cycles' bump map correction: softer bevels, but no longer exact
    torch_lumens: float = 100.0
    lanterns: tuple[str, ...] = ("game:lantern-*",)  # block codes
    mask_only_textures: tuple[str, ...] = ("game:block/candle",)  # their own mask decides, whatever the glow
    celsius: float = 12.5
    rainfall: float = 180 / 255
    year_fraction: float | None = None  # None: no season tint, as in the inventory
    grass_weight: float = 1.0


_WORDS = {"look": LOOKS, "view": get_args(View)}
_RANGES = {"torch_lumens": (0, 1e9), "celsius": (-100, 100)}  # the other numbers are shares
_DEFAULTS = vars(Settings())


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Refuses a wrong name or value, which would otherwise be stored in the file."""
    for name in changes.keys() - _DEFAULTS.keys():
        hint = did_you_mean(name, _DEFAULTS, most=1) or f" Use {', '.join(_DEFAULTS)}."
        raise VsrtxError(f"There is no setting called {name}.{hint}", code="bad-setting")
    return replace(settings, **{name: _parsed(name, value) for name, value in changes.items()})


def _parsed(name: str, value: Any) -> Any:
    default = _DEFAULTS[name]
    if name in _WORDS:
        wanted = f"one of {', '.join(_WORDS[name])}"
        if isinstance(value, str) and value.lower() in _WORDS[name]:
            return value.lower()
    elif isinstance(default, bool):
        wanted = "True or False"
        if isinstance(value, Real | np.bool_) and value in (0, 1):
            return bool(value)
    elif isinstance(default, tuple):
        wanted = f"a list of names, such as {list(default)}"
        names = [value] if isinstance(value, str) else value
        if isinstance(names, Collection) and all(isinstance(one, str) for one in names):
            return tuple(texture_at(qualified(one, GAME)) for one in names)
    else:
        low, high = _RANGES.get(name, (0, 1))
        wanted = f"a number from {low:g} to {high:g}" + (", or None" if default is None else "")
        if value is None and default is None:
            return None
        if isinstance(value, Real) and low <= float(value) <= high:
            return float(value)
    raise VsrtxError(f"The setting {name} cannot be {value!r:.60}. Make it {wanted}.", code="bad-setting")
