"""Loads bpy, or says why it cannot."""

import importlib

from . import system_libraries
from .problems import VsrtxError


def require_bpy() -> None:
    try:
        importlib.import_module("bpy")
    except ImportError as error:
        lacking = system_libraries.missing()
        message = system_libraries.advice(lacking) if lacking else f"Blender's Python module did not load: {error}."
        raise VsrtxError(message, code="no-blender") from error
