"""A recipe: the steps that give a texture, or a family of them, its material."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ...contract.fallback import surface_map
from ...contract.maps import MapKind, flat_normals
from ...contract.material import Edit, Material
from ...contract.rules import pattern_matches
from ...contract.scalars import Scalars, merged
from ...game.formats.png import Pixels, fingerprint
from ...problems import Problem, VsrtxError
from .. import json_values
from ..texels.bake import BakeSettings, bake_normals
from ..texels.layers import Layers
from . import documents
from .canvas import Canvas
from .finishes import Finish, built_in, read_finishes, values_by_name
from .steps import Step, read_step

MAX_STEPS = 10_000

_SHORT_STEP = 500  # characters
_FIELDS = ("texture", "pictures", "results", "draft", "finishes", "steps", "bake", "scalars")
_UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f<>:"\\|?*%]|^\.|[. ]$')


@dataclass(frozen=True, eq=False)
class Recipe:
    textures: tuple[str, ...]  # names or patterns, each with its domain
    steps: tuple[dict[str, Any], ...] = ()
    bake: BakeSettings | None = field(default_factory=BakeSettings)
    scalars: Scalars = field(default_factory=dict)
    finishes: dict[str, dict[str, Any]] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)  # texture -> fingerprint of the picture it was made for
    results: dict[str, str] = field(default_factory=dict)  # texture -> fingerprint of the base it ships, if changed
    draft: bool = False
    file: str = ""
    shared_finishes: Mapping[str, Finish] = field(default_factory=built_in, repr=False)

    @property
    def is_family(self) -> bool:
        return any("*" in pattern for pattern in self.textures)

    def specificity(self, texture: str) -> int | None:
        """How closely it names a texture, counted as for a material rule. None if it does not cover it."""
        matching = [pattern for pattern in self.textures if pattern == texture or covers(pattern, texture)]
        return max((2 * len(pattern.replace("*", "")) + ("*" not in pattern) for pattern in matching), default=None)

    @cached_property
    def program(self) -> list[Step]:
        plain = self.shared_finishes is built_in() and not self.finishes
        finishes = None if plain else values_by_name(self.shared_finishes) | self.finishes
        program = []
        for number, step in enumerate(self.steps, 1):
            with json_values.within(f"step {number}", self.file):
                if finishes is None and len(text := json.dumps(step)) <= _SHORT_STEP:
                    program.append(_common_step(text))
                else:
                    program.append(read_step(step, finishes or values_by_name(built_in())))
        return program


@lru_cache(maxsize=256)
def _common_step(text: str) -> Step:
    """Across a pack, most steps are the same few."""
    return read_step(json.loads(text), values_by_name(built_in()))


def covers(pattern: str, texture: str) -> bool:
    (domains, _, paths), (domain, _, path) = pattern.partition(":"), texture.partition(":")
    return pattern_matches(domains, domain) and pattern_matches(paths, path)


def parse_recipe(data: bytes, file: str, finishes: Mapping[str, Finish] | None = None) -> Recipe:
    """The steps are left unread until they are needed."""
    with json_values.within(file=file):
        given = documents.parse(data, file, _FIELDS)
        steps = json_values.items("steps", given.get("steps", []))
        if len(steps) > MAX_STEPS:
            json_values.refuse(f"steps is past the limit of {MAX_STEPS}. Join some into a paint step.")
        return Recipe(
            tuple(map(_texture_name, json_values.one_or_more(given.get("texture")) or [None])),
            tuple(steps),
            _bake(given.get("bake", True)),
            json_values.scalars(given["scalars"]) if "scalars" in given else {},
            values_by_name(read_finishes(given.get("finishes", {}))),
            _fingerprints("pictures", given),
            _fingerprints("results", given),
            json_values.flag("draft", given.get("draft", False)),
            file,
            finishes or built_in(),
        )


def _bake(value: Any) -> BakeSettings | None:
    if isinstance(value, dict):
        return BakeSettings.from_json(value)
    return BakeSettings() if json_values.flag("bake", value) else None


def _texture_name(value: Any) -> str:
    domain, _, path = str(value).strip().lower().replace("\\", "/").partition(":")
    if not (isinstance(value, str) and domain and path):
        json_values.wrong("texture", value, 'a texture with its domain, such as "game:block/stone/rock/*"')
    return f"{domain}:{path.removeprefix('textures/').removesuffix('.png')}"


def _fingerprints(name: str, given: dict[str, Any]) -> dict[str, str]:
    return {
        _texture_name(key): str(value).lower() for key, value in json_values.mapping(name, given.get(name, {})).items()
    }


def recipe_text(recipe: Recipe) -> str:
    optional = {
        "draft": recipe.draft,
        "pictures": recipe.pictures,
        "results": recipe.results,
        "finishes": recipe.finishes,
    }
    fields: dict[str, Any] = {"texture": recipe.textures[0] if len(recipe.textures) == 1 else list(recipe.textures)}
    fields |= {name: value for name, value in optional.items() if value}
    fields["steps"] = list(recipe.steps)
    if recipe.bake != BakeSettings():
        fields["bake"] = recipe.bake.as_json() if recipe.bake else False
    if recipe.scalars:
        fields["scalars"] = recipe.scalars
    return documents.text(fields)


def recipe_path(folder: Path, texture: str) -> Path:
    """Where a texture's own recipe goes: always inside the folder, under a name that every system takes."""
    parts = [part or "%" for part in texture.replace(":", "/", 1).split("/")]
    parts[-1] += ".json"
    return folder.joinpath(*(_UNSAFE_IN_NAME.sub(lambda found: f"%{ord(found[0]):02x}", part) for part in parts))


