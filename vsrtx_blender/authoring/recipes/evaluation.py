"""From recipes to maps. The workbench, thumbnails and builds all come through `evaluate`."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...contract.maps import COMPANIONS, MAP_KINDS, MapKind, flat_normals
from ...contract.material import Edit, Material, edited
from ...contract.scalars import EMITTER_COLOURS, Scalars, merged
from ...game.formats.png import Pixels, fingerprint
from ...problems import Problem, Severity, VsrtxError
from ..texels.bake import BakeSettings, bake_normals
from ..texels.bake_checks import infer_bake, stale_texels
from ..texels.layers import Layers
from ..texels.picture import Mask, picture_of
from ..texels.seed import Seed
from .adapted_steps import carried_recipe
from .pixel_files import names_in
from .recipe import Recipe
from .steps import ParsedStep

_CHECKPOINTS = 2  # before and after the last step, which is the one that a stroke or a slider changes


@dataclass(frozen=True)
class Remark:
    """On a step that did less than it says."""

    recipe: int  # its place among those that were evaluated
    step: int
    text: str
    severity: Severity = "warning"
    code: str = "recipe-step"


_Checkpoint = tuple[Layers, tuple[Remark, ...]]


@dataclass(frozen=True, eq=False)
class Evaluation:
    source: Material
    recipes: tuple[Recipe, ...]  # a family's, then those that inherit from it
    layers: Layers  # as the last step and the bake left them
    bake: BakeSettings
    remarks: tuple[Remark, ...] = ()
    head: "Evaluation | None" = None  # of the texture that it is `like`
    checkpoints: Mapping[Hashable, _Checkpoint] = field(default_factory=dict, repr=False)
    carried: Recipe | None = None  # the head's steps, where it runs those

    @cached_property
    def unchanged(self) -> dict[str, str]:
        """The maps and fields that were copied from a mod and are still as they came, each with that mod."""
        layers = self.layers
        held: dict[Any, Any] = {**layers.resolved_scalars, **layers.maps}
        return {
            name: mod
            for name, (mod, value) in layers.borrowed.items()
            if name not in layers.scalars and _same(held.get(name), value)
        }

    @cached_property
    def edit(self) -> Edit:
        """What differs from the source, or is the artist's own choice."""
        layers, source = self.layers, self.source
        maps = {
            kind: layers.maps[kind]
            for kind in MAP_KINDS
            if kind in layers.maps
            and not ((kind == "base" or kind in self.unchanged) and _same(layers.maps[kind], source.map(kind)))
        }
        copied = {name: layers.inherited[name] for name in self.unchanged if name not in MAP_KINDS}
        scalars = merged({k: value for k, value in copied.items() if source.scalars.get(k) != value}, layers.scalars)
        # Only a changed base sheds the rules that loaded before it.
        if layers.own_colours and "base" in maps and any(name in source.scalars for name in EMITTER_COLOURS):
            scalars["emissiveKelvin"] = None
        return Edit(source.name, fingerprint(source.base), maps, dict(sorted(scalars.items())))

    @cached_property
    def material(self) -> Material:
        return edited(self.source, self.edit)

    @cached_property
    def stale(self) -> bool:
        """Whether the normals are behind the height. The game reads only the normals."""
        layers, n = self.layers, self.material.n
        if n is None or ("n" in layers.maps and layers.is_baked):
            return False
        if "n" not in layers.maps or layers.is_baked is None:
            return bool(stale_texels(n, self.material.base).any())
        return not np.array_equal(bake_normals(n, self.bake, layers.read("base"), layers.hand_set), n)

    @cached_property
    def problems(self) -> list[Problem]:
        name, recipe = self.source.name, self.recipes[-1] if self.recipes else None
        found = [
            Problem(one.severity, one.code, self.recipes[one.recipe].file or name, self._said(one), name)
            for one in self.remarks
        ]
        for one in self.recipes:
            message = "has {}, which VSRTX does not read. Correct it, or begin a note's name with x-."
            keys = dict.fromkeys([*one.unknown, *(key for step in one.program for key in step.unknown)])
            found += [Problem("warning", "unknown-key", one.file or name, message.format(repr(key))) for key in keys]
        if recipe and recipe.pictures.get(name, self.edit.picture) not in self._pictures_in_use():
            message = f"{name} was repainted since this recipe was made. Check that it still fits, then Accept Repaints"
            found.append(Problem("warning", "repainted", recipe.file or name, f"{message} (--remember).", name))
        if (head := self.head) and not (head.recipes or head.source.scalars or head.source.has_maps):
            message = f"is like {head.source.name}, which has no recipe or maps. Give it one, or remove `like`."
            found.append(Problem("warning", "like-nothing", self.recipes[0].file or name, message, name))
        if self.head:
            found += [replace(one, texture=name) for one in self.head.problems if one.severity == "error"]
        return found

    @property
    def hand_set(self) -> Mask:
        return self.layers.hand_set

    def _said(self, remark: Remark) -> str:
        on = "" if self.recipes[remark.recipe].textures == (self.source.name,) else f", on {self.source.name},"
        return f"step {remark.step + 1}{on} {remark.text}"

    def _pictures_in_use(self) -> list[str]:
        copied = [fingerprint(self.layers.borrowed["base"][1])] if "base" in self.layers.borrowed else []
        return [self.edit.picture, *copied]


