"""The Shots panel: comparisons, contact sheets and videos, rendered while the artist works on."""

from . import operators, panels
from .properties import SceneSettings, VSRTX_ShotPack
from .running_job import register, unregister

__all__ = ["CLASSES", "SceneSettings", "register", "unregister"]

CLASSES = (VSRTX_ShotPack, SceneSettings, *operators.CLASSES, *panels.CLASSES)
