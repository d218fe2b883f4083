"""The Conflicts panel: both pictures of one texture at a time, and the choice between them."""

import functools
from typing import TYPE_CHECKING

from bpy.props import EnumProperty

from ...authoring.texels.thumbnail import lit
from ...contract.material import Material
from ...long_work import LongWork, Pausable
from ...problems import VsrtxError
from ...scene import project_link
from ...scene.conflicts import Conflict, conflicts
from ...scene.working_copy import store
from .. import session
from ..base import Context, Layout, Sidebar, paragraph
from ..packs.settings import pack_path
from ..waiting import WaitingAction
from ..workbench import icons

_SIDES = (
    ("MINE", "Keep Mine", "Use your version. Theirs is kept in .vsrtx/kept"),
    ("THEIRS", "Take Theirs", "Use their version. Yours is kept in .vsrtx/kept"),
    ("LATER", "Later", "Leave this one, and show the next"),
)


def _listed(context: Context) -> list[Conflict]:
    if (assets := session.assets_if_open()) is None:
        return []
    try:
        found = conflicts(assets, pack_path(context), session.problems())
    except VsrtxError:  # the Problems panel says it
        return []
    later = session.postponed()
    return sorted(found, key=lambda conflict: later.index(conflict.texture) if conflict.texture in later else -1)


@functools.lru_cache(maxsize=1)
def _sides(conflict: Conflict, _state: object) -> tuple[Material, Material] | str:
    try:
        return conflict.sides()
    except VsrtxError as error:
        return str(error)


class VSRTX_OT_settle_conflict(WaitingAction):
    bl_idname = "vsrtx.settle_conflict"
    bl_label = "Settle Conflict"
    bl_description = "Choose a side for the texture that is shown"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        side: str
    else:
        side: EnumProperty(name="Side", items=_SIDES)

    @classmethod
    def description(cls, context: Context, properties: "VSRTX_OT_settle_conflict") -> str:  # type: ignore[override]
        return next(text for side, _, text in _SIDES if side == properties.side)

    def work(self, context: Context) -> LongWork[str | None]:
        session.assets()
        if not (listed := _listed(context)):
            raise VsrtxError("There is no conflict.")
        conflict = listed[0]
        if self.side == "LATER":
            session.postpone(conflict.texture)
            return None
        if (settle := conflict.take_theirs if self.side == "THEIRS" else conflict.keep_mine) is None:
            raise VsrtxError("You have no version of this texture. Take theirs, or delete it from the pack.")
        found = (yield from settle.in_steps()) if isinstance(settle, Pausable) else settle()
        session.drop_problems(
            {one for one in session.problems() if one.texture == conflict.texture or one.code == "merge-conflict"}
        )
        session.add_problems(found)
        kept = [problem.file for problem in found if problem.code == "kept" and problem.texture == conflict.texture]
        return f"Settled {conflict.texture}" + (f". The other version is {kept[0]}" if kept else "")


class VSRTX_PT_conflicts(Sidebar):
    bl_label = "Conflicts"
    bl_order = 0

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(_listed(context))

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        listed, link = _listed(context), project_link.opened()
        conflict = listed[0]
        state = conflict, store.generation(), link and link.project.generation, id(session.problems())
        paragraph(context, layout, conflict.texture, "ERROR")
        paragraph(context, layout, conflict.cause)
        sides = _sides(conflict, state)
        if isinstance(sides, str):
            paragraph(context, layout, sides)
        pair = layout.row()
        for place, (side, text, _) in enumerate(_SIDES[:2]):
            column = pair.column(align=True)
            if not isinstance(sides, str):
                column.template_icon(icons.icon(side, state, functools.partial(lit, sides[place])), scale=5.5)
            column.enabled = side == "THEIRS" or conflict.keep_mine is not None
            column.operator("vsrtx.settle_conflict", text=text).side = side
        if len(listed) > 1:
            layout.operator("vsrtx.settle_conflict", text=f"Later ({len(listed) - 1} more)").side = "LATER"


CLASSES = (VSRTX_OT_settle_conflict, VSRTX_PT_conflicts)
