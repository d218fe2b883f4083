"""Recipes on disk, to packs, through the command line."""

import json

import numpy as np
import pytest
from PIL import Image

from tests.authoring.drawings import assert_same_edit, drawn, marked, material
from tests.packs.packing import build, export
from vsrtx_blender.authoring.project.project import Project
from vsrtx_blender.authoring.project.recipe_index import file_name_for
from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.authoring.recipes.evaluation import evaluate
from vsrtx_blender.authoring.recipes.recipe import parse_recipe
from vsrtx_blender.cli import main
from vsrtx_blender.contract.library import Library
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.projects import accept_repaints, open_project
from vsrtx_blender.problems import VsrtxError

WALL = drawn("rrrg", "gggg", "rgrr")
REPAINTING = [
    {"finish": "iron"},
    {"flatten": 0.1},
    {"finish": "flame", "where": {"texels": [[0, 0]]}},
    {"finish": "flame", "kelvin": 4000, "where": {"colour": "#c82828", "rect": [0, 2, 4, 1]}},
]


@pytest.fixture
def recipes(tmp_path):
    (tmp_path / "recipes").mkdir()
    return tmp_path / "recipes"


def write(folder, name, texture, *steps, **fields):
    file = folder / f"{name}.json"
    file.write_text(json.dumps({"recipe": 1, "texture": texture, "steps": steps, **fields}))
    return file


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def built(mod, pack, texture):
    return Library(open_assets([mod.path, pack])).material(texture)


def codes(problems):
    return [problem.code for problem in problems]


def test_a_saved_recipe_builds_the_bytes_of_an_export(mod, recipes, tmp_path):
    texture = mod.texture("block/wall", WALL)
    canvas = Canvas.open(Library(mod.open()).material(texture)).apply({"finish": "brick", "height": [0, 1]})
    canvas = canvas.with_channel("roughness", np.arange(12, dtype=np.uint8).reshape(3, 4)).baked()
    canvas = canvas.apply({"finish": "flame"}, marked("#...", "....", "....")).apply({"flatten": 0.1})
    export(mod.open(), [(canvas.recipe, canvas.source)], tmp_path / "exported")
    Project(recipes).save(canvas.recipe)
    assert main(["build", str(recipes), "-a", str(mod.path), "-o", str(tmp_path / "built")]) == 0
    assert contents(tmp_path / "built/assets") == contents(tmp_path / "exported/assets") != {}


def test_a_recipe_over_its_own_maps_gives_the_same_edit():
    steps = [
        {"finish": "iron", "height": [0, 1], "where": {"tone": [0, 0.5]}},
        {"finish": "clear-glass", "where": {"texels": [[2, 0]]}},
        {"emission": 0.5, "where": {"texels": [[0, 0]]}},
        {"finish": "lamp", "where": {"texels": [[1, 0]]}},
    ]
    recipe = parse_recipe(json.dumps({"recipe": 1, "texture": "test:*", "steps": steps}).encode(), "r.json")
    first = evaluate([recipe], material(drawn("kwoo")))
    assert_same_edit(evaluate([recipe], first.material).edit, first.edit)


def test_a_build_over_its_own_repaint_gives_the_same_pack(mod, recipes, tmp_path):
    write(recipes, "wall", mod.texture("block/wall", WALL), *REPAINTING)
    pack, again = tmp_path / "pack", tmp_path / "again"
    build(recipes, mod.path, to=pack)
    first, files = built(mod, pack, "test:block/wall"), contents(pack)
    assert not np.array_equal(first.base, WALL)
    for destination in (pack, again):
        build(recipes, mod.path, pack, to=destination)
    assert contents(pack) == files
    second = built(mod, again, "test:block/wall")
    assert np.array_equal(second.base, first.base) and np.array_equal(second.m, first.m)
    assert second.scalars == first.scalars


