"""Between the board and the workbench: taking a texture there, on a block that wears it, and coming back."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import StringProperty

from ...authoring.project.board import STATUSES, WAITING, Board, Filter
from ...authoring.project.families import takes_maps
from ...authoring.project.recipe_index import all_textures
from ...game.survey import Survey
from ...long_work import LongWork, PointOfNoReturn, Preparation
from ...scene import editing, temporary_blocks
from ...scene.loading import CHOICES, load
from ...scene.working_space import prepare_scene
from ...shading.surface import surface
from .. import background, session, workspaces
from ..base import Action, Context
from ..browser import placing
from ..packs.settings import settings
from ..waiting import WaitingAction
from ..workbench import focus, workspace
from . import navigation, state


def take_in_hand(context: Context, name: str) -> None:
    assets = session.assets()
    with assets.unchanging():
        texture = editing.edit(assets, name.replace(":", ":textures/", 1))
        if name not in focus.textures(context):
            target, alternate = assets.derived(Survey).example(name)
            placing.to_object_mode(context)
            objects = load(assets, target, alternate=alternate).objects
            objects[0][CHOICES] = {"alternate": alternate}
            prepare_scene()
            placing.place(context, objects)
            placing.show(context, objects)
            temporary_blocks.mark(objects)
            temporary_blocks.remove_all(but=objects)
        focus.choose(context, texture.stored_source())
    if workspace.is_open(context):
        workspace.show_in_hand(context)


def go_to_bench(context: Context, texture: str) -> None:
    def steps() -> Iterator[float]:
        operators: Any = bpy.ops
        yield from (0.0 for _ in session.assets().derived(Survey).finding_example(texture))
        if workspaces.find(workspaces.WORKBENCH):
            yield from workspaces.switch(bpy.context, workspaces.WORKBENCH)
        operators.vsrtx.open_texture("EXEC_DEFAULT", True, texture=texture)
        if not workspace.is_lit(bpy.context):
            workspace.enter(bpy.context)

    editing.edit(session.assets(), texture.replace(":", ":textures/", 1))  # what cannot be read is refused here
    workspaces.in_steps(context, steps())


class VSRTX_OT_open_texture(WaitingAction):
    """Take a texture in hand, on a block that wears it"""

    bl_idname = "vsrtx.open_texture"
    bl_label = "Open Texture"
    bl_options = {"UNDO", "INTERNAL"}

    if TYPE_CHECKING:
        texture: str
    else:
        texture: StringProperty(name="Texture", description="As domain:path")

    def preparation(self, context: Context) -> Iterator[float]:
        return session.assets().derived(Survey).finding_example(self.texture)

    def run(self, context: Context) -> None:
        take_in_hand(context, self.texture)


class VSRTX_OT_switch_view(Action):
    bl_idname = "vsrtx.switch_view"
    bl_label = "Board or Workbench"
    bl_description = "Edit this texture in the workbench, or go back to the board (E)"
    bl_options = {"INTERNAL"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        is_ticking = workspaces.is_in(context, workspaces.BOARD) and (review := state.if_open()) and review.proposal
        return "Apply to the ticked textures first, or cancel" if is_ticking else navigation.outside_review(context)

    def run(self, context: Context) -> None:
        board = navigation.review_of(context).board
        if workspace.is_open(context):
            if (held := focus.active(context)) and held.name not in board.stands_for(board.current):
                board.go_to(held.name)
            placing.to_object_mode(context)
            navigation.enter(context)
        elif board.current:
            go_to_bench(context, board.current)


class VSRTX_OT_next_unfinished(WaitingAction):
    """Open the next texture that waits, on a block that wears it. The most used come first"""

    bl_idname = "vsrtx.next_unfinished"
    bl_label = "Next Unfinished"

    def work(self, context: Context) -> LongWork[str]:
        with (yield from session.assets.in_steps()).unchanging():
            yield None
            review = navigation.review_of(context)
            yield Preparation("Reading the game", background.helping(state.SURVEY))
            background.finish(state.SURVEY)
            return (yield from self._next(context, review))

    def _next(self, context: Context, review: state.Review) -> LongWork[str]:
        order = Board(filter(takes_maps, all_textures(review.assets, settings(context).pattern)), review)
        order.show(Filter(order="use"))
        if not (waiting := sum(review.status(name) in WAITING for name in order.shown)):
            return "No texture is waiting"
        if ((held := focus.active(context)) and order.go_to(held.name)) or review.status(order.current) not in WAITING:
            order.advance()
        yield PointOfNoReturn()
        surface.tree()  # a file's first block has this to build, which takes as long as all the rest
        yield None
        take_in_hand(context, order.current)
        return f"{order.current}: {STATUSES[review.status(order.current)].lower()}. {waiting:,} to go"


CLASSES = (VSRTX_OT_next_unfinished, VSRTX_OT_open_texture, VSRTX_OT_switch_view)
