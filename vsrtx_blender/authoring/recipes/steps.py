"""The steps of a recipe: what each does, and how it is read from JSON."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import numpy as np

from ...contract.maps import FLAT, HEIGHT_RANGE, MAP_KINDS, MapKind, encode_normals
from ...contract.scalars import FIELDS, Scalars, merged
from ...game.formats.png import Pixels
from ...problems import VsrtxError, did_you_mean
from .. import json_values
from ..texels import base_colour, emitters, rows
from ..texels.channels import CHANNELS, Channel
from ..texels.layers import Layers
from ..texels.panes import make_see_through, panes_among
from ..texels.picture import Mask, Picture, picture_of
from ..texels.ramps import GUIDES, MAX_GAMMA, MAX_LEVELS, MAX_NOISE_SIZE, MAX_SEED, MAX_SOFTEN, MAX_TIDY, Ramp, remapped
from ..texels.selection import Selector, read_where
from . import pixel_files
from .pixel_files import PixelFiles

StepJson = dict[str, Any]
FinishValues = Mapping[str, Mapping[str, Any]]  # by name

RAMP_FIELDS = ("levels", "by", "tidy", "soften", "seed", "size", "add")
VALUE_FIELDS = (*CHANNELS, "colour", "normal", "nits", "kelvin", "panes", *RAMP_FIELDS, "scalars")
MAX_NITS = 1e10

ADJUSTMENTS = ("flatten", "albedo_floor", "metal_gain")

_PAINTABLE = (*CHANNELS, "colour", "normal", "finish")
_PLAIN_FINISH = {"roughness": 0.85, "metalness": 0, "emission": 0, "translucency": 0}
_NO_TEXELS = "chooses no texels. Check its colours and positions against the picture."


@dataclass(frozen=True)
class StepContext:
    """What a step can name."""

    finishes: FinishValues
    files: PixelFiles = field(default_factory=dict)


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """It works on the texels that `where` picks, or on all, unless it has a `mask` of its own."""

    where: Selector | None = None
    scalars: Scalars = field(default_factory=dict)

    def mask(self, picture: Picture) -> Mask:
        return self.where(picture) if self.where else np.ones(picture.shape, np.bool_)

    def run(self, layers: Layers) -> None:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Fill(Step):
    """Sets values on the chosen texels."""

    greys: tuple[tuple[Channel, int | Ramp], ...] = ()
    colour: bytes | None = None
    normal: bytes | None = None  # empty to hand the texels back to the bake
    nits: float | None = None
    kelvin: float | None = None
    panes: bool = False  # it is for the see-through ones among them, or makes them so

    def mask(self, picture: Picture) -> Mask:
        return panes_among(picture, self.where and self.where(picture)) if self.panes else super().mask(picture)

    def run(self, layers: Layers) -> None:
        mask = self.mask(layers.picture) if self.where or self.panes else None
        if mask is None or mask.any():
            self.run_on(layers, mask)
        else:
            layers.remarks.append(_NO_TEXELS)

    def run_on(self, layers: Layers, mask: Mask | None) -> None:
        chosen = np.ones(layers.picture.shape, np.bool_) if mask is None else mask
        if self.scalars:
            layers.set_scalars(self.scalars)
        for channel, grey in self.greys:
            if isinstance(grey, Ramp):
                under = channel.read(layers.read(channel.kind)) if grey.add else 0
                layers.fill(channel, grey.greys(layers.picture, chosen, under), mask)
            else:
                layers.fill(channel, grey, mask)
        if self.colour:
            _set_rgb(layers, "colour", chosen, np.frombuffer(self.colour, np.uint8))
        if self.normal:
            _set_rgb(layers, "normal", chosen, np.frombuffer(self.normal, np.uint8))
        elif self.normal is not None:
            layers.write("n")
            layers.hand_set = layers.hand_set & ~chosen
        if self.panes:
            make_see_through(layers, chosen)
        if self.nits is not None:
            emitters.light(layers, chosen, self.nits, self.kelvin)


@dataclass(frozen=True, eq=False)
class Paint(Step):
    """Rows of texels: each a symbol from the legend or, without one, hexadecimal bytes."""

    target: str
    patch: rows.TexelBlock
    legend: dict[int, Fill] | None

    def mask(self, picture: Picture) -> Mask:
        return self.patch.placed(picture.shape)[0]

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
class Adjust(Step):
    """One of the opt-in changes to base colour."""

    name: str
    amount: float

    def run(self, layers: Layers) -> None:
        base, m = layers.read("base"), layers.read("m")
        mask = base_colour.body(base, m, metal=self.name == "metal_gain")
        if self.name == "flatten":
            mask |= base_colour.body(base, m, metal=True)
        if self.where:
            mask &= self.where(layers.picture)
        texels = base[mask]
        if self.amount and not len(texels):
            layers.remarks.append("finds no texels of its kind. Check its selection, and which of them are metal.")
        if not (self.amount and len(texels)):
            return
        if self.name == "flatten":
            layers.write("base")[mask, :3] = base_colour.flattened(texels, self.amount)
            return
        gain = base_colour.gain_to(texels, self.amount)
        layers.write("base")[mask, :3] = base_colour.gained(texels, gain)
        layers.clipped += base_colour.clipped(texels, gain)


@dataclass(frozen=True, eq=False)
class OwnColours(Step):
    """Whether emitters shine in their base colours although a rule that loaded earlier gives them one."""

    wanted: bool

    def run(self, layers: Layers) -> None:
        if self.wanted:
            layers.use_own_colours()
        else:
            layers.own_colours = False


@dataclass(frozen=True, eq=False)
class Raise(Step):
    """Moves the chosen texels up or down, keeping the detail that they have."""

    greys: int

    def run(self, layers: Layers) -> None:
        if not (mask := self.mask(layers.picture)).any():
            layers.remarks.append(_NO_TEXELS)
            return
        moved = np.clip(layers.read("n")[..., 3].astype(np.int16) + self.greys, 0, 255)
        layers.fill(CHANNELS["height"], moved.astype(np.uint8), mask)


@dataclass(frozen=True, eq=False)
class Remap(Step):
    """An image editor's Levels, on what the earlier steps made of a channel."""

    channel: Channel
    source: tuple[int, int]
    target: tuple[int, int]
    gamma: float

    def run(self, layers: Layers) -> None:
        if not (mask := self.mask(layers.picture)).any():
            layers.remarks.append(_NO_TEXELS)
            return
        greys = self.channel.read(layers.read(self.channel.kind))
        layers.fill(self.channel, remapped(greys, self.source, self.target, self.gamma), mask)


