"""What a step is called in the Steps panel."""

from collections.abc import Mapping
from typing import Any

from ...contract.scalars import FIELDS
from .. import json_values
from ..texels.channels import CHANNELS

_ADJUSTMENTS = {"flatten": "Flatten", "albedo_floor": "Albedo floor", "metal_gain": "Metal gain"}
_LABELS = {name: channel.label for name, channel in CHANNELS.items()} | {"colour": "Colour", "normal": "Normal"}
_TESTS = {
    "similar": "similar colours",
    "region": "a region",
    "rect": "a rectangle",
    "rows": "texels",
    "rim": "the rim",
    "hue": "a hue",
}


def step_name(fields: Mapping[str, Any]) -> str:
    """`fields` are in their usual spelling, as `ParsedStep` has them."""
    if name := fields.get("name"):
        return str(name)
    return _action(fields) + (f" on {_place(fields['where'])}" if "where" in fields else "")


def _action(fields: Mapping[str, Any]) -> str:
    if "paint" in fields:
        return f"Painted {str(fields['paint']).lower()}"
    if "maps" in fields:
        mods = fields.get("from", {})
        return (
            f"Maps from {', '.join(sorted({mods} if isinstance(mods, str) else set(map(str, mods.values()))))}"
            if mods
            else "Maps"
        )
    if "raise" in fields:
        return f"{'Lower' if float(fields['raise']) < 0 else 'Raise'} {abs(float(fields['raise'])):g}"
    if "remap" in fields:
        return f"Levels of {str(fields['remap']).lower()}"
    if "unset" in fields:
        return f"Unset {_fields(json_values.one_or_more(fields['unset']))}"
    if "own_colours" in fields:
        return "Emit in own colours"
    if adjusted := [label for name, label in _ADJUSTMENTS.items() if name in fields]:
        return adjusted[0]
    words = [str(fields["finish"]).replace("-", " ")] if "finish" in fields else []
    words += [_value(label, fields[name], fields) for name, label in _LABELS.items() if name in fields]
    words = words or [_fields(fields.get("scalars", ["emissiveNits"]))]
    return ", ".join(words).capitalize()


def _value(label: str, value: Any, fields: Mapping[str, Any]) -> str:
    if isinstance(value, list) and label != "Normal":
        by = str(fields.get("by", "luminance"))
        return f"{label} dome" if by == "inset" else f"{label} from {by.replace('luminance', 'brightness')}"
    return f"{label} {value:g}" if isinstance(value, int | float) else label


def _fields(names: Any) -> str:
    return ", ".join(FIELDS[name].label if name in FIELDS else str(name) for name in names)


def _place(where: Any) -> str:
    if isinstance(where, list):
        return " and ".join(dict.fromkeys(map(_place, where)))
    tests = {json_values.spelling(key, ()): item for key, item in where.items() if not json_values.is_note(key)}
    test, value = next(((key, item) for key, item in tests.items() if key not in ("at", "tolerance", "wrap")), ("", ""))
    if test == "any":
        return _place(value)
    if test == "not":
        return f"all but {_place(value)}"
    if test in ("joints", "spots"):
        return {"true": test, "false": f"all but {test}"}.get(str(value).lower(), f"{value} {test}")
    if test == "group":
        return f"colour group {', '.join(map(str, json_values.one_or_more(value)))}"
    if test == "colour":
        return f"{len(value)} colours" if isinstance(value, list) and len(value) > 1 else "one colour"
    if test == "tone":
        return "dark tones" if float(value[0]) == 0 else "light tones" if float(value[1]) == 1 else "middle tones"
    if test == "saturation":
        return "greys" if float(value[0]) == 0 else "strong colours"
    if test == "opacity":
        return "holes" if float(value[1]) == 0 else "solid texels" if float(value[1]) == 1 else "see-through texels"
    return _TESTS.get(test, test)
