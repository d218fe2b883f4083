"""What would become of other textures if they followed one: for Apply to Family, and for pasting a recipe."""

from dataclasses import dataclass, replace

import numpy as np

from ...contract.maps import COMPANIONS
from ..recipes.adapted_steps import stays_behind
from ..recipes.canvas import Canvas
from ..recipes.evaluation import Evaluation, carried_by
from ..recipes.recipe import Recipe
from .families import Sibling


@dataclass(frozen=True, eq=False)
class Follower:
    after: Canvas
    note: str
    is_doubtful: bool
    is_new: bool = True


def follower(head: Evaluation, member: Canvas, sibling: Sibling, *, linked: bool = True) -> Follower:
    """Without `linked` it gets a copy, for where there is no project to follow the head in."""
    theirs, source = head.material, member.source
    # `like` leaves the picture alone, but glass that was made of holes needs its alpha.
    adapts = not sibling.same_layout or not np.array_equal(theirs.base[..., 3], head.source.base[..., 3])
    blank = Recipe((source.name,), shared_finishes=member.recipe.shared_finishes)
    if linked:
        after = member.with_recipe(replace(blank, like=head.source.name, adapt=adapts), head)
    elif adapts:
        after = member.with_recipe(replace(carried_by(head, source), textures=blank.textures))
    else:
        after = replace(Canvas.open(source), gloss=member.gloss, drawn_as=member.drawn_as)
        for kind in COMPANIONS:
            after = after if (pixels := theirs.map(kind)) is None else after.with_map(kind, pixels)
        after = after.with_scalars(theirs.scalars)
    own = member.result.recipes
    if own and own[0].like == head.source.name and not own[-1].draft:
        return Follower(member, "Follows it already", False, is_new=False)
    after = after.with_picture_accepted()
    if own and not own[-1].draft:
        return Follower(after, "Has its own work", True)
    if not own and source.has_maps:
        return Follower(after, "Has maps", True)
    if adapts and _misses_a_selection(head, after):
        return Follower(after, "Lacks a part", True)
    return Follower(after, sibling.reason, sibling.doubtful)


def standing_alone(canvas: Canvas) -> Canvas | None:
    """A texture that is like a draft, with that draft's steps as its own, so that the draft can follow it instead.

    None unless all that it follows are drafts whose every step can come along.
    """
    above, own = canvas.result.head, canvas.recipe
    if above is None or not own.like:
        return None
    head: Evaluation | None = above
    while head:
        if not head.recipes or any(not one.draft or any(map(stays_behind, one.program)) for one in head.recipes):
            return None
        head = head.head
    carried = carried_by(above, canvas.source)
    recipe = replace(
        own,
        like="",
        adapt=False,
        draft=False,
        steps=(*carried.steps, *own.steps),
        bake=own.bake or (carried.bake if own.adapt else above.bake),
        bake_after=own.bake_after if own.bake_after is None else own.bake_after + len(carried.steps),
        seed=own.seed or carried.seed,
        finishes=carried.finishes | own.finishes,
    )
    return canvas.with_recipe(recipe)


def _misses_a_selection(head: Evaluation, after: Canvas) -> bool:
    """Of the head's steps that work on a good part of it."""
    carried, picture = after.result.carried or after.recipe, after.result.layers.picture
    own = carried_by(head, head.source)
    pairs = zip(own.program, carried.program, strict=True)
    return any(a.step.mask(head.layers.picture).mean() > 0.05 and not b.step.mask(picture).any() for a, b in pairs)
