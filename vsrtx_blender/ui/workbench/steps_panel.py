"""The Steps panel: a texture's recipe as layers, with the last step on top."""

import functools
from pathlib import Path

import numpy as np

from ...authoring.recipes import tuning
from ...authoring.recipes.canvas import Canvas, ShownStep
from ...authoring.recipes.step_names import step_name
from ...authoring.recipes.steps import takes_selection
from ...authoring.texels.channels import CHANNELS
from ...game.formats.png import Pixels
from ..base import Context, Layout, paragraph
from . import focus, icons, steps

_ROWS = 6  # always, so that the controls below hold still
_BUTTONS = (("UP", "TRIA_UP"), ("DOWN", "TRIA_DOWN"), ("DUPLICATE", "DUPLICATE"), ("DELETE", "TRASH"))


def draw(context: Context, layout: Layout) -> None:
    texture = focus.in_hand(context)
    canvas = texture.canvas
    listed, place = canvas.all_steps(), steps.chosen(canvas)
    inherited = len(listed) - len(canvas.steps)
    # The window follows the step in hand, so a click on its top or bottom row scrolls.
    first = min(max(inherited + place - _ROWS // 2, 0), max(len(listed) - _ROWS, 0))
    shown = list(enumerate(listed))[first : first + _ROWS]
    column = layout.box().column(align=True)
    for row, (number, step) in enumerate(reversed(shown)):
        mask = icons.icon(f"step {row}", (texture.revision, number), functools.partial(_mask_picture, canvas, step))
        _draw_row(column.row(align=True), step, mask, number - inherited, number, place)
    for row in range(len(shown), _ROWS):
        column.label(text="" if row else "Each tool adds a step here")
    buttons = layout.row(align=True)
    buttons.menu("VSRTX_MT_add_step", icon="ADD")
    row = buttons.row(align=True)
    row.enabled = bool(canvas.steps)
    for action, icon in _BUTTONS:
        _button(row, action, text="", icon=icon)
    row.label(text=f"  {first + 1}-{first + len(shown)} of {len(listed)}" if len(listed) > _ROWS else "")
    if canvas.steps:
        _draw_settings(context, layout, listed[inherited + place])
    for origin in dict.fromkeys(step.origin for step in listed if step.origin):
        paragraph(context, layout, f"Inherits from {_short(origin)}", "LINKED")
    if not inherited and canvas.result.head:
        paragraph(context, layout, f"Starts from the maps of {canvas.result.head.source.name}", "LINKED")


def _short(origin: str) -> str:
    return Path(origin).name if origin.lower().endswith((".json", ".json5")) else origin


def _button(layout: Layout, action: str, step: int = -1, **looks: object) -> None:
    button = layout.operator("vsrtx.change_step", **looks)
    button.action, button.step = action, step


def _draw_row(row: Layout, step: ShownStep, mask: int, place: int, number: int, chosen: int) -> None:
    looks = {"text": step_name(step.parsed.fields), "icon_value": mask, "translate": False}
    if step.origin:
        row.label(text="", icon="LINKED")
    else:
        _button(row, "HIDE", place, text="", icon="HIDE_OFF" if step.parsed.enabled else "HIDE_ON", emboss=False)
    name = row.row(align=True)
    name.active, name.alert = step.parsed.enabled and not step.origin, bool(step.remarks)
    if step.origin:
        name.operator("vsrtx.select_inherited", emboss=False, **looks).step = number
    else:
        _button(name, "CHOOSE", place, depress=place == chosen, emboss=place == chosen, **looks)
    row.label(text="", icon="ERROR" if step.remarks else "BLANK1")


def _draw_settings(context: Context, layout: Layout, step: ShownStep) -> None:
    settings, (fields, finish) = context.scene.vsrtx.step, steps.in_hand()
    for remark in step.remarks:
        paragraph(context, layout, f"It {remark}", "ERROR")
    row = layout.row(align=True)
    _button(row, "SELECT", text="Select Texels")
    place = row.row(align=True)
    place.enabled = takes_selection(fields)
    _button(place, "PLACE", text="Use Selection")
    column = layout.column(align=True)
    column.prop(settings, "label", text="")
    is_ramp = any(isinstance((finish | fields).get(name), list) for name in CHANNELS)
    for name in ("finish", "remap", "colour", "by"):
        if name in fields or (name == "by" and is_ramp):
            column.prop(settings, name, text="")
    for slider in tuning.SLIDERS:
        if numbers := tuning.value_of(fields, slider, finish):
            row = column.split(factor=0.7, align=True) if len(numbers) > 1 else column.row(align=True)
            for end in range(len(numbers)):
                name = steps.slider_name(slider, end, bool((finish | fields).get("add")))
                row.prop(settings, name, text="to" if end else slider.label)


def _mask_picture(canvas: Canvas, step: ShownStep) -> Pixels:
    """White where the step works, over a dark copy of the picture."""
    picture = canvas.source.base // np.uint8(5)
    picture[..., 3] = 255
    picture[step.mask()] = 255
    return picture
