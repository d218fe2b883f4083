"""The one list of problems, by cause. Its rows lead to the texels at fault and offer the fix."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import IntProperty, StringProperty

from ...authoring.recipes.canvas import Canvas
from ...long_work import LongWork, PointOfNoReturn, Progress
from ...packs.validation import not_checked
from ...packs.validation.causes import Cause
from ...packs.validation.fixes import FILE_FIXES, REPAINTING_FIXES, TEXTURE_FIXES, fix_file, fix_label, fixed_canvas
from ...problems import Problem, VsrtxError
from ...scene import editing, project_link
from ...scene.editing import EditableTexture
from ...scene.recipe_store import RecipeStore
from ...scene.working_copy import store
from .. import session
from ..base import Action, Context, Layout, Result, Sidebar, counted, paragraph
from ..waiting import WaitingAction
from ..workbench import focus, workspace
from .exporting import planned, summary
from .progress import with_pack
from .settings import pack_path

_PAGE = 3


@dataclass
class _Shown:
    code: str | None = None  # of the group that is open; None for the first
    first: int = 0


_shown = _Shown()


def validate(context: Context) -> LongWork[list[Problem]]:
    """What an export would say: of the recipes, and of whatever else the pack holds."""
    pack = pack_path(context)
    with TemporaryDirectory() as scratch:
        report = yield from planned(context, pack or Path(scratch, "pack"), dry_run=True)
    problems = [problem for problem in report.problems if problem.code != "empty-pack"]
    if pack and pack.exists():
        with (assets := session.assets()).unchanging():
            yield None
            problems += not_checked(assets, pack)
    yield None
    session.show_problems(sorted(problems, key=lambda problem: problem.severity))
    return problems


def _texture_of(context: Context, problem: Problem) -> EditableTexture:
    if problem.texture in store.edited_textures():
        return editing.stored(store.edit_origin(problem.texture)[0])
    return editing.edit(with_pack(context), problem.texture)


def _fix(context: Context, problems: list[Problem]) -> LongWork[str]:
    """A draft stays a draft."""
    recipes, pack = session.assets().derived(RecipeStore), pack_path(context)
    of_files = {(one.code, one.file): one for one in problems if one.code in FILE_FIXES}
    for problem in of_files.values():
        if not (pack and Path(problem.file).is_relative_to(pack)):
            raise VsrtxError("is not in your pack. Open its mod as the pack to change it.", file=problem.file)
        yield PointOfNoReturn()
        yield from fix_file.in_steps(pack, problem)
    of_maps = {one.texture: one for one in problems if one.code not in FILE_FIXES}
    yield None
    recipes.catch_up(of_maps)
    yield None
    authored = {name for name in of_maps if recipes.revision(name)} if project_link.opened() else set()

    def fixed(canvas: Canvas) -> Canvas:
        after = fixed_canvas(canvas, of_maps[canvas.source.name])
        recipe = replace(after.recipe, draft=canvas.recipe.draft)
        return replace(after, recipe=recipe, result=replace(after.result, recipes=(*after.result.recipes[:-1], recipe)))

    failed: list[Problem] = []
    left = set(of_maps)
    try:
        for done, name in enumerate(sorted(of_maps, key=lambda name: name not in authored)):
            yield Progress("Fixing", done, len(of_maps))
            if name in authored:
                failed += recipes.change([name], fixed)
            else:
                texture = _texture_of(context, of_maps[name])
                texture.commit(fixed(texture.reread()))
            left.remove(name)
    finally:
        left |= {problem.texture for problem in failed}
        session.drop_problems({one for one in problems if one.texture not in left})
        session.add_problems(failed)
    found = (yield from validate(context)) if of_files else session.problems()
    return f"Fixed {len(problems) - len(failed)}. {summary(found)}"


class VSRTX_OT_validate(WaitingAction):
    """Check the pack and this file's edits against the contract"""

    bl_idname = "vsrtx.validate"
    bl_label = "Validate"
    bl_options = {"REGISTER"}

    def work(self, context: Context) -> LongWork[str]:
        _shown.code, _shown.first = None, 0
        return summary((yield from validate(context)))


class _ProblemAction(Action):
    bl_options = {"INTERNAL", "UNDO"}

    if TYPE_CHECKING:
        index: int
    else:
        index: IntProperty(name="Problem", min=0)

    def problem(self) -> Problem:
        if self.index >= len(session.problems()):
            raise VsrtxError("That problem is no longer listed. Validate again.")
        return session.problems()[self.index]


