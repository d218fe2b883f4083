"""The contract's per-texture scalars, stated once. Panels, the validator, the schema and the docs read this table."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ..problems import Problem, nearest
from .colour import luminance

CONTRACT_VERSION = "1.17"

MaterialClass = Literal["opaque", "cutout", "thin", "glass", "liquid"]
CLASSES: tuple[MaterialClass, ...] = ("opaque", "cutout", "thin", "glass", "liquid")
EMITTER_COLOURS = ("emissiveColor", "emissiveKelvin")
MAX_FLICKER_HZ = 30.0

Scalars = dict[str, Any]  # the contract's field names and JSON values


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Literal["class", "number", "flag", "colour", "object"]
    help: str
    low: float = 0.0
    high: float = math.inf
    above_low: bool = False  # `low` itself is out of range
    unit: str = ""
    start: Any = None  # what a control shows when the field is first set
    classes: tuple[MaterialClass, ...] = CLASSES  # where the renderer reads it
    parts: tuple["Field", ...] = ()

    @property
    def expected(self) -> str:
        if self.high < math.inf:
            span = f"from {self.low:g} to {self.high:g}"
        else:
            span = f"above {self.low:g}" if self.above_low else f"of {self.low:g} or more"
        return {
            "class": f"one of {', '.join(CLASSES)}",
            "number": f"a number {span}",
            "flag": "true or false",
            "colour": f"three numbers {span}" if self.low > -math.inf else "three numbers with some luminance",
            "object": "an object with " + " and ".join(f"{part.name} ({part.expected})" for part in self.parts),
        }[self.kind]

    def parse(self, value: Any) -> Any:
        """The value in its strict form, read as loosely as the game reads JSON. Raises ValueError."""
        match self.kind, value:
            case "class", str() if value.strip().lower() in CLASSES:
                return value.strip().lower()
            case "flag", bool() | int() | str() if str(value).lower() in ("true", "false", "1", "0"):
                return str(value).lower() in ("true", "1")
            case "number", _:
                return self._number(value)
            case "colour", [_, _, _]:
                colour = [self._number(channel) for channel in value]
                if self.low > -math.inf or luminance(colour) > 0:
                    return colour
            case "object", Mapping():
                given = {str(key).lower(): item for key, item in value.items()}
                if given.keys() == {part.name for part in self.parts}:
                    return {part.name: part.parse(given[part.name]) for part in self.parts}
        raise ValueError(value)

    def _number(self, value: Any) -> float:
        try:
            number = float(str(value))  # through text, so that true and null are no numbers
        except ValueError:
            number = math.nan
        if not (math.isfinite(number) and self.low <= number <= self.high) or (self.above_low and number == self.low):
            raise ValueError(value)
        return int(number) if number.is_integer() and abs(number) < 1e15 else number


_GLASS: tuple[MaterialClass, ...] = ("glass",)

# Contract: "Classes and scalars".
_FIELDS = (
    Field("class", "Class", "class", "How alpha and light are treated. Unset, the render pass decides", start="opaque"),
    Field("roughness", "Roughness", "number", "Roughness of a texture that has no _m map", high=1, start=0.85),
    Field("metalness", "Metalness", "number", "Metalness of a texture that has no _m map", high=1, start=0),
    Field("emissiveNits", "Brightness", "number", "Luminance where the emissive mask is full", unit="nits", start=1000),
    Field(
        "emissiveColor",
        "Emitter Colour",
        "colour",
        "Emitted colour in linear Rec.2020, at any scale. It replaces the texels' own",
        low=-math.inf,
        start=(1, 1, 1),
    ),
    Field(
        "emissiveKelvin",
        "Temperature",
        "number",
        "Emit the colour of a blackbody this hot, in place of the texels' own",
        low=500,
        high=40000,
        unit="K",
        start=1900,
    ),
    Field(
        "emissiveRefLevel",
        "Reference Level",
        "number",
        "Light level of the block that the brightness was chosen for. Previewed only under Planned Rules",
        high=32,
        start=14,
    ),
    Field(
        "emissiveFlicker",
        "Flicker",
        "object",
        "Smooth noise on the emitted light, in step across a block",
        parts=(
            Field("amplitude", "Amplitude", "number", "Largest swing, as a share of the light", high=1, start=0.2),
            Field("hz", "Rate", "number", "How fast it swings. The renderer stops at 30", unit="Hz", start=8),
        ),
    ),
    Field("ior", "Index of Refraction", "number", "How strongly glass bends light", 1, 3, start=1.5, classes=_GLASS),
    Field(
        "absorption",
        "Absorption",
        "object",
        "Colour by distance through the glass. It replaces the texture's tint",
        classes=_GLASS,
        parts=(
            Field("color", "Colour", "colour", "What is left of white, in linear Rec.2020", high=1, start=(1, 1, 1)),
            Field("distance", "Distance", "number", "The path that leaves it", above_low=True, unit="m", start=1),
        ),
    ),
    Field(
        "diffuseTransmission",
        "Diffuse Transmission",
        "number",
        "How much of a scattering texel's light comes out on the far side",
        high=1,
        start=0.5,
        classes=_GLASS,
    ),
    Field(
        "solid",
        "Solid",
        "flag",
        "A filled body rather than a pane. Unset, the player's Solid Glass setting decides",
        start=True,
        classes=_GLASS,
    ),
)
FIELDS = {field.name: field for field in _FIELDS}
_ANY_CASE = {name.lower(): field for name, field in FIELDS.items()}


def respellings(keys: Collection[str]) -> dict[str, str]:
    """For a rule's unknown keys: the fields that they are close to, and that the rule does not have already."""
    taken, found = {key.lower() for key in keys}, {}
    for key in (key for key in keys if key.lower() not in _ANY_CASE):
        for name in nearest(key, FIELDS, most=1):
            if name.lower() not in taken:
                found[key] = name
                taken.add(name.lower())
    return found


def read_scalars(given: Mapping[str, Any], file: str, where: str) -> tuple[Scalars, list[Problem]]:
    """The usable fields of one rule, and what is wrong with the rest. `where` names the rule in messages."""
    scalars: Scalars = {}
    problems = []
    meant = respellings(given)
    for key, value in given.items():
        field = _ANY_CASE.get(key.lower())
        if field is None:
            likely = meant.get(key, "")
            hint = f"Did you mean {likely}?" if likely else "Remove it unless another tool needs it."
            message = f"{where}: {key!r} is no contract field. {hint}"
            problems.append(Problem("warning", "unknown-field", file, message, suggestion=likely))
            continue
        try:
            scalars[field.name] = field.parse(value)
        except ValueError:
            message = f"{where}: {field.name} is {value!r:.80}. Make it {field.expected}."
            problems.append(Problem("error", "out-of-range", file, message))
    if all(name in scalars for name in EMITTER_COLOURS):
        del scalars["emissiveKelvin"]
        message = f"{where}: gives both emissiveColor and emissiveKelvin. Keep one."
        problems.append(Problem("error", "two-emitter-colours", file, message))
    if scalars.get("emissiveFlicker", {}).get("hz", 0) > MAX_FLICKER_HZ:
        message = f"{where}: the flicker is faster than the renderer goes. Set hz to {MAX_FLICKER_HZ:g} or less."
        problems.append(Problem("warning", "flicker-too-fast", file, message))
    return scalars, problems


def merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Field by field, `over` wins. The two emitter colours share one slot."""
    if over.keys().isdisjoint(EMITTER_COLOURS):
        return {**under, **over}
    return {name: value for name, value in under.items() if name not in EMITTER_COLOURS} | dict(over)
