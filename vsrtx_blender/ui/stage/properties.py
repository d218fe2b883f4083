"""`scene.vsrtx.stage`: one property for each stage option, each a view of the scene's stored options."""

import contextlib
from typing import Any

import bpy
from bpy import props

from ...problems import VsrtxError
from ...stage.framing import as_point
from ...stage.held_light import held_at
from ...stage.options import OPTIONS, STUDIO_LUX, Option, Options
from ...stage.staging import Stage
from .live import update_stages_soon
from .stored_options import on_stage, options_of, set_options

# Options with no preset get a tick box, `use_<name>`, and start from these where no stage is open to ask.
_STARTS = {
    "studio_lux": STUDIO_LUX,
    "sun_azimuth": 180.0,
    "water_level": 0.5,
    "held_position": (0.5, 1.2, 1.5),
    "camera_position": (-1.5, 2.5, 1.8),
    "camera_target": (0.5, -0.5, 0.5),
    "lux": 1000.0,
}
OPTIONAL = (*_STARTS, "samples")
_SHORT_NAMES = {"agx": "AgX", "aces": "ACES", "cpu": "CPU", "gpu": "GPU"}


def _shown(scene: Any, name: str) -> Any:
    options = options_of(scene)
    value = getattr(options, name)
    if value is not None or name not in _STARTS:
        return options.chosen(name)
    return _as_staged(Stage(scene), name) or _STARTS[name] if Stage.is_stage(scene) else _STARTS[name]


def _as_staged(stage: Stage, name: str) -> Any:
    match name:
        case "studio_lux":
            return stage.studio_lux
        case "lux":
            return stage.lux
        case "camera_position":
            return as_point(stage.view.position)
        case "camera_target":
            return as_point(stage.view.target)
        case "held_position":
            return held_at(stage.scene)
    return None


def _change(scene: Any, name: str, value: Any) -> None:
    options = options_of(scene)
    with contextlib.suppress(VsrtxError):  # such as a camera on its own target: the control keeps its last value
        set_options(scene, on_stage(options, value) if name == "stage" else options.changed(**{name: value}))
        update_stages_soon()


def _property(option: Option) -> Any:
    name, choices = option.name, list(option.choices)

    def read(self: Any) -> Any:
        value = _shown(self.id_data, name)
        return choices.index(value) if choices else value

    def write(self: Any, value: Any) -> None:
        if option.kind == "number":  # Blender's floats are single, and may fall just outside a limit
            value = min(max(float(f"{value:.7g}"), option.low), option.high)
        _change(self.id_data, name, choices[value] if choices else value)

    label = f"{option.label} ({option.unit})" if option.unit and option.kind == "number" else option.label
    common: dict[str, Any] = {"name": label, "description": option.help, "get": read, "set": write, "options": set()}
    if option.kind not in ("point", "size") or option.default is not None:
        common["default"] = _STARTS[name] if name in _STARTS else Options().chosen(name)
    whole: dict[str, Any] = {"min": int(option.low), "max": int(option.high)}
    match option.kind:
        case "choice":
            items = [(key, _SHORT_NAMES.get(key, key.title()), text) for key, text in option.choices.items()]
            return props.EnumProperty(items=items, **common)
        case "flag":
            return props.BoolProperty(**common)
        case "integer":
            return props.IntProperty(**whole, **common)
        case "size":
            return props.IntVectorProperty(size=2, subtype="XYZ", **whole, **common)
        case "point":
            return props.FloatVectorProperty(subtype="XYZ", min=option.low, max=option.high, **common)
    step = 1 if option.high <= 4 else 10 if option.high <= 64 else 100
    subtype: Any = "FACTOR" if option.high <= 1 or name == "hour" else "NONE"
    precision = 0 if option.unit in ("°", "K", "lm") else 2
    return props.FloatProperty(
        min=option.low, max=option.high, step=step, subtype=subtype, precision=precision, **common
    )


def _tick_box(option: Option) -> Any:
    def read(self: Any) -> bool:
        return getattr(options_of(self.id_data), option.name) is not None

    def write(self: Any, ticked: bool) -> None:
        _change(self.id_data, option.name, _shown(self.id_data, option.name) if ticked else None)

    description = "Set this yourself, instead of leaving it to the stage"
    return props.BoolProperty(name=option.label, description=description, get=read, set=write, options=set())


class StageSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        **{name: _property(option) for name, option in OPTIONS.items()},
        **{f"use_{name}": _tick_box(OPTIONS[name]) for name in OPTIONAL},
    }
