"""The Project panel: the folder that holds the work, its sources, and conflicts."""

from ...scene import project_link
from .. import preferences
from . import conflicts, drafting, operators, panels, watcher
from .panels import VSRTX_ProjectSettings as ProjectSettings

CLASSES = (ProjectSettings, *operators.CLASSES, *drafting.CLASSES, *panels.CLASSES, *conflicts.CLASSES)


def register() -> None:
    project_link.add_handlers(preferences.load_order, watcher.start)


def unregister() -> None:
    watcher.stop()
    project_link.remove_handlers()
