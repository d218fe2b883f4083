"""Sets Blender's own paint tools up for a channel: a hard brush, one texel wide, flat or on the model."""

from typing import Any

import bpy
import numpy as np

from ...authoring.texels.channels import CHANNELS
from ...contract.colour import LINEAR_OF_BYTE
from ...scene.bindings import binding_of
from ..base import Context
from . import focus
from .options import options

_PIXEL_BRUSH = "brushes/essentials_brushes-mesh_texture.blend/Brush/Paint Pixel Art"
_SIZE_ON_MODEL = 16  # screen pixels: about a texel of a block that fills the view


def choose_pencil(context: Context) -> None:
    """Needs an image editor in Paint mode as the context's area."""
    if context.space_data.ui_mode != "PAINT":
        return
    bpy.ops.wm.tool_set_by_id(
        name="builtin.brush"
    )  # readies a new scene for painting; without it the next call crashes
    bpy.ops.brush.asset_activate(asset_library_type="ESSENTIALS", relative_asset_identifier=_PIXEL_BRUSH)
    paint = context.scene.tool_settings.image_paint
    unified = paint.unified_paint_settings
    chooser = paint.brush if hasattr(paint.brush, "use_unified_size") else unified  # each brush, from Blender 5.3
    chooser.use_unified_size = chooser.use_unified_color = True
    unified.size = _SIZE_ON_MODEL if context.mode == "PAINT_TEXTURE" else 1


def set_colour(context: Context) -> None:
    chosen = options(context)
    if chosen.view in CHANNELS:
        grey = LINEAR_OF_BYTE[CHANNELS[chosen.view].grey(getattr(chosen, chosen.view))]
        context.scene.tool_settings.image_paint.unified_paint_settings.color = (grey,) * 3


def leave_model(context: Context) -> None:
    if context.mode == "PAINT_TEXTURE":
        bpy.ops.object.mode_set(mode="OBJECT")


def paint_on_model(context: Context, image: Any) -> None:
    if focus.in_hand(context).name not in focus.textures(context):
        return
    paint = context.scene.tool_settings.image_paint
    paint.mode, paint.canvas, paint.interpolation, paint.seam_bleed = "IMAGE", image, "CLOSEST", 0
    paint.use_normal_falloff, paint.dither = False, 0
    if context.mode != "PAINT_TEXTURE":
        bpy.ops.object.mode_set(mode="TEXTURE_PAINT")
    mask_faces(context)


def mask_faces(context: Context) -> None:
    """Blender paints one image through every face, so those that show another texture, or turn it, are masked."""
    if context.mode != "PAINT_TEXTURE" or not options(context).brush_on_model or focus.obstacle(context):
        return
    mesh, name = context.view_layer.objects.active.data, focus.in_hand(context).name
    drawn = [binding and binding.draw.surface.texture for binding in map(binding_of, mesh.materials)]
    ours = [slot for slot, texture in enumerate(drawn) if texture and name in texture.layers and not texture.rotation]
    slots, selected = np.zeros(len(mesh.polygons), np.int32), np.zeros(len(mesh.polygons), np.bool_)
    mesh.polygons.foreach_get("material_index", slots)
    mesh.polygons.foreach_get("select", selected)
    wanted = np.isin(slots, ours)
    if mesh.use_paint_mask == wanted.all() or (mesh.use_paint_mask and (selected != wanted).any()):
        mesh.use_paint_mask = not wanted.all()
        mesh.polygons.foreach_set("select", wanted)
        mesh.update()
