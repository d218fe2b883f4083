"""The View panel: looks, channel views, the contract's switches and what the game sets at run time."""

from .panels import PANELS, VSRTX_OT_use_rec2020
from .properties import ViewSettings

__all__ = ["CLASSES", "ViewSettings"]

CLASSES = (ViewSettings, VSRTX_OT_use_rec2020, *PANELS)


def register() -> None:
    pass


def unregister() -> None:
    pass
