"""The Stage panel: see the subject under every light that the game has."""

from . import operators, panels, saving
from .live import register, unregister
from .properties import SceneSettings

__all__ = ["CLASSES", "SceneSettings", "register", "unregister"]

CLASSES = (SceneSettings, *operators.CLASSES, *saving.CLASSES, *panels.CLASSES)
