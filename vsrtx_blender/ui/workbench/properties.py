"""The scalar and bake controls. They store nothing: each reads and writes the texture in hand."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from ...authoring.recipes.canvas import Canvas
from ...authoring.texels.bake import MAX_RADIUS, MAX_STRENGTH, MODES, BakeSettings
from ...contract.scalars import CLASSES, FIELDS, Field
from ...problems import VsrtxError
from .. import session
from . import focus, strokes

_CLASS_HELP = {
    "opaque": "Alpha is ignored",
    "cutout": "Alpha under a half is a hole, and translucency counts",
    "thin": "As cutout, for what the game draws blended",
    "glass": "Alpha decides whether a texel is a hole, glass or opaque",
    "liquid": "A body with water's index of refraction",
}
_MODE_HELP = ("Crisp one-texel bevels with flat interiors", "Rounded forms: a step is spread over its neighbours")
_SOFT_HIGH = {"hz": 30.0, "distance": 4.0, "emissiveKelvin": 10000.0}


def property_name(field: Field, part: Field | None = None) -> str:
    return f"scalar_{field.name}" + (f"_{part.name}" if part else "")


def starting_value(field: Field) -> Any:
    return {part.name: part.start for part in field.parts} if field.parts else field.start


def _canvas() -> Canvas | None:
    return None if focus.obstacle(bpy.context) else focus.in_hand(bpy.context).canvas


def change_canvas(change: Callable[[Canvas], Canvas]) -> None:
    try:
        focus.commit(bpy.context, change(focus.canvas(bpy.context)))
        strokes.ensure_undo_step(bpy.context)
    except VsrtxError as error:
        session.add_problems([error.as_problem()])


def _short(value: Any) -> Any:
    """Without the digits that a 32-bit float adds."""
    if isinstance(value, float):
        return float(np.format_float_positional(np.float32(value)))
    return value if isinstance(value, int | str) else [_short(part) for part in value]


def _scalar_control(field: Field, part: Field | None = None) -> Any:
    def whole() -> Any:
        canvas = _canvas()
        return (canvas.material.scalars if canvas else {}).get(field.name, starting_value(field))

    def read(_: Any) -> Any:
        return whole()[part.name] if part else CLASSES.index(whole()) if field.kind == "class" else whole()

    def write(_: Any, value: Any) -> None:
        value = CLASSES[value] if field.kind == "class" else _short(value)
        change_canvas(lambda canvas: canvas.with_scalars({field.name: whole() | {part.name: value} if part else value}))

    shown = part or field
    common: dict[str, Any] = {
        "name": shown.label + (f" ({shown.unit})" if shown.unit else ""),
        "description": f"{shown.help}. In a material file it is {field.name}: {field.expected}",
        "get": read,
        "set": write,
    }
    low, high = max(shown.low, -1e9) + 1e-3 * shown.above_low, min(shown.high, 1e10)
    match shown.kind:
        case "class":
            return EnumProperty(items=[(name, name.title(), _CLASS_HELP[name]) for name in CLASSES], **common)
        case "flag":
            return BoolProperty(**common)
        case "colour":
            return FloatVectorProperty(subtype="COLOR", min=low, max=high, soft_min=0, soft_max=1, **common)
    coarse = shown.start > 10
    common |= {"subtype": "FACTOR" if high == 1 else "NONE", "soft_max": _SOFT_HIGH.get(shown.name, high)}
    return FloatProperty(
        min=low, max=high, precision=0 if coarse else 2, step=max(shown.start, 100) if coarse else 1, **common
    )


def _bake_setting(name: str) -> dict[str, Any]:
    def read(_: Any) -> Any:
        canvas = _canvas()
        value = getattr(canvas.bake if canvas else BakeSettings(), name)
        return MODES.index(value) if name == "mode" else value

    def write(_: Any, value: Any) -> None:
        value = MODES[value] if name == "mode" else _short(value)
        change_canvas(lambda canvas: canvas.with_bake(replace(canvas.bake, **{name: value})))

    return {"get": read, "set": write, "default": getattr(BakeSettings, name)}


def _has_islands(_: Any) -> bool:
    canvas = _canvas()
    return canvas is not None and (bool(canvas.bake.islands) or focus.wants_islands(canvas))


def _use_islands(_: Any, wanted: bool) -> None:
    if wanted:
        change_canvas(lambda canvas: focus.with_islands(bpy.context, canvas))
    else:
        change_canvas(lambda canvas: canvas.with_bake(replace(canvas.bake, islands=())))


class WorkbenchSettings(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        auto_bake: BoolProperty(name="Bake as I Paint", description="Keep the normals up with the height", default=True)
        mode: EnumProperty(
            name="Bake",
            items=[(mode, mode.title(), text) for mode, text in zip(MODES, _MODE_HELP, strict=True)],
            **_bake_setting("mode"),
        )
        strength: FloatProperty(
            name="Strength",
            description="At 1, a step of one texel tilts by 45°. Nothing ever tilts past 60°. Use about 0.3 on glass",
            min=0,
            soft_max=4,
            max=MAX_STRENGTH,
            subtype="FACTOR",
            **_bake_setting("strength"),
        )
        radius: IntProperty(
            name="Spread",
            description="How many texels a step is spread over",
            min=0,
            max=MAX_RADIUS,
            **_bake_setting("radius"),
        )
        wrap_x: BoolProperty(name="Across", description="The left edge meets the right", **_bake_setting("wrap_x"))
        wrap_y: BoolProperty(name="Down", description="The top edge meets the bottom", **_bake_setting("wrap_y"))
        cutout: BoolProperty(name="Holes", description="The rim of a hole makes no bevel", **_bake_setting("cutout"))
        islands: BoolProperty(
            name="UV Islands",
            description="Make no bevel between parts of the picture that the loaded model's faces use separately. "
            "A full cube has none",
            get=_has_islands,
            set=_use_islands,
        )


for _field in FIELDS.values():
    for _part in _field.parts or (None,):
        WorkbenchSettings.__annotations__[property_name(_field, _part)] = _scalar_control(_field, _part)
