"""The steps of a recipe: what each does, and how it is read from JSON."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from ...contract.maps import encode_normals
from ...contract.scalars import FIELDS, Scalars, merged
from ...game.formats.png import Pixels
from ...problems import did_you_mean
from .. import json_values
from ..texels import base_colour, emitters, rows
from ..texels.channels import CHANNELS, Channel
from ..texels.layers import Layers
from ..texels.picture import Mask
from ..texels.ramps import MAX_LEVELS, MAX_TIDY, Ramp
from ..texels.selection import Selector, read_where

StepJson = dict[str, Any]
FinishValues = Mapping[str, Mapping[str, Any]]  # by name

VALUE_FIELDS = (*CHANNELS, "colour", "normal", "nits", "kelvin", "levels", "by", "tidy", "scalars")
MAX_NITS = 1e10

_ADJUSTMENTS = ("flatten", "albedo_floor", "metal_gain")
_STEP_FIELDS = ("finish", "where", *VALUE_FIELDS, *_ADJUSTMENTS, "paint", "at", "legend", "rows", "own_colours")
_PAINTABLE = (*CHANNELS, "colour", "normal", "finish")
_PLAIN_FINISH = {"roughness": 0.85, "metalness": 0, "emission": 0, "translucency": 0}


class Step(Protocol):
    @property
    def scalars(self) -> Scalars: ...

    def run(self, layers: Layers) -> None: ...


@dataclass(frozen=True, eq=False)
class Fill:
    """Sets values on the chosen texels."""

    greys: tuple[tuple[Channel, int | Ramp], ...] = ()
    colour: bytes | None = None
    normal: bytes | None = None  # empty to hand the texels back to the bake
    nits: float | None = None
    kelvin: float | None = None
    scalars: Scalars = field(default_factory=dict)
    where: Selector | None = None

    def run(self, layers: Layers) -> None:
        mask = self.where(layers.picture) if self.where else None
        if mask is None or mask.any():
            self.run_on(layers, mask)
        else:
            layers.remarks.append("chooses no texels. Check its colours and positions against the picture.")

    def run_on(self, layers: Layers, mask: Mask | None) -> None:
        chosen = np.ones(layers.picture.shape, np.bool_) if mask is None else mask
        if self.scalars:
            layers.set_scalars(self.scalars)
        for channel, grey in self.greys:
            layers.fill(channel, grey.greys(layers.picture, chosen) if isinstance(grey, Ramp) else grey, mask)
        if self.colour:
            _set_rgb(layers, "colour", chosen, np.frombuffer(self.colour, np.uint8))
        if self.normal:
            _set_rgb(layers, "normal", chosen, np.frombuffer(self.normal, np.uint8))
        elif self.normal is not None:
            layers.write("n")
            layers.hand_set = layers.hand_set & ~chosen
        if self.nits is not None:
            emitters.light(layers, chosen, self.nits, self.kelvin)


@dataclass(frozen=True, eq=False)
class Paint:
    """Rows of texels: each a symbol from the legend or, without one, hexadecimal bytes."""

    target: str
    patch: rows.TexelBlock
    legend: dict[int, Fill] | None

    @property
    def scalars(self) -> Scalars:
        found: Scalars = {}
        for fill in (self.legend or {}).values():
            found = merged(found, fill.scalars)
        return found

    def run(self, layers: Layers) -> None:
        mask, values = self.patch.placed(layers.picture.shape)
        if len(values) < np.count_nonzero(self.patch.given):
            layers.remarks.append("paints past the picture's edge. Check `at` and the length of its rows.")
        if self.legend is None and self.target not in CHANNELS:
            _set_rgb(layers, self.target, mask, values)
            return
        spread = np.zeros(mask.shape, values.dtype)
        spread[mask] = values[:, 0]
        if self.legend is None:
            layers.fill(CHANNELS[self.target], spread, mask)
        for symbol, fill in (self.legend or {}).items():
            if (chosen := mask & (spread == symbol)).any():
                fill.run_on(layers, chosen)


@dataclass(frozen=True, eq=False)
class Adjust:
    """One of the opt-in changes to base colour."""

    name: str
    amount: float
    where: Selector | None
    scalars: Scalars = field(default_factory=dict)

    def run(self, layers: Layers) -> None:
        base, m = layers.read("base"), layers.read("m")
        mask = base_colour.body(base, m, metal=self.name == "metal_gain")
        if self.name == "flatten":
            mask |= base_colour.body(base, m, metal=True)
        if self.where:
            mask &= self.where(layers.picture)
        texels = base[mask]
        if not (self.amount and len(texels)):
            return
        if self.name == "flatten":
            layers.write("base")[mask, :3] = base_colour.flattened(texels, self.amount)
            return
        gain = base_colour.gain_to(texels, self.amount)
        layers.write("base")[mask, :3] = base_colour.gained(texels, gain)
        if clipped := base_colour.clipped(texels, gain):
            layers.remarks.append(f"clips {clipped} of the brightest texels. Leave them out with `where` to keep them.")


@dataclass(frozen=True, eq=False)
class OwnColours:
    """Whether emitters shine in their base colours although a rule that loaded earlier gives them one."""

    wanted: bool
    scalars: Scalars = field(default_factory=dict)

    def run(self, layers: Layers) -> None:
        if self.wanted:
            layers.use_own_colours()
        else:
            layers.own_colours = False


def _set_rgb(layers: Layers, target: str, mask: Mask, rgb: Pixels) -> None:
    layers.write("n" if target == "normal" else "base")[mask, :3] = rgb
    if target == "normal":
        layers.hand_set = layers.hand_set | mask


def read_step(step: Any, finishes: FinishValues) -> Step:
    given = json_values.fields("the step", step, _STEP_FIELDS)
    if "paint" in given:
        return _read_paint(json_values.fields("a paint step", given, ("paint", "at", "legend", "rows")), finishes)
    if "own_colours" in given:
        json_values.fields("an own_colours step", given, ("own_colours",))
        return OwnColours(json_values.flag("own_colours", given["own_colours"]))
    where = read_where(given.pop("where")) if "where" in given else None
    for name in _ADJUSTMENTS:
        if name in given:
            value = json_values.fields(f"the {name} step", given, (name, "where"))[name]
            if name == "metal_gain":
                return Adjust(name, base_colour.METAL_MEAN * json_values.flag(name, value), where)
            most = base_colour.MAX_FLATTEN if name == "flatten" else 1
            return Adjust(name, json_values.number(name, value, 0, most), where)
    return replace(read_fill(given, finishes), where=where)


def read_fill(values: Mapping[str, Any], finishes: FinishValues) -> Fill:
    given = json_values.fields("the step", values, ("finish", *VALUE_FIELDS))
    scalars = json_values.scalars(given.pop("scalars")) if "scalars" in given else {}
    if "finish" in given:
        finish = finishes[finish_name(given.pop("finish"), finishes)]
        given = _PLAIN_FINISH | dict(finish) | given
        scalars = merged(json_values.scalars(finish["scalars"]), scalars) if "scalars" in finish else scalars
    kelvin = FIELDS["emissiveKelvin"]
    fill = Fill(
        tuple((channel, _read_grey(channel, given)) for name, channel in CHANNELS.items() if name in given),
        json_values.colour("colour", given["colour"]) if "colour" in given else None,
        _read_normal(given["normal"]) if "normal" in given else None,
        json_values.number("nits", given.get("nits"), 1e-3, MAX_NITS) if given.keys() & {"nits", "kelvin"} else None,
        None if given.get("kelvin") is None else json_values.number("kelvin", given["kelvin"], kelvin.low, kelvin.high),
        {name: value for name, value in scalars.items() if value is not None},
    )
    if not (fill.greys or fill.colour or fill.nits or fill.scalars) and fill.normal is None:
        json_values.refuse('the step sets nothing. Give it a finish or a value, such as {"finish": "stone"}.')
    return fill


def finish_name(value: Any, finishes: FinishValues) -> str:
    name = plain_name(str(value))
    if name not in finishes:
        hint = did_you_mean(name, finishes) or f" Use one of {', '.join(finishes)}."
        json_values.refuse(f"there is no finish {value!r}.{hint}")
    return name


def plain_name(label: str) -> str:
    return "-".join(label.lower().replace("_", " ").split())


def _read_grey(channel: Channel, given: dict[str, Any]) -> int | Ramp:
    value = given[channel.name]
    if not isinstance(value, list | tuple):
        return channel.grey(json_values.number(channel.name, value, channel.low, channel.high))
    start, end = map(channel.grey, json_values.numbers(channel.name, value, 2, channel.low, channel.high))
    levels = json_values.whole("levels", given.get("levels", 3), 2, MAX_LEVELS)
    by = json_values.choice("by", given.get("by", "luminance"), ("luminance", "inset"))
    return Ramp(start, end, levels, by, json_values.whole("tidy", given.get("tidy", 0), 0, MAX_TIDY))


def _read_normal(value: Any) -> bytes:
    if isinstance(value, str):
        return b"" if value.lower() == "baked" else json_values.colour("normal", value)
    x, y, z = json_values.numbers("normal", value, 3, -1000, 1000)
    if z <= 0:
        json_values.wrong("normal", value, "[right, up, out], with out above 0")
    return encode_normals(np.array([x, y, z]) / math.hypot(x, y, z)).tobytes()


def _read_paint(given: dict[str, Any], finishes: FinishValues) -> Paint:
    target = json_values.choice("paint", given["paint"], _PAINTABLE)
    if "legend" not in given and target != "finish":
        return Paint(target, rows.read_hex(given, 1 if target in CHANNELS else 3), None)
    legend = {}
    for symbol, value in json_values.mapping("legend", given.get("legend")).items():
        if len(symbol) != 1 or symbol in ". ":
            json_values.refuse(f"the legend has {symbol!r}. Use single characters other than a dot or a space.")
        with json_values.within(f"legend {symbol!r}"):
            legend[ord(symbol)] = read_fill(value if isinstance(value, Mapping) else {target: value}, finishes)
    patch = rows.read_symbols(given)
    if unknown := set(np.unique(patch.values[patch.given]).tolist()) - legend.keys():
        json_values.refuse(f"rows has {chr(min(unknown))!r}, which is not in the legend. Add it, or make it a dot.")
    return Paint(target, patch, legend)
