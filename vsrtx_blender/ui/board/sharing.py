"""Carrying a texture's recipe to its family, or to the selection. Both show before and after, to be ticked."""

from collections.abc import Iterable

from ...authoring.project.board import Board
from ...authoring.project.families import Sibling
from ...authoring.project.family_preview import follower, standing_alone
from ...problems import VsrtxError
from ...scene import project_link
from .. import background, session
from ..base import Context, counted
from ..browser import placing
from ..workbench import workspace
from . import navigation, state
from .verdicts import ReviewAction, close_proposal, named, refuse_proposal

_MOST_DOUBTFUL = 200  # that are offered


def propose(context: Context, review: state.Review, head: str, siblings: Iterable[Sibling], *, all_ticked: bool) -> str:
    review.recipes.catch_up([head])
    canvas, link, siblings = review.recipes.canvas(head), project_link.opened(), list(siblings)
    if not canvas.result.recipes and not canvas.material.has_maps:
        raise VsrtxError(f"{named([head])} has no material yet. Draft or edit it first.")
    above = {name for name, _ in link.project.lineage(head)} if link else {head}
    alone = standing_alone(canvas) if any(one.texture in above - {head} for one in siblings) else None
    result, above = (alone.result, {head}) if alone else (canvas.result, above)
    followers = {}
    for sibling in (sibling for sibling in siblings if sibling.texture not in above):
        try:
            member = review.recipes.canvas(sibling.texture)
            followers[sibling.texture] = follower(result, member, sibling, linked=link is not None)
        except VsrtxError as error:
            session.add_problems([error.as_problem(texture=sibling.texture)])
    if not followers:
        raise VsrtxError(f"No other texture can follow {named([head])}. Select some on the board, and paste it there.")
    board = Board(followers, review)
    board.shown = sorted(followers, key=lambda name: followers[name].is_doubtful)
    ticked = {name for name, one in followers.items() if all_ticked or not one.is_doubtful}
    review.proposal = state.Proposal(
        head, followers, board, ticked, workspace.is_open(context), alone.recipe if alone else None
    )
    placing.to_object_mode(context)
    navigation.enter(context)
    return f"{counted(len(ticked), 'texture')} of {len(followers)} ticked"


class VSRTX_OT_apply_to_family(ReviewAction):
    """Show this texture's siblings as they would be with its recipe, to tick those that should follow it (Shift+F)"""

    bl_idname = "vsrtx.apply_to_family"
    bl_label = "Apply to Family"
    bl_options = {"REGISTER"}

    def review(self, context: Context, review: state.Review, textures: list[str]) -> str:
        refuse_proposal(review)
        if not textures:
            raise VsrtxError("Choose a texture first.")
        background.finish(state.FAMILIES)
        families, head = review.board.families, textures[0]
        found = families.siblings(head)
        siblings = {one.texture: one for one in found}
        for name in families.family_of(head).textures:
            if name not in siblings or (siblings[name].doubtful and not siblings[name].same_layout):
                siblings[name] = Sibling(name, False, False, "Same family")
        doubtful = [one for one in siblings.values() if one.doubtful][:_MOST_DOUBTFUL]
        sure = [one for one in siblings.values() if not one.doubtful]
        return propose(context, review, head, [*sure, *doubtful], all_ticked=False)


class VSRTX_OT_copy_recipe(ReviewAction):
    """Remember this texture, to give others its recipe (Ctrl+C)"""

    bl_idname = "vsrtx.copy_recipe"
    bl_label = "Copy Recipe"
    bl_options = {"INTERNAL"}

    def review(self, context: Context, review: state.Review, textures: list[str]) -> str:
        return f"Copied {named([state.copied(review.showing.current)])}"


class VSRTX_OT_paste_recipe(ReviewAction):
    """Show the selected textures as they would be with the copied recipe (Ctrl+V)"""

    bl_idname = "vsrtx.paste_recipe"
    bl_label = "Paste Recipe"
    bl_options = {"REGISTER"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return super().obstacle(context) or ("" if state.copied() else "Copy a texture's recipe first")

    def review(self, context: Context, review: state.Review, textures: list[str]) -> str:
        refuse_proposal(review)
        background.finish(state.FAMILIES)
        alike = {one.texture: one for one in review.board.families.siblings(state.copied()) if not one.doubtful}
        siblings = [alike.get(name) or Sibling(name, False, False, "Takes the steps") for name in textures]
        return propose(context, review, state.copied(), siblings, all_ticked=True)


class VSRTX_OT_board_cancel(navigation.OnBoard):
    """Leave these textures as they are, or else select none (Esc)"""

    bl_idname = "vsrtx.board_cancel"
    bl_label = "Cancel"

    def run(self, context: Context) -> None:
        if (review := state.current()).proposal:
            close_proposal(context, review)
        else:
            review.board.selected.clear()


CLASSES = (VSRTX_OT_apply_to_family, VSRTX_OT_copy_recipe, VSRTX_OT_paste_recipe, VSRTX_OT_board_cancel)
