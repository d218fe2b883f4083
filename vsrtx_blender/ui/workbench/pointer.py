"""What a click or a drag does to texels, alike on the flat picture and on the model."""

import functools
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.props import EnumProperty
from bpy_extras import view3d_utils

from ...authoring.recipes.canvas import Canvas
from ...authoring.texels.channels import CHANNELS
from ...authoring.texels.combining import Where, combined
from ...authoring.texels.rows import write_symbols
from ...contract.maps import decode_normals
from ...problems import VsrtxError
from ...scene import channel_images, faces, material_report
from ...scene.bindings import Shader
from ...scene.faces import Hit, Texel
from ..base import Context, Result, redraw
from . import focus, strokes
from .filling import inked
from .options import options
from .workspace import TOOL

COMBINE = (
    ("SET", "Set", "Select only these"),
    ("ADD", "Add", "Select these too"),
    ("SUBTRACT", "Subtract", "Deselect these"),
)

_STRIDE = 2  # screen pixels between the points of a drag that are looked up
_QUICK = 0.04  # seconds; while shading takes no longer, it follows the pencil


@dataclass
class Probe:
    texture: str = ""
    texel: Texel = (0, 0)
    hit: Hit | None = None


probe = Probe()


def probed(context: Context) -> dict[str, str]:
    """The probed texel as it is now."""
    if focus.obstacle(context) or probe.texture != focus.in_hand(context).name:
        return {}
    return {"Texel": "{}, {}".format(*probe.texel)} | _facts(focus.reading(context), probe.texel, probe.hit)


@functools.lru_cache(maxsize=1)
def _facts(reading: material_report.MaterialReport, texel: Texel, hit: Hit | None) -> dict[str, str]:
    """On the model, a texel has its overlays and its face's labels."""
    if hit and (shader := Shader()).can_shade(hit.binding):
        shade = shader.shade(hit.binding)
        return material_report.texel_facts(shade, faces.texel_at(hit.uv, shade.base.shape))
    high, wide = reading.shade.base.shape[:2]
    return material_report.texel_facts(reading.shade, (texel[0] % wide, texel[1] % high))


