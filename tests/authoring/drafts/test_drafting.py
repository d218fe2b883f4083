import json
from dataclasses import replace

import numpy as np
import pytest

from tests.authoring.walls import DARK, GREY, PALE, RED, courses, picture, wall
from vsrtx_blender.authoring.drafts.drafter import Drafter
from vsrtx_blender.authoring.drafts.drafting import write_drafts
from vsrtx_blender.authoring.project.project import Project
from vsrtx_blender.authoring.recipes.recipe import Recipe
from vsrtx_blender.cli import main
from vsrtx_blender.contract.library import Library
from vsrtx_blender.long_work import finished

FLAT = np.full((32, 32, 4), (128, 128, 255, 128), np.uint8)
SHINY = np.full((32, 32, 4), (51, 0, 0, 255), np.uint8)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "recipes").mkdir()
    return Project(tmp_path / "recipes")


def recipe(project, path):
    return project.recipes(f"test:block/{path}")[-1]


def made(mod, project, path):
    library = Library(mod.open())
    return project.evaluate(f"test:block/{path}", lambda texture, _: library.material(texture)).material


def author(project, path, *steps, **fields):
    project.save(Recipe((f"test:block/{path}",), steps, **fields))


def test_only_textures_with_nothing_are_drafted(mod, project, capsys):
    for name in ("block/bare", "block/covered", "gui/button"):
        mod.texture(name, wall())
    mod.texture("block/mapped", wall(), m=SHINY)
    (project.folder / "mine.json").write_text("{recipe: 1, texture: 'test:block/cov*'}")
    for expected in (["test:block/bare"], []):
        assert main(["draft", "-a", str(mod.path), "-o", str(project.folder), "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["drafted"] == expected
    project.refresh()
    (file,) = project.index.chain("test:block/bare")
    assert file.draft and file.certainty == project.recipe(file).drafted.certainty > 0


def test_a_family_follows_one_draft(mod, project):
    for seed, brick in enumerate((RED, GREY, PALE)):
        mod.texture(f"block/brick{seed}", wall(brick, DARK, seed=seed))
    write_drafts(mod.open(), project)
    assert [recipe(project, f"brick{seed}").like for seed in range(3)] == ["test:block/brick2"] * 2 + [""]
    assert not recipe(project, "brick0").steps


@pytest.mark.parametrize("by_maps", [True, False])
def test_a_sibling_of_authored_work_is_like_it_unless_it_is_of_another_stuff(mod, project, by_maps):
    mod.texture("block/brick1", wall(RED, DARK), **({"n": FLAT, "m": SHINY} if by_maps else {}))
    mod.texture("block/brick2", wall(GREY, DARK, seed=1))
    mod.texture("block/gold", wall((240, 200, 80), DARK, seed=2))
    if not by_maps:
        author(project, "brick1", {"roughness": 0.2, "height": 0})
    write_drafts(mod.open(), project)
    assert recipe(project, "brick2").like == recipe(project, "gold").like == "test:block/brick1"
    np.testing.assert_array_equal(made(mod, project, "brick2").m, SHINY)
    np.testing.assert_array_equal(made(mod, project, "gold").n, FLAT)
    assert made(mod, project, "gold").m[..., 1].all()


def test_a_lamp_that_is_off_does_not_take_its_siblings_light(mod, project):
    mod.texture("block/lamp-on", wall(PALE, DARK))
    mod.texture("block/lamp-off", wall(GREY, DARK))
    author(project, "lamp-on", {"finish": "lamp"})
    write_drafts(mod.open(), project)
    off = made(mod, project, "lamp-off")
    assert not off.m[..., 2].any() and "emissiveNits" not in off.scalars


def test_drafts_take_finish_and_depth_from_the_nearest_accepted_work(mod, project):
    for seed, path in enumerate(("stone/rock/slate", "stone/rock/shale", "wood/planks/oak")):
        mod.texture(f"block/{path}", picture(GREY, grain=30, seed=seed))
    write_drafts(mod.open(), project)
    rock, wood = made(mod, project, "stone/rock/shale"), made(mod, project, "wood/planks/oak")
    steps = {"finish": "wet", "height": [-0.04, 0.04]}
    author(project, "stone/rock/slate", steps, finishes={"wet": {"roughness": 0.2}})
    assert write_drafts(mod.open(), project, redo=True).textures == ["test:block/stone/rock/shale"]
    learnt = made(mod, project, "stone/rock/shale")
    assert recipe(project, "stone/rock/shale").steps[0] == {"finish": "wet"}
    assert (learnt.m[..., 0] == 51).all() and learnt.n[..., 0].std() < 0.6 * rock.n[..., 0].std()
    np.testing.assert_array_equal(made(mod, project, "wood/planks/oak").m, wood.m)


def test_redoing_spares_edited_picked_and_accepted_drafts_and_what_they_follow(mod, project):
    names = ("edited", "picked", "accepted", "untouched", "example", "head")
    for place, name in enumerate(names):
        mod.texture(f"block/stone/brick/{name}", wall(PALE, DARK, courses(shift=place), seed=place))
    mod.texture("block/stone/brick/follower", wall(GREY, DARK, courses(shift=5)))
    write_drafts(mod.open(), project)
    file = project.folder / "test/block/stone/brick/edited.json"
    file.write_text(file.read_text().replace('"brick"', '"stone"'))
    project.save(Drafter(mod.open()).candidates("test:block/stone/brick/picked")[1])
    for name in ("accepted", "follower"):
        project.save(replace(recipe(project, f"stone/brick/{name}"), draft=False))
    author(project, "stone/brick/example", {"finish": "glaze"})
    assert recipe(project, "stone/brick/follower").like == "test:block/stone/brick/head"
    before = {file: file.read_bytes() for file in project.folder.rglob("*.json")}
    assert not write_drafts(mod.open(), project).textures
    assert main(["draft", "--redo", "-a", str(mod.path), "-o", str(project.folder)]) == 0
    assert [file.stem for file, data in before.items() if file.read_bytes() != data] == ["untouched"]
    assert not write_drafts(mod.open(), project, redo=True).textures


def test_no_candidate_follows_its_own_follower(mod, project):
    for name in ("a", "b"):
        mod.texture(f"block/{name}", wall(), n=FLAT)
    write_drafts(mod.open(), project, over_maps=True)
    project.save(replace(recipe(project, "b"), draft=False))
    drafter = Drafter(mod.open(), project)
    finished(drafter.study())
    assert recipe(project, "b").like and not any(one.like for one in drafter.candidates("test:block/a"))


def test_a_real_mod_drafts_the_same_twice_to_a_pack_without_glitter_or_patches(corpus, tmp_path, capsys):
    source = ["-a", str(corpus / "vintageengineering")]
    for folder in ("one", "two"):
        assert main(["draft", *source, "-o", str(tmp_path / folder)]) == 0
    one, two = ([file.read_bytes() for file in sorted((tmp_path / name).rglob("*.json"))] for name in ("one", "two"))
    assert len(one) > 100 and one == two
    capsys.readouterr()
    main(["build", str(tmp_path / "one"), *source, "-o", str(tmp_path / "pack"), "--json"])
    # No one class suits this texture, which is drawn both as glass and as opaque.
    problems = json.loads(capsys.readouterr().out)["problems"]
    assert [problem["file"].rpartition("/")[2] for problem in problems if "circuits" not in str(problem)] == []
