"""Accept, Skip and Back, and giving the selection a finish. In the workbench they act on the texture in hand."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from bpy.props import StringProperty

from ...authoring.recipes.finishing import with_finish_step
from ...game.usage import usage_of
from ...problems import VsrtxError
from .. import session
from ..base import Context, counted
from ..waiting import WaitingAction
from ..workbench import finish_library, focus, strokes, workspace
from . import bench, navigation, state


class ReviewAction(WaitingAction):
    """Subclasses write `review`, for the selected cards, the one under the cursor, or the texture in hand."""

    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return navigation.outside_review(context)

    def review(self, context: Context, review: state.Review, textures: list[str]) -> str | None:
        raise NotImplementedError

    def run(self, context: Context) -> str | None:
        review = state.current() if state.if_open() else navigation.review_of(context)
        board, textures = review.board, review.board.targets()
        if workspace.is_open(context):
            strokes.take(context)
            review.proposal, held = None, focus.active(context)
            if held and not (board.go_to(held.name) and board.current == held.name):
                textures = [held.name]
            else:
                textures = board.targets() if held else []
        return self.review(context, review, textures)


class _Verdict(ReviewAction):
    def preparation(self, context: Context) -> Iterator[float]:
        """The workbench opens the next texture on a block that wears it."""
        return usage_of(session.assets()).in_steps() if workspace.is_open(context) else iter(())

    def move_on(self, context: Context, review: state.Review, done: str) -> str:
        review.recipes.sync()
        board, review.looks_ahead = review.board, True
        if not board.advance():
            board.go(board.cursor + 1)
            done += ". No other texture here is waiting"
        _follow_cursor(context, review, board.advance)
        return done


class VSRTX_OT_accept(_Verdict):
    """Keep this as it is, and go on to the next texture that waits (Space)"""

    bl_idname = "vsrtx.accept"
    bl_label = "Accept"

    def review(self, context: Context, review: state.Review, textures: list[str]) -> str:
        if review.proposal:
            return _apply(context, review, review.proposal)
        if textures == review.board.targets():
            review.board.split_chosen(review.recipes.heads)
            textures = review.board.targets()
        heads = {head for texture in textures for head in review.recipes.heads(texture)}.difference(textures)
        unseen = [head for head in heads if review.status(head) != "accepted"]
        if problems := review.recipes.accept(textures):
            session.add_problems(problems)
            raise VsrtxError(problems[0].message, file=problems[0].file)
        review.recipes.sync()
        unseen = [head for head in unseen if review.status(head) == "accepted"]
        also = f", and {named(unseen)} that it follows" if unseen else ""
        return self.move_on(context, review, f"Accepted {named(textures)}{also}")


class VSRTX_OT_skip(_Verdict):
    """Put this off, and go on. It stays skipped until you accept or edit it, or skip it again (S)"""

    bl_idname = "vsrtx.skip"
    bl_label = "Skip"

    def review(self, context: Context, review: state.Review, textures: list[str]) -> str:
        refuse_proposal(review)
        textures = [texture for texture in textures if review.status(texture) != "accepted"]
        if textures and all(review.status(texture) == "skipped" for texture in textures):
            review.recipes.skip(textures, skipped=False)
            return f"Took back the skip of {named(textures)}"
        review.recipes.skip(textures)
        return self.move_on(context, review, f"Skipped {named(textures)}" if textures else "It stays accepted")


class VSRTX_OT_back(_Verdict):
    """Go to the texture before. Undo takes back what you did to it (B)"""

    bl_idname = "vsrtx.back"
    bl_label = "Back"

    def review(self, context: Context, review: state.Review, textures: list[str]) -> None:
        refuse_proposal(review)
        review.board.back()
        _follow_cursor(context, review, review.board.back)


class VSRTX_OT_give_finish(ReviewAction):
    """Give the selected textures this finish all over. Their height stays"""

    bl_idname = "vsrtx.give_finish"
    bl_label = "Give Finish"

    if TYPE_CHECKING:
        finish: str
    else:
        finish: StringProperty(name="Finish", description="Its name, such as stone", default="stone")

    def review(self, context: Context, review: state.Review, textures: list[str]) -> str:
        refuse_proposal(review)
        recipes, finishes = review.recipes, finish_library.finishes_for(self.finish)
        recipes.catch_up(textures)
        step = {"finish": self.finish}
        session.add_problems(
            recipes.change(textures, lambda canvas: with_finish_step(replace(canvas, auto_bake=True), step, finishes))
        )
        return f"{self.finish.replace('-', ' ').title()} on {named(textures)}"


def named(textures: list[str]) -> str:
    return textures[0].rpartition("/")[2] if len(textures) == 1 else counted(len(textures), "texture")


def refuse_proposal(review: state.Review) -> None:
    if review.proposal:
        raise VsrtxError("Apply to the ticked textures first, or cancel.")


def _apply(context: Context, review: state.Review, proposal: state.Proposal) -> str:
    ticked = {name: one for name, one in proposal.followers.items() if name in proposal.ticked}
    review.recipes.catch_up([proposal.head, *ticked])
    problems = review.recipes.save(filter(None, [proposal.heads_recipe]))
    problems = problems or review.recipes.accept([proposal.head])
    if problems:
        raise VsrtxError(problems[0].message, file=problems[0].file)
    problems = review.recipes.save((one.after.recipe for one in ticked.values() if one.is_new), keep_copies=True)
    session.add_problems(problems)
    close_proposal(context, review)
    return f"Applied {named([proposal.head])} to {counted(len(ticked), 'texture')}"


def close_proposal(context: Context, review: state.Review) -> None:
    proposal, review.proposal = review.proposal, None
    if proposal and proposal.from_bench:
        bench.go_to_bench(context, proposal.head)


def _follow_cursor(context: Context, review: state.Review, step: Callable[[], object]) -> None:
    """Past any picture that cannot be read, which is listed."""
    board, tried = review.board, set()
    while workspace.is_open(context) and board.current and board.current not in tried:
        tried.add(board.current)
        try:
            bench.take_in_hand(context, board.current)
        except VsrtxError as error:
            session.add_problems([error.as_problem(texture=board.current)])
            step()


CLASSES = (VSRTX_OT_accept, VSRTX_OT_skip, VSRTX_OT_back, VSRTX_OT_give_finish)
