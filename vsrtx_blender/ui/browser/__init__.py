"""The Open panel: search everything that the game draws, open one or many, switch variants and play animations."""

from . import listing, operators, panels
from .properties import VSRTX_Browser, VSRTX_BrowserRow, VSRTX_BrowserSettings, mount, unmount

__all__ = ["CLASSES", "SceneSettings", "register", "unregister"]

SceneSettings = VSRTX_BrowserSettings
CLASSES = (VSRTX_BrowserRow, VSRTX_Browser, SceneSettings, *operators.CLASSES, *panels.CLASSES)


def register() -> None:
    mount()


def unregister() -> None:
    listing.stop()
    unmount()
