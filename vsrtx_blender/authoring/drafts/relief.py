"""A draft's height, as steps that an artist can retune: grain, joints, rivets, a frame, rounded outlines."""

from dataclasses import dataclass

import numpy as np

from ..recipes.steps import StepJson
from ..texels.structure import CLEAR, joints
from .features import Features
from .vocabulary import Relief

_FULL_CONTRAST = 70  # bytes of lightness; fainter art gets lower relief
_FAINTEST = 2
_BUSY = 0.25  # joints that take more of the picture than this leave no flat faces, and are made shallower
_ON_METAL = 0.55  # of the grain, which a mirror shows far more
_SCRATCHES = 0.025  # of the texels; joints take more
_UNDER_PAINT = 0.12  # texels of grain


@dataclass(frozen=True)
class Depths:
    """In texels."""

    grain: float  # from the darkest texels to the lightest
    faces: float  # the same, between joints or inside a frame
    joints: float
    clarity: int  # that joints need
    frame: float
    rounding: float  # of a cutout's outline


DEPTHS: dict[Relief, Depths] = {
    "soft": Depths(0.6, 0.5, 0, 101, 0.35, 0.6),
    "rough": Depths(0.9, 0.6, 0.7, CLEAR, 0.7, 0.7),
    "ore": Depths(0.7, 0.6, 0, 101, 0.4, 0.6),
    "built": Depths(0.6, 0.3, 0.7, CLEAR + 12, 0.7, 0.4),
    "masonry": Depths(0.9, 0.35, 0.9, CLEAR * 3 // 4, 0.7, 0.4),
}


@dataclass(frozen=True)
class DraftHeight:
    steps: tuple[StepJson, ...] = ()
    reason: str = "flat"
    certainty: float = 0.6
    joints: StepJson | None = None  # a `where` for those that were sunk
    framed: bool = False
    paint: StepJson | None = None  # a `where`


def height_of(features: Features, relief: Relief, metal: bool = False, kind: str | None = None) -> DraftHeight:
    """`kind` overrules what is seen: it names the joints to sink, or is empty for brightness alone."""
    if relief == "none" or features.contrast < _FAINTEST:
        return DraftHeight(certainty=0.8)
    depths, picture = DEPTHS[relief], features.picture
    made = relief in ("built", "masonry") and kind != ""
    paint = features.paint if relief == "built" and not metal and kind is None else None
    lines, clarity = (None, 0) if paint else _lines(features, relief, kind)
    framed = features.framed and not paint
    strength = min(features.contrast / _FULL_CONTRAST, 1) ** 0.6
    grain = (depths.faces if lines or framed else depths.grain * (_ON_METAL if metal else 1)) * strength
    found: dict[str, StepJson] = {}  # by what it shows
    if paint:
        found["flat paint"] = _grain(_UNDER_PAINT, {"not": paint})
    else:
        # A stone rounds off into its dark cracks; a brick's face stays flat up to its edge.
        found[""] = _grain(grain, {"not": lines} if lines and (made or lines["joints"] != "dark") else None)
    if lines:
        # A texel of coarse art is larger, so it needs fewer for the same depth.
        depth = depths.joints * (0.5 + strength / 2) * min(0.2 + min(picture.shape) / 40, 1) + grain / 4
        sunk = joints(picture, "" if lines["joints"] is True else lines["joints"])
        depth *= min(_BUSY * features.shown / int(np.count_nonzero(sunk.mask)), 1)
        found[f"sunken {sunk.kind.replace('colour', 'coloured')} joints"] = _level("Joints", -depth, lines)
    if made and not paint:
        found |= _hardware(features, metal, relief)
    if relief == "ore" and len(features.patches) > 1 and not features.has_holes:
        found["raised ore"] = {"name": "Ore", "height": [0.2, 0.5], "where": {"not": {"group": 1}}}
    if framed:
        found["a bevelled frame"] = _level("Frame", -depths.frame, {"rim": 1})
    elif features.has_holes and not paint:
        found["a rounded outline"] = {"name": "Rounding", "height": [-depths.rounding, 0], "by": "inset", "add": True}
    said = ", ".join(filter(None, found))
    doubt = max(1 - abs(clarity - depths.clarity) / 30, 0) if depths.joints and not paint else 0
    certainty = 0.9 - 0.4 * doubt - 0.2 * bool(paint) - 0.3 * (made and not said) * strength
    return DraftHeight(tuple(found.values()), said or "relief from brightness", certainty, lines, framed, paint)


def _lines(features: Features, relief: Relief, kind: str | None) -> tuple[StepJson | None, int]:
    """A `where` for the joints to sink, if there are any, and how clear they are."""
    depths = DEPTHS[relief]
    if kind == "" or not (kind or depths.joints):
        return None, 0
    # Outside masonry a light line is likelier to be a ridge than mortar, so only dark ones are sunk.
    dark = joints(features.picture, "dark")
    is_faint = relief != "masonry" and dark.clarity < depths.clarity
    found = joints(features.picture, kind or ("dark" if is_faint else ""))
    if kind:
        return {"joints": kind} if found.mask.any() else None, found.clarity
    if found.clarity >= depths.clarity and found.kind != "colour" and not features.is_crisp(found.mask):
        return None, 0
    if relief == "masonry":
        return {"joints": True} if found.clarity >= depths.clarity else None, found.clarity
    if features.framed and np.count_nonzero(dark.mask[2:-2, 2:-2]) < _SCRATCHES * features.shown:
        return None, 0  # they are the frame
    # What lies beside a clearer light line is no joint.
    return {"joints": "dark"} if dark.clarity >= max(depths.clarity, found.clarity - 20) else None, dark.clarity


def _hardware(features: Features, metal: bool, relief: Relief) -> dict[str, StepJson]:
    found = {}
    if opening := features.opening:
        found["an opening"] = _level("Opening", -0.9, {"group": opening.number, "not": {"rim": 2}})
    fittings = [patch.number for patch in features.fittings if patch.share < 0.3] if relief == "built" else []
    if fittings and not opening:
        found["raised fittings"] = {"name": "Fittings", "raise": 0.4, "where": {"group": fittings}}
    if relief == "built" and not (opening or fittings) and features.ridges:
        found["ridges"] = {"name": "Ridges", "raise": 0.35, "where": {"joints": "light"}}
    if (metal or features.framed) and (rivets := features.rivets) and (metal or rivets == "light"):
        found["rivets"] = _level("Rivets", 0.8, {"spots": rivets})
    return found


def _level(name: str, height: float, where: StepJson) -> StepJson:
    return {"name": name, "height": round(height, 2), "where": where}


def _grain(span: float, where: StepJson | None) -> StepJson:
    half = max(round(span / 2, 2), 0.02)
    step: StepJson = {"name": "Grain", "height": [-half, half], "levels": 8, "soften": 1}
    return step | ({"where": where} if where else {})
