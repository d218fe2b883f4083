"""What the add-on does outside any panel: `blender -c vsrtx`, renewing an opened file, tidying before a save."""

from contextlib import suppress
from typing import Any

import bpy

from ..problems import VsrtxError
from ..scene import bindings, renewal
from . import session

_commands: list[Any] = []


def _run_command(arguments: list[str]) -> int:
    from ..cli import main

    return main(arguments)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _before_save(*_: Any) -> None:
    with suppress(VsrtxError):  # a newer VSRTX's file is saved as it is
        bindings.forget_unused()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _after_load(*_: Any) -> None:
    with suppress(VsrtxError):  # a newer VSRTX's file is shown as it is
        renewal.renew_shading()


def register() -> None:
    _commands.append(bpy.utils.register_cli_command("vsrtx", _run_command))
    bpy.app.handlers.save_pre.append(_before_save)
    bpy.app.handlers.load_post.append(_after_load)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_after_load)
    bpy.app.handlers.save_pre.remove(_before_save)
    bpy.utils.unregister_cli_command(_commands.pop())
    session.forget()
