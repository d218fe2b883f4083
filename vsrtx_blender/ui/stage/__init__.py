"""The Stage panel: see the subject under every light that the game has."""

from . import operators, panels, saving
from .live import register, unregister
from .properties import StageSettings

__all__ = ["CLASSES", "StageSettings", "register", "unregister"]

CLASSES = (StageSettings, *operators.CLASSES, *saving.CLASSES, *panels.CLASSES)
