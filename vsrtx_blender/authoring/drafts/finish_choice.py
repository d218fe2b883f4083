"""A draft's finishes: one for the body, and others only for parts that have a colour and a shape of their own."""

from ...contract.fallback import GLOSS_ROUGHNESS, in_metal_family
from ...game.shapes.model import Gloss
from ..recipes.steps import StepJson
from ..texels.picture import mean_luminance
from ..texels.selection import read_where
from .draft_texture import PANES, DraftSubject
from .examples import Advice
from .features import ColourPatch
from .relief import DraftHeight
from .vocabulary import FROSTED, METALS, PATINATED, RUSTY, WOODS

_DARKEST_METAL = 0.02  # as a mirror's colour, any less reads as a hole; such art shows a blackened surface
_FROSTED_ROUGHNESS = 0.18  # as the finish has it
_RUST = {"hue": [5, 40], "saturation": [0.35, 1]}
_PATINA = {"hue": [90, 200], "saturation": [0.15, 1]}


def body_finish(subject: DraftSubject, brightened: bool = False) -> str:
    """By its name, where the picture bears it out. `brightened` is whether its metal will be."""
    substance, finish = subject.substance, subject.substance.finish
    if finish == "glaze" and (subject.features.framed or subject.panes.any()):  # the frame of a window
        finish = next((one for one in substance.others if one in (*METALS, *WOODS)), finish)
    if finish and finish not in METALS:
        return finish
    ground = subject.features.patches[0]
    if not finish and subject.features.has_holes and ground.saturation > 0.3 and max(ground.colour) == ground.colour[1]:
        return "leaf"
    if not finish:
        return ""
    lightest = max(patch.lightness for patch in subject.features.patches if patch.share > 0.1 or patch is ground)
    dark = lightest < 60 and mean_luminance(subject.material.base[subject.picture.visible]) < _DARKEST_METAL
    if dark and ground.saturation < 0.5 and not (brightened or in_metal_family(subject.name)):
        return "paint"
    coppery = finish == "iron" and ground.is_warm and ground.saturation > 0.55 and not substance.words & RUSTY
    return "copper" if coppery else finish


def pane_roughness(subject: DraftSubject) -> float:
    return _FROSTED_ROUGHNESS if subject.substance.words & FROSTED else 0


def surface_steps(
    subject: DraftSubject, finish: str, shape: DraftHeight, advice: Advice | None = None
) -> list[StepJson]:
    scalars = subject.material.scalars
    body: StepJson = {"finish": finish} if finish else {"roughness": GLOSS_ROUGHNESS[Gloss.NONE]}
    parts = _parts(subject, finish, shape)
    if advice:
        body, parts = _advised(body, parts, advice)
    if subject.gloss:
        body["roughness"] = GLOSS_ROUGHNESS[subject.gloss]
    body |= {name: scalars[name] for name in ("roughness", "metalness") if name in scalars}
    steps = [body, *(step for step in parts if read_where(step["where"])(subject.picture).any())]
    if subject.panes.any() and "roughness" not in scalars:
        clear = {"name": "Panes", "roughness": pane_roughness(subject), "metalness": 0, "translucency": 0}
        steps.append(clear if subject.panes.all() else {**clear, "where": PANES})
    return steps


def _parts(subject: DraftSubject, finish: str, shape: DraftHeight) -> list[StepJson]:
    substance, features = subject.substance, subject.features
    if finish in METALS and substance.words & RUSTY:
        return [{"finish": "rust", "where": _RUST}]
    if finish == "copper" and substance.words & PATINATED:
        return [{"finish": "rust", "where": _PATINA}]
    if substance.relief == "masonry" and shape.joints and finish not in METALS:
        return [{"finish": "mortar", "where": shape.joints}]
    if substance.relief == "ore":
        mineral = next((one for one in substance.others if one in (*METALS, "gem")), "")
        grains = [patch for patch in features.patches[not features.has_holes :] if patch.lightness > 70]
        return _on(grains, mineral) if mineral else []
    if shape.paint:
        return [{"finish": "paint", "where": shape.paint}] if finish in ("concrete", "plaster", "stone", "wood") else []
    if finish not in (*WOODS, *METALS, "paint"):
        return []
    ground = features.patches[0]
    if finish in WOODS and ground.is_warm:
        return _on([patch for patch in features.fittings if patch.saturation < 0.18], "iron")
    warm = [patch for patch in features.fittings if patch.is_warm] if ground.saturation < 0.2 else []
    if finish in METALS and any(one in WOODS for one in substance.others) | ("tool" in substance.words):
        return _on([patch for patch in warm if patch.lightness < 140], "wood")
    return _on(warm, "copper") if finish == "paint" and substance.finish in METALS else []


def _advised(body: StepJson, parts: list[StepJson], advice: Advice) -> tuple[StepJson, list[StepJson]]:
    was_metal = body.get("finish") in METALS
    if advice.finish:
        body = {"finish": advice.finish}
    elif advice.metal != was_metal:
        body = {"finish": "iron" if advice.metal else "paint"}
    body = body | ({} if advice.roughness is None else {"roughness": advice.roughness})
    # A body of metal has one finish.
    kept = [step for step in parts if not (advice.metal and step["finish"] in METALS)]
    if not advice.metal and advice.metal_roughness is not None:
        kept = [step | {"roughness": advice.metal_roughness} if step["finish"] in METALS else step for step in kept]
    if advice.metal_patches and not advice.metal and not any(step["finish"] in METALS for step in kept):
        kept += [step | {"roughness": advice.metal_roughness} for step in _on(advice.metal_patches, "iron")]
    return body, kept


def _on(patches: list[ColourPatch], finish: str) -> list[StepJson]:
    return [{"finish": finish, "where": {"group": [patch.number for patch in patches]}}] if patches else []