@dataclass(frozen=True, eq=False)
class Unset(Step):
    """Takes back fields that an earlier step, a family or `like` gave."""

    names: tuple[str, ...]

    def run(self, layers: Layers) -> None:
        layers.set_scalars(dict.fromkeys(self.names))


@dataclass(frozen=True, eq=False)
class Maps(Step):
    """Whole maps from elsewhere, byte for byte, with the fields that came with them."""

    maps: dict[MapKind, Pixels]
    hand_set: Mask | None
    mods: dict[str, str]  # map kind or field -> the mod that it was copied from

    def run(self, layers: Layers) -> None:
        high, wide = layers.picture.shape
        for held in (*self.maps.values(), *(() if self.hand_set is None else [self.hand_set])):
            if held.shape[:2] != (high, wide):
                message = f"holds maps of {held.shape[1]} x {held.shape[0]}, but the picture is now {wide} x {high}. "
                raise VsrtxError(message + "Scale its PNGs to fit, or delete the step.", code="resized")
        for kind, pixels in self.maps.items():
            layers.put(kind, pixels)
        if "base" in self.mods:  # it is what the artist saw and selected on
            layers.picture = picture_of(self.maps["base"])
        if "n" in self.maps:
            layers.is_baked = None if "n" in self.mods else False
            layers.hand_set = np.zeros_like(layers.hand_set) if self.hand_set is None else self.hand_set
        layers.inherited = merged(layers.inherited, {k: v for k, v in self.scalars.items() if k in self.mods})
        layers.set_scalars({name: value for name, value in self.scalars.items() if name not in self.mods})
        values: dict[str, Any] = {**self.maps, **self.scalars}  # type: ignore[dict-item]
        layers.borrowed |= {name: (mod, values[name]) for name, mod in self.mods.items()}


