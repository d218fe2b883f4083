"""Renders the open stage to a file, as a job of Blender's own, with its progress bar and its Esc."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...problems import VsrtxError
from ...stage.output import render, writing
from ...stage.staging import Stage
from ..base import Context, Result
from .live import update_stage
from .operators import OnStage

_KINDS = (
    (".png", "PNG", "The picture as displayed; Rec.2100 PQ if HDR is on"),
    (".exr", "EXR", "32-bit nits, with albedo, normal and depth passes"),
    (".blend", "Blend File", "The stage and its subject, to render without the add-on"),
)


class VSRTX_OT_save_stage(OnStage):
    """Render to a PNG or an EXR, or save the stage as a .blend of its own"""

    bl_idname = "vsrtx.save_stage"
    bl_label = "Render to File"
    bl_options = set()

    if TYPE_CHECKING:
        filepath: str
        kind: str
    else:
        filepath: StringProperty(subtype="FILE_PATH")
        kind: EnumProperty(name="Format", items=_KINDS)
        check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})

    def check(self, context: Context) -> bool:
        """Keeps the name's ending in step with the format."""
        path = Path(self.filepath)
        if not path.name or path.suffix == self.kind:
            return False
        self.filepath = str(path.with_suffix(self.kind))
        return True

    def invoke(self, context: Context, event: Any) -> Result:
        self.filepath = self.filepath or f"{Stage(context.scene).options.stage}{self.kind}"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> str:
        render(Stage(context.scene), self._path)
        return f"Saved {self._path}"

    def execute(self, context: Context) -> Result:
        if bpy.data.filepath and self._path.resolve() == Path(bpy.data.filepath).resolve():
            self.report({"ERROR"}, "That is the file you are working in. Give the stage another name.")
            return {"CANCELLED"}
        if bpy.app.background or self._path.suffix.lower() == ".blend":
            return super().execute(context)
        self._saving, self._completed = ExitStack(), list[object]()
        try:
            update_stage(context.scene)
            self._saving.enter_context(writing(Stage(context.scene), self._path))
        except VsrtxError as error:
            return self.refuse(error)
        completed = self._completed
        self._on_complete = lambda *_: completed.append(True)
        bpy.app.handlers.render_complete.append(self._on_complete)
        bpy.ops.render.render("INVOKE_DEFAULT")
        self._timer = context.window_manager.event_timer_add(0.25, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Any) -> Result:
        if bpy.app.is_job_running("RENDER"):
            return {"PASS_THROUGH"}
        if not self._completed:
            self.cancel(context)
            return {"CANCELLED"}
        self._stop_waiting(context)
        try:
            self._saving.close()
        except VsrtxError as error:
            return self.refuse(error)
        self.report({"INFO"}, f"Saved {self._path}")
        return {"FINISHED"}

    def cancel(self, context: Context) -> None:
        if hasattr(self, "_timer"):  # the file browser's Cancel comes here too
            self._stop_waiting(context)
            self._saving.__exit__(GeneratorExit, GeneratorExit(), None)  # unwinds, and writes nothing

    def _stop_waiting(self, context: Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        bpy.app.handlers.render_complete.remove(self._on_complete)

    @property
    def _path(self) -> Path:
        return Path(bpy.path.abspath(self.filepath))


CLASSES = (VSRTX_OT_save_stage,)
