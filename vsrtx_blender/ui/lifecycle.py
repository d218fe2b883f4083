"""What the add-on does outside any panel: `blender -c vsrtx`, renewing an opened file, tidying before a save."""

from contextlib import suppress
from typing import Any

import bpy

from ..problems import VsrtxError
from ..scene import bindings, renewal
from ..scene.working_copy import own_recipes, paths
from . import session, waiting
from .workbench import external_editor

_commands: list[Any] = []


def _run_command(arguments: list[str]) -> int:
    from ..cli import main

    return main(arguments)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _before_save(saved: str, *_: Any) -> None:
    with suppress(VsrtxError):  # a newer VSRTX's file is saved as it is
        bindings.forget_unused()
        own_recipes.forget_unused_pixels()
        if saved:
            _rebase(bpy.data.filepath, saved)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _after_save(saved: str, *_: Any) -> None:
    with suppress(VsrtxError):
        if saved and saved != bpy.data.filepath:  # a copy was saved, or nothing
            _rebase(saved, bpy.data.filepath)


def _rebase(old_blend: str, new_blend: str) -> None:
    external_editor.rebase(old_blend, new_blend)
    scenes: Any = bpy.data.scenes
    for packs in [scene.vsrtx.packs for scene in scenes if not scene.library]:
        packs.destination = paths.rebased(packs.destination, old_blend, new_blend)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _before_load(*_: Any) -> None:
    waiting.stop()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _after_load(*_: Any) -> None:
    with suppress(VsrtxError):  # a newer VSRTX's file is shown as it is
        renewal.renew_shading()


def register() -> None:
    _commands.append(bpy.utils.register_cli_command("vsrtx", _run_command))
    bpy.app.handlers.save_pre.append(_before_save)
    bpy.app.handlers.save_post.append(_after_save)
    bpy.app.handlers.save_post_fail.append(_after_save)
    bpy.app.handlers.load_pre.insert(0, _before_load)
    bpy.app.handlers.load_post.append(_after_load)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_after_load)
    bpy.app.handlers.load_pre.remove(_before_load)
    bpy.app.handlers.save_post_fail.remove(_after_save)
    bpy.app.handlers.save_post.remove(_after_save)
    bpy.app.handlers.save_pre.remove(_before_save)
    bpy.utils.unregister_cli_command(_commands.pop())
    session.forget()
