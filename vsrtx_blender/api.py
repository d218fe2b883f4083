"""The public functions. They all work without registering the add-on, and only those that need bpy import it."""

import os
import sys
from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, Any

from .blender_module import require_bpy
from .files import given_path
from .game import targets
from .game.mods.assets import Assets, open_assets
from .problems import Problem, VsrtxError

if TYPE_CHECKING:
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
    "open_project",
    "prepare_scene",
    "set_runtime",
]


def open_project(folder: str | os.PathLike[str]) -> Assets:
    """A project's sources. Blocks loaded from them wear its recipes, and `edit` writes to its files."""
    from .packs import projects

    assets = projects.open_project(given_path(folder, "project's folder"))
    if "bpy" in sys.modules:  # a file that is open already takes the project's recipes at once
        from .scene import project_link

        assets.problems += project_link.attach(assets).notices
    assets.problems += [problem for problem in assets.project.problems if problem not in assets.problems]
    return assets


def list_targets(assets: Assets, kind: str = "block") -> list[str]:
    """Every block, item, entity, shape, texture or schematic, as `load` takes it."""
    return targets.list_targets(_checked(assets), kind)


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
    assets, target = _checked(assets), _target_text(target)
    require_bpy()
    import bpy

    if not isinstance(choices.get("collection"), bpy.types.Collection | None):
        raise _wrong(choices["collection"], "a Blender collection")
    if rig:
        from .scene.armature import load_rigged

        return load_rigged(assets, target, **choices)
    from .scene import loading

    return loading.load(assets, target, **choices)


def set_runtime(
    objects: "Iterable[bpy.types.Object]", *, glow: float | None = None, kelvin: float | None = None
) -> None:
    """Gives loaded objects a run-time glow level (0-255), or the temperature of hot metal."""
    require_bpy()
    import bpy

    from .scene import runtime

    things = list(objects) if isinstance(objects, Iterable) else [objects]
    for thing in things:
        if not isinstance(thing, bpy.types.Object):
            raise _wrong(thing, "Blender objects, such as those in `loaded.objects`")
    for level in (glow, kelvin):
        if not isinstance(level, Real | None):
            raise _wrong(level, "a number")
    runtime.set_runtime(things, glow=glow, kelvin=kelvin)


def edit(assets: Assets, target: str | os.PathLike[str]) -> "EditableTexture":
    """The editable texture. Loaded objects follow it, and its recipe is kept in the project, or else in the .blend."""
    require_bpy()
    from .scene import editing

    return editing.edit(_checked(assets), _target_text(target))


def export_pack(
    assets: Assets, destination: str | os.PathLike[str], *, name: str = "", overwrite: bool = False
) -> list[Problem]:
    """Writes the recipes as a mod, to a folder or a .zip. If any problem is an error, nothing was written."""
    assets = _checked(assets)
    require_bpy()
    from .packs.writing import PackOptions
    from .scene.exporting import export

    path = given_path(destination, "pack's folder or zip")
    return export(assets, path, PackOptions(name, overwrite=bool(overwrite))).problems


def _checked(assets: object) -> Assets:
    if not isinstance(assets, Assets):
        raise _wrong(assets, "what `open_assets` returns")
    return assets


def _target_text(target: object) -> str:
    if not isinstance(target, str | os.PathLike):
        raise _wrong(target, 'one target, such as "mymod:lantern-up", or the path of a file')
    return os.fsdecode(target)


def _wrong(value: object, wanted: str) -> VsrtxError:
    return VsrtxError(f"{value!r:.80} will not do here. Give {wanted}.", code="bad-argument")
