"""The workbench: choosing a texture, painting its channels, finishes, baking and scalars."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from . import (
    base_colour,
    finish_library,
    focus,
    icons,
    inks,
    outside,
    overlay,
    palette,
    relief,
    scalars,
    strokes,
    texture_list,
    watcher,
)
from .options import PROPERTY, VSRTX_WorkbenchOptions
from .panels import PANELS
from .pointer import TOOLS, VSRTX_OT_touch_texels
from .properties import WorkbenchSettings as SceneSettings

CLASSES = (
    SceneSettings,
    VSRTX_WorkbenchOptions,
    VSRTX_OT_touch_texels,
    *(cls for module in (texture_list, palette, inks, relief, base_colour, scalars, outside) for cls in module.CLASSES),
    *PANELS,
)

_overlays: list[Any] = []


def register() -> None:
    finish_library.reload()
    setattr(bpy.types.WindowManager, PROPERTY, PointerProperty(type=VSRTX_WorkbenchOptions))
    for tool in TOOLS:
        bpy.utils.register_tool(tool, separator=True)
    _overlays.append(bpy.types.SpaceImageEditor.draw_handler_add(overlay.draw, (), "WINDOW", "POST_PIXEL"))
    watcher.register()


def unregister() -> None:
    watcher.unregister()
    bpy.types.SpaceImageEditor.draw_handler_remove(_overlays.pop(), "WINDOW")
    for tool in TOOLS:
        bpy.utils.unregister_tool(tool)
    delattr(bpy.types.WindowManager, PROPERTY)
    for module in (focus, icons, overlay, outside, strokes):
        module.forget()
