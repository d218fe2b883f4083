"""The recipes that one texture could be given, likeliest first, each with its reason."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...contract.emission import has_lit_texels
from ...contract.material import Material
from ...game.formats.png import Pixels, fingerprint
from ..recipes.evaluation import evaluate
from ..recipes.recipe import DraftNote, Recipe
from ..recipes.steps import StepJson
from ..texels.bake import BakeSettings, bake_normals, drawn_islands
from ..texels.bake_checks import noisy_texels, stale_texels
from ..texels.picture import neighbour
from ..texels.selection import placed
from ..texels.structure import CLEAR, KINDS, joints
from .draft_texture import PANES, DraftSubject
from .examples import Advice, Examples, mean_tilt
from .finish_choice import body_finish, pane_roughness, surface_steps
from .lights import flame_step, light_step
from .relief import DraftHeight, height_of
from .vocabulary import METALS, UNLIT, WOODS

_FACET_JUMP = 24  # bytes between neighbouring normals, about 11 degrees
_MOST_LONE = 0.15  # of the texels may differ so from all four neighbours; more glitters
_MOST_LONE_BY_JOINTS = 0.27  # each step of a slanting bevel does, and is no glitter
_MOST_ISLANDS = 64
_STRENGTHS = (0.3, 1.8)  # how far accepted work can move the depth


@dataclass(frozen=True)
class Head:
    """A texture of the same layout that has, or is getting, a material."""

    subject: DraftSubject
    finished: Material
    accepted: bool
    certainty: float
    reason: str


class Proposals:
    def __init__(self, subject: DraftSubject, examples: Examples | None = None, metal_gain: bool = False) -> None:
        self._subject, self._examples, self._metal_gain = subject, examples, metal_gain
        self._finish = body_finish(subject, metal_gain)
        framing = subject.substance.relief == "none" and self._finish in (*METALS, *WOODS)
        self._relief = "built" if framing else subject.substance.relief
        self._light = light_step(subject)

    def own(self) -> Recipe:
        """From its picture and its name, in the manner of the nearest accepted work."""
        substance, advice = self._subject.substance, self._advice
        certainty = max(substance.certainty, min(0.4 + advice.weight, 0.9) if advice else 0) * self._shape.certainty
        if advice:
            reason = f"Finish and depth after {advice.nearest.rpartition('/')[2]}"
        elif substance.finish == "glaze" != self._finish:
            reason = f"{_label(self._finish)} for the frame, as {substance.reason}"
        else:
            seen = "" if self._finish == substance.finish else " and by its colour"
            reason = f"{_label(self._finish)}, as {substance.reason}{seen}"
        return self._recipe(self._finish, self._shape, self._light, reason, certainty)

    def like(self, head: Head) -> Recipe | None:
        """None where the head's relief would not do: one is seen through, or glows, and the other is not."""
        subject, theirs = self._subject, head.subject
        if subject.panes.any() != theirs.panes.any() or (self._relief == "none") > (theirs.substance.relief == "none"):
            return None
        emits = has_lit_texels(head.finished) or "emissiveNits" in head.finished.scalars
        if not emits and subject.glowing.any() != theirs.glowing.any():
            return None
        same_light = self._shares_light(head) if emits else not self._light
        same_finish = self._finish in ("", body_finish(theirs, self._metal_gain)) and subject.gloss == theirs.gloss
        same_finish &= pane_roughness(subject) == pane_roughness(theirs)
        # A guess at one thing's finish is none at that of a thing in another folder, whatever picture they share.
        same_finish &= head.accepted or not self._finish or _folder(subject.name) == _folder(theirs.name)
        own_values = subject.material.scalars.keys() & {"roughness", "metalness"}
        steps: list[StepJson] = []
        reason = head.reason
        if own_values or not (same_light and same_finish):
            unwanted = [name for name in head.finished.scalars if name.startswith("emissive")]
            steps = [{"unset": unwanted}] if unwanted else []
            body, *parts = self._surface(self._finish, self._shape, self._light)
            steps += [body if "finish" in body else {"metalness": 0, "emission": 0} | body, *parts]
            reason += ", with its own finish"
        metal = not steps and head.finished.m is not None and head.finished.m[..., 1].any()
        steps += [{"metal_gain": True}] if self._metal_gain and metal else []
        return replace(self._drafted(steps, None, reason, head.certainty), like=theirs.name)

    def others(self) -> Iterator[Recipe]:
        """What it would be if the first reading were wrong."""
        subject, shape, light = self._subject, self._shape, self._light
        features, metal = subject.features, self._finish in METALS
        if not light and not subject.glowing.any() and (flame := flame_step(subject)):
            yield self._recipe(self._finish, shape, flame, "As a light", 0.3)
        relief = self._relief if self._relief in ("built", "masonry") else "rough"
        sunk = joints(subject.picture, "" if shape.joints["joints"] is True else "dark").mask if shape.joints else None
        kinds = sorted(KINDS, key=lambda kind: -joints(subject.picture, kind).clarity)
        kinds = [kind for kind in kinds if sunk is None or (joints(subject.picture, kind).mask != sunk).any()]
        if kinds and joints(subject.picture, kinds[0]).clarity >= CLEAR * 2 // 3:
            yield self._recipe(self._finish, height_of(features, relief, metal, kinds[0]), light, "Other joints", 0.3)
        finishes = (subject.substance.finish, *subject.substance.others)
        if other := next((one for one in finishes if one and one != self._finish), ""):
            yield self._recipe(other, shape, light, f"{_label(other)}, which is named too", 0.3, advised=False)
        elif self._advice:
            yield self._recipe(self._finish, shape, light, f"{_label(self._finish)}, as built in", 0.3, advised=False)
        yield self._recipe(self._finish, height_of(features, relief, metal, ""), light, "No structure", 0.2)
        yield self._recipe(self._finish, DraftHeight(), light, "All paint", 0.2)

    @cached_property
    def _shape(self) -> DraftHeight:
        return height_of(self._subject.features, self._relief, self._subject.substance.finish in METALS)

    @cached_property
    def _advice(self) -> Advice | None:
        subject = self._subject
        if not self._examples:
            return None
        return self._examples.advice(subject.name, subject.substance, self._finish, subject.features.patches)

    def _shares_light(self, head: Head) -> bool:
        subject, theirs = self._subject, head.subject
        if subject.substance.words & UNLIT or subject.light_levels != theirs.light_levels:
            return False
        if head.finished.m is None or not (lit := head.finished.m[..., 2] > 0).any():
            return bool(subject.glowing.any())
        return bool(subject.picture.value[lit].mean() >= 0.85 * theirs.picture.value[lit].mean())

    def _surface(self, finish: str, shape: DraftHeight, light: StepJson | None, advised: bool = True) -> list[StepJson]:
        steps = surface_steps(self._subject, finish, shape, self._advice if advised else None)
        metal = any(step.get("finish") in METALS or step.get("metalness") for step in steps)
        metal |= bool(advised and self._advice and self._advice.metal)
        return [*steps, *([light] if light else []), *([{"metal_gain": True}] if self._metal_gain and metal else [])]

    def _recipe(
        self,
        finish: str,
        shape: DraftHeight,
        light: StepJson | None,
        reason: str,
        certainty: float,
        advised: bool = True,
    ) -> Recipe:
        heights = self._heights(shape, light)
        bake = self._bake(heights, shape, advised) if heights else None
        reason += f"; {shape.reason if bake else 'flat'}" + ("; gives light" if light else "")
        steps = self._surface(finish, shape, light, advised) + (heights if bake else [])
        return self._drafted(steps, bake, reason, certainty)

    def _drafted(self, steps: list[StepJson], bake: BakeSettings | None, reason: str, certainty: float) -> Recipe:
        subject = self._subject
        return Recipe(
            (subject.name,),
            tuple(steps),
            bake,
            scalars={"class": subject.needed_class} if subject.needed_class else {},
            pictures={subject.name: fingerprint(subject.material.base)},
            draft=True,
            drafted=DraftNote(reason, round(certainty, 2)),
        )

    def _heights(self, shape: DraftHeight, light: StepJson | None) -> list[StepJson]:
        """Relief would bend the view through a pane, and on a light the painted brightness is no shape."""
        subject = self._subject
        shown, steps = subject.features.shown, list(shape.steps)
        if subject.panes.any():
            solid = np.count_nonzero(subject.picture.visible & ~subject.panes)
            return [*steps, {"name": "Panes", "height": -0.9, "where": PANES}] if steps and solid > 0.15 * shown else []
        level: StepJson = {"name": "Flat light", "height": 0}
        if subject.glowing.any():
            mostly = 2 * np.count_nonzero(subject.glowing & subject.picture.visible) > shown
            return [] if mostly or not steps else [*steps, placed(subject.material.base, level, subject.glowing)]
        return [*steps, level | {"where": light["where"]}] if light and steps else steps

    def _bake(self, heights: list[StepJson], shape: DraftHeight, advised: bool) -> BakeSettings | None:
        """As deep as the accepted work, but never so deep that it glitters. None if the steps shape nothing."""
        subject, visible = self._subject, self._subject.picture.visible
        tiles = ":block/" in subject.name and not shape.framed
        islands = drawn_islands(subject.uses, visible.shape)
        islands = (
            islands if len(islands) <= _MOST_ISLANDS else ()
        )  # so many cut one picture, and are not laid out on it
        # A bevel tilts only the upper texel, which keeps sunken panes flat.
        mode = BakeSettings() if subject.panes.any() else BakeSettings("smooth", radius=0)
        bake = replace(mode, wrap_x=tiles, wrap_y=tiles, islands=islands)
        layers = evaluate([Recipe((subject.name,), tuple(heights), bake)], subject.material).layers
        n = layers.read("n")
        if not (tilt := mean_tilt(n, visible)) or stale_texels(n, subject.material.base, islands).any():
            return None
        strength = 1.0
        if advised and (advice := self._advice) and advice.tilt is not None:
            wanted = (advice.tilt / tilt) ** (0.8 * min(0.3 + 2 * advice.weight, 1))
            strength = min(max(wanted, _STRENGTHS[0]), _STRENGTHS[1])
        x, y = n[..., 0].astype(np.int16), n[..., 1].astype(np.int16)
        down, across = (np.abs(x - neighbour(x, axis, 1)) + np.abs(y - neighbour(y, axis, 1)) for axis in (0, 1))
        least = np.minimum(np.minimum(down, neighbour(down, 0, -1)), np.minimum(across, neighbour(across, 1, -1)))
        lone = _MOST_LONE_BY_JOINTS if shape.joints and not subject.features.has_holes else _MOST_LONE
        jump = int(np.sort(least[visible], kind="stable")[int((1 - lone) * subject.features.shown)])
        strength = max(min(round(strength, 1), 10 * (_FACET_JUMP - 1) // max(jump, 1) / 10), 0.1)

        def glitters(n: Pixels) -> bool:
            return noisy_texels(n, lambda: subject.seen) is not None

        # That was an estimate: tilt grows more slowly than strength, and a rim or a pane is not judged.
        if strength > 1 or glitters(n):
            base = subject.material.base
            while strength > 0.1 and glitters(bake_normals(n, replace(bake, strength=strength), base)):
                strength = round(strength - 0.1, 1)
        return replace(bake, strength=strength)


def _folder(texture: str) -> str:
    return texture.rpartition("/")[0]


def _label(finish: str) -> str:
    return finish.replace("-", " ").capitalize() or "Matte"
