"""The one list of problems, whose rows lead to the texels at fault and offer the fix."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from bpy.props import IntProperty

from ...packs.validation import not_checked
from ...packs.validation.fixes import FILE_FIXES, fix_file, fix_label, fixed_canvas
from ...problems import Problem, VsrtxError
from ...scene import editing
from ...scene.editing import EditableTexture
from ...scene.working_copy import store
from .. import session
from ..base import Action, Context, Layout, Sidebar, paragraph
from ..workbench import workspace
from .exporting import planned, summary
from .progress import with_pack
from .settings import pack_path, settings

_PAGE = 6


def validate(context: Context) -> list[Problem]:
    """What an export would say: of the recipes, and of whatever else the pack holds."""
    assets, pack = session.assets(), pack_path(context)
    with TemporaryDirectory() as scratch:
        report = planned(context, pack or Path(scratch, "pack"), dry_run=True)
    problems = [problem for problem in report.problems if problem.code != "empty-pack"]
    problems += not_checked(assets, pack) if pack and pack.exists() else []
    session.show_problems(sorted(problems, key=lambda problem: problem.severity))
    return problems


def _texture_of(context: Context, problem: Problem) -> EditableTexture:
    if problem.texture in store.edited_textures():
        return editing.stored(store.edit_origin(problem.texture)[0])
    listed = session.problems()
    texture = editing.edit(with_pack(context), problem.texture)
    session.show_problems(listed)  # catching up with an exported pack clears the list
    return texture


class VSRTX_OT_validate(Action):
    """Check the pack and this file's edits against the contract"""

    bl_idname = "vsrtx.validate"
    bl_label = "Validate"
    bl_options = {"REGISTER"}

    def run(self, context: Context) -> str:
        settings(context).first_problem = 0
        return summary(validate(context))


class _ProblemAction(Action):
    bl_options = {"INTERNAL", "UNDO"}

    if TYPE_CHECKING:
        index: int

    def problem(self) -> Problem:
        if self.index >= len(session.problems()):
            raise VsrtxError("That problem is no longer listed. Validate again.")
        return session.problems()[self.index]


class VSRTX_OT_show_problem(_ProblemAction):
    """Take this texture in hand and select the texels at fault"""

    bl_idname = "vsrtx.show_problem"
    bl_label = "Show"

    if not TYPE_CHECKING:
        index: IntProperty(name="Problem", min=0)

    def run(self, context: Context) -> None:
        problem = self.problem()
        workspace.show_texture(context, _texture_of(context, problem), problem.texels)


class VSRTX_OT_fix_problem(_ProblemAction):
    """Correct this. A map's fix is an edit, to undo or export; a file's is made in the pack at once"""

    bl_idname = "vsrtx.fix_problem"
    bl_label = "Fix"

    if not TYPE_CHECKING:
        index: IntProperty(name="Problem", min=0)

    def run(self, context: Context) -> str:
        problem = self.problem()
        if not fix_label(problem):
            raise VsrtxError("This has no one right answer, so it is yours to mend.")
        if problem.code in FILE_FIXES:
            if not ((pack := pack_path(context)) and Path(problem.file).is_relative_to(pack)):
                raise VsrtxError("is not in your pack. Open its mod as the pack to change it.", file=problem.file)
            fix_file(pack, problem)
        else:
            texture = _texture_of(context, problem)
            texture.commit(fixed_canvas(texture.reread(), problem))
        return f"Fixed. {summary(validate(context))}"


class VSRTX_OT_page_problems(Action):
    """Show the problems before or after these"""

    bl_idname = "vsrtx.page_problems"
    bl_label = "Turn Page"
    bl_options = {"INTERNAL"}

    if TYPE_CHECKING:
        first: int
    else:
        first: IntProperty(name="First", min=0)

    def run(self, context: Context) -> None:
        settings(context).first_problem = self.first


class VSRTX_PT_problems(Sidebar):
    bl_label = "Problems"
    bl_order = 90

    def draw_header_preset(self, context: Context) -> None:
        layout: Layout = self.layout
        if problems := session.problems():
            layout.label(text=f"{len(problems)}  ", icon=_icon(min(problem.severity for problem in problems)))

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        layout.operator("vsrtx.validate", icon="CHECKMARK")
        problems = session.problems()
        first = settings(context).first_problem
        first = first if first < len(problems) else 0
        for index, problem in enumerate(problems[first : first + _PAGE], first):
            _draw_problem(context, layout.box(), problem, index)
        if len(problems) > _PAGE:
            row = layout.row()
            row.operator("vsrtx.page_problems", text="", icon="TRIA_LEFT").first = max(first - _PAGE, 0)
            row.label(text=f"{first + 1} to {min(first + _PAGE, len(problems))} of {len(problems)}")
            row.operator("vsrtx.page_problems", text="", icon="TRIA_RIGHT").first = first + _PAGE


def _icon(severity: str) -> str:
    return "CANCEL" if severity == "error" else "ERROR"


def _draw_problem(context: Context, box: Layout, problem: Problem, index: int) -> None:
    title = box.row()
    title.alert = problem.severity == "error"
    title.label(text=Path(problem.file).name or problem.code, icon=_icon(problem.severity), translate=False)
    paragraph(context, box, problem.message)
    if problem.texture and problem.texture.rpartition("/")[2] not in problem.file + problem.message:
        paragraph(context, box, problem.texture, "TEXTURE")  # a rule file or a pack covers many
    row = box.row(align=True)
    if problem.texture and problem.code not in ("missing-texture", "orphan-map"):
        row.operator("vsrtx.show_problem", text="" if fix_label(problem) else "Show", icon="VIEWZOOM").index = index
    if label := fix_label(problem):
        row.operator("vsrtx.fix_problem", text=label).index = index