def clicked(canvas: Canvas, texel: Texel, by: str, tolerance: float) -> Where:
    picture, (column, row), tolerance = canvas.source.base, map(int, texel), round(tolerance, 4)
    if by == "REGION":
        return {"region": [column, row], "tolerance": tolerance, "wrap": canvas.bake.wrap_x and canvas.bake.wrap_y}
    if picture[row, column, 3] == 0:
        return {"opacity": [0, 0]}
    colour = "#" + picture[row, column, :3].tobytes().hex()
    return {"similar": colour, "tolerance": tolerance} if by == "SIMILAR" else {"colour": colour}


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
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}

    def modal(self, context: Context, event: Any) -> Result:
        if event.type == "MOUSEMOVE":
            self._drag(context, (event.mouse_region_x, event.mouse_region_y))
        elif event.type in ("LEFTMOUSE", "WINDOW_DEACTIVATE", "ESC"):
            if self._touched.any() and options(context).tool == "PENCIL":
                try:
                    focus.commit(context, inked(context, focus.canvas(context), self._touched))
                except VsrtxError as error:
                    self.report({"ERROR"}, str(error))
            return {"FINISHED"} if self._touched.any() else {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def _press(self, context: Context, point: tuple[int, int]) -> Result:
        chosen = options(context)
        self._shader = Shader()
        strokes.take(context)
        hit = self._hit(context, point)
        if hit and _take_in_hand(context, hit) and chosen.tool != "PROBE":
            self.report({"INFO"}, f"Now editing {focus.in_hand(context).name}")
            return {"FINISHED"}
        if reason := focus.obstacle(context):
            raise VsrtxError(reason)
        self._start, self._selected = focus.canvas(context), focus.where(context)
        self._touched, self._last = np.zeros_like(focus.selection(context)), point
        self._live = True
        texel = self._texel(context, point)
        if chosen.tool == "SELECT" and chosen.select_by != "PAINT":
            found = clicked(self._start, texel, chosen.select_by, chosen.tolerance) if texel else None
            focus.select(context, combined(self._selected, found, self.combine))
            return {"FINISHED"}
        if chosen.tool == "SELECT" or (chosen.tool == "PENCIL" and self.combine != "SUBTRACT"):
            self._drag(context, point)
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}
        if texel and chosen.tool == "PENCIL":
            _pick_ink(chosen, self._start, texel)
        elif texel:
            probe.texture, probe.texel, probe.hit = self._start.source.name, texel, hit
        redraw(context)
        return {"CANCELLED"}  # nothing to undo

    def _drag(self, context: Context, point: tuple[int, int]) -> None:
        chosen, before = options(context), self._touched.copy()
        count = int(np.abs(np.subtract(point, self._last)).max()) // _STRIDE + 1
        for column, row in {self._texel(context, at) for at in np.linspace(point, self._last, count)} - {None}:
            left, top = column - (chosen.size - 1) // 2, row - (chosen.size - 1) // 2
            self._touched[max(top, 0) : top + chosen.size, max(left, 0) : left + chosen.size] = True
        self._last = point
        if np.array_equal(before, self._touched):
            return
        if chosen.tool == "SELECT":
            focus.select(context, combined(self._selected, write_symbols(ord("#"), self._touched), self.combine))
            return
        canvas, began = inked(context, self._start, self._touched), time.perf_counter()
        if self._live:
            focus.in_hand(context).preview(canvas)
            self._live = time.perf_counter() - began < _QUICK or context.area.type == "VIEW_3D"
        channel_images.show(chosen.view, channel_images.pixels_of(canvas, chosen.view))
        redraw(context)

    def _hit(self, context: Context, point: Any) -> Hit | None:
        if context.area.type != "VIEW_3D":
            return None
        view = context.region, context.region_data, tuple(point)
        origin = view3d_utils.region_2d_to_origin_3d(*view, clamp=1000)
        return faces.first_hit(origin, view3d_utils.region_2d_to_vector_3d(*view), self._shader)

    def _texel(self, context: Context, point: Any) -> Any:
        source = self._start.source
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


def _pick_ink(chosen: Any, canvas: Canvas, texel: Texel) -> None:
    if chosen.view in CHANNELS:
        setattr(chosen, chosen.view, CHANNELS[chosen.view].value(int(canvas.channel(chosen.view)[texel[::-1]])))
    elif chosen.view == "normals":
        chosen.normal = decode_normals(canvas.map("n")[texel[::-1]])


def _press(key: str, operator: str, held: str = "", **properties: str) -> tuple[Any, ...]:
    event = {"type": key, "value": "PRESS"} | ({held: True} if held else {})
    return operator, event, {"properties": list(properties.items())}


class _TexelTool:
    bl_idname = TOOL
    bl_label = "VSRTX Texels"
    bl_description = "Select, paint or probe texels, as the VSRTX sidebar says"
    bl_icon = "ops.paint.weight_sample"
    bl_cursor = "PAINT_CROSS"


_KEYS = (
    _press("LEFTMOUSE", VSRTX_OT_touch_texels.bl_idname),
    _press("LEFTMOUSE", VSRTX_OT_touch_texels.bl_idname, "shift", combine="ADD"),
    _press("LEFTMOUSE", VSRTX_OT_touch_texels.bl_idname, "ctrl", combine="SUBTRACT"),
    _press("A", "vsrtx.select_texels", action="ALL"),
    _press("A", "vsrtx.select_texels", "alt", action="NONE"),
    _press("I", "vsrtx.select_texels", "ctrl", action="INVERT"),
)


class ModelTool(_TexelTool, bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_keymap = _KEYS


class FlatTool(_TexelTool, bpy.types.WorkSpaceTool):
    bl_space_type = "IMAGE_EDITOR"
    bl_context_mode = "VIEW"
    bl_keymap = _KEYS


TOOLS = (ModelTool, FlatTool)
