"""Putting values on texels: a finish, or what the pencil holds."""

from typing import TYPE_CHECKING, Any

import numpy as np
from bpy.props import BoolProperty, FloatProperty, StringProperty

from ...authoring.recipes.canvas import Canvas
from ...authoring.recipes.finishing import with_finish_step, with_light_scaled, with_panes
from ...authoring.recipes.steps import plain_name
from ...authoring.texels.channels import CHANNELS
from ...authoring.texels.picture import Mask
from ...contract.maps import encode_normals
from ...problems import VsrtxError
from ..base import Context, Result, counted
from . import finish_library, focus
from .options import CHANNEL_HELP, options

_FINISH_CHANNELS = ("roughness", "metalness", "emission", "translucency")


def inked(context: Context, canvas: Canvas, mask: Mask) -> Canvas:
    """The pencil paints what is shown: a channel's value, a facet, or over the picture, the finish."""
    chosen = options(context)
    if chosen.view == "colour":
        step = finish_library.finish_step(chosen.finish, chosen.kelvin, chosen.nits)
        return canvas.painted_finish(
            with_panes(step, canvas, finish_library.finishes()), mask, finish_library.finishes()
        )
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
            return with_finish_step(current, focus.placed(context, step), finish_library.finishes())
        if chosen.view == "normals":
            step = {"normal": f"#{encode_normals(np.array(chosen.normal.normalized())).tobytes().hex()}"}
        else:
            step = {chosen.view: round(getattr(chosen, chosen.view), 4)}
        return current.retried(focus.placed(context, step))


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
            name="Average Nits",
            description="Of an emitter. 0 matches the block's light level, or else keeps the finish's own",
            min=0,
            options={"SKIP_SAVE"},
        )

    def run(self, context: Context) -> str:
        return apply_finish(context, self.finish, self.kelvin, self.nits)


def apply_finish(context: Context, finish: str, kelvin: float, nits: float) -> str:
    """With no `nits`, an emitter gives the light of its block's level, if that has one."""
    finish_library.reload()
    name, finishes = plain_name(finish), finish_library.finishes()
    step = focus.placed(context, finish_library.finish_step(name, kelvin, nits))
    before = focus.reading(context)
    matches = bool(before.light_level and not nits and name in finishes and "nits" in finishes[name].values)
    step |= {"scalars": {"emissiveRefLevel": before.light_level}} if matches else {}
    focus.commit(context, canvas := with_finish_step(focus.canvas(context), step, finishes))
    applied = next(parsed for parsed in reversed(canvas.recipe.program) if "finish" in parsed.fields)
    said = f"{finishes[name].label} on {counted(int(applied.step.mask(canvas.result.layers.picture).sum()), 'texel')}"
    return f"{said}. {match_light(context)}" if matches and focus.reading(context).lumens else said


def match_light(context: Context) -> str:
    reading, canvas = focus.reading(context), focus.canvas(context)
    if not (reading.light_level and reading.lumens and "emissiveNits" in canvas.material.scalars):
        raise VsrtxError("Give some texels of a block with a light level an emitting finish first.")
    focus.commit(context, with_light_scaled(canvas, reading.level_lumens / reading.lumens))
    return f"It gives {reading.level_lumens:,.0f} lumens, as light level {reading.light_level} does"


class VSRTX_OT_match_light(focus.TextureAction):
    """Scale the brightness so that the block gives the lumens of its light level"""

    bl_idname = "vsrtx.match_light"
    bl_label = "Match Light Level"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> str:
        return match_light(context)


class VSRTX_OT_save_finish(focus.TextureAction):
    """Add a finish to your library and to the project, starting from the selected texels' values"""

    bl_idname = "vsrtx.save_finish"
    bl_label = "New Finish"
    bl_options = {"REGISTER"}  # the library is outside undo

    if TYPE_CHECKING:
        name: str
        sets_height: bool
    else:
        name: StringProperty(name="Name", default="My Finish")
        sets_height: BoolProperty(name="With Height", description="It also sets the height, which is then level")

    def invoke(self, context: Context, event: Any) -> Result:
        canvas, mask = focus.canvas(context), focus.targeted(context)
        for name in (*_FINISH_CHANNELS, "height"):
            setattr(self, name, CHANNELS[name].value(int(np.bincount(canvas.channel(name)[mask]).argmax())))
        result: Result = context.window_manager.invoke_props_dialog(self, confirm_text="Add")
        return result

    def run(self, context: Context) -> str:
        values = {name: round(getattr(self, name), 3) for name in (*_FINISH_CHANNELS, *["height"] * self.sets_height)}
        light = {"nits": options(context).nits} if values["emission"] else {}
        options(context).finish = name = finish_library.add(self.name, values | light)
        return f"Saved as {finish_library.finishes()[name].label} in {finish_library.own_file()}"


for _name in ("height", *_FINISH_CHANNELS):
    VSRTX_OT_save_finish.__annotations__[_name] = FloatProperty(
        name=CHANNELS[_name].label,
        description=CHANNEL_HELP[_name],
        min=CHANNELS[_name].low,
        max=CHANNELS[_name].high,
        subtype="FACTOR",
    )

CLASSES = (VSRTX_OT_fill_texels, VSRTX_OT_apply_finish, VSRTX_OT_match_light, VSRTX_OT_save_finish)
