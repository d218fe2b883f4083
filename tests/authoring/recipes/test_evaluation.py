"""Whatever the tools do, the recipe's file gives the same result from scratch."""

import random
from dataclasses import replace

import numpy as np
import pytest

from tests.authoring.drawings import INKS, assert_same_edit, canvas_of, marked, material
from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.authoring.recipes.evaluation import evaluate
from vsrtx_blender.authoring.recipes.recipe import parse_recipe, recipe_text
from vsrtx_blender.authoring.recipes.step_names import step_name
from vsrtx_blender.authoring.texels.bake import BakeSettings
from vsrtx_blender.authoring.texels.channels import CHANNELS
from vsrtx_blender.authoring.texels.combining import combined
from vsrtx_blender.authoring.texels.selection import select
from vsrtx_blender.game.shapes.model import Gloss


@pytest.mark.parametrize("seed", range(30))
def test_any_run_of_tools_is_what_its_file_evaluates_to(seed):
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    shape = rng.choice([(5, 7), (3, 70)])
    base = np.array(list(INKS.values()), np.uint8)[numbers.integers(0, len(INKS), shape)]
    loaded = {kind: numbers.integers(100, 156, (*shape, 4), np.uint8) for kind in rng.sample("nm", rng.randrange(3))}
    source = material(base, **loaded, scalars=rng.choice([{}, {"emissiveNits": 50}]), mods=dict.fromkeys("nm", "other"))
    canvas = Canvas.open(source, gloss=rng.choice(list(Gloss)), drawn_as=rng.choice([None, "glass"]))
    for _ in range(14):
        canvas = before = replace(canvas, auto_bake=rng.random() < 0.5)
        mask, name = numbers.random(shape) < 0.4, rng.choice(list(CHANNELS))
        grey = numbers.integers(0, rng.choice([3, 256]), shape, np.uint8)
        match rng.randrange(9):
            case 0:
                canvas = canvas.retried(
                    {"finish": rng.choice(["iron", "flame", "clear-glass"]), "where": {"tone": [0, 0.6]}}
                )
            case 1:
                canvas = canvas.painted(name, grey, mask)
                assert np.array_equal(canvas.channel(name), np.where(mask, grey, before.channel(name)))
            case 2:
                canvas = canvas.painted_finish({"finish": rng.choice(["gold", "leaf"])}, mask)
            case 3:
                canvas = canvas.with_channel(name, grey)
                assert np.array_equal(canvas.channel(name), grey)
                assert canvas.auto_bake or np.array_equal(canvas.map("n")[..., :3], before.map("n")[..., :3])
            case 4:
                kind, pixels = rng.choice(["base", "n", "m"]), numbers.integers(0, 256, (*shape, 4), np.uint8)
                canvas = replace(canvas, auto_bake=False).with_map(kind, pixels)
                assert np.array_equal(canvas.map(kind), pixels)
            case 5:
                canvas = canvas.with_scalars({"ior": (ior := rng.choice([None, 1.2, 2]))})
                assert canvas.material.scalars.get("ior") == ior
            case 6:
                canvas = canvas.baked(BakeSettings(strength=rng.choice([1, 2])))
                assert not canvas.stale
            case 7:
                canvas = canvas.apply({"raise": 0.25}, mask).with_normals(np.array([0, 0.6, 0.8]), ~mask)
            case 8:
                canvas = canvas.with_steps(rng.sample(canvas.steps, max(len(canvas.steps) - 1, 0)))
        again = evaluate([parse_recipe(recipe_text(canvas.recipe), "", files=canvas.recipe.files)], source)
        assert_same_edit(again.edit, canvas.edit)
        assert again.stale == canvas.stale and all(step_name(step.parsed.fields) for step in canvas.all_steps())


def test_strokes_gather_in_one_step_that_reads_as_a_picture():
    canvas = canvas_of("ggg", "ggg")
    for mask, grey in ((marked("##.", "..."), 51), (marked(".#.", "..#"), 255)):
        canvas = canvas.painted("roughness", np.full((2, 3), grey, np.uint8), mask)
    assert canvas.steps == ({"paint": "roughness", "legend": {"a": 0.2, "b": 1}, "at": [0, 0], "rows": ["ab.", "..b"]},)


def test_a_selection_built_by_clicks_says_the_texels_that_were_clicked():
    rng, picture = random.Random(3), canvas_of("kgrw", "wrgk", "bb.o").source.base
    clicks = [
        {"colour": "#1e1e1e"},
        {"colour": "#808080"},
        {"similar": "#dcdcdc", "tolerance": 0.3},
        {"region": [0, 2]},
    ]
    clicks += [{"not": {"opacity": [0, 0]}}, [{"rect": [1, 0, 2, 2]}, {"texels": [[3, 2]]}]]
    for _ in range(200):
        where, mask = None, np.zeros((3, 4), bool)
        for _ in range(5):
            click, how = rng.choice(clicks), rng.choice(["SET", "ADD", "ADD", "SUBTRACT"])
            where, hit = combined(where, click, how), select(picture, click)
            mask = {"SET": hit, "ADD": mask | hit, "SUBTRACT": mask & ~hit}[how]
            assert np.array_equal(select(picture, where), mask) if where else not mask.any()
