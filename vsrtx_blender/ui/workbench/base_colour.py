"""The opt-in changes to base colour, each with a before and after."""

import functools
from typing import TYPE_CHECKING

import numpy as np
from bpy.props import EnumProperty, FloatProperty

from ...authoring.recipes.canvas import Canvas
from ...authoring.recipes.recolouring import adjusted, with_original_colours
from ...authoring.texels.picture import mean_luminance, visible_texels
from ..base import Context, Layout, paragraph
from . import focus, icons
from .options import ADJUSTMENTS, options

_adjusted = functools.lru_cache(maxsize=1)(adjusted)


@functools.lru_cache(maxsize=2)
def _mean(canvas: Canvas) -> float:
    base = canvas.map("base")
    return mean_luminance(base[visible_texels(base)])


class VSRTX_OT_adjust_colour(focus.CanvasAction):
    """Change the base colour. The pack then ships the picture, which also changes the look without the renderer"""

    bl_idname = "vsrtx.adjust_colour"
    bl_label = "Adjust Base Colour"

    if TYPE_CHECKING:
        adjustment: str
        amount: float
    else:
        adjustment: EnumProperty(name="Change", items=ADJUSTMENTS)
        amount: FloatProperty(
            name="Amount", description="The share to flatten by, or the floor", default=0.04, min=0, max=1
        )

    def changed(self, context: Context, current: Canvas) -> Canvas:
        return _adjusted(current, self.adjustment, self.amount)


class VSRTX_OT_restore_colour(focus.CanvasAction):
    """Go back to the original picture's colours. Painted alpha stays"""

    bl_idname = "vsrtx.restore_colour"
    bl_label = "Restore the Colours"

    def changed(self, context: Context, current: Canvas) -> Canvas:
        return with_original_colours(current)


def draw(context: Context, layout: Layout) -> None:
    chosen, texture = options(context), focus.in_hand(context)
    layout.row().prop(chosen, "adjustment", expand=True)
    amount = getattr(chosen, chosen.adjustment, 0.0)
    if amount or chosen.adjustment != "metal_gain":
        layout.prop(chosen, chosen.adjustment)
    before = texture.canvas
    after = _adjusted(before, chosen.adjustment, amount)
    pair = layout.row()
    for label, canvas in (("Before", before), ("After", after)):
        column = pair.column(align=True)
        column.template_icon(icons.icon(label, canvas, functools.partial(canvas.map, "base")), scale=5)
        column.label(text=f"{label}: mean {_mean(canvas):.3f}", translate=False)
    if np.array_equal(before.map("base"), after.map("base")):
        no_metal = chosen.adjustment == "metal_gain" and not (before.channel("metalness") >= 128).any()
        paragraph(context, layout, "No texel is metal yet." if no_metal else "This would change nothing.", "INFO")
    else:
        button = layout.operator(VSRTX_OT_adjust_colour.bl_idname, text="Use After", icon="CHECKMARK")
        button.adjustment, button.amount = chosen.adjustment, amount
    if not np.array_equal(before.map("base")[..., :3], before.source.base[..., :3]):
        layout.operator(VSRTX_OT_restore_colour.bl_idname, icon="LOOP_BACK")


CLASSES = (VSRTX_OT_adjust_colour, VSRTX_OT_restore_colour)
