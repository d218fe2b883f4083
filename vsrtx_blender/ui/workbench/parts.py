"""The Parts panel: a picture split into mortar, brick and the like, each a row with a finish and a height."""

import functools
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.props import EnumProperty, FloatProperty, IntProperty

from ...authoring.drafts.draft_texture import DraftSubject
from ...authoring.drafts.proposals import Proposals
from ...authoring.recipes import part_steps
from ...authoring.recipes.canvas import Canvas
from ...authoring.recipes.finishing import with_panes
from ...authoring.recipes.steps import StepJson, plain_name
from ...authoring.texels.channels import CHANNELS
from ...authoring.texels.combining import combined
from ...authoring.texels.parts import USUAL_COUNT
from ...authoring.texels.picture import Mask
from ...game.formats.png import Pixels
from ...problems import VsrtxError
from ..base import Context, Layout, Result
from . import finish_library, focus, icons
from .options import COMBINE
from .properties import change_canvas

_MOST_ROWS = 16
_HEIGHT = CHANNELS["height"]


@functools.lru_cache(maxsize=1)
def _masks(canvas: Canvas) -> dict[int, Mask]:
    """Of each part, by its place among the steps."""
    picture = canvas.result.layers.picture
    return {place: canvas.recipe.program[place].step.mask(picture) for place in part_steps.places(canvas)}


def _chosen(context: Context, canvas: Canvas) -> list[int]:
    selected = focus.selection(context)
    return [place for place, mask in _masks(canvas).items() if mask.any() and selected[mask].all()]


class VSRTX_OT_find_parts(focus.CanvasAction):
    """Split the picture into parts by its colours and its structure. Each becomes a step"""

    bl_idname = "vsrtx.find_parts"
    bl_label = "Find Parts"
    bl_options = {"UNDO"}

    def changed(self, context: Context, current: Canvas) -> Canvas:
        return part_steps.with_parts(current, Proposals(DraftSubject(current.source)).own())


class VSRTX_OT_select_part(focus.TextureAction):
    """Select this part's texels. Shift-click adds or removes them"""

    bl_idname = "vsrtx.select_part"
    bl_label = "Select Part"
    bl_options = {"UNDO", "INTERNAL"}

    if TYPE_CHECKING:
        part: int
        combine: str
    else:
        part: IntProperty(name="Part", description="Its row, from 0", min=0)
        combine: EnumProperty(name="Combine", items=COMBINE, options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Any) -> Result:
        canvas = focus.in_hand(context).canvas
        if event.shift or event.ctrl:
            self.combine = "SUBTRACT" if _place(canvas, self.part) in _chosen(context, canvas) else "ADD"
        return self.execute(context)

    def run(self, context: Context) -> None:
        canvas = focus.in_hand(context).canvas
        where = canvas.steps[_place(canvas, self.part)]["where"]
        focus.select(context, combined(focus.where(context), where, self.combine))


class VSRTX_OT_merge_parts(focus.CanvasAction):
    """Make the selected parts one. The largest keeps its finish and its height"""

    bl_idname = "vsrtx.merge_parts"
    bl_label = "Merge"
    bl_options = {"UNDO"}

    def changed(self, context: Context, current: Canvas) -> Canvas:
        return part_steps.with_merged(current, _chosen(context, current))


class VSRTX_OT_split_part(focus.CanvasAction):
    """Split the selected part by colour, or else by tone"""

    bl_idname = "vsrtx.split_part"
    bl_label = "Split"
    bl_options = {"UNDO"}

    def changed(self, context: Context, current: Canvas) -> Canvas:
        if len(chosen := _chosen(context, current)) != 1:
            raise VsrtxError("Choose one part first.")
        return part_steps.with_split(current, chosen[0])


def _place(canvas: Canvas, row: int) -> int:
    if row >= len(places := part_steps.places(canvas)):
        raise VsrtxError("There is no such part. Use Find Parts.")
    return places[row]


def row_properties() -> dict[str, Any]:
    """They store nothing: each reads and writes its part's step."""
    return {name: made for row in range(_MOST_ROWS) for name, made in _properties(row).items()}


def _properties(row: int) -> dict[str, Any]:
    def shown() -> tuple[StepJson, float]:
        canvas = None if focus.obstacle(bpy.context) else focus.in_hand(bpy.context).canvas
        if canvas is None or row >= len(masks := _masks(canvas)):
            return {}, 0.0
        place, mask = list(masks.items())[row]
        step, greys = canvas.steps[place], canvas.channel("height")[mask]
        if isinstance(step.get("height"), int | float):
            return step, step["height"]
        return step, round(_HEIGHT.value(round(greys.mean())), 1) + 0.0 if len(greys) else 0.0

    def change(**values: Any) -> None:
        def changed(canvas: Canvas) -> Canvas:
            place, name = _place(canvas, row), values.get("finish", "")
            canvas = canvas.with_finish(name, finish_library.finishes_for(name))
            return canvas.with_step(place, with_panes(canvas.steps[place] | values, canvas))

        change_canvas(changed)

    return {
        f"part_finish_{row}": EnumProperty(
            name="Finish",
            items=finish_library.items,
            get=lambda _: finish_library.number_of(plain_name(str(shown()[0].get("finish")))),
            set=lambda _, number: change(finish=finish_library.name_of(number)),
        ),
        f"part_height_{row}": FloatProperty(
            name="Height",
            description="Texels above or below the surface. Setting it makes the part level",
            min=_HEIGHT.low,
            max=_HEIGHT.high,
            step=25,
            get=lambda _: shown()[1],
            set=lambda _, value: change(height=round(value, 3)),
        ),
    }


def draw(context: Context, layout: Layout) -> None:
    texture, controls = focus.in_hand(context), context.scene.vsrtx.finishes
    canvas = texture.canvas
    masks, chosen = _masks(canvas), _chosen(context, canvas)
    row = layout.row(align=True)
    row.operator("vsrtx.find_parts", icon="MOD_EXPLODE")
    for operator, is_possible in (("vsrtx.merge_parts", len(chosen) > 1), ("vsrtx.split_part", len(chosen) == 1)):
        part = row.row(align=True)
        part.enabled, part.ui_units_x = is_possible, 2.6
        part.operator(operator)
    column = layout.column(align=True)
    for number, (place, mask) in enumerate(list(masks.items())[:_MOST_ROWS]):
        step, split = canvas.steps[place], column.split(factor=0.6, align=True)
        icon = icons.icon(f"part {number}", (texture.revision, place), functools.partial(_picture, canvas, mask))
        text = f"{step.get('name', 'Part')}: {str(step.get('finish', '')).replace('-', ' ')}"
        looks = {"text": text, "icon_value": icon, "depress": place in chosen, "translate": False}
        split.operator("vsrtx.select_part", **looks).part = number
        rest = split.split(factor=0.28, align=True)
        rest.template_icon_view(controls, f"part_finish_{number}", show_labels=True, scale=1, scale_popup=4)
        rest.prop(controls, f"part_height_{number}", text="")
    for _ in range(len(masks), USUAL_COUNT):
        column.label(text="")
    if len(masks) > _MOST_ROWS:
        column.label(text=f"{len(masks) - _MOST_ROWS} more are under Steps")


def _picture(canvas: Canvas, mask: Mask) -> Pixels:
    return np.where(mask[..., None], canvas.source.base, 0).astype(np.uint8)


CLASSES = (VSRTX_OT_find_parts, VSRTX_OT_select_part, VSRTX_OT_merge_parts, VSRTX_OT_split_part)
