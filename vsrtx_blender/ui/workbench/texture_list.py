"""Operators on whole textures and the object that shows them."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...problems import VsrtxError, did_you_mean
from ...scene.working_copy import store
from ..base import Action, Context, Result, why_no_block
from . import focus, lighting, workspace


class VSRTX_OT_open_workbench(focus.TextureAction):
    """Go to the VSRTX workspace: the lit block beside its texture, with the tools to give it a material"""

    bl_idname = "vsrtx.open_workbench"
    bl_label = "Open Workbench"
    bl_options = {"REGISTER"}  # it makes its own undo step when the workspace is ready

    def run(self, context: Context) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        workspace.enter(context)


class VSRTX_OT_choose_texture(Action):
    bl_idname = "vsrtx.choose_texture"
    bl_label = "Choose Texture"
    bl_description = "Edit this texture"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        texture: str
    else:
        texture: StringProperty(
            name="Texture",
            description="One of the active object's or an edited one, as domain:path",
            search=lambda _, context, __: sorted(_choices(context)),
            options={"SKIP_SAVE"},
        )

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return f"Edit {properties.texture}" if properties.texture else "Search the object's and the edited textures"

    def invoke(self, context: Context, event: Any) -> Result:
        result: Result = (
            self.execute(context) if self.texture else context.window_manager.invoke_props_dialog(self, width=500)
        )
        return result

    def run(self, context: Context) -> None:
        if self.texture not in (known := _choices(context)):
            raise VsrtxError(f"The active object does not show {self.texture!r}.{did_you_mean(self.texture, known)}")
        focus.choose(context, known[self.texture])


def _choices(context: Context) -> dict[str, str]:
    return {name: store.edit_origin(name)[0] for name in store.edited_textures()} | focus.textures(context)


class VSRTX_OT_revert_texture(Action):
    """Take back every change to this texture. Undo brings them back"""

    bl_idname = "vsrtx.revert_texture"
    bl_label = "Revert Texture"

    def invoke(self, context: Context, event: Any) -> Result:
        result: Result = context.window_manager.invoke_confirm(self, event, confirm_text="Revert")
        return result

    def run(self, context: Context) -> str | None:
        copy = focus.in_hand(context).revert()
        return f"Reverted. Its recipe is kept as {copy}" if copy else None


class VSRTX_OT_tile(Action):
    bl_idname = "vsrtx.tile"
    bl_label = "Tile"
    bl_description = "Show the block alone or 3 x 3, to judge its seams"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        pattern: str
    else:
        pattern: EnumProperty(
            name="Pattern",
            items=(
                ("ALONE", "Alone", "One block"),
                ("WALL", "Wall", "3 x 3, upright"),
                ("FLOOR", "Floor", "3 x 3, level"),
            ),
        )

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if focus.textures(context) else why_no_block(context)

    def run(self, context: Context) -> None:
        lighting.retile(context, lighting.block_in_hand(context), self.pattern)


CLASSES = (VSRTX_OT_open_workbench, VSRTX_OT_choose_texture, VSRTX_OT_revert_texture, VSRTX_OT_tile)
