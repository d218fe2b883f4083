"""One texture being edited. Every tool makes or changes a step of its recipe, and gives a new canvas."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...contract.colour import Floats
from ...contract.maps import COMPANIONS, HEIGHT_RANGE, MAP_KINDS, MapKind, encode_normals, flat_normals
from ...contract.material import Edit, Material
from ...contract.scalars import MaterialClass, Scalars, merged
from ...game.formats.png import Pixels, fingerprint
from ...game.shapes.model import Gloss
from ...problems import VsrtxError
from .. import json_values
from ..texels.bake import BakeSettings, bake_normals
from ..texels.bake_checks import infer_bake
from ..texels.channels import CHANNELS
from ..texels.picture import Grey, Mask, Picture
from ..texels.seed import Seed
from ..texels.selection import placed
from . import pixel_steps
from .evaluation import Evaluation, evaluate
from .finishes import Finish
from .pixel_files import PixelFiles, names_in
from .recipe import Recipe, check_step_count
from .steps import ParsedStep, StepJson, plain_name

_LIGHT = {"nits", "kelvin"}


@dataclass(frozen=True, eq=False)
class ShownStep:
    parsed: ParsedStep
    picture: Picture  # which its selection reads
    remarks: list[str]
    origin: str  # for an inherited one: the family's file, or the texture that this one is like

    def mask(self) -> Mask:
        return self.parsed.step.mask(self.picture)


@dataclass(frozen=True, eq=False)
class Canvas:
    recipe: Recipe  # the texture's own, which is blank until it is first edited
    result: Evaluation
    inherited: tuple[Recipe, ...] = ()  # its family's
    gloss: Gloss = Gloss.NONE  # with `drawn_as`, how the texture is drawn, which a first _m starts from
    drawn_as: MaterialClass | None = None
    auto_bake: bool = False  # whether the normals follow a change of height, or wait for `baked`

    @classmethod
    def open(cls, source: Material, recipe: Recipe | None = None, **drawn: Any) -> "Canvas":
        """A texture that inherits nothing."""
        return cls(recipe or Recipe((source.name,)), evaluate([recipe] if recipe else [], source), **drawn)

    @property
    def source(self) -> Material:
        return self.result.source

    @property
    def edit(self) -> Edit:
        return self.result.edit

    @property
    def material(self) -> Material:
        return self.result.material

    @property
    def steps(self) -> tuple[StepJson, ...]:
        return self.recipe.steps

    @property
    def stale(self) -> bool:
        return self.result.stale

    @property
    def is_blank(self) -> bool:
        """Whether the texture has no recipe of its own."""
        return self.recipe not in self.result.recipes

    @property
    def bake(self) -> BakeSettings:
        return self.recipe.bake or (self._loaded_bake[0] if self._shows_loaded("n") else self.result.bake)

    @property
    def hand_set(self) -> Mask:
        """The normals that baking leaves alone."""
        return self._loaded_bake[1] if self._shows_loaded("n") else self.result.hand_set

    def all_steps(self) -> list[ShownStep]:
        """In the order that they run, so inherited ones come first."""
        results, shown = [self.result], []
        while (head := results[0].head) and not results[0].carried:
            results.insert(0, head)
        if head and (carried := results[0].carried):
            shown += [ShownStep(one, results[0].layers.picture, [], head.source.name) for one in carried.program]
        for result in results:
            for place, recipe in enumerate(result.recipes):
                origin = (
                    result.source.name if result is not self.result else "" if recipe is self.recipe else recipe.file
                )
                for at, parsed in enumerate(recipe.program):
                    remarks = [one.text for one in result.remarks if (one.recipe, one.step) == (place, at)]
                    shown.append(ShownStep(parsed, result.layers.picture, remarks, origin))
        return shown

    def map(self, kind: MapKind) -> Pixels:
        """Read-only. A map that the texture lacks is seeded so that it looks the same."""
        if (pixels := self.material.map(kind)) is None:
            base = self.material.base
            pixels = flat_normals(base) if kind == "n" else (self.recipe.seed or self._seed(self.result)).surface(base)
        view = pixels.view()
        view.flags.writeable = False
        return view

    def channel(self, name: str) -> Grey:
        channel = CHANNELS[json_values.choice("the channel", name, CHANNELS)]
        return channel.read(self.map(channel.kind))

    def apply(
        self, step: Mapping[str, Any], mask: Mask | None = None, *, finishes: Mapping[str, Finish] | None = None
    ) -> "Canvas":
        """Adds a step, on `mask` if one is given. A finish of `finishes` that the recipe cannot name goes into it."""
        recorded = plain(step)
        if mask is not None:
            if not (chosen := self._fitting("the selection", mask, self.source.base.shape[:2], np.bool_)).any():
                return self
            recorded = placed(self.source.base, recorded, chosen)
        return self.with_finish(recorded.get("finish"), finishes)._added(recorded)

    def retried(self, step: StepJson, *, finishes: Mapping[str, Finish] | None = None) -> "Canvas":
        """As `apply`, but trying one value after another on the same texels leaves one step."""
        last, step = self.steps[-1] if self.steps else {}, plain(step)
        is_twin = last.keys() - _LIGHT == step.keys() - _LIGHT and last.get("where") == step.get("where")
        is_baked = self.recipe.bake_after is None and step.keys() & {"height", "raise", "alpha"}
        if not is_twin or "flatten" in step or (is_baked and not self.auto_bake):
            return self.apply(step, finishes=finishes)
        if "raise" in step:
            step["raise"] = min(max(round(float(last["raise"]) + step["raise"], 4), -HEIGHT_RANGE), HEIGHT_RANGE)
        return self.with_finish(step.get("finish"), finishes).with_step(len(self.steps) - 1, step)

    def with_finish(self, name: Any, finishes: Mapping[str, Finish] | None) -> "Canvas":
        name, recipe = plain_name(str(name)), self.recipe
        known = recipe.shared_finishes.get(name)
        if not finishes or name not in finishes or name in recipe.finishes or known == finishes[name]:
            return self
        return self._with(replace(self._own(), finishes=recipe.finishes | {name: finishes[name].values}))

    def with_steps(self, steps: Iterable[Any], files: PixelFiles | None = None) -> "Canvas":
        """Normals that were waiting for a bake go on waiting, and others follow."""
        recipe = self._own()
        given = [plain(json_values.mapping("a step", step)) for step in steps]
        steps = (*(recipe.steps if self.is_blank else ()), *given)
        after = recipe.bake_after
        if after and len(steps) != len(recipe.steps):
            waiting = recipe.steps[after:]
            after = next((place for place, step in enumerate(steps) if step in waiting), len(steps))
        return self._with(replace(recipe, steps=steps, bake_after=after, files={**recipe.files, **(files or {})}))

    def with_step(self, place: int, step: Mapping[str, Any]) -> "Canvas":
        return self.with_steps([*self.steps[:place], step, *self.steps[place + 1 :]])

    def with_channel(self, name: str, grey: Grey) -> "Canvas":
        name = json_values.choice("the channel", name, CHANNELS)
        values = self._fitting(f"the {name} channel", grey, self.source.base.shape[:2], np.uint8)
        if np.ptp(values) == 0:
            return self._added({name: CHANNELS[name].value(int(values[0, 0]))})
        painted = self._with_texels(name, values, self.channel(name))
        if CHANNELS[name].kind in painted.result.layers.maps and np.array_equal(painted.channel(name), values):
            return painted
        return self._added(*pixel_steps.paint_step(self.source.name, name, values, np.ones(values.shape, np.bool_)))

    def with_map(self, kind: MapKind, pixels: Pixels) -> "Canvas":
        """Normals that this changes count as hand-set, unless they are what the bake gives."""
        json_values.choice("the map", kind, MAP_KINDS)
        values = self._fitting(f"the {kind} map", pixels, self.source.base.shape, np.uint8)
        hand_set = None
        if kind == "n":
            changed = (values != self.map("n"))[..., :3].any(axis=-1)
            unbaked = (values != bake_normals(values, self.bake, self.map("base"))).any(axis=-1)
            hand_set = np.where(changed, unbaked, self.hand_set)
        if 2 * np.count_nonzero(values != (before := self.map(kind))) < values.size:
            painted = self
            for channel in (channel for channel in CHANNELS.values() if channel.kind == kind):
                painted = painted._with_texels(channel.name, channel.read(values), channel.read(before))
            if kind != "m":
                painted = painted._with_texels("normal" if kind == "n" else "colour", values[..., :3], before[..., :3])
            is_exact = kind in painted.result.layers.maps and np.array_equal(painted.map(kind), values)
            if is_exact and (hand_set is None or np.array_equal(painted.hand_set, hand_set)):
                return painted
        step, files = pixel_steps.maps_step(self.source.name, {kind: values}, hand_set)
        return self._added(step, files, normals=values if kind == "n" else None)

    def painted(self, target: str, values: Pixels, mask: Mask, name: str = "") -> "Canvas":
        """A stroke on a channel, "colour" or "normal". It gathers in the last step, if that is of the same sort."""
        if not mask.any():
            return self
        under = self._open_paint_step(target, name)
        under = under if under and pixel_steps.painted_bytes(under, self.result.layers.picture.shape) else None
        step, files = pixel_steps.paint_step(self.source.name, target, values, mask, under)
        if under:
            return self.with_steps([*self.steps[:-1], pixel_steps.repainted(self.steps[-1], step)], files)
        return self._added(({"name": name} if name else {}) | step, files)

    def painted_finish(self, finish: StepJson, mask: Mask, finishes: Mapping[str, Finish] | None = None) -> "Canvas":
        if not mask.any():
            return self
        canvas = self.with_finish(finish["finish"], finishes)
        if (under := self._open_paint_step("finish")) and (step := pixel_steps.finish_paint_step(finish, mask, under)):
            return canvas.with_step(len(canvas.steps) - 1, pixel_steps.repainted(self.steps[-1], step))
        return canvas._added(pixel_steps.finish_paint_step(finish, mask) or {})

    def with_normals(self, normals: Floats, mask: Mask, name: str = "") -> "Canvas":
        """Sets unit vectors by hand."""
        values = np.zeros((*mask.shape, 3), np.uint8)
        values[mask] = encode_normals(np.broadcast_to(normals, values.shape)[mask])
        return self.painted("normal", values, mask, name)

    def with_scalars(self, scalars: Mapping[str, Any]) -> "Canvas":
        """Changes the last step if it only sets fields. None takes back the artist's own value."""
        given, canvas = plain(json_values.scalars(scalars)), self
        if cleared := [
            name for name, value in given.items() if value is None and self.edit.scalars.get(name) is not None
        ]:
            canvas = self._without_scalars(cleared)
        if not (chosen := {name: value for name, value in given.items() if value is not None}):
            return canvas
        last = canvas.steps[-1] if canvas.steps else {}
        if last.keys() == {"scalars"} and not _outranking(canvas.recipe.scalars, chosen):
            return canvas.with_step(len(canvas.steps) - 1, {"scalars": merged(last["scalars"], chosen)})
        return canvas._added({"scalars": chosen})

    def with_bake(self, settings: BakeSettings) -> "Canvas":
        settings = BakeSettings.from_json(settings.as_json())
        if self.auto_bake and self.material.n is not None:
            return self.baked(settings)
        return self._with(replace(self._own(), bake=settings))

    def baked(self, settings: BakeSettings | None = None) -> "Canvas":
        recipe = self._with_copied(self._own(), ["n"])
        settings = settings or self.bake
        is_usual = settings == BakeSettings() and not (recipe.like or recipe.inherit)
        return self._with(replace(recipe, bake=None if is_usual else settings, bake_after=None), bakes=True)

    def with_recipe(self, recipe: Recipe, head: Evaluation | None = None) -> "Canvas":
        """Another recipe altogether. `head` is the evaluation of the texture that it is `like`."""
        inherited = self.inherited if recipe.inherit else ()
        head = self.result.head if recipe.inherit else head
        recipe = replace(recipe, file=self.recipe.file, shared_finishes=self.recipe.shared_finishes)
        return replace(self, recipe=recipe, result=evaluate([*inherited, recipe], self.source, head))

    def with_picture_accepted(self) -> "Canvas":
        return self._with(self._for_this_picture(self._own()))

    def _with_texels(self, target: str, values: Pixels, before: Pixels) -> "Canvas":
        """Paints those that differ, or all if most do. Earlier steps, a colleague's too, go on showing in the rest."""
        if not (differs := np.atleast_3d(values != before).any(axis=-1)).any():
            return self
        return self._added(*pixel_steps.paint_step(self.source.name, target, values, differs | (differs.mean() > 0.5)))

    def _added(self, step: StepJson, files: PixelFiles | None = None, normals: Pixels | None = None) -> "Canvas":
        """Unless they follow the height, the normals stay as they are, or as `normals` gives them."""
        own = self._own()
        recipe = replace(own, steps=(*own.steps, step), files={**own.files, **(files or {})})
        if own.scalars:  # the recipe's own fields outrank every step, so those that this one sets become a step
            alone = evaluate([replace(recipe, steps=(step,), scalars={})], self.source).layers.scalars
            if moved := _outranking(own.scalars, alone):
                kept = {name: value for name, value in own.scalars.items() if name not in moved}
                earlier = [] if step.keys() == {"scalars"} else [{"scalars": moved}]
                recipe = replace(recipe, steps=(*own.steps, *earlier, step), scalars=kept)
        canvas = self._with(recipe)
        after = canvas.material.n
        if self.auto_bake or canvas.recipe.bake_after is not None or after is None:
            return canvas
        if np.array_equal(after[..., :3], (self.map("n") if normals is None else normals)[..., :3]):
            return canvas
        waiting = canvas._with(replace(canvas.recipe, bake_after=len(canvas.steps) - 1))
        return canvas if np.array_equal(waiting.map("n"), after) else waiting

    def _with(self, recipe: Recipe, bakes: bool = False) -> "Canvas":
        """Completes a changed recipe with what it takes from outside itself, so that it stands alone."""
        check_step_count(len(recipe.steps))
        named = set(names_in(recipe.steps))
        recipe = replace(
            recipe, draft=False, files={name: data for name, data in recipe.files.items() if name in named}
        )
        result = self._evaluated(recipe)
        made = [kind for kind in COMPANIONS if kind in result.layers.maps and kind not in self.result.layers.maps]
        if not recipe.like and (copied := self._with_copied(recipe, made)) is not recipe:
            result = self._evaluated(recipe := copied)
        if "m" in made and not recipe.seed and self.source.m is None:
            result = self._evaluated(recipe := replace(recipe, seed=self._seed(result)))
        if self.auto_bake and not bakes and recipe.bake_after is not None and self._is_reshaped(result):
            result = self._evaluated(recipe := replace(recipe, bake_after=None))
        repaint = result.edit.maps.get("base")
        results = {} if repaint is None else {self.source.name: fingerprint(repaint)}
        if results != recipe.results:
            recipe = replace(recipe, results=results)
            result = replace(result, recipes=(*result.recipes[:-1], recipe))
        return replace(self, recipe=recipe, result=result)

    def _evaluated(self, recipe: Recipe) -> Evaluation:
        return evaluate(
            [*(self.inherited if recipe.inherit else ()), recipe], self.source, self.result.head, self.result
        )

    def _own(self) -> Recipe:
        """The recipe to change. A first one starts with the maps that are loaded."""
        if not self.is_blank:
            recipe, size = self.recipe, self.source.base.shape[1::-1]
            is_free = recipe.size not in ((), size) and not any(map(recipe.names_places, range(len(recipe.steps))))
            return replace(recipe, size=size) if is_free else recipe  # the next step is placed on this picture
        recipe = self._for_this_picture(self.recipe)
        return self._with_copied(recipe, MAP_KINDS) if not self.inherited else recipe

    def _for_this_picture(self, recipe: Recipe) -> Recipe:
        return replace(recipe, pictures={self.source.name: self.edit.picture}, size=self.source.base.shape[1::-1])

    def _with_copied(self, recipe: Recipe, kinds: Sequence[MapKind]) -> Recipe:
        """With a first step that holds those of these maps that the texture shows but no step holds."""
        source = self.source
        held = {kind for parsed in recipe.program for kind in getattr(parsed.step, "maps", ())}
        wanted = [kind for kind in kinds if kind not in held and self._shows_loaded(kind)]
        if not (maps := {kind: pixels for kind in wanted if (pixels := source.map(kind)) is not None}):
            return recipe
        bake, hand_set = self._loaded_bake if "n" in maps else (None, None)
        step, files = pixel_steps.maps_step(source.name, maps, hand_set, {} if held else source.scalars, source.mods)
        after = recipe.bake_after and recipe.bake_after + 1
        if bake and not np.array_equal(bake_normals(maps["n"], bake, self.map("base"), hand_set), maps["n"]):
            after = 0
        bake = recipe.bake or (None if bake == BakeSettings() else bake)
        return replace(
            recipe, steps=(step, *recipe.steps), files={**recipe.files, **files}, bake=bake, bake_after=after
        )

    def _shows_loaded(self, kind: MapKind) -> bool:
        """A picture counts only where a pack of ours repaints it, as the next export may take that away."""
        is_loaded = self.source.is_repaint if kind == "base" else self.source.map(kind) is not None
        return is_loaded and kind not in self.result.layers.maps

    @cached_property
    def _loaded_bake(self) -> tuple[BakeSettings, Mask]:
        return infer_bake(self.map("n"), self.map("base"))

    def _seed(self, result: Evaluation) -> Seed:
        scalars = ({"class": self.drawn_as} if self.drawn_as else {}) | result.material.scalars
        return Seed.of(Material(self.source.name, self.source.base, scalars=scalars), self.gloss)

    def _is_reshaped(self, result: Evaluation) -> bool:
        after, n = result.material, self.map("n")
        same = after.n is None or (np.array_equal(after.n, n) and np.array_equal(result.hand_set, self.hand_set))
        return not (same and np.array_equal(after.base[..., 3], self.map("base")[..., 3]))

    def _open_paint_step(self, target: str, name: str = "") -> ParsedStep | None:
        """The last step, if a stroke can join it. One that is baked cannot, while strokes wait for a bake."""
        last = self.recipe.program[-1] if self.steps else None
        is_baked = self.recipe.bake_after is None or self.recipe.bake_after >= len(self.steps)
        if last is None or (is_baked and not self.auto_bake and target in ("height", "alpha")):
            return None
        return (
            last if last.enabled and (last.fields.get("paint"), last.fields.get("name", "")) == (target, name) else None
        )

    def _without_scalars(self, names: list[str]) -> "Canvas":
        def without(scalars: Mapping[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in scalars.items() if name not in names}

        steps = [{"scalars": without(step["scalars"])} if step.keys() == {"scalars"} else step for step in self.steps]
        canvas = self.with_steps(
            step for step in steps if step.keys() != {"scalars"} or json_values.scalars(step["scalars"])
        )
        canvas = canvas._with(replace(canvas.recipe, scalars=without(canvas.recipe.scalars)))
        left = [name for name in names if canvas.edit.scalars.get(name) is not None]
        return canvas._added({"unset": left}) if left else canvas

    def _fitting(self, what: str, values: Any, shape: tuple[int, ...], dtype: type) -> Any:
        array = np.asarray(values)
        if array.shape != shape or array.dtype != dtype:
            message = f"{what} is {array.dtype} of shape {array.shape}. Make it {np.dtype(dtype)} of shape {shape}."
            raise VsrtxError(message, file=self.source.name, code="map-size")
        return array


def _outranking(own: Scalars, given: Scalars) -> Scalars:
    """Those of a recipe's own fields that would hide these."""
    kept = merged(own, given)
    return {name: value for name, value in own.items() if name in given or name not in kept}


def plain(step: Mapping[str, Any]) -> StepJson:
    """As its file will give it back."""
    try:
        return dict(json.loads(json.dumps(dict(step), allow_nan=False, default=lambda value: value.tolist())))
    except (AttributeError, TypeError, ValueError):
        json_values.wrong("the step", str(step), "of plain numbers, text, lists and dicts")
