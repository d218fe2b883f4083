"""The step in hand, and the operators and sliders that change it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from ...authoring import json_values
from ...authoring.recipes import tuning
from ...authoring.recipes.canvas import Canvas
from ...authoring.recipes.finishing import with_panes
from ...authoring.recipes.step_names import step_name
from ...authoring.recipes.steps import StepJson, plain_name, takes_selection
from ...authoring.texels.channels import CHANNELS
from ...authoring.texels.ramps import GUIDES
from ...authoring.texels.selection import describe
from ...problems import VsrtxError
from ...scene.working_copy import store
from ..base import Context
from . import finish_library, focus
from .properties import change_canvas

_CHOSEN = "workbench step"
_GUIDE_LABELS = {"luminance": "Brightness", "inset": "Outline", "cavity": "Cavities"}

ACTIONS = (
    ("CHOOSE", "Choose", "Show this step's settings"),
    ("HIDE", "Hide", "Hide or show this step"),
    ("UP", "Move Up", "Run this step later, over the one above it"),
    ("DOWN", "Move Down", "Run this step earlier"),
    ("DUPLICATE", "Duplicate", "Add a copy of this step above it"),
    ("DELETE", "Delete", "Remove this step. The others stay"),
    ("SELECT", "Select Its Texels", "Select what this step works on, to use it for another or to change it"),
    ("PLACE", "Use the Selection", "Make this step work on the selected texels, or on all of them if none is selected"),
)


def chosen(canvas: Canvas) -> int:
    """The last step, unless the artist has chosen another since one was added. -1 without any."""
    note = store.read_note(_CHOSEN, {})
    return int(note["step"]) if note.get("of") == [canvas.source.name, len(canvas.steps)] else len(canvas.steps) - 1


def _choose(canvas: Canvas, place: int) -> None:
    note = {"of": [canvas.source.name, len(canvas.steps)], "step": min(max(place, 0), len(canvas.steps) - 1)}
    store.write_note(_CHOSEN, note)
    store.note_for_undo()


class VSRTX_OT_change_step(focus.TextureAction):
    bl_idname = "vsrtx.change_step"
    bl_label = "Change Step"
    bl_description = "Change one of the texture's own steps"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        action: str
        step: int
    else:
        action: EnumProperty(name="Action", items=ACTIONS)
        step: IntProperty(name="Step", description="From 0; -1 is the one in hand", default=-1, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return next(text for action, _, text in ACTIONS if action == properties.action)

    def run(self, context: Context) -> None:
        canvas = focus.canvas(context)
        place = chosen(canvas) if self.step < 0 else self.step
        if not 0 <= place < len(canvas.steps):
            raise VsrtxError("There is no such step. Give the texture a finish, or paint on it.")
        steps, parsed = list(canvas.steps), canvas.recipe.program[place]
        match self.action:
            case "SELECT":
                picture = canvas.result.layers.picture
                mask = parsed.step.mask(picture)
                focus.select(
                    context, parsed.fields.get("where") or (describe(picture.pixels, mask) if mask.any() else None)
                )
            case "HIDE":
                steps[place] = _without(steps[place], "enabled") | ({"enabled": False} if parsed.enabled else {})
            case "UP" | "DOWN":
                step, place = steps.pop(place), min(max(place + (1 if self.action == "UP" else -1), 0), len(steps))
                steps.insert(place, step)
            case "DUPLICATE":
                steps.insert(place := place + 1, steps[place - 1])
            case "DELETE":
                del steps[place]
            case "PLACE":
                if not takes_selection(parsed.fields):
                    raise VsrtxError("This step says its own texels. Choose one that sets a finish or a value.")
                steps[place] = focus.placed(context, _without(steps[place], "where"))
        if steps != list(canvas.steps):
            focus.commit(context, canvas := canvas.with_steps(steps))
        _choose(canvas, place)


class VSRTX_OT_select_inherited(focus.TextureAction):
    """Select the texels that this inherited step works on"""

    bl_idname = "vsrtx.select_inherited"
    bl_label = "Select Its Texels"
    bl_options = {"UNDO", "INTERNAL"}

    if TYPE_CHECKING:
        step: int
    else:
        step: IntProperty(name="Step", min=0)

    def run(self, context: Context) -> None:
        canvas = focus.canvas(context)
        masks = [one.mask for one in canvas.all_steps() if one.origin][self.step : self.step + 1]
        if not masks or not masks[0]().any():
            raise VsrtxError("That step works on no texel here.")
        focus.select_mask(context, masks[0]())


def _without(step: StepJson, name: str) -> StepJson:
    return {key: value for key, value in step.items() if key.lower() != name}


def in_hand() -> tuple[StepJson, StepJson]:
    """The step's fields, and those of its finish."""
    if focus.obstacle(bpy.context) or not (canvas := focus.in_hand(bpy.context).canvas).steps:
        return {}, {}
    fields = canvas.recipe.program[chosen(canvas)].fields
    return fields, canvas.recipe.finish_values.get(plain_name(str(fields.get("finish"))), {})


