"""The texel tools. Each is one entry in TOOLS: its button, its settings, and what a click and a drag do."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ...authoring.recipes.canvas import Canvas
from ...authoring.texels.channels import CHANNELS
from ...authoring.texels.combining import Where, combined
from ...authoring.texels.picture import Mask
from ...authoring.texels.rows import write_symbols
from ...contract.maps import decode_normals
from ...scene import channel_images
from ...scene.faces import Hit, Texel
from ..base import Context, Layout, paragraph
from . import focus, palette
from .filling import inked
from .options import options
from .probing import probe, probed

Outcome = Literal["FINISHED", "CANCELLED", "RUNNING_MODAL"]  # to undo; nothing to undo; a drag follows

_QUICK = 0.04  # seconds; while shading takes no longer, it follows the pencil


@dataclass
class Gesture:
    """One press of the mouse, until it is let go."""

    canvas: Canvas  # with `selected`, as they were before it
    selected: Where
    combine: str
    texel: Texel | None  # with `hit`, where it began
    hit: Hit | None
    touched: Mask
    is_shaded: bool = True


@dataclass(frozen=True)
class Tool:
    label: str
    help: str
    icon: str
    draw: Callable[[Context, Layout], None]
    press: Callable[[Context, Gesture], Outcome] = lambda *_: "CANCELLED"
    drag: Callable[[Context, Gesture], None] = lambda *_: None
    release: Callable[[Context, Gesture], None] = lambda *_: None
    paints: bool = False  # a finish that is picked is then for it to paint with
    reads_only: bool = False  # the click that takes another texture in hand counts too, and its texel is marked
    uses_brushes: bool = False  # Blender's own, which then get the mouse


def clicked(canvas: Canvas, texel: Texel, by: str, tolerance: float) -> Where:
    picture, (column, row), tolerance = canvas.source.base, map(int, texel), round(tolerance, 4)
    if by == "REGION":
        return {"region": [column, row], "tolerance": tolerance, "wrap": canvas.bake.wrap_x and canvas.bake.wrap_y}
    if picture[row, column, 3] == 0:
        return {"opacity": [0, 0]}
    colour = "#" + picture[row, column, :3].tobytes().hex()
    return {"similar": colour, "tolerance": tolerance} if by == "SIMILAR" else {"colour": colour}


def _press_select(context: Context, gesture: Gesture) -> Outcome:
    if (chosen := options(context)).select_by == "PAINT":
        return "RUNNING_MODAL"
    found = gesture.texel and clicked(gesture.canvas, gesture.texel, chosen.select_by, chosen.tolerance)
    focus.select(context, combined(gesture.selected, found, gesture.combine))
    return "FINISHED"


def _drag_select(context: Context, gesture: Gesture) -> None:
    focus.select(context, combined(gesture.selected, write_symbols(ord("#"), gesture.touched), gesture.combine))


def _press_pencil(context: Context, gesture: Gesture) -> Outcome:
    """With Ctrl, it picks a value."""
    if gesture.combine != "SUBTRACT":
        return "RUNNING_MODAL"
    chosen, canvas, texel = options(context), gesture.canvas, gesture.texel
    if texel and chosen.view in CHANNELS:
        setattr(chosen, chosen.view, CHANNELS[chosen.view].value(int(canvas.channel(chosen.view)[texel[::-1]])))
    elif texel and chosen.view == "normals":
        chosen.normal = decode_normals(canvas.map("n")[texel[::-1]])
    return "CANCELLED"


def _drag_pencil(context: Context, gesture: Gesture) -> None:
    view, canvas, began = options(context).view, inked(context, gesture.canvas, gesture.touched), time.perf_counter()
    if gesture.is_shaded:
        focus.in_hand(context).preview(canvas)
        gesture.is_shaded = time.perf_counter() - began < _QUICK or context.area.type == "VIEW_3D"
    channel_images.show(view, channel_images.pixels_of(canvas, view))


def _release_pencil(context: Context, gesture: Gesture) -> None:
    focus.commit(context, inked(context, focus.canvas(context), gesture.touched))


def _press_probe(context: Context, gesture: Gesture) -> Outcome:
    if gesture.texel:
        probe.texture, probe.texel, probe.hit = gesture.canvas.source.name, gesture.texel, gesture.hit
    return "CANCELLED"


def _draw_select(context: Context, layout: Layout) -> None:
    chosen, column = options(context), layout.column(align=True)
    column.row(align=True).prop(chosen, "select_by", expand=True)
    row = column.row()
    row.enabled = chosen.select_by != "COLOUR"
    row.prop(chosen, "size" if chosen.select_by == "PAINT" else "tolerance")
    palette.draw(context, layout)


def _draw_painting(setting: str, on_colour: str) -> Callable[[Context, Layout], None]:
    def draw(context: Context, layout: Layout) -> None:
        chosen, column = options(context), layout.column(align=True)
        if chosen.view == "colour":
            column.label(text=on_colour)
        else:
            column.prop(chosen, "normal" if chosen.view == "normals" else chosen.view, text="Value")
        column.prop(chosen, setting)
        if chosen.view != "colour":
            layout.operator("vsrtx.fill_texels", text=f"Fill {focus.scope(context)}")

    return draw


def _draw_probe(context: Context, layout: Layout) -> None:
    if not (facts := probed(context)):
        paragraph(context, layout, "Click a texel, here or on the model.")
    column = layout.column(align=True)
    column.scale_y = 0.85
    for label, value in facts.items():
        split = column.split(factor=0.38)
        split.label(text=label)
        split.label(text=value, translate=False)


TOOLS = {
    "SELECT": Tool(
        "Select",
        "Click texels, flat or on the model. Shift adds, Ctrl takes away",
        "RESTRICT_SELECT_OFF",
        _draw_select,
        _press_select,
        _drag_select,
    ),
    "PENCIL": Tool(
        "Pencil",
        "Paint whole texels, flat or on the model. Ctrl-click picks a value",
        "GREASEPENCIL",
        _draw_painting("size", "This paints the finish below."),
        _press_pencil,
        _drag_pencil,
        _release_pencil,
        paints=True,
    ),
    "BRUSH": Tool(
        "Brush",
        "Use Blender's own paint tools on the channel",
        "BRUSH_DATA",
        _draw_painting("brush_on_model", "This repaints the picture."),
        paints=True,
        uses_brushes=True,
    ),
    "PROBE": Tool(
        "Probe",
        "Click a texel, flat or on the model, to read its values",
        "EYEDROPPER",
        _draw_probe,
        _press_probe,
        reads_only=True,
    ),
}


def tool(context: Context) -> Tool:
    return TOOLS[options(context).tool]