def compile_recipe(recipe: Recipe, source: Material) -> Canvas:
    return compile_with_remarks(recipe, source)[0]


def compile_with_remarks(recipe: Recipe, source: Material) -> tuple[Canvas, list[Problem]]:
    """The remarks are on steps that did less than they say."""
    if not source.found:
        raise VsrtxError("has no picture to make maps for. Load its mod.", file=source.name, code="missing-texture")
    layers, remarks = run_steps(recipe, source)
    if recipe.bake and "n" in layers.maps:
        n = layers.write("n")
        np.copyto(n, bake_normals(n, recipe.bake, layers.read("base"), layers.hand_set))
    usual = built_in()
    own = {name: finish.values for name, finish in recipe.shared_finishes.items() if finish is not usual.get(name)}
    canvas = Canvas(
        source, layers.edit(), layers.hand_set, recipe.bake or BakeSettings(), recipe.steps, own | recipe.finishes
    )
    return canvas, [Problem("warning", "recipe-step", recipe.file, remark, source.name) for remark in remarks]


def run_steps(recipe: Recipe, source: Material) -> tuple[Layers, list[str]]:
    """Starts from the picture alone, so that whatever the recipe made earlier cannot change what it makes now."""
    chosen = {name: value for name, value in recipe.scalars.items() if value is not None}
    final = source.scalars
    for scalars in (*(step.scalars for step in recipe.program), chosen):
        final = merged(final, scalars) if scalars else final

    def seed(kind: MapKind, _: Layers) -> Pixels:
        if kind == "m":
            return surface_map(Material(source.name, source.base, scalars=final))
        return flat_normals(source.base) if kind == "n" else source.base

    inherited = {name: value for name, value in source.scalars.items() if name != "emissiveNits"}
    if "class" in final:
        inherited["class"] = final["class"]
    start = Edit(source.name, fingerprint(source.base), scalars=chosen)
    layers = Layers(replace(source, scalars=inherited), start, seed, np.zeros(source.base.shape[:2], np.bool_))
    remarks = []
    for number, step in enumerate(recipe.program, 1):
        step.run(layers)
        remarks += [f"step {number} {remark}" for remark in layers.remarks]
        layers.remarks.clear()
    if recipe.scalars:
        layers.set_scalars(recipe.scalars)
    return layers, remarks