class VSRTX_OT_show_problem(_ProblemAction):
    """Take this texture in hand and select the texels at fault"""

    bl_idname = "vsrtx.show_problem"
    bl_label = "Show"

    def run(self, context: Context) -> None:
        problem = self.problem()
        workspace.show_texture(context, _texture_of(context, problem), problem.texels)


class VSRTX_OT_fix_problem(_ProblemAction, WaitingAction):
    """Correct this. A map's fix is an edit, to undo or export; a file's is made in the pack at once"""

    bl_idname = "vsrtx.fix_problem"
    bl_label = "Fix"

    def work(self, context: Context) -> LongWork[str]:
        problem = self.problem()
        if not fix_label(problem):
            raise VsrtxError("This has no one right answer, so it is yours to mend.")
        return (yield from _fix(context, [problem]))


class VSRTX_OT_fix_problems(WaitingAction):
    """Correct every problem of this kind that has one right answer"""

    bl_idname = "vsrtx.fix_problems"
    bl_label = "Fix All"
    bl_options = {"INTERNAL", "UNDO"}
    what_stays = "What it has fixed stays fixed, until you undo"

    if TYPE_CHECKING:
        code: str
    else:
        code: StringProperty(name="Kind")

    def fixable(self) -> list[Problem]:
        return [one for one in session.problems() if one.code == self.code and fix_label(one)]

    def invoke(self, context: Context, event: Any) -> Result:
        if self.code not in REPAINTING_FIXES:
            return self.execute(context)
        title = f"Repaint {counted(len({one.texture for one in self.fixable()}), 'picture')}?"
        message = "The pack will replace them, which changes the game's look without the path tracer too."
        asked: Result = context.window_manager.invoke_confirm(
            self, event, title=title, message=message, confirm_text=TEXTURE_FIXES[self.code]
        )
        return asked

    def work(self, context: Context) -> LongWork[str]:
        return (yield from _fix(context, self.fixable()))


class VSRTX_OT_page_problems(Action):
    """Show these problems"""

    bl_idname = "vsrtx.page_problems"
    bl_label = "Show Problems"
    bl_options = {"INTERNAL"}

    if TYPE_CHECKING:
        code: str
        first: int
    else:
        code: StringProperty(name="Kind", description="Empty: close them all", options={"SKIP_SAVE"})
        first: IntProperty(name="First", min=0, options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        _shown.code, _shown.first = self.code, self.first


class VSRTX_PT_problems(Sidebar):
    bl_label = "Problems"
    bl_order = 90

    def draw_header_preset(self, context: Context) -> None:
        layout: Layout = self.layout
        if groups := session.problem_groups():
            layout.label(text=f"{len(session.problems()):,}  ", icon=_icon(groups[0].severity))

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        layout.operator("vsrtx.validate", icon="CHECKMARK")
        groups = session.problem_groups()
        is_known = _shown.code in ("", *(group.code for group in groups))
        for group in groups:
            _draw_group(context, layout.box(), group, group.code == _shown.code if is_known else group is groups[0])


class VSRTX_PT_texture_problems(bpy.types.Panel):
    """Those of the texture in hand, as a popover."""

    bl_label = "Problems"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = 14

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        held = focus.active(context)
        for index, problem in enumerate(session.problems()):
            if held and problem.texture == held.name and problem.code != "kept":
                _draw_problem(context, layout.box(), problem, index)


def _draw_group(context: Context, box: Layout, group: Cause, is_open: bool) -> None:
    row, count = box.row(align=True), len(group.places)
    title = row.row()
    title.alignment, title.alert = "LEFT", group.severity == "error"
    looks = {"icon": "DOWNARROW_HLT" if is_open else "RIGHTARROW", "emboss": False, "translate": False}
    title.operator("vsrtx.page_problems", text=f"{group.title} ({count:,})", **looks).code = (
        "" if is_open else group.code
    )
    if group.fixable > 1:
        right = row.row()
        right.alignment = "RIGHT"
        right.operator("vsrtx.fix_problems").code = group.code
    first = _shown.first if _shown.first < count else 0
    for index in group.places[first : first + _PAGE] if is_open else ():
        _draw_problem(context, box.column(), session.problems()[index], index)
    if is_open and count > _PAGE:
        row = box.row()
        for icon, start in (("TRIA_LEFT", max(first - _PAGE, 0)), ("TRIA_RIGHT", first + _PAGE)):
            button = row.operator("vsrtx.page_problems", text="", icon=icon)
            button.code, button.first = group.code, start
        row.label(text=f"{first + 1} to {min(first + _PAGE, count)} of {count:,}")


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