def _set_rgb(layers: Layers, target: str, mask: Mask, rgb: Pixels) -> None:
    layers.write("n" if target == "normal" else "base")[mask, :3] = rgb
    if target == "normal":
        layers.hand_set = layers.hand_set | mask


def _where(given: dict[str, Any]) -> Selector | None:
    return read_where(given["where"]) if "where" in given else None


def _read_fill_step(given: dict[str, Any], context: StepContext) -> Step:
    values = {name: value for name, value in given.items() if name != "where"}
    return replace(read_fill(values, context.finishes), where=_where(given))


def _read_adjustment(given: dict[str, Any], _: StepContext) -> Step:
    name = next(name for name in ADJUSTMENTS if name in given)
    if name == "metal_gain":
        return Adjust(name, base_colour.METAL_MEAN * json_values.flag(name, given[name]), where=_where(given))
    most = base_colour.MAX_FLATTEN if name == "flatten" else 1
    return Adjust(name, json_values.number(name, given[name], 0, most), where=_where(given))


def _read_own_colours(given: dict[str, Any], _: StepContext) -> Step:
    return OwnColours(json_values.flag("own_colours", given["own_colours"]))


def _read_raise(given: dict[str, Any], _: StepContext) -> Step:
    texels = json_values.number("raise", given["raise"], -HEIGHT_RANGE, HEIGHT_RANGE)
    return Raise(round(texels / HEIGHT_RANGE * 255), where=_where(given))


def _read_remap(given: dict[str, Any], _: StepContext) -> Step:
    def greys(name: str) -> tuple[int, int]:
        black, white = json_values.numbers(name, given.get(name, [0, 1]), 2, 0, 1)
        return math.floor(black * 255 + 0.5), math.floor(white * 255 + 0.5)

    channel = CHANNELS[json_values.choice("remap", given["remap"], CHANNELS)]
    gamma = json_values.number("gamma", given.get("gamma", 1), 1 / MAX_GAMMA, MAX_GAMMA)
    return Remap(channel, greys("from"), greys("to"), gamma, where=_where(given))


def _read_unset(given: dict[str, Any], _: StepContext) -> Step:
    return Unset(tuple(json_values.scalars(dict.fromkeys(map(str, json_values.one_or_more(given["unset"]))))))


def _read_maps(given: dict[str, Any], context: StepContext) -> Step:
    names = json_values.fields("maps", given["maps"], (*MAP_KINDS, "hand_set"))
    read = {role: pixel_files.read(role, name, context.files) for role, name in names.items()}
    maps = {kind: read[kind].pixels for kind in MAP_KINDS if kind in read}
    if "n" in read and not read["n"].has_alpha:
        maps["n"] = np.dstack([maps["n"][..., :3], np.full(maps["n"].shape[:2], FLAT[3], np.uint8)])
    scalars = {k: v for k, v in json_values.scalars(given.get("scalars", {})).items() if v is not None}
    mods = given.get("from", {})
    mods = dict.fromkeys([*maps, *scalars], mods) if isinstance(mods, str) else json_values.mapping("from", mods)
    hand_set = read["hand_set"].pixels[..., 0] >= 128 if "hand_set" in read else None
    return Maps(maps, hand_set, {name: str(mods[name]) for name in (*maps, *scalars) if name in mods}, scalars=scalars)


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
        scalars={name: value for name, value in scalars.items() if value is not None},
        panes=json_values.flag("panes", given.get("panes", False)),
    )
    if json_values.flag("add", given.get("add", False)) and not any(isinstance(grey, Ramp) for _, grey in fill.greys):
        json_values.refuse("add needs a ramp. Write the value as [first, last], or use raise for height.")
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
    add = json_values.flag("add", given.get("add", False))
    ends = json_values.numbers(channel.name, value, 2, -channel.high if add else channel.low, channel.high)
    start, end = (channel.grey(one) - channel.grey(0) * add for one in ends)
    return Ramp(
        start,
        end,
        json_values.whole("levels", given.get("levels", 3), 2, MAX_LEVELS),
        json_values.choice("by", given.get("by", "luminance"), GUIDES),
        json_values.whole("tidy", given.get("tidy", 0), 0, MAX_TIDY),
        json_values.whole("soften", given.get("soften", 0), 0, MAX_SOFTEN),
        json_values.whole("seed", given.get("seed", 0), 0, MAX_SEED),
        json_values.whole("size", given.get("size", 1), 1, MAX_NOISE_SIZE),
        add,
    )


