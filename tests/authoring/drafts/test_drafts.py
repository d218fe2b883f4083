import json

import numpy as np
import pytest

from tests.authoring.drawings import drawn, material
from tests.packs.packing import build
from vsrtx_blender.authoring.drafts.drafting import draft_recipe, write_drafts
from vsrtx_blender.authoring.drafts.substances import family_of
from vsrtx_blender.authoring.project.project import Project
from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.cli import main
from vsrtx_blender.contract.library import Library
from vsrtx_blender.game.mods.assets import open_assets

STRIPES = drawn(*["kkkwwwww"] * 8)


@pytest.mark.parametrize(
    ("path", "finish"),
    [
        ("block/stone/rock/granite1", "stone"),
        ("block/wornsteelplate", "steel"),
        ("block/bluepaintedwornsteelplate", "paint"),
        ("block/metal/plate/odd", "iron"),
        ("block/plant/flower/marigold", "leaf"),
        ("item/medicine/marigold", ""),
        ("item/herb/goldenpoppy", ""),
        ("item/goldfish", ""),
        ("block/ironwood", "wood"),
        ("entity/cat/silver", ""),
        ("item/painting", ""),
    ],
)
def test_the_path_names_the_finish(path, finish):
    assert family_of(f"test:{path}").finish == finish


def test_noisy_metal_gets_one_finish_and_no_glitter():
    noise = drawn("kgw")[0][np.random.default_rng(0).integers(0, 3, (32, 32))]
    source = material(noise, "test:block/metal/plate")
    maps = Canvas.open(source, draft_recipe(source)).edit.maps
    assert "base" not in maps
    assert len(np.unique(maps["m"].reshape(-1, 4), axis=0)) == 1
    assert maps["m"][0, 0, 1] == 255
    n = Canvas.open(source, draft_recipe(source)).map("n")
    steeper_than_ten_degrees = np.hypot(n[..., 0] - 128.0, n[..., 1] - 128.0) > 22
    assert steeper_than_ten_degrees.mean() < 0.1


def test_drafts_follow_the_faces_labels(mod, tmp_path):
    mod.cube("window", mod.texture("block/window", drawn("go", "oo")), renderpass="Transparent")
    mod.cube("shiny", mod.texture("block/shiny", STRIPES), vertexFlags={"reflective": True})
    mod.cube("light", mod.texture("block/light", STRIPES), vertexFlags={"glowLevel": 64})
    mod.rules({"block/light": {"emissiveNits": 100}})
    write_drafts(mod.open(), project_in(tmp_path))
    project, library = project_in(tmp_path), Library(mod.open())
    window, shiny, light = (
        Canvas.open(library.material(name), project.recipes(name)[-1])
        for name in ("test:block/window", "test:block/shiny", "test:block/light")
    )
    assert window.channel("roughness").tolist() == [[217, 0], [0, 0]]
    assert (shiny.channel("roughness") == 128).all()
    assert (light.channel("emission") == 128).all()  # the square root of 64 / 255
    assert "n" in shiny.edit.maps and "n" not in light.edit.maps


def test_a_liquid_stays_smooth():
    source = material(STRIPES, "test:block/oil", scalars={"class": "liquid"})
    assert not Canvas.open(source, draft_recipe(source)).channel("roughness").any()


def test_only_textures_with_nothing_are_drafted(mod, tmp_path, capsys):
    for name in ("block/bare", "block/covered", "gui/button"):
        mod.texture(name, STRIPES)
    mod.texture("block/mapped", STRIPES, m=STRIPES)
    (tmp_path / "recipes").mkdir()
    (tmp_path / "recipes/mine.json").write_text("{recipe: 1, texture: 'test:block/cov*'}")
    for expected in (["test:block/bare"], []):
        assert main(["draft", "-a", str(mod.path), "-o", str(tmp_path / "recipes"), "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["drafted"] == expected
    assert project_in(tmp_path).recipes("test:block/bare")[-1].draft


def test_metal_gain_is_drafted_only_when_asked_for():
    source = material(drawn("gG"), "test:block/steel")
    assert "base" in Canvas.open(source, draft_recipe(source, metal_gain=True)).edit.maps
    assert "base" not in Canvas.open(source, draft_recipe(source)).edit.maps


def test_a_real_mod_drafts_to_a_pack_without_glitter_or_patches(corpus, tmp_path):
    assets = open_assets([corpus / "vintageengineering"])
    assert len(write_drafts(assets, project_in(tmp_path)).textures) > 100
    problems = build(tmp_path / "recipes", *assets.paths, to=tmp_path / "pack")
    # No one class suits this texture, which is drawn both as glass and as opaque.
    assert [problem.texture for problem in problems] == ["vinteng:block/lv_machinery/circuits"]


def project_in(tmp_path):
    (tmp_path / "recipes").mkdir(exist_ok=True)
    return Project(tmp_path / "recipes")
