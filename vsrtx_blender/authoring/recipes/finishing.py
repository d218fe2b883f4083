"""Giving texels a finish so that it looks like one, and nothing of the finish before it lingers."""

from collections.abc import Mapping

import numpy as np

from ...contract.maps import TexelKind, texel_kinds
from ..texels.picture import Mask, visible_texels
from ..texels.selection import HOLES
from .canvas import Canvas
from .finishes import Finish
from .steps import Fill, ParsedStep, StepJson

_OF_A_FINISH = {"finish", "where", "nits", "kelvin", "panes"}
_UNPAINTED = 8  # bytes; an editor leaves black under what it erases


def with_finish_step(canvas: Canvas, step: StepJson, finishes: Mapping[str, Finish] | None = None) -> Canvas:
    """Trying one finish after another on the same texels leaves one step."""
    step = with_panes(step, canvas, finishes)
    last = canvas.steps[-1] if canvas.steps else {}
    covers = last.get("where") == step.get("where") and ("panes" in last or "panes" not in step)
    if covers and "finish" in last and last.keys() <= _OF_A_FINISH:
        canvas = canvas.with_finish(step["finish"], finishes).with_step(len(canvas.steps) - 1, step)
    else:
        canvas = canvas.apply(step, finishes=finishes)
    return without_covered_finishes(canvas)


def with_panes(step: StepJson, canvas: Canvas, finishes: Mapping[str, Finish] | None = None) -> StepJson:
    """A glass finish also makes its texels see-through."""
    known = canvas.recipe.finish_values | {name: finish.values for name, finish in (finishes or {}).items()}
    is_glass = known.get(step.get("finish", ""), {}).get("scalars", {}).get("class") == "glass"
    return {key: value for key, value in step.items() if key != "panes"} | ({"panes": True} if is_glass else {})


def without_covered_finishes(canvas: Canvas) -> Canvas:
    """A finish that later ones cover wholly would still give the texture its class, or its brightness."""
    shown, picture = [one.parsed for one in canvas.all_steps()], canvas.result.layers.picture
    covered: Mask = np.zeros(picture.shape, np.bool_)
    dead: dict[int, set[str]] = {}
    live: set[str] = set()
    for place, parsed in reversed(list(enumerate(shown))):
        if not parsed.enabled:
            continue
        fields = _fields_given(parsed)
        if "finish" in parsed.fields:
            mask = parsed.step.mask(picture)
            if fields and mask.any() and not (mask & ~covered).any():
                dead[place], fields = fields, set()
            covered = covered | mask
        live |= fields
    if not dead:
        return canvas
    first = len(shown) - len(canvas.steps)
    gone = {place - first for place in dead if shown[place].fields.keys() <= {*_OF_A_FINISH, "scalars"}}
    canvas = canvas.with_steps(step for place, step in enumerate(canvas.steps) if place not in gone)
    left = set().union(*dead.values()).intersection(canvas.result.layers.scalars) - live
    return canvas.apply({"unset": sorted(left)}) if left else canvas


def with_holes_coloured(canvas: Canvas) -> Canvas:
    """Once alpha has been raised on black holes: white for glass, so that it is clear, and else the picture's mean."""
    before, after = canvas.source.base, canvas.map("base")
    raised = (before[..., 3] == 0) & (after[..., 3] > 0)
    if not raised.any() or after[raised, :3].max() > _UNPAINTED:
        return canvas
    if any(step.get("where") == HOLES and "colour" in step for step in canvas.steps):
        return canvas
    is_solid = (texel_kinds(after, None, "glass")[raised] == TexelKind.OPAQUE).all()
    colour = before[visible_texels(before), :3].mean(axis=0).astype(np.uint8).tobytes().hex() if is_solid else "ffffff"
    step = {"name": "Colour for the holes", "colour": f"#{colour}", "where": HOLES}
    place = sum("maps" in one for one in canvas.steps[:1])
    return canvas.with_steps([*canvas.steps[:place], step, *canvas.steps[place:]])


def with_light_scaled(canvas: Canvas, factor: float) -> Canvas:
    """In the steps that gave the brightness, where they still decide it."""
    wanted = canvas.material.scalars["emissiveNits"] * factor
    steps = [
        step | {"nits": float(f"{parsed.step.nits * factor:.4g}")}
        if isinstance(parsed.step, Fill) and parsed.step.nits
        else step
        for step, parsed in zip(canvas.steps, canvas.recipe.program, strict=True)
    ]
    scaled = canvas.with_steps(steps) if steps else canvas
    is_right = np.isclose(scaled.material.scalars["emissiveNits"], wanted, rtol=0.01)
    return scaled if is_right else canvas.with_scalars({"emissiveNits": float(f"{wanted:.5g}")})


def _fields_given(parsed: ParsedStep) -> set[str]:
    light = {"emissiveNits", "emissiveKelvin", "emissiveRefLevel"}
    return set(parsed.step.scalars) | (light if isinstance(parsed.step, Fill) and parsed.step.nits else set())