def test_a_result_merged_into_its_mod_is_kept(mod, recipes, tmp_path):
    texture = mod.texture("block/wall", WALL)
    write(recipes, "wall", texture, *REPAINTING)
    accept_repaints(open_project(recipes, sources=[mod.path]))
    build(recipes, mod.path, to=tmp_path / "pack")
    first = built(mod, tmp_path / "pack", texture)
    mod.texture("block/wall", first.base, m=first.m)
    mod.rules({"block/wall": first.scalars})
    assert "already-built" in codes(build(recipes, mod.path, to=tmp_path / "again"))
    second = built(mod, tmp_path / "again", texture)
    assert np.array_equal(second.base, first.base) and np.array_equal(second.m, first.m)


def test_a_family_adapts_to_each_palette_and_yields_to_a_closer_recipe(mod, recipes, tmp_path):
    for name, rows in {"dark": "kggg", "light": "wwgw", "odd": "kggg"}.items():
        mod.texture(f"block/rock/{name}", drawn(rows))
    write(recipes, "rocks", "test:block/rock/*", {"roughness": 0.2}, {"roughness": 1, "where": {"tone": [0, 0.3]}})
    write(recipes, "odd", "test:block/rock/odd", {"roughness": 0.4})
    write(recipes, "draft", "test:block/rock/dark", {"roughness": 0}, draft=True)
    assert build(recipes, mod.path, to=tmp_path / "pack") == []
    found = [
        built(mod, tmp_path / "pack", f"test:block/rock/{name}").m[0, :, 0].tolist()
        for name in ("dark", "light", "odd")
    ]
    assert found == [[255, 51, 51, 51], [51, 51, 255, 51], [102] * 4]


def test_a_repaint_is_reported_until_it_is_remembered(mod, recipes, tmp_path):
    mod.texture("block/wall", WALL)
    file = recipes / "wall.json"
    file.write_text("// Mine.\n{recipe: 1, texture: 'test:block/wall', steps: [{finish: 'brick'},]}")
    for expected in ([], ["repainted"]):
        assert codes(build(recipes, mod.path, to=tmp_path / "pack")) == expected
        assert accept_repaints(open_project(recipes, sources=[mod.path])) == []
        assert build(recipes, mod.path, to=tmp_path / "pack") == []
        mod.texture("block/wall", WALL[::-1])
    assert file.read_text().startswith("// Mine.\n{recipe: 1,")


def test_bad_files_are_reported_and_the_rest_finish(mod, recipes, tmp_path):
    for name in ("good", "later", "corrupt", "tied", "idle"):
        write(recipes, name, mod.texture(f"block/{name}", WALL), {"finish": "stone"})
    pack = tmp_path / "pack"
    build(recipes, mod.path, to=pack)
    (recipes / "later.json").write_text("{recipe: 1,")
    mod.write("textures/block/corrupt.png", b"not a picture")
    write(recipes, "twin", "test:block/tied", {"finish": "wood"})
    write(recipes, "lost", "test:block/godo", {"finish": "wood"})
    write(recipes, "idle", "test:block/idle", {"finish": "wood", "where": {"colour": "#010203"}})
    write(recipes, "good", "test:block/good", {"roughness": 0.2})
    found = set(codes(build(recipes, mod.path, to=pack)))
    assert found == {"broken-json", "unreadable-png", "tied-recipes", "recipe-matches-nothing", "recipe-step"}
    assert built(mod, pack, "test:block/good").m[0, 0, 0] == 51
    assert built(mod, pack, "test:block/later").m is not None


def test_a_fault_in_a_family_is_said_once(mod, recipes, tmp_path):
    for name in "abc":
        mod.texture(f"block/{name}", WALL)
    write(recipes, "all", "test:block/*", {"finish": "stoen"})
    assert codes(build(recipes, mod.path, to=tmp_path / "pack")) == ["bad-recipe"]


