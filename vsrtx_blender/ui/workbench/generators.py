"""Steps that make a channel from the picture or from noise, levels, and colour fill. The Steps panel retunes them."""

from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.props import EnumProperty

from ...authoring.recipes.canvas import Canvas
from ...authoring.recipes.steps import StepJson
from ...authoring.texels.channels import CHANNELS
from ..base import Context, Layout, Result
from . import focus
from .options import options

# Each adds to what the earlier steps made, so a finish under it can still be changed.
_STEPS: dict[str, tuple[str, str, StepJson]] = {
    "BRIGHTNESS": (
        "Roughness from Brightness",
        "Dark texels get rougher, and light ones smoother",
        {"roughness": [0.12, -0.12], "by": "luminance", "levels": 4, "add": True},
    ),
    "CAVITY": (
        "Roughness from Cavities",
        "Cracks and pits get rougher, as if they held dust",
        {"roughness": [0, 0.25], "by": "cavity", "levels": 3, "add": True},
    ),
    "EDGES": (
        "Roughness from Edges",
        "Edges get smoother, as if worn",
        {"roughness": [0, -0.25], "by": "edges", "levels": 3, "add": True},
    ),
    "NOISE": (
        "Roughness Noise",
        "Blotches that tile, and are the same every time for one seed",
        {"roughness": [-0.08, 0.08], "by": "noise", "levels": 4, "size": 3, "seed": 0, "add": True},
    ),
    "BUMPS": (
        "Height Noise",
        "Gentle unevenness that tiles, and is the same every time for one seed",
        {"height": [-0.12, 0.12], "by": "noise", "levels": 4, "size": 6, "seed": 0, "add": True},
    ),
    "LEVELS": (
        "Levels",
        "Stretch or bend the channel that is shown, or else the roughness",
        {"remap": "roughness", "from": [0, 1], "to": [0, 1], "gamma": 1},
    ),
    "COLOUR": ("Colour Fill", "Repaint with one colour. The pack then ships the picture", {"colour": "#ffffff"}),
}


class VSRTX_OT_add_step(focus.CanvasAction):
    bl_idname = "vsrtx.add_step"
    bl_label = "Add Step"
    bl_description = "Add a step for the selected texels, or for all of them if none is selected"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        kind: str
    else:
        kind: EnumProperty(name="Kind", items=[(kind, label, text) for kind, (label, text, _) in _STEPS.items()])

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return _STEPS[properties.kind][1]

    def invoke(self, context: Context, event: Any) -> Result:
        """Shows the channel that it changes."""
        step = self._step(context)
        options(context).view = step.get("remap") or next(iter(step))
        return self.execute(context)

    def changed(self, context: Context, current: Canvas) -> Canvas:
        step = self._step(context)
        if "colour" in step and len(painted := current.source.base[focus.targeted(context)]):
            colour = np.average(painted[:, :3], axis=0, weights=painted[:, 3] + 1e-6).astype(np.uint8)
            step = {"colour": f"#{colour.tobytes().hex()}"} if painted[:, 3].any() else step
        return current.apply(focus.placed(context, step))

    def _step(self, context: Context) -> StepJson:
        step, view = _STEPS[self.kind][2], options(context).view
        return step | {"remap": view} if "remap" in step and view in CHANNELS else step


class VSRTX_MT_add_step(bpy.types.Menu):
    bl_label = "Add"

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        for kind, (label, _, _) in _STEPS.items():
            layout.operator("vsrtx.add_step", text=label).kind = kind


CLASSES = (VSRTX_OT_add_step, VSRTX_MT_add_step)