def _read_normal(value: Any) -> bytes:
    if isinstance(value, str):
        return b"" if value.lower() == "baked" else json_values.colour("normal", value)
    x, y, z = json_values.numbers("normal", value, 3, -1000, 1000)
    if z <= 0:
        json_values.wrong("normal", value, "[right, up, out], with out above 0")
    return encode_normals(np.array([x, y, z]) / math.hypot(x, y, z)).tobytes()


def _read_paint(given: dict[str, Any], context: StepContext) -> Paint:
    target, finishes = json_values.choice("paint", given["paint"], _PAINTABLE), context.finishes
    if "file" in given and target != "finish":
        pixels = pixel_files.read("file", given["file"], context.files).pixels
        values = pixels[..., : 1 if target in CHANNELS else 3]
        at = json_values.position("at", given.get("at", [0, 0]))
        return Paint(target, rows.TexelBlock(*at, values, pixels[..., 3] >= 128), None)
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
    return Paint(target, patch, legend, scalars=reduce(merged, (fill.scalars for fill in legend.values()), {}))


@dataclass(frozen=True)
class StepKind:
    fields: tuple[str, ...]  # those that it takes, beside the one that marks it
    read: Callable[[dict[str, Any], StepContext], Step]


# By the field that marks each. A step with none of them sets values.
STEP_KINDS = {
    "paint": StepKind(("at", "legend", "rows", "file"), _read_paint),
    "maps": StepKind(("from", "scalars"), _read_maps),
    "raise": StepKind(("where",), _read_raise),
    "remap": StepKind(("from", "to", "gamma", "where"), _read_remap),
    "unset": StepKind((), _read_unset),
    "own_colours": StepKind((), _read_own_colours),
    **dict.fromkeys(ADJUSTMENTS, StepKind(("where",), _read_adjustment)),
}
_FILL = StepKind(("finish", "where", *VALUE_FIELDS), _read_fill_step)
_ON_ANY_STEP = ("enabled", "name")
_STEP_FIELDS = tuple(
    dict.fromkeys(
        [*_FILL.fields, *STEP_KINDS, *(name for kind in STEP_KINDS.values() for name in kind.fields), *_ON_ANY_STEP]
    )
)


def takes_selection(fields: Mapping[str, Any]) -> bool:
    """Whether a step with these fields can be given a `where`."""
    kind = next((kind for mark, kind in STEP_KINDS.items() if mark in fields), _FILL)
    return "where" in kind.fields and fields.keys() != {"scalars"}


@dataclass(frozen=True, eq=False)
class ParsedStep:
    step: Step
    fields: dict[str, Any]  # in their usual spelling
    enabled: bool
    unknown: tuple[str, ...]
    others: frozenset[str]  # those keys, and notes


def read_step(step: Any, context: StepContext) -> ParsedStep:
    unknown: list[str] = []
    given = json_values.fields("the step", step, _STEP_FIELDS, unknown)
    own = {name: value for name, value in given.items() if name not in _ON_ANY_STEP}
    mark = next((name for name in STEP_KINDS if name in own), "")
    kind = STEP_KINDS.get(mark, _FILL)
    json_values.fields(f"the {mark} step" if mark else "the step", own, (mark, *kind.fields) if mark else kind.fields)
    others = frozenset(key for key in step if json_values.spelling(key, _STEP_FIELDS) not in given)
    enabled = json_values.flag("enabled", given.get("enabled", True))
    return ParsedStep(kind.read(own, context), given, enabled, tuple(unknown), others)
