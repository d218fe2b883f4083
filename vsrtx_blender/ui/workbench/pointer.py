"""What a click or a drag does to texels, alike on the flat picture and on the model."""

from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.props import EnumProperty
from bpy_extras import view3d_utils

from ...problems import VsrtxError
from ...scene import faces
from ...scene.bindings import Shader
from ...scene.faces import Hit
from ..base import Context, Result, for_window, redraw
from ..keys import REVIEW_KEYS, press
from . import focus, strokes
from .options import COMBINE, options
from .tools import Gesture, tool
from .workspace import TOOL

_STRIDE = 2  # screen pixels between the points of a drag that are looked up


class VSRTX_OT_touch_texels(bpy.types.Operator):
    """Select, paint or probe the texels under the mouse"""

    bl_idname = "vsrtx.touch_texels"
    bl_label = "Touch Texels"
    bl_options = {"UNDO", "INTERNAL"}

    if TYPE_CHECKING:
        combine: str
    else:
        combine: EnumProperty(name="Combine", items=COMBINE, options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Any) -> Result:
        try:
            return self._press(context, (event.mouse_region_x, event.mouse_region_y))
        except VsrtxError as error:
            self.report({"ERROR"}, for_window(str(error)))
            return {"CANCELLED"}

    def modal(self, context: Context, event: Any) -> Result:
        if event.type == "MOUSEMOVE":
            self._drag(context, (event.mouse_region_x, event.mouse_region_y))
        elif event.type in ("LEFTMOUSE", "WINDOW_DEACTIVATE", "ESC"):
            if not self._gesture.touched.any():
                return {"CANCELLED"}
            try:
                tool(context).release(context, self._gesture)
            except VsrtxError as error:
                self.report({"ERROR"}, for_window(str(error)))
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

    def _press(self, context: Context, point: tuple[int, int]) -> Result:
        self._shader, self._last = Shader(), point
        strokes.take(context)
        hit = self._hit(context, point)
        if hit and _take_in_hand(context, hit) and not tool(context).reads_only:
            self.report({"INFO"}, f"Now editing {focus.in_hand(context).name}")
            return {"FINISHED"}
        if reason := focus.obstacle(context):
            raise VsrtxError(reason)
        canvas, untouched = focus.canvas(context), np.zeros_like(focus.selection(context))
        self._source = canvas.source
        self._gesture = Gesture(canvas, focus.where(context), self.combine, self._texel(context, point), hit, untouched)
        if (result := tool(context).press(context, self._gesture)) == "RUNNING_MODAL":
            self._drag(context, point)
            context.window_manager.modal_handler_add(self)
        redraw(context)
        return {result}

    def _drag(self, context: Context, point: tuple[int, int]) -> None:
        size, touched = options(context).size, self._gesture.touched
        before, count = touched.copy(), int(np.abs(np.subtract(point, self._last)).max()) // _STRIDE + 1
        for column, row in {self._texel(context, at) for at in np.linspace(point, self._last, count)} - {None}:
            left, top = column - (size - 1) // 2, row - (size - 1) // 2
            touched[max(top, 0) : top + size, max(left, 0) : left + size] = True
        self._last = point
        if not np.array_equal(before, touched):
            tool(context).drag(context, self._gesture)
            redraw(context)

    def _hit(self, context: Context, point: Any) -> Hit | None:
        if context.area.type != "VIEW_3D":
            return None
        view = context.region, context.region_data, tuple(point)
        origin = view3d_utils.region_2d_to_origin_3d(*view, clamp=1000)
        return faces.first_hit(origin, view3d_utils.region_2d_to_vector_3d(*view), self._shader)

    def _texel(self, context: Context, point: Any) -> Any:
        source = self._source
        if context.area.type == "VIEW_3D":
            hit = self._hit(context, point)
            return hit and faces.texel_hit(hit, source.name, source.base.shape)
        u, v = context.region.view2d.region_to_view(*point)
        if not (context.space_data.show_repeat or (0 <= u < 1 and 0 <= v < 1)):
            return None
        return faces.texel_at((u % 1, 1 - v % 1), source.base.shape)


def _take_in_hand(context: Context, hit: Hit) -> bool:
    """Whether the click was on another texture, which is now the one being edited."""
    held = focus.active(context)
    if held and faces.texel_hit(hit, held.name, (1, 1)):
        return False
    if obj := context.view_layer.objects.get(hit.object_name):
        context.view_layer.objects.active = obj
    focus.choose(context, hit.binding.source_keys[0])
    redraw(context)
    return True


class _TexelTool:
    bl_idname = TOOL
    bl_label = "VSRTX Texels"
    bl_description = "Select, paint or probe texels, as the VSRTX sidebar says"
    bl_icon = "ops.paint.weight_sample"
    bl_cursor = "PAINT_CROSS"


_KEYS = (
    press("LEFTMOUSE", VSRTX_OT_touch_texels.bl_idname),
    press("LEFTMOUSE", VSRTX_OT_touch_texels.bl_idname, "shift", combine="ADD"),
    press("LEFTMOUSE", VSRTX_OT_touch_texels.bl_idname, "ctrl", combine="SUBTRACT"),
    press("A", "vsrtx.select_texels", action="ALL"),
    press("A", "vsrtx.select_texels", "alt", action="NONE"),
    press("I", "vsrtx.select_texels", "ctrl", action="INVERT"),
    *REVIEW_KEYS,
)


class ModelTool(_TexelTool, bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_keymap = _KEYS


class FlatTool(_TexelTool, bpy.types.WorkSpaceTool):
    bl_space_type = "IMAGE_EDITOR"
    bl_context_mode = "VIEW"
    bl_keymap = _KEYS


WORKSPACE_TOOLS = (ModelTool, FlatTool)
