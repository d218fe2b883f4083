"""Selecting texels from the panel: by the picture's palette, or all at once."""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np
from bpy.props import EnumProperty, IntProperty

from ...authoring.texels.combining import VISIBLE, combined, inverted
from ...authoring.texels.palette import palette_of
from ...authoring.texels.picture import Mask
from ...problems import VsrtxError
from ..base import Context, Layout, Result
from . import focus, icons
from .options import COMBINE

_SWATCHES_A_ROW = 8


class VSRTX_OT_select_swatch(focus.TextureAction):
    """Select the texels of this colour. Shift-click adds or removes them"""

    bl_idname = "vsrtx.select_swatch"
    bl_label = "Select Palette Colour"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        swatch: int
        combine: str
    else:
        swatch: IntProperty(name="Swatch", description="Its place in the palette, from 0 for the darkest", min=0)
        combine: EnumProperty(name="Combine", items=COMBINE, options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Any) -> Result:
        if event.shift or event.ctrl:
            self.combine = "SUBTRACT" if event.ctrl or focus.selection(context)[self._texels(context)].all() else "ADD"
        return self.execute(context)

    def run(self, context: Context) -> None:
        swatch = focus.described(focus.in_hand(context).canvas, self._texels(context))
        focus.select(context, combined(focus.where(context), swatch, self.combine))

    def _texels(self, context: Context) -> Mask:
        palette = palette_of(focus.in_hand(context).canvas.result.layers.picture)
        if self.swatch >= len(palette.colours):
            raise VsrtxError(f"The palette has {len(palette.colours)} colours. Count them from 0.")
        return np.asarray(palette.index == self.swatch)


class VSRTX_OT_select_texels(focus.TextureAction):
    bl_idname = "vsrtx.select_texels"
    bl_label = "Select Texels"
    bl_description = "Change the selection of texels"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        action: str
    else:
        action: EnumProperty(
            name="Action",
            items=(
                ("ALL", "All", "Select every texel that is not wholly transparent"),
                ("NONE", "None", "Select nothing. Changes then go to the whole texture"),
                ("INVERT", "Invert", "Select the others, holes included"),
                ("HAND_SET", "Hand-Set", "Select the normals that baking leaves alone"),
            ),
        )

    def run(self, context: Context) -> None:
        canvas, old = focus.in_hand(context).canvas, focus.where(context)
        hand_set = focus.described(canvas, canvas.hand_set) if self.action == "HAND_SET" else None
        chosen = {"ALL": VISIBLE, "INVERT": inverted(old), "HAND_SET": hand_set}
        focus.select(context, chosen.get(self.action))


def draw(context: Context, layout: Layout) -> None:
    palette = palette_of(focus.in_hand(context).canvas.result.layers.picture)
    across = max(-(-len(palette.colours) // 2), _SWATCHES_A_ROW)  # two rows, whatever the picture
    grid = layout.grid_flow(row_major=True, columns=across, even_columns=True, align=True)
    swatches = zip(palette.colours.tolist(), palette.counts(), palette.counts(focus.selection(context)), strict=True)
    for place, (colour, count, selected) in enumerate(swatches):
        solid = functools.partial(np.array, [[(*colour, 255)]], np.uint8)
        swatch = icons.icon(f"swatch {place}", tuple(colour), solid)
        grid.operator("vsrtx.select_swatch", text="", icon_value=swatch, depress=selected == count).swatch = place
    for _ in range(len(palette.colours), 2 * across):
        grid.label(text="")
    row = layout.row(align=True)
    for action in ("ALL", "NONE", "INVERT"):
        row.operator("vsrtx.select_texels", text=action.title()).action = action


CLASSES = (VSRTX_OT_select_swatch, VSRTX_OT_select_texels)