def evaluate(
    recipes: Sequence[Recipe], source: Material, head: Evaluation | None = None, earlier: Evaluation | None = None
) -> Evaluation:
    """Starts from the picture alone, so that whatever the recipes made before cannot change what they make now.

    `head` is the evaluation of the texture that the first recipe is `like`. With `earlier`, steps that are the same
    as in that evaluation are not run again.
    """
    if recipes and not source.found:
        problem = next(iter(source.problems), Problem("error", "missing-texture", source.name, "has no picture."))
        raise problem.as_error()
    earlier = earlier if earlier and earlier.source is source and earlier.head is head else None
    carried = None
    if head and recipes and recipes[0].adapt:
        carried = (earlier and earlier.carried) or carried_by(head, source)
    running, start = ([carried, *recipes], None) if carried else (recipes, head)
    final = _final_scalars(running, source, start)
    seed = next((recipe.seed for recipe in reversed(running) if recipe.seed), None)
    usual_seed = Seed.of(Material(source.name, source.base, scalars=final))

    def first_map(kind: MapKind, layers: Layers) -> Pixels:
        if kind == "m":
            return seed.surface(layers.read("base")) if seed else usual_seed.surface(source.base)
        return flat_normals(source.base) if kind == "n" else source.base

    inherited = {name: value for name, value in source.scalars.items() if name != "emissiveNits"}
    inherited |= {"class": final["class"]} if "class" in final else {}
    layers = Layers(picture_of(source.base), inherited, first_map)
    run = _Run(layers, (seed or usual_seed, final.get("class")), earlier.checkpoints if earlier else {})
    if start:
        run.bake = _start_like(start, layers, source, recipes[0])
    for place, recipe in enumerate(running, -1 if carried else 0):
        run.add(recipe, place, inherits=recipe is not running[0] or bool(start), is_last=place == len(recipes) - 1)
    remarks = tuple(one for one in run.remarks if one.recipe >= 0)  # a sibling need not have all of the head's parts
    return Evaluation(source, tuple(recipes), run.layers.fork(), run.bake, remarks, head, run.checkpoints, carried)


def carried_by(head: Evaluation, source: Material) -> Recipe:
    heads = [head]
    while above := heads[0].head:
        heads.insert(0, above)
    return carried_recipe([(one.recipes, one.layers.picture) for one in heads], head.bake, picture_of(source.base))


