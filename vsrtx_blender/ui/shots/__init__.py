"""The Shots panel: comparisons, contact sheets and videos, rendered while the artist works on."""

from . import operators, panels
from .darkroom import register, unregister
from .properties import SceneSettings, VSRTX_ShotPack

__all__ = ["CLASSES", "SceneSettings", "register", "unregister"]

CLASSES = (VSRTX_ShotPack, SceneSettings, *operators.CLASSES, *panels.CLASSES)
