"""Steps for pixels that no rule describes: strokes, and maps from elsewhere."""

import string
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...contract.maps import MapKind
from ...contract.scalars import Scalars
from ...game.formats.png import Pixels
from ..texels import rows
from ..texels.channels import CHANNELS
from ..texels.picture import Mask
from .pixel_files import new_file
from .steps import Paint, ParsedStep, StepJson

NewStep = tuple[StepJson, dict[str, bytes]]  # with the PNGs that it names

OWN_WORK = "this project"  # in place of the mod that maps came from

_SYMBOLS = string.ascii_lowercase
_READABLE_SIDE = 64  # texels
_PAINT_FIELDS = ("at", "legend", "rows", "file")


def paint_step(texture: str, target: str, values: Pixels, mask: Mask, under: ParsedStep | None = None) -> NewStep:
    """`values` has one byte a texel for a channel, and three for colour and normal. `under` is gathered into it."""
    values = np.atleast_3d(values)
    if under:
        was_painted, earlier = painted_bytes(under, (mask.shape[0], mask.shape[1])) or (mask, values)
        values, mask = np.where(mask[..., None], values, earlier), mask | was_painted
    window = rows.bounds(mask)
    if max(mask[window].shape) > _READABLE_SIDE:
        shown = mask[window][..., None]
        name, data = new_file(texture, target, np.dstack([values[window] * shown, shown * np.uint8(255)]))
        return {"paint": target, "at": [window[1].start, window[0].start], "file": name}, {name: data}
    if target not in CHANNELS or len(greys := np.unique(values[mask]).tolist()) > len(_SYMBOLS):
        return {"paint": target, **rows.write_hex(values, mask)}, {}
    symbols = np.zeros(256, np.uint8)
    symbols[greys] = list(_SYMBOLS[: len(greys)].encode())
    legend = {symbol: CHANNELS[target].value(grey) for symbol, grey in zip(_SYMBOLS, greys, strict=False)}
    return {"paint": target, "legend": legend, **rows.write_symbols(symbols[values[..., 0]], mask)}, {}


def painted_bytes(parsed: ParsedStep, shape: tuple[int, int]) -> tuple[Mask, Pixels] | None:
    """What a paint step sets, where that is plain bytes that all lie on the picture."""
    if not isinstance(step := parsed.step, Paint):
        return None
    mask, values = step.patch.placed(shape)
    if len(values) < np.count_nonzero(step.patch.given):
        return None
    if step.legend is not None:
        legend = parsed.fields["legend"]
        if step.target not in CHANNELS or not all(isinstance(value, int | float) for value in legend.values()):
            return None
        symbols = np.array(sorted(map(ord, legend)))
        greys = np.array([CHANNELS[step.target].grey(legend[chr(symbol)]) for symbol in symbols], np.uint8)
        values = greys[symbols.searchsorted(values)]
    spread = np.zeros((*shape, values.shape[-1]), np.uint8)
    spread[mask] = values
    return mask, spread


def finish_paint_step(finish: StepJson, mask: Mask, under: ParsedStep | None = None) -> StepJson | None:
    """Strokes of finishes. None where `under` has no room for another."""
    value = finish["finish"] if len(finish) == 1 else finish
    symbols, legend = np.zeros(mask.shape, np.uint8), dict(under.fields["legend"]) if under else {}
    if under and isinstance(under.step, Paint):
        was_painted, earlier = under.step.patch.placed((mask.shape[0], mask.shape[1]))
        if len(earlier) < np.count_nonzero(under.step.patch.given) or not "".join(legend).isascii():
            return None
        symbols[was_painted] = earlier[:, 0]
    free = [symbol for symbol in legend if legend[symbol] == value] + [one for one in _SYMBOLS if one not in legend]
    if not free:
        return None
    legend[free[0]], symbols[mask] = value, ord(free[0])
    used = {chr(symbol) for symbol in np.unique(symbols).tolist()}
    legend = {symbol: meaning for symbol, meaning in legend.items() if symbol in used}
    return {"paint": "finish", "legend": legend, **rows.write_symbols(symbols, symbols > 0)}


def repainted(earlier: StepJson, step: StepJson) -> StepJson:
    """`step`, with the name and notes of the paint step that it replaces."""
    return {key: value for key, value in earlier.items() if key in step or key.lower() not in _PAINT_FIELDS} | step


def maps_step(
    texture: str,
    maps: Mapping[MapKind, Pixels],
    hand_set: Mask | None = None,
    scalars: Scalars | None = None,
    mods: Mapping[str, str] | None = None,
) -> NewStep:
    """`mods` names the mod of each map or field that is not the artist's own."""
    made = {str(kind): new_file(texture, kind, pixels) for kind, pixels in maps.items()}
    if "n" in maps and hand_set is not None and hand_set.any():
        made["hand_set"] = new_file(texture, "hand-set", hand_set * np.uint8(255))
    step: dict[str, Any] = {"maps": {role: name for role, (name, _) in made.items()}}
    if scalars:
        step["scalars"] = scalars
    if origins := {name: mods[name] for name in (*maps, *(scalars or ())) if mods and name in mods}:
        from_one = len(origins) == len(maps) + len(scalars or ()) and len(set(origins.values())) == 1
        step["from"] = next(iter(origins.values())) if from_one else origins
    return step, dict(made.values())