class _Run:
    def __init__(self, layers: Layers, start: Hashable, known: Mapping[Hashable, _Checkpoint]) -> None:
        self.layers = layers
        self.bake = BakeSettings()
        self.remarks: tuple[Remark, ...] = ()
        self.checkpoints: dict[Hashable, _Checkpoint] = {}
        self._key = hash(start)  # of all that has been done so far
        self._known = known

    def add(self, recipe: Recipe, place: int, inherits: bool, is_last: bool) -> None:
        self.bake, count = recipe.bake or self.bake, len(recipe.steps)
        bake_at = count if recipe.bake_after is None else min(recipe.bake_after, count)
        keys = self._keys(recipe, bake_at)
        done = next((at for at in range(count, 0, -1) if keys[at] in self._known), 0)
        if done:
            layers, self.remarks = self.checkpoints[keys[done]] = self._known[keys[done]]
            self.layers = layers.fork()
        else:
            if inherits and self.layers.is_baked is False:  # the family left them unbaked on purpose
                self.layers.is_baked = None
            self.layers.set_scalars({name: value for name, value in recipe.scalars.items() if value is not None})
        for at in range(done, count + 1):
            if is_last and at > count - _CHECKPOINTS:
                self.checkpoints[keys[at]] = self.layers.fork(), self.remarks
            # Inherited normals are finished: they stay until this recipe changes them or how they are baked.
            wanted = recipe.bake is not None or (at > 0 and (not inherits or self.layers.is_baked is False))
            if at == bake_at and wanted and "n" in self.layers.maps:
                n = bake_normals(self.layers.read("n"), self.bake, self.layers.read("base"), self.layers.hand_set)
                n.flags.writeable = False
                self.layers.put("n", n)
                self.layers.is_baked = True
            if at < count and recipe.program[at].enabled:
                self._step(recipe, place, at, recipe.program[at])
        self.layers.set_scalars(recipe.scalars)
        self._key = hash((keys[-1], self.bake, bake_at))

    def _keys(self, recipe: Recipe, bake_at: int) -> list[int]:
        """For the state before each step, and after the last."""
        keys = [hash((self._key, repr(recipe.scalars), recipe.finishes_text, recipe.size))]
        for at, text in enumerate(recipe.step_texts):
            files = tuple(map(recipe.files.get, names_in([recipe.steps[at]]))) if recipe.files else ()
            keys.append(hash((keys[-1], text, files, at == bake_at and (self.bake, recipe.bake))))
        return keys

    def _step(self, recipe: Recipe, place: int, at: int, parsed: ParsedStep) -> None:
        high, wide = self.layers.picture.shape
        try:
            if recipe.size not in ((), (wide, high)) and recipe.names_places(at):
                message = "was placed on a picture of {} x {}, which is now {} x {}. ".format(*recipe.size, wide, high)
                raise VsrtxError(message + "Redo it, then Accept Repaints (--remember).", code="resized")
            parsed.step.run(self.layers)
        except VsrtxError as error:
            self.remarks += (Remark(place, at, error.message, "error", error.code),)
        self.remarks += tuple(Remark(place, at, text) for text in self.layers.remarks)
        self.layers.remarks.clear()


def _final_scalars(recipes: Sequence[Recipe], source: Material, head: Evaluation | None) -> Scalars:
    final = merged(source.scalars, head.material.scalars) if head else source.scalars
    for recipe in recipes:
        chosen = {name: value for name, value in recipe.scalars.items() if value is not None}
        for scalars in (*(parsed.step.scalars for parsed in recipe.program if parsed.enabled), chosen):
            final = merged(final, scalars) if scalars else final
    return final


def _start_like(head: Evaluation, layers: Layers, source: Material, recipe: Recipe) -> BakeSettings:
    """Returns the settings that the head's normals were baked with."""
    theirs = head.material
    if theirs.base.shape != source.base.shape:
        sizes = "is {1} x {0}".format(*theirs.base.shape), "is {1} x {0}".format(*source.base.shape)
        message = f"is like {theirs.name}, which {sizes[0]}, but {source.name} {sizes[1]}. Name one of the same size."
        raise VsrtxError(message, file=recipe.file or source.name, code="like-size")
    for kind in COMPANIONS:
        if (pixels := theirs.map(kind)) is not None:
            layers.put(kind, pixels)
            copied = (
                head.layers.borrowed.get(kind, ("",))[0] if kind in head.layers.maps else head.source.mods.get(kind)
            )
            layers.borrowed |= {kind: (copied, None)} if copied else {}
    layers.set_scalars(theirs.scalars)
    if theirs.n is None or "n" in head.layers.maps:
        layers.hand_set, layers.is_baked = head.hand_set, None if head.stale else True
        return head.bake
    bake, layers.hand_set = infer_bake(theirs.n, theirs.base)
    layers.is_baked = None
    return bake


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return one is other or np.array_equal(one, other)
    return one is not None and not isinstance(one, np.ndarray) and not isinstance(other, np.ndarray) and one == other
