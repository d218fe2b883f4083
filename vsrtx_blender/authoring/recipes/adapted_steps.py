"""One texture's steps, fitted to a picture of another layout: what `like` gives with `adapt`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..texels.adapting import adapted_where
from ..texels.bake import BakeSettings
from ..texels.picture import Picture
from ..texels.selection import HOLES, read_where
from .recipe import Recipe
from .steps import ParsedStep, StepJson

_BY_PLACE = ('"rect"', '"texels"', '"rows"')
_SAME_SHARE = 1.5  # how many times more or fewer texels a selection may find, and still be the same thing


def carried_recipe(heads: Sequence[tuple[Sequence[Recipe], Picture]], bake: BakeSettings, picture: Picture) -> Recipe:
    """`heads` are in the order that their steps run, each with the picture that they were made on."""
    recipes = [recipe for own, _ in heads for recipe in own]
    return Recipe(
        (),
        tuple(step for own, theirs in heads for recipe in own for step in _steps(recipe, theirs, picture)),
        replace(bake, islands=()),
        seed=next((recipe.seed for recipe in reversed(recipes) if recipe.seed), None),
        finishes={name: values for recipe in recipes for name, values in recipe.finishes.items()},
        shared_finishes=recipes[-1].shared_finishes if recipes else {},
    )


def stays_behind(parsed: ParsedStep) -> bool:
    """Strokes, whole maps and what was chosen by its place mean nothing in another picture."""
    where = json.dumps(parsed.fields.get("where")).lower()
    return bool(parsed.fields.keys() & {"paint", "maps"}) or any(word in where for word in _BY_PLACE)


def _steps(recipe: Recipe, theirs: Picture, picture: Picture) -> Iterator[StepJson]:
    for parsed in recipe.program:
        step = {k: value for k, value in parsed.fields.items() if k != "colour" or parsed.fields.get("where") == HOLES}
        if parsed.enabled and not stays_behind(parsed) and step.keys() - {"where", "name", "enabled"}:
            if "where" in step:
                step["where"] = picture.derived(_fitted, json.dumps(step["where"]), theirs)
            yield step
    if chosen := {name: value for name, value in recipe.scalars.items() if value is not None}:
        yield {"scalars": chosen}
    if cleared := [name for name in recipe.scalars if name not in chosen]:
        yield {"unset": cleared}


def _fitted(picture: Picture, text: str, theirs: Picture) -> object:
    """Alternates often share a palette, and then the colours themselves say it best."""
    where = json.loads(text)
    there, here = (float(read_where(where)(one).mean()) for one in (theirs, picture))
    fits = there / _SAME_SHARE <= here <= there * _SAME_SHARE and '"region"' not in text.lower()
    return where if fits else adapted_where(theirs.pixels, where, [picture.pixels])
