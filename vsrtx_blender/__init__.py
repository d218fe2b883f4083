"""VSRTX: author Vintage Story materials for path tracing, in Blender."""

ADDON_ID = __name__
VERSION = "0.2.0"


def register() -> None:
    from . import ui

    ui.register()


def unregister() -> None:
    from . import ui

    ui.unregister()
