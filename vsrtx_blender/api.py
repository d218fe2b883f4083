"""The public functions. They all work without registering the add-on, and only those that need bpy import it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .blender_module import require_bpy
from .game.assets import Assets, open_assets
from .game.targets import list_targets
from .problems import Problem, VsrtxError, has_errors

if TYPE_CHECKING:
    from collections.abc import Iterable

    import bpy

    from .scene.editing import EditableTexture
    from .scene.loading import Loaded

__all__ = [
    "Assets",
    "Problem",
    "VsrtxError",
    "change_settings",
    "edit",
    "export_pack",
    "list_targets",
    "load",
    "open_assets",
    "prepare_scene",
    "set_runtime",
]


def prepare_scene() -> None:
    """Sets the working space and Cycles up for the contract. Adds no camera, light or world."""
    require_bpy()
    from .scene import working_space

    working_space.prepare_scene()


def change_settings(**settings: Any) -> None:
    """Changes preview settings, such as `look`, `solid_glass` or `planned_rules`, for all that is loaded."""
    require_bpy()
    from .scene.settings import change

    change(**settings)


def load(assets: Assets, target: str | os.PathLike[str], *, rig: bool = False, **choices: Any) -> "Loaded":
    """Adds a target to the scene as one shaded mesh; with `rig`, also an armature that holds its animations."""
    require_bpy()
    if rig:
        from .scene.armature import load_rigged

        return load_rigged(assets, os.fspath(target), **choices)
    from .scene import loading

    return loading.load(assets, os.fspath(target), **choices)


def set_runtime(
    objects: "Iterable[bpy.types.Object]", *, glow: float | None = None, kelvin: float | None = None
) -> None:
    """Gives loaded objects a run-time glow level (0-255), or the temperature of hot metal."""
    require_bpy()
    from .scene import runtime

    runtime.set_runtime(objects, glow=glow, kelvin=kelvin)


def edit(assets: Assets, target: str | os.PathLike[str]) -> "EditableTexture":
    """The editable texture. Loaded objects follow it, and the .blend keeps it."""
    require_bpy()
    from .scene import editing

    return editing.edit(assets, os.fspath(target))


def export_pack(
    assets: Assets, destination: str | os.PathLike[str], *, name: str = "", overwrite: bool = False
) -> list[Problem]:
    """Writes the file's edits as a mod, to a folder or a .zip. If any problem is an error, nothing was written."""
    require_bpy()
    from .authoring.pack import write_pack
    from .scene import editing

    problems = write_pack(assets, editing.changes(), Path(destination), name=name, overwrite=overwrite)
    if not has_errors(problems):
        editing.mark_exported()
    return problems
