"""A picture's parts as ordinary steps, each with a name, a `where`, a finish and perhaps a height."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...problems import VsrtxError
from ..texels.parts import Part, merge_parts, part_of, split_part, split_picture
from ..texels.picture import Mask
from .canvas import Canvas
from .recipe import Recipe
from .steps import StepJson

MARK = "x-part"

_SUNKEN = -0.5  # texels
_MASONRY = ("stone", "polished-stone", "brick", "glaze", "concrete", "clay")


def places(canvas: Canvas) -> list[int]:
    return [place for place, step in enumerate(canvas.steps) if step.get(MARK) and "where" in step]


def with_parts(canvas: Canvas, guess: Recipe | None = None) -> Canvas:
    """Each part starts with the finish that it has, else that of `guess`. Joints in a level picture are sunk.

    Where the guess is flat, as for a dial or a painted sign, its lines are marks and no joints.
    """
    parts = split_picture(canvas.source.base)
    if len(parts) < 2:
        raise VsrtxError("This picture is all of a piece. Give it one finish.")
    given = [one.parsed for one in canvas.all_steps()]
    is_fresh = not any("finish" in parsed.fields for parsed in given)
    finishes = np.full(canvas.source.base.shape[:2], "", object)
    for parsed in guess.program if guess and is_fresh else given:
        if parsed.enabled and "finish" in parsed.fields:
            finishes[parsed.step.mask(canvas.result.layers.picture)] = parsed.fields["finish"]
    is_level, steps = np.ptp(canvas.channel("height")) == 0, []
    for part in parts:
        step = _step(part, {"finish": _commonest(finishes, part.mask) or "stone"})
        if part.label == "Joints" and guess and guess.bake is None:
            step["name"] = "Lines"
        elif part.label == "Joints":
            step |= {"finish": "mortar"} if step["finish"] in _MASONRY else {}
            step |= {"height": _SUNKEN} if is_level else {}
        steps.append(step)
    return canvas.with_steps([*(step for step in canvas.steps if not step.get(MARK)), *steps])


def with_merged(canvas: Canvas, chosen: Sequence[int]) -> Canvas:
    """The largest keeps its name, its finish and its height."""
    if len(chosen) < 2:
        raise VsrtxError("Choose two parts or more, with Shift.")
    parts = {place: _part(canvas, place) for place in chosen}
    largest = max(chosen, key=lambda place: int(parts[place].mask.sum()))
    merged = _step(merge_parts(canvas.source.base, list(parts.values())), canvas.steps[largest])
    steps = ((place, merged if place == largest else step) for place, step in enumerate(canvas.steps))
    return canvas.with_steps(step for place, step in steps if place == largest or place not in parts)


def with_split(canvas: Canvas, place: int) -> Canvas:
    if len(pieces := split_part(canvas.source.base, _part(canvas, place))) < 2:
        raise VsrtxError("This part is all one colour. Select some of its texels instead.")
    taken, steps = {step.get("name") for step in canvas.steps} - {canvas.steps[place].get("name")}, []
    for piece in pieces:
        names = (f"{piece.label} {number}" if number > 1 else piece.label for number in range(1, len(taken) + 2))
        steps.append(_step(piece, canvas.steps[place]) | {"name": next(one for one in names if one not in taken)})
        taken.add(steps[-1]["name"])
    return canvas.with_steps([*canvas.steps[:place], *steps, *canvas.steps[place + 1 :]])


def _part(canvas: Canvas, place: int) -> Part:
    step = canvas.steps[place]
    if (part := part_of(canvas.source.base, step["where"], str(step.get("name", "")))) is None:
        raise VsrtxError("That part has no texels in this picture. Delete it under Steps.")
    return part


def _step(part: Part, values: StepJson) -> StepJson:
    own = {"name": part.label, "where": part.where, MARK: True}
    return {"name": part.label} | values | own


def _commonest(finishes: NDArray[np.object_], mask: Mask) -> str:
    names, counts = np.unique(finishes[mask].astype(str), return_counts=True)
    return str(names[counts.argmax()])
