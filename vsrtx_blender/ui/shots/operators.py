"""Starting, stopping and seeing shots."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import IntProperty

from ...problems import VsrtxError
from ..base import Action, Context
from . import running_job
from .panel_job import job_of, what_is_missing
from .running_job import state


class VSRTX_OT_render_shots(Action):
    """Render in a second Blender, with your edits and the Stage panel's settings, while you work on"""

    bl_idname = "vsrtx.render_shots"
    bl_label = "Render Shots"
    bl_options = set()

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "Shots are being rendered" if state.background_job else what_is_missing(context)

    def run(self, context: Context) -> str:
        running_job.start(job := job_of(context))
        if not bpy.app.background:
            return f"Rendering {job.output}"
        if not running_job.finish():  # a script has no timers, and waits
            raise VsrtxError(state.message)
        return f"Wrote {job.output}"


class VSRTX_OT_cancel_shots(Action):
    """Stop rendering. Finished shots are kept, and the same job takes up from there"""

    bl_idname = "vsrtx.cancel_shots"
    bl_label = "Cancel Shots"
    bl_options = set()

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if state.background_job else "Nothing is being rendered"

    def run(self, context: Context) -> None:
        running_job.cancel()


class VSRTX_OT_show_shots(Action):
    """Show the latest result again"""

    bl_idname = "vsrtx.show_shots"
    bl_label = "Show Result"
    bl_options = set()

    @classmethod
    def obstacle(cls, context: Context) -> str:
        if bpy.app.background:
            return "There is no window to show it in"
        return "" if state.result else "Render some shots first"

    def run(self, context: Context) -> None:
        if state.result is None or not state.result.is_file():
            raise VsrtxError("has been moved or deleted. Render it again.", file=str(state.result))
        running_job.show(state.result)


class VSRTX_OT_add_shot_pack(Action):
    """Add a pack to the comparison"""

    bl_idname = "vsrtx.add_shot_pack"
    bl_label = "Add Pack"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: Context) -> None:
        context.scene.vsrtx.shots.packs.add()


class VSRTX_OT_remove_shot_pack(Action):
    """Take this pack out of the comparison"""

    bl_idname = "vsrtx.remove_shot_pack"
    bl_label = "Remove Pack"
    bl_options = {"UNDO", "INTERNAL"}

    if TYPE_CHECKING:
        index: int
    else:
        index: IntProperty(min=0)

    def run(self, context: Context) -> None:
        if self.index < len(packs := context.scene.vsrtx.shots.packs):
            packs.remove(self.index)


CLASSES = (
    VSRTX_OT_render_shots,
    VSRTX_OT_cancel_shots,
    VSRTX_OT_show_shots,
    VSRTX_OT_add_shot_pack,
    VSRTX_OT_remove_shot_pack,
)
