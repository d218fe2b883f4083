"""The Shots panel: comparisons, contact sheets and videos, rendered while the artist works on."""

from . import operators, panels
from .properties import ShotSettings, VSRTX_ShotPack
from .running_job import register, unregister

__all__ = ["CLASSES", "ShotSettings", "register", "unregister"]

CLASSES = (VSRTX_ShotPack, ShotSettings, *operators.CLASSES, *panels.CLASSES)
