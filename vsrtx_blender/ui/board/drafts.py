"""Drafting from the board: those that have nothing, those that nobody has touched again, and other candidates."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty

from ...authoring.drafts.drafting import is_untouched, redoable, stamped
from ...authoring.recipes.recipe import Recipe
from ...game.usage import usage_of
from ...long_work import finished
from ...problems import VsrtxError
from ...scene import project_link
from .. import background, session
from ..base import Context, counted
from ..workbench import strokes
from . import navigation, state
from .verdicts import ReviewAction, named, refuse_proposal

_SCOPES = (
    ("CHOSEN", "Draft", "Propose a material for the selected textures that have none (D)"),
    ("SHOWN", "Draft All Shown", "Propose a material for every texture that passes the filters and has none"),
    ("REDO", "Redo Untouched", "Make the shown drafts that nobody has changed again, from your accepted work"),
)
_BATCH = 8  # textures between pauses


class VSRTX_OT_draft(ReviewAction):
    bl_idname = "vsrtx.draft"
    bl_label = "Draft"
    bl_description = "Propose materials"
    bl_options = {"INTERNAL"}  # it makes its own undo step when it is done

    if TYPE_CHECKING:
        scope: str
    else:
        scope: EnumProperty(name="Which", items=_SCOPES, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return next(text for scope, _, text in _SCOPES if scope == properties.scope)

    def review(self, context: Context, review: state.Review, textures: list[str]) -> str:
        refuse_proposal(review)
        if background.share(state.DRAFTING) is not None:
            raise VsrtxError("Drafts are being made. Wait for those first.")
        board, is_redo = review.board, self.scope == "REDO"
        if self.scope != "CHOSEN":
            textures = [texture for card in board.shown for texture in board.stands_for(card)]
        review.recipes.catch_up(textures)
        review.recipes.sync()
        wanted = [texture for texture in textures if review.status(texture) == ("draft" if is_redo else "todo")]
        if not wanted:
            return "No draft here is untouched" if is_redo else "These have materials already"
        background.start(state.DRAFTING, _draft(review, wanted, is_redo), urgent=len(wanted) <= _BATCH)
        return f"Drafting {counted(len(wanted), 'texture')}"


def _preparation(review: state.Review) -> Iterator[float]:
    yield from usage_of(review.assets).in_steps()
    yield from background.helping(state.FAMILIES)
    if project_link.opened():  # without a project, nothing can be like another texture
        yield from review.drafter.study()


def _draft(review: state.Review, textures: list[str], is_redo: bool) -> Iterator[float]:
    recipes, drafter, link = review.recipes, review.drafter, project_link.opened()
    yield from (0.0 for _ in _preparation(review))
    gains = redoable(link.project) if link and is_redo else {}

    def drafted(batch: list[str]) -> Iterator[Recipe]:
        """Each is looked at in its turn, as the artist goes on working meanwhile."""
        for texture in batch:
            own = recipes.recipe(texture)
            if own is None if not is_redo else own and is_untouched(own) and (texture in gains or not link):
                drafter.metal_gain = gains.get(texture, False)
                if (subject := drafter.subject(texture)).material.found:
                    yield stamped(drafter.draft(subject))
                else:
                    session.add_problems(subject.material.problems)

    ordered = drafter.in_order(textures)
    for start in range(0, len(ordered), _BATCH):
        if state.if_open() is not review:
            return
        session.add_problems(recipes.save(drafted(ordered[start : start + _BATCH])))
        yield start / len(ordered)
    with bpy.context.temp_override(window=bpy.data.window_managers[0].windows[0]):
        strokes.push_undo("Draft")
    if review.board.filter.order == "certainty":
        review.show(review.board.filter)


class VSRTX_OT_next_candidate(ReviewAction):
    """Try the next of this draft's candidates, each with its reason (C)"""

    bl_idname = "vsrtx.next_candidate"
    bl_label = "Next Candidate"

    def preparation(self, context: Context) -> Iterator[float]:
        review = state.if_open() or navigation.review_of(context)
        return iter(()) if review.candidates else _preparation(review)

    def review(self, context: Context, review: state.Review, textures: list[str]) -> str:
        refuse_proposal(review)
        if not textures:
            raise VsrtxError("Choose a texture first.")
        review.recipes.catch_up(textures[:1])
        texture, now = textures[0], review.recipes.recipe(textures[0])
        if now and not now.draft:
            raise VsrtxError(f"{named([texture])} is your own work. Revert it in the workbench to draft it again.")
        if now is None and review.recipes.revision(texture):
            review.recipes.canvas(texture)  # says why its recipe cannot be read
        if not review.candidates or review.candidates[0].textures != (texture,):
            background.finish(state.FAMILIES)
            if project_link.opened():
                finished(review.drafter.study())
            review.candidates = review.drafter.candidates(texture)
        shown = [_content(one) for one in review.candidates]
        place = (shown.index(_content(now)) + 1) % len(shown) if now and _content(now) in shown else 0
        chosen = review.candidates[place]
        by_hand = now is not None and _content(now) not in shown and not is_untouched(now)
        session.add_problems(review.recipes.save([chosen], keep_copies=by_hand, even_of_drafts=True))
        if now and shown == [_content(now)]:
            return "There is no other guess for this one. Give it a finish, or press E to edit it"
        return f"Candidate {place + 1} of {len(shown)}: {chosen.drafted.reason if chosen.drafted else ''}"


def _content(recipe: Recipe) -> dict[str, Any]:
    return replace(recipe, drafted=None).as_json()


CLASSES = (VSRTX_OT_draft, VSRTX_OT_next_candidate)
