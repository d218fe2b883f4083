"""Putting values on texels: a finish, or what the pencil holds."""

from typing import TYPE_CHECKING, Any

import numpy as np
from bpy.props import FloatProperty, StringProperty

from ...authoring.recipes.canvas import Canvas
from ...authoring.recipes.steps import plain_name
from ...authoring.texels.channels import CHANNELS
from ...authoring.texels.picture import Mask
from ...contract.maps import encode_normals
from ..base import Context, Result
from . import finish_library, focus
from .options import CHANNEL_HELP, options

_FINISH_CHANNELS = ("roughness", "metalness", "emission", "translucency")


def inked(context: Context, canvas: Canvas, mask: Mask) -> Canvas:
    """The pencil paints what is shown: a channel's value, a facet, or over the picture, the finish."""
    chosen = options(context)
    if chosen.view == "colour":
        step = finish_library.finish_step(chosen.finish, chosen.kelvin, chosen.nits)
        return canvas.painted_finish(step, mask, finish_library.finishes())
    if chosen.view == "normals":
        return canvas.with_normals(np.array(chosen.normal.normalized()), mask)
    grey = CHANNELS[chosen.view].grey(getattr(chosen, chosen.view))
    return canvas.painted(chosen.view, np.full(mask.shape, grey, np.uint8), mask)


class VSRTX_OT_fill_texels(focus.CanvasAction):
    """Give the pencil's value to the selected texels, or to all of them if none is selected"""

    bl_idname = "vsrtx.fill_texels"
    bl_label = "Fill"

    def changed(self, context: Context, current: Canvas) -> Canvas:
        chosen = options(context)
        if chosen.view == "colour":
            step = finish_library.finish_step(chosen.finish, chosen.kelvin, chosen.nits)
        elif chosen.view == "normals":
            step = {"normal": f"#{encode_normals(np.array(chosen.normal.normalized())).tobytes().hex()}"}
        else:
            step = {chosen.view: round(getattr(chosen, chosen.view), 4)}
        return current.retried(focus.placed(context, step), finishes=finish_library.finishes())


class VSRTX_OT_apply_finish(focus.TextureAction):
    """Set all of a finish's channels on the selected texels, or on all of them if none is selected"""

    bl_idname = "vsrtx.apply_finish"
    bl_label = "Apply Finish"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        finish: str
        kelvin: float
        nits: float
    else:
        finish: StringProperty(name="Finish", description="Its name, such as stone or clear-glass", default="stone")
        kelvin: FloatProperty(
            name="Temperature", description="Of a flame. 0 keeps the finish's own", min=0, options={"SKIP_SAVE"}
        )
        nits: FloatProperty(
            name="Average Nits", description="Of an emitter. 0 keeps the finish's own", min=0, options={"SKIP_SAVE"}
        )

    def run(self, context: Context) -> str:
        finish_library.reload()
        name, mask = plain_name(self.finish), focus.targeted(context)
        step = finish_library.finish_step(name, self.kelvin, self.nits)
        focus.commit(
            context, focus.canvas(context).retried(focus.placed(context, step), finishes=finish_library.finishes())
        )
        return f"{finish_library.finishes()[name].label} on {mask.sum():,} texels"


class VSRTX_OT_save_finish(focus.TextureAction):
    """Add a finish to your library and to the project, starting from the selected texels' values"""

    bl_idname = "vsrtx.save_finish"
    bl_label = "New Finish"
    bl_options = {"REGISTER"}  # the library is outside undo

    if TYPE_CHECKING:
        name: str
    else:
        name: StringProperty(name="Name", default="My Finish")

    def invoke(self, context: Context, event: Any) -> Result:
        canvas, mask = focus.canvas(context), focus.targeted(context)
        for name in _FINISH_CHANNELS:
            setattr(self, name, CHANNELS[name].value(int(np.bincount(canvas.channel(name)[mask]).argmax())))
        result: Result = context.window_manager.invoke_props_dialog(self, confirm_text="Add")
        return result

    def run(self, context: Context) -> str:
        values = {name: round(getattr(self, name), 3) for name in _FINISH_CHANNELS}
        light = {"nits": options(context).nits} if values["emission"] else {}
        options(context).finish = name = finish_library.add(self.name, values | light)
        return f"Saved as {finish_library.finishes()[name].label} in {finish_library.own_file()}"


for _name in _FINISH_CHANNELS:
    VSRTX_OT_save_finish.__annotations__[_name] = FloatProperty(
        name=CHANNELS[_name].label, description=CHANNEL_HELP[_name], min=0, max=1, subtype="FACTOR"
    )

CLASSES = (VSRTX_OT_fill_texels, VSRTX_OT_apply_finish, VSRTX_OT_save_finish)