def test_a_removed_recipe_takes_its_maps_with_it(mod, recipes, tmp_path):
    files = [write(recipes, name, mod.texture(f"block/{name}", WALL), {"finish": "stone"}) for name in "ab"]
    build(recipes, mod.path, to=tmp_path / "pack")
    files[0].unlink()
    build(recipes, mod.path, to=tmp_path / "pack")
    assert [path.name for path in (tmp_path / "pack").rglob("*.png")] == ["b_m.png"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"recipe": 3}, "Update VSRTX"),
        ({"texture": "block/wall"}, "with its domain"),
        ({"step": []}, "Did you mean steps"),
        ({"steps": [{"finish": "stoen"}]}, "step 1: there is no finish 'stoen'. Did you mean stone"),
        ({"steps": [{"roughness": 200}]}, "from 0 to 1"),
        ({"steps": [{"height": 1, "where": {"colour": "red"}}]}, "such as"),
        ({"steps": [{"paint": "height", "rows": ["ab"], "legend": {"a": 1}}]}, "'b', which is not in the legend"),
        ({"steps": [{"paint": "height", "rows": ["80 zz"]}]}, "hexadecimal"),
        ({"steps": [{"where": {"tone": [0, 1]}}]}, "sets nothing"),
        ({"bake": {"edge": "mirror"}}, "wrap, clamp"),
        ({"scalars": {"ior": 9}}, "from 1 to 3"),
    ],
)
def test_a_mistake_is_named(fields, message):
    data = json.dumps({"recipe": 1, "texture": "test:block/wall", **fields}).encode()
    with pytest.raises(VsrtxError, match=f"^wall.json: .*{message}"):
        evaluate([parse_recipe(data, "wall.json")], material(WALL))


def test_any_value_anywhere_works_or_is_refused():
    rng = np.random.default_rng(5)
    values = [
        None,
        True,
        -1,
        0,
        1,
        1e400,
        "",
        "#808080",
        "height",
        "stone",
        [],
        [0, 1],
        [[0, 1]],
        [0, 0, 1],
        ["80"],
        {},
    ]
    values += [[0, 0, 0, 0], {"a": None}, {"class": None}, [None]]
    keys = [
        "finish",
        "height",
        "colour",
        "normal",
        "nits",
        "kelvin",
        "levels",
        "by",
        "tidy",
        "scalars",
        "flatten",
        "paint",
        "at",
        "legend",
        "rows",
    ]
    tests = ["colour", "similar", "region", "rect", "texels", "rows", "tone", "hue", "not", "tolerance", "at"]

    def some(names):
        return {str(name): values[rng.integers(len(values))] for name in rng.choice(names, rng.integers(1, 3))}

    outcomes = set()
    for _ in range(1500):
        step = some(keys) if rng.random() < 0.5 else {"finish": "flame", "where": some(tests)}
        try:
            Canvas.open(material(WALL)).apply(step)
            outcomes.add("done")
        except VsrtxError:
            outcomes.add("refused")
    assert outcomes == {"done", "refused"}


def test_a_recipe_is_saved_inside_its_folder(tmp_path):
    assert [file_name_for(name) for name in ("mod:block/a", "mod:aux/con")] == [
        "mod/block/a.json",
        "mod/%61ux/%63on.json",
    ]
    assert (tmp_path / file_name_for("..:../../c:\\x")).resolve().is_relative_to(tmp_path)


def test_bake_turns_height_into_normals_in_place(tmp_path):
    file = tmp_path / "step_n.png"
    Image.fromarray(np.array([[(128, 128, 255, height) for height in (192, 192, 128)]], np.uint8)).save(file)
    assert main(["bake", str(file), "--edge", "clamp"]) == 0
    assert np.asarray(Image.open(file)).tolist() == [[[128, 128, 255, 192], [218, 128, 218, 192], [128, 128, 255, 128]]]
    assert main(["bake", str(file), "--strength", "-1"]) == 2


@pytest.mark.parametrize("name", ["art.png", "no_height_n.png"])
def test_bake_destroys_nothing_that_it_cannot_make_again(tmp_path, name):
    Image.fromarray(WALL[..., :3]).save(tmp_path / name)
    before = (tmp_path / name).read_bytes()
    assert main(["bake", str(tmp_path / name)]) == 1
    assert (tmp_path / name).read_bytes() == before
