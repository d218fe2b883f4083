"""Opening the board, and moving about it with the mouse and the keys."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty

from .. import workspaces
from ..base import Action, Context, Result, redraw
from . import state
from .options import options, wanted

NAME, TOOL = "VSRTX Board", "vsrtx.board"

_WAYS = ("LEFT", "RIGHT", "UP", "DOWN", "PAGE_UP", "PAGE_DOWN", "HOME", "END")
_SIZE_STEP = 32


def review_of(context: Context) -> state.Review:
    return state.opened(wanted(context))


def outside_review(context: Context) -> str:
    """Any other editor in our workspaces keeps its own keys."""
    is_in = any(workspaces.is_in(context, mark) for mark in (workspaces.BOARD, workspaces.WORKBENCH))
    is_ours = context.area is None or context.area.type in ("VIEW_3D", "IMAGE_EDITOR")
    return "" if is_in and is_ours else "Open the board or the workbench"


def enter(context: Context) -> None:
    workspaces.in_steps(context, _set_up())


def _set_up() -> Iterator[float]:
    context: Context = bpy.context
    if workspaces.find(workspaces.BOARD):
        yield from workspaces.switch(context, workspaces.BOARD)
        return
    yield from workspaces.add(context, NAME, workspaces.BOARD)
    area = context.screen.areas[0]
    area.ui_type = "IMAGE_EDITOR"
    yield workspaces.NEXT_REDRAW
    space = area.spaces.active
    space.ui_mode, space.image, space.use_image_pin, space.show_gizmo = "VIEW", None, True, False
    space.show_region_ui, space.show_region_toolbar, space.show_region_tool_header = True, False, True
    with context.temp_override(area=area, region=workspaces.region_of(area, "WINDOW")):
        bpy.ops.wm.tool_set_by_id(name=TOOL)
    yield 10 * workspaces.NEXT_REDRAW
    workspaces.show_our_tab(area)


class VSRTX_OT_open_board(Action):
    """See every texture lit, and accept, skip or edit them with one key each"""

    bl_idname = "vsrtx.open_board"
    bl_label = "Open Board"
    bl_options = {"REGISTER"}

    def run(self, context: Context) -> None:
        review_of(context)
        enter(context)


class OnBoard(Action):
    bl_options = {"INTERNAL"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        is_open = workspaces.is_in(context, workspaces.BOARD) and state.if_open()
        return outside_review(context) if is_open else "Open the board"


class VSRTX_OT_board_move(OnBoard):
    """Move the cursor"""

    bl_idname = "vsrtx.board_move"
    bl_label = "Move on the Board"

    if TYPE_CHECKING:
        way: str
        extend: bool
    else:
        way: EnumProperty(name="Way", items=[(way, way.title(), "") for way in _WAYS])
        extend: BoolProperty(name="Extend", options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        review = state.current()
        board, row = review.showing, review.grid.columns
        lengths = (1, row, row * review.grid.rows, len(board.shown))
        step = lengths[_WAYS.index(self.way) // 2] * (1 if _WAYS.index(self.way) % 2 else -1)
        if self.way.startswith("PAGE"):
            review.scroll(step // row)
        board.go(board.cursor + step, extend=self.extend)


class VSRTX_OT_board_scroll(OnBoard):
    """Scroll the board, or change the size of its pictures"""

    bl_idname = "vsrtx.board_scroll"
    bl_label = "Scroll the Board"

    if TYPE_CHECKING:
        rows: int
        zoom: bool
    else:
        rows: IntProperty(name="Rows")
        zoom: BoolProperty(name="Zoom", options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Any) -> Result:
        if event.type == "TRACKPADPAN":
            review = state.current()
            review.scroll((event.mouse_y - event.mouse_prev_y) / review.grid.side)
            redraw(context)
            return {"FINISHED"}
        return self.execute(context)

    def run(self, context: Context) -> None:
        if self.zoom:
            options(context).size = (options(context).size // _SIZE_STEP - self.rows) * _SIZE_STEP
        else:
            state.current().scroll(self.rows)


class VSRTX_OT_board_click(OnBoard):
    """Go to a card. Shift selects up to it, Ctrl adds it, and dragging selects a run or moves the scroll bar"""

    bl_idname = "vsrtx.board_click"
    bl_label = "Click a Card"

    def invoke(self, context: Context, event: Any) -> Result:
        review = state.current()
        self._on_bar = event.mouse_region_x >= review.grid.room[2] - review.grid.gap / 2
        if (place := self._place(event)) is not None:
            review.showing.go(place, extend=event.shift, toggle=event.ctrl or event.oskey)
            self._ticks = bool(review.proposal and review.showing.current not in review.proposal.ticked)
            self._tick(review)
        elif not self._on_bar:
            return {"CANCELLED"}
        context.window_manager.modal_handler_add(self)
        return self.modal(context, event)

    def modal(self, context: Context, event: Any) -> Result:
        review = state.current()
        if event.type in ("ESC", "WINDOW_DEACTIVATE") or (event.type, event.value) == ("LEFTMOUSE", "RELEASE"):
            return {"FINISHED"}
        if self._on_bar:
            grid = review.grid
            share = 1 - (event.mouse_region_y - grid.room[1]) / grid.room[3]
            review.scroll(round(share * grid.last_first_row(len(review.showing.shown))) - grid.first_row)
        elif (place := self._place(event)) not in (None, review.showing.cursor):
            review.showing.go(place or 0, extend=True)
            self._tick(review)
        redraw(context)
        return {"RUNNING_MODAL"}

    def _tick(self, review: state.Review) -> None:
        if proposal := review.proposal:
            (proposal.ticked.update if self._ticks else proposal.ticked.difference_update)(proposal.board.chosen)

    def _place(self, event: Any) -> int | None:
        review = state.current()
        return review.grid.place_at(event.mouse_region_x, event.mouse_region_y, len(review.showing.shown))


class VSRTX_OT_board_select(OnBoard):
    """Select or tick every card, or none"""

    bl_idname = "vsrtx.board_select"
    bl_label = "Select Cards"

    if TYPE_CHECKING:
        everything: bool
    else:
        everything: BoolProperty(name="All", options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        review = state.current()
        chosen = review.proposal.ticked if review.proposal else review.board.selected
        chosen.clear()
        chosen.update(review.showing.shown if self.everything else ())


class VSRTX_OT_board_family(OnBoard):
    """Show this texture's family alone, or go back to everything (F)"""

    bl_idname = "vsrtx.board_family"
    bl_label = "Show Family"

    def run(self, context: Context) -> None:
        options(context).family = "" if options(context).family else state.current().board.current


class VSRTX_OT_board_light(OnBoard):
    """Switch between the lit maps and the pictures as painted (V)"""

    bl_idname = "vsrtx.board_light"
    bl_label = "Switch Lighting"

    def run(self, context: Context) -> None:
        options(context).lit = not options(context).lit


CLASSES = (
    VSRTX_OT_board_light,
    VSRTX_OT_open_board,
    VSRTX_OT_board_move,
    VSRTX_OT_board_scroll,
    VSRTX_OT_board_click,
    VSRTX_OT_board_select,
    VSRTX_OT_board_family,
)
