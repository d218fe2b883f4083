"""The operator and panel bases, and small drawing helpers."""

import re
import textwrap
from typing import Any, Literal

import bpy

from ..problems import VsrtxError
from ..scene.bindings import is_appended
from ..scene.linked_data import is_local

Result = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]
# The stubs make every member of the context and the layout optional, and know nothing of our own properties.
Context = Any
Layout = Any

_COMMAND_LINE = re.compile(r" \((?:(?:vsrtx |--)[^)]*|-a)\)")


class Action(bpy.types.Operator):
    """Subclasses write `run`, which returns what to tell the user, and `obstacle` if they cannot always run."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        """Why it cannot run now, or nothing."""
        return ""

    @classmethod
    def poll(cls, context: Context) -> bool:
        changes_the_file = "UNDO" in cls.bl_options
        if reason := (changes_the_file and _why_locked(context.scene)) or cls.obstacle(context):
            cls.poll_message_set(reason)
        return not reason

    def run(self, context: Context) -> str | None:
        raise NotImplementedError

    def execute(self, context: Context) -> Result:
        try:
            return self.succeed(context, self.run(context))
        except VsrtxError as error:
            return self.refuse(error)

    def succeed(self, context: Context, outcome: str | None) -> Result:
        if outcome:
            self.report({"INFO"}, outcome)
        redraw(context)
        return {"FINISHED"}

    def refuse(self, error: VsrtxError) -> Result:
        self.report({"ERROR"}, for_window(str(error)))
        return {"CANCELLED"}


def call(name: str, *how: Any, **arguments: Any) -> None:
    """Runs another of our operators as part of this one. Its refusal becomes a VsrtxError."""
    operators: Any = bpy.ops
    try:
        getattr(operators.vsrtx, name)(*how, **arguments)
    except RuntimeError as error:
        if "Traceback" in str(error):
            raise
        raise VsrtxError(str(error).rpartition(".poll() ")[2].removeprefix("Error: ").strip()) from None


def _why_locked(scene: Any) -> str:
    return "" if is_local(scene) else "This scene is linked from another file. Append it, or go to one of your own"


def why_no_block(context: Context) -> str:
    """For when the active object is no block to work on."""
    obj = context.view_layer.objects.active
    shown = [obj, obj.instance_collection, *(slot.material for slot in obj.material_slots)] if obj else []
    if not all(map(is_local, filter(None, shown))):
        return "This is linked from another file. Append it, or open the block here"
    if any(is_appended(slot.material) for slot in (obj.material_slots if obj else ())):
        return "This block shows another file's work. Open a project that has its mod, or open the block again"
    return "Open a block, and select it"


class Sidebar(bpy.types.Panel):
    bl_space_type: Any = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "VSRTX"


def redraw(context: Context) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def is_painting(context: Context) -> bool:
    running = (operator for window in context.window_manager.windows for operator in window.modal_operators)
    return any(operator.bl_idname.startswith(("PAINT_OT", "VSRTX_OT_touch", "TRANSFORM_OT")) for operator in running)


def for_window(message: str) -> str:
    """A message gives the command line's way in brackets, after the window's."""
    return _COMMAND_LINE.sub("", message)


def letters_across(context: Context, margin: int = 60) -> int:
    width = context.region.width / (context.preferences.system.ui_scale or 1) if context.region else 280
    return max(int((width - margin) / 6), 12)


def paragraph(context: Context, layout: Layout, text: str, icon: str = "NONE") -> None:
    """A label that wraps to the region's width."""
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(
        textwrap.wrap(for_window(text), letters_across(context, 60 if icon == "NONE" else 85))
    ):
        column.label(text=line, icon=icon if number == 0 or icon == "NONE" else "BLANK1", translate=False)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