def _change(change: Callable[[StepJson], StepJson], finish: str = "") -> None:
    def changed(canvas: Canvas) -> Canvas:
        if not canvas.steps:
            return canvas
        place = chosen(canvas)
        fields = canvas.recipe.program[place].fields
        others = {
            key: value for key, value in canvas.steps[place].items() if key in canvas.recipe.program[place].others
        }
        canvas = canvas.with_finish(finish, finish_library.finishes_for(finish)) if finish else canvas
        return canvas.with_step(place, change(fields) | others)

    change_canvas(changed)


def slider_name(slider: tuning.Slider, end: int, adds: bool = False) -> str:
    """What a step adds to a channel can be negative, so that has sliders of its own."""
    return f"{slider.key}_{end}" + "_added" * (adds and slider.key in CHANNELS)


def _slider(slider: tuning.Slider, end: int) -> Any:
    def numbers() -> list[float]:
        step, finish = in_hand()
        return tuning.value_of(step, slider, finish) or []

    def read(_: Any) -> float:
        number = [*numbers(), slider.low, slider.low][end]
        return int(number) if slider.is_whole else number

    def write(_: Any, value: float) -> None:
        if end < len(now := numbers()):
            _change(lambda step: tuning.retuned(step, slider, [*now[:end], value, *now[end + 1 :]]))

    common: dict[str, Any] = {"name": slider.label, "description": "Retune the step in hand", "get": read, "set": write}
    if slider.is_whole:
        return IntProperty(min=int(slider.low), max=int(slider.high), **common)
    is_coarse = slider.high > 10
    looks: dict[str, Any] = {"precision": 0, "step": 1000} if is_coarse else {"subtype": "FACTOR"}
    return FloatProperty(min=slider.low, max=slider.high, **looks, **common)


def _read_finish(_: Any) -> int:
    return finish_library.number_of(plain_name(str(in_hand()[0].get("finish"))))


def _write_finish(_: Any, number: int) -> None:
    name, canvas = finish_library.name_of(number), focus.in_hand(bpy.context).canvas
    _change(lambda step: with_panes(step | {"finish": name}, canvas, finish_library.finishes()), name)


def _choice(key: str, name: str, labels: dict[str, str]) -> Any:
    words = list(labels)
    return EnumProperty(
        name=name,
        items=[(word, label, "") for word, label in labels.items()],
        get=lambda _: words.index(word) if (word := str(in_hand()[0].get(key)).lower()) in words else 0,
        set=lambda _, number: _change(lambda step: step | {key: words[number]}),
    )


def _read_colour(_: Any) -> list[float]:
    return [byte / 255 for byte in json_values.colour("colour", in_hand()[0].get("colour", "#ffffff"))]


def _write_colour(_: Any, colour: list[float]) -> None:
    _change(lambda step: step | {"colour": "#" + bytes(round(part * 255) for part in colour).hex()})


def _write_name(_: Any, name: str) -> None:
    _change(lambda step: _without(step, "name") | ({"name": name.strip()} if name.strip() else {}))


class VSRTX_StepSettings(bpy.types.PropertyGroup):
    """They store nothing: each reads and writes the step in hand."""

    if not TYPE_CHECKING:
        label: StringProperty(
            name="Name",
            description="What the step is called. Empty: after what it does",
            get=lambda _: step_name(fields) if (fields := in_hand()[0]) else "",
            set=_write_name,
        )
        finish: EnumProperty(name="Finish", items=finish_library.items, get=_read_finish, set=_write_finish)
        by: _choice("by", "Follows", {guide: _GUIDE_LABELS.get(guide, guide.title()) for guide in GUIDES})
        remap: _choice("remap", "Channel", {name: channel.label for name, channel in CHANNELS.items()})
        colour: FloatVectorProperty(
            name="Colour", subtype="COLOR_GAMMA", min=0, max=1, get=_read_colour, set=_write_colour
        )


for _one in tuning.SLIDERS:
    for _end in range(1 + _one.can_be_range):
        VSRTX_StepSettings.__annotations__[slider_name(_one, _end)] = _slider(_one, _end)
        if _one.key in CHANNELS:
            _added = _slider(replace(_one, low=-_one.high), _end)
            VSRTX_StepSettings.__annotations__[slider_name(_one, _end, adds=True)] = _added

CLASSES = (VSRTX_OT_change_step, VSRTX_OT_select_inherited)
