"""The workbench: choosing a texture, painting its channels, finishes, baking and scalars."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from . import (
    base_colour,
    external_editor,
    filling,
    finish_controls,
    finish_library,
    focus,
    generators,
    icons,
    overlay,
    palette,
    parts,
    relief,
    scalars,
    steps,
    strokes,
    surroundings,
    texture_list,
    watcher,
)
from .option_properties import VSRTX_WorkbenchOptions
from .options import PROPERTY
from .panels import PANELS
from .pointer import WORKSPACE_TOOLS, VSRTX_OT_touch_texels
from .properties import WorkbenchSettings as SceneSettings

CLASSES = (
    SceneSettings,
    steps.VSRTX_StepSettings,
    finish_controls.VSRTX_FinishControls,
    *steps.CLASSES,
    *parts.CLASSES,
    *generators.CLASSES,
    VSRTX_WorkbenchOptions,
    VSRTX_OT_touch_texels,
    *(
        cls
        for module in (texture_list, surroundings, palette, filling, relief, base_colour, scalars, external_editor)
        for cls in module.CLASSES
    ),
    *PANELS,
)

_overlays: list[Any] = []


def register() -> None:
    finish_library.reload()
    setattr(bpy.types.WindowManager, PROPERTY, PointerProperty(type=VSRTX_WorkbenchOptions))
    for tool in WORKSPACE_TOOLS:
        bpy.utils.register_tool(tool, separator=True)
    for draw in (overlay.draw, watcher.wake):
        _overlays.append(bpy.types.SpaceImageEditor.draw_handler_add(draw, (), "WINDOW", "POST_PIXEL"))
    watcher.register()


def unregister() -> None:
    watcher.unregister()
    while _overlays:
        bpy.types.SpaceImageEditor.draw_handler_remove(_overlays.pop(), "WINDOW")
    for tool in WORKSPACE_TOOLS:
        bpy.utils.unregister_tool(tool)
    delattr(bpy.types.WindowManager, PROPERTY)
    for module in (focus, finish_library, icons, overlay, external_editor, strokes):
        module.forget()
