"""The board's sidebar. Its buttons keep their places from card to card."""

import textwrap
from functools import partial
from typing import Any

import numpy as np

from ...authoring.project.board import STATUSES
from ...scene import project_link
from .. import session, workspaces
from ..base import Context, Layout, Sidebar, counted, for_window, letters_across
from ..packs import panels as pack_panels
from ..packs import problems
from ..project import panels as project_panels
from ..workbench import icons
from . import state
from .options import options

_PICTURE_SIDE = 256


class _OnBoard(Sidebar):
    bl_space_type = "IMAGE_EDITOR"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return workspaces.is_in(context, workspaces.BOARD)


class VSRTX_PT_board(_OnBoard):
    bl_label = "Review"
    bl_order = 1

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        if (review := state.if_open()) is None:
            layout.label(text="Reading…")
            return
        proposal, board = review.proposal, review.board
        review.recipes.sync()
        texture = proposal.head if proposal else board.current
        card, icon = review.cards.get(texture), 0
        if card:
            picture = card.lit if options(context).lit else card.painted
            icon = icons.icon("board", (card, id(picture)), partial(np.asarray, picture), _PICTURE_SIDE)
        layout.template_icon(icon, scale=9)
        lines = layout.column(align=True)
        lines.scale_y = 0.8
        _draw_lines(context, lines, texture, 2)
        if proposal:
            _draw_proposal(context, layout, lines, proposal)
            return
        uses, family = review.uses(texture), len(board.families.family_of(texture).textures)
        facts = [
            STATUSES[review.status(texture)],
            counted(uses, "use") * bool(uses),
            f"family of {family}" * (family > 1),
        ]
        lines.label(text="  ·  ".join(filter(None, facts)) * bool(texture), translate=False)
        found = session.problems_by_texture().get(texture)
        note = lines.column(align=True)
        note.active, note.alert = bool(found), bool(found)
        _draw_lines(context, note, for_window(found[0].message) if found else card.note if card else "", 3)
        _draw_actions(context, layout, len(board.targets()))


def _draw_lines(context: Context, column: Layout, text: str, count: int) -> None:
    wrapped = textwrap.wrap(text, letters_across(context), max_lines=count, placeholder="…")
    for line in [*wrapped, *[""] * count][:count]:
        column.label(text=line, translate=False)


def _draw_actions(context: Context, layout: Layout, count: int) -> None:
    column = layout.column(align=True)
    _big(column).operator("vsrtx.accept", text=f"Accept {count:,}" if count > 1 else "Accept", icon="CHECKMARK")
    row = column.row(align=True)
    row.operator("vsrtx.back")
    row.operator("vsrtx.skip")
    row.operator("vsrtx.switch_view", text="Edit")
    column = layout.column(align=True)
    column.operator("vsrtx.apply_to_family", text="Apply to Family…")
    row = column.row(align=True)
    row.operator("vsrtx.copy_recipe")
    row.operator("vsrtx.paste_recipe", text="Paste…")
    row = layout.row(align=True)
    row.template_icon_view(context.scene.vsrtx.finishes, "for_cards", show_labels=True, scale=1.5, scale_popup=3.75)
    row = row.row()
    row.ui_units_x, row.scale_y = 9, 1.5
    row.label(text="Give a finish")
    column = layout.column(align=True)
    column.operator("vsrtx.draft", text="Draft All Shown", icon="SHADERFX").scope = "SHOWN"
    row = column.row(align=True)
    row.operator("vsrtx.next_candidate")
    row.operator("vsrtx.draft", text="Redo Untouched").scope = "REDO"


def _draw_proposal(context: Context, layout: Layout, lines: Layout, proposal: state.Proposal) -> None:
    said = "The ticked ones will follow it, later changes too."
    said = said if project_link.opened() else "The ticked ones get a copy. In a project they would follow it."
    _draw_lines(context, lines, said, 4)
    column = layout.column(align=True)
    _big(column).operator("vsrtx.accept", text=f"Apply to {len(proposal.ticked):,}", icon="CHECKMARK")
    row = column.row(align=True)
    row.operator("vsrtx.board_select", text="All").everything = True
    row.operator("vsrtx.board_select", text="None")
    row.operator("vsrtx.board_cancel")


def _big(column: Layout) -> Layout:
    row = column.row(align=True)
    row.scale_y = 1.5
    return row


def _again(panel: Any, order: int, *, closed: bool = False) -> type:
    """One of the 3D view's panels, beside the board too."""
    members = {
        name: getattr(panel, name) for name in ("bl_label", "draw", "draw_header_preset") if hasattr(panel, name)
    }
    members |= {"bl_order": order, "bl_options": {"DEFAULT_CLOSED"} if closed else set()}
    return type(panel.__name__.replace("_PT_", "_PT_board_"), (_OnBoard,), members)


CLASSES = (
    VSRTX_PT_board,
    _again(project_panels.VSRTX_PT_project, 2),
    _again(pack_panels.VSRTX_PT_pack, 3, closed=True),
    _again(problems.VSRTX_PT_problems, 4, closed=True),
)
