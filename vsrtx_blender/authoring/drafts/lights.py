"""A draft's emitters, from glow faces, light levels and, failing both, a name and its hot colours."""

import math

import numpy as np

from ...contract.emission import PLACEHOLDER_NITS, level_lumens
from ...contract.settings import Settings
from ...game.targets import variant_of
from ...game.types.choices import Choices, variant_model
from ...game.usage import Use
from ..recipes.steps import StepJson
from ..texels.picture import Mask
from ..texels.selection import placed, read_where
from .draft_texture import DraftSubject, light_levels
from .vocabulary import EMBERS, FIRES, LAMPS, UNLIT

_BRIGHT = {"tone": [0.5, 1]}


def light_step(subject: DraftSubject) -> StepJson | None:
    """None where it gives no light, or where each block's own level must go on deciding its power."""
    uses, words = subject.uses, subject.substance.words
    if subject.glowing.any():
        return _glow_step(subject)
    if "emissiveNits" in subject.material.scalars or (subject.panes.any() and not words & EMBERS):
        return None
    if not uses:
        return flame_step(subject) if words & (EMBERS | {"fire", "flame", "torch"}) and not words & UNLIT else None
    if len(levels := subject.light_levels) > 1 or not (level := min(levels)):
        return None
    where = _hot(subject) or (_BRIGHT if words & LAMPS else None)
    mask = read_where(where)(subject.picture) & subject.sampled(uses) if where else None
    if mask is None or not mask.any() or not (nits := _nits(subject, uses[0], level, mask)):
        return None
    return {"name": "Light", "finish": "lamp", "nits": nits, "scalars": {"emissiveRefLevel": level}, "where": where}


def flame_step(subject: DraftSubject) -> StepJson | None:
    """What its name and colours suggest, whatever its blocks say."""
    words = subject.substance.words
    if words & (FIRES | EMBERS) and (hot := _hot(subject)):
        return {"name": "Flame", "finish": "flame" if words & FIRES else "ember", "where": hot}
    if words & LAMPS and not words & UNLIT and read_where(_BRIGHT)(subject.picture).any():
        return {"name": "Light", "finish": "lamp", "where": _BRIGHT}
    return None


def _glow_step(subject: DraftSubject) -> StepJson | None:
    glows = [use for use in subject.uses if use.surface.glow]
    step: StepJson = {"name": "Glow", "emission": round(math.sqrt(min(use.surface.glow for use in glows) / 255), 3)}
    mask, levels = subject.glowing, light_levels(glows)
    # Beside nits, an _m without a mask would put the glow out.
    if "emissiveNits" not in subject.material.scalars:
        shared = (subject.sampled([use for use in subject.uses if not use.surface.glow]) & mask).any()
        lit_elsewhere = subject.light_levels != levels
        overlaid = any(use.surface.texture.overlays for use in glows)
        if shared or lit_elsewhere or overlaid or len(levels) > 1 or (subject.panes & mask).any():
            return None
        if not (level := min(levels)):
            step["scalars"] = {"emissiveNits": PLACEHOLDER_NITS}
        elif (mask & subject.picture.visible & (subject.picture.lightness > 32)).any() and (
            nits := _nits(subject, glows[0], level, None)
        ):
            step |= {"nits": nits, "scalars": {"emissiveRefLevel": level}}
        else:
            return None
    return placed(subject.material.base, step, mask)


def _hot(subject: DraftSubject) -> StepJson | None:
    hot = [patch.number for patch in subject.features.patches if patch.is_warm and max(patch.colour) >= 200]
    return {"group": hot} if hot else None


def _nits(subject: DraftSubject, use: Use, level: int, mask: Mask | None) -> float:
    """The contract's flux for a light level, over the block's glow faces or else over `mask`. 0 if it has both."""
    if not (subject.assets and (variant := variant_of(subject.assets, use.target))):
        return 0
    model = variant_model(subject.assets, variant, Choices(), use.target)
    glows = np.array([surface.glow > 0 for surface in model.surfaces])
    if mask is not None and glows.any():
        return 0
    own = np.array([subject.name in surface.texture.layers for surface in model.surfaces])
    corners = model.quads.positions[(glows if mask is None else own)[model.quads.surface]].astype(np.float64)
    diagonals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    area = float(np.linalg.norm(diagonals, axis=1).sum()) / 2
    area *= 1 if mask is None else float(mask[subject.sampled(subject.uses)].mean())
    lumens = level_lumens(level, Settings())
    return float(f"{min(max(lumens / (math.pi * area), 0.01), 1e6):.3g}") if area > 1e-6 else 0
