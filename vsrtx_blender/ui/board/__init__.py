"""The board: every texture as a lit card, to accept, skip or edit."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from .. import background
from . import drawing, navigation
from .keys import BoardTool
from .options import PROPERTY, VSRTX_BoardOptions

CLASSES = (VSRTX_BoardOptions, *navigation.CLASSES)

_handlers: list[Any] = []


def register() -> None:
    setattr(bpy.types.WindowManager, PROPERTY, PointerProperty(type=VSRTX_BoardOptions))
    bpy.utils.register_tool(BoardTool)
    _handlers.append(bpy.types.SpaceImageEditor.draw_handler_add(drawing.draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    background.stop()
    bpy.types.SpaceImageEditor.draw_handler_remove(_handlers.pop(), "WINDOW")
    bpy.utils.unregister_tool(BoardTool)
    delattr(bpy.types.WindowManager, PROPERTY)
    drawing.forget()
