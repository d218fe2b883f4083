"""Whatever an artist does, its recipe gives the same bytes."""

import json

import numpy as np
import pytest

from tests.authoring.drawings import assert_same_edit, canvas_of, marked, material
from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.authoring.recipes.capture import capture
from vsrtx_blender.authoring.recipes.finishes import built_in, read_finishes
from vsrtx_blender.authoring.recipes.recipe import compile_recipe, parse_recipe, recipe_text
from vsrtx_blender.authoring.texels.bake import BakeSettings
from vsrtx_blender.authoring.texels.channels import CHANNELS

SCALARS = [
    {"emissiveKelvin": 3000},
    {"emissiveKelvin": None},
    {"emissiveColor": [1, 0.2, 0.1]},
    {"emissiveNits": 55.5},
    {"emissiveNits": None},
    {"class": "cutout"},
    {"class": None},
    {"roughness": 0.3},
    {"ior": 1.7, "solid": False},
]


def pick(rng, options):
    return options[rng.integers(len(options))]


def random_source(rng):
    shape = tuple(rng.integers(1, 9, 2))
    palette = rng.integers(0, 256, (5, 4), np.uint8)
    palette[:3, 3], palette[3, 3] = 255, 0
    maps = {kind: rng.integers(0, 256, (*shape, 4), np.uint8) for kind in "nm" if rng.random() < 0.3}
    scalars = pick(rng, [{}, {}, {"emissiveNits": 900, "emissiveKelvin": 1500}, {"class": "glass", "metalness": 1}])
    return material(palette[rng.integers(0, 5, shape)], scalars=scalars, **maps)


def random_change(rng, canvas):
    shape = canvas.hand_set.shape
    mask = rng.random(shape) < pick(rng, [0.2, 0.6, 1])
    channel, kind = pick(rng, list(CHANNELS)), pick(rng, ["base", "n", "m"])
    own = read_finishes({"Wet Stone": {"roughness": rng.random()}})
    noise = rng.integers(0, 256, (*shape, 4), np.uint8)
    changes = [
        lambda: canvas.apply({"finish": pick(rng, list(built_in()))}, mask),
        lambda: canvas.apply({"finish": "wet-stone"}, mask, finishes=own),
        lambda: canvas.apply({"finish": "flame", "kelvin": pick(rng, [1900, 4000])}, mask),
        lambda: canvas.apply({"height": [-1, 1], "by": pick(rng, ["inset", "luminance"]), "tidy": 1}, mask),
        lambda: canvas.apply({"normal": pick(rng, ["baked", [1, 0, 1]])}, mask),
        lambda: canvas.apply(pick(rng, [{"flatten": 0.1}, {"metal_gain": True}, {"albedo_floor": 0.3}])),
        lambda: canvas.with_channel(channel, np.where(mask, noise[..., 0], canvas.channel(channel))),
        lambda: canvas.with_map(kind, noise),
        lambda: canvas.with_scalars(pick(rng, SCALARS)),
        lambda: canvas.without(kind),
        lambda: canvas.baked(BakeSettings(pick(rng, ["bevel", "smooth"]), rng.random() * 3, wrap_x=False)),
    ]
    return pick(rng, changes)()


def through_text(canvas):
    return compile_recipe(parse_recipe(recipe_text(capture(canvas)).encode(), "wall.json"), canvas.source)


@pytest.mark.parametrize("seed", range(4))
def test_any_edited_state_compiles_to_the_same_edit(seed):
    rng = np.random.default_rng(seed)
    for _ in range(50):
        canvas = Canvas.open(random_source(rng), drawn_as=pick(rng, [None, "glass"]))
        for _ in range(rng.integers(9)):
            canvas = random_change(rng, canvas)
            canvas = Canvas.open(canvas.source, canvas.edit, canvas.notes(), drawn_as=canvas.drawn_as)
        assert_same_edit(through_text(canvas).edit, canvas.edit)


def test_a_recipe_reads_as_what_was_done():
    canvas = canvas_of("rrrg", "gggg", "rgrr").apply({"finish": "brick"})
    canvas = canvas.apply({"finish": "mortar", "height": -1}, marked("...#", "####", ".#.."))
    roughness = canvas.channel("roughness")
    roughness[2, 2:] = 51, 102
    written = json.loads(recipe_text(capture(canvas.with_channel("roughness", roughness).baked())))
    assert written["recipe"] == 1
    assert written["steps"] == [
        {"finish": "brick"},
        {"finish": "mortar", "height": -1, "where": {"colour": ["#808080"]}},
        {"paint": "roughness", "legend": {"a": 0.2, "b": 0.4}, "at": [2, 2], "rows": ["ab"]},
    ]


def test_hand_set_normals_and_settings_come_back_with_the_recipe():
    canvas = canvas_of("gggg", "gwwg").apply({"height": [0, 1]}).baked(BakeSettings("smooth", 2, wrap_y=False))
    canvas = canvas.with_normals(np.array([0.0, 0.0, 1.0]), marked("....", ".#.."))
    reopened = through_text(canvas)
    assert reopened.bake == canvas.bake
    assert np.array_equal(reopened.hand_set, marked("....", ".#.."))
    assert recipe_text(capture(reopened)) == recipe_text(capture(canvas))


def test_trying_values_in_turn_leaves_one_step():
    canvas = canvas_of("gw")
    for finish in ("stone", "wood", "gold"):
        canvas = canvas.apply({"finish": finish})
    assert capture(canvas).steps == ({"finish": "gold"},)
