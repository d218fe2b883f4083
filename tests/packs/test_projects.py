"""A project to its pack: inheritance, and what a build may replace or remove."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.mods import Mod
from tests.packs.packing import MATTE, change, codes, contents, export, material
from tests.projects import A, B, bricks, map_in, put, start
from vsrtx_blender.authoring.project.project import Project
from vsrtx_blender.cli import main
from vsrtx_blender.packs.projects import build_project, open_project
from vsrtx_blender.packs.writing import PackOptions
from vsrtx_blender.packs.writing.work import ProjectWork

RELEASE = Path(__file__).parents[1] / "released/0.1.0"
SUNKEN = {"roughness": 1, "height": -0.5, "where": {"tone": [0, 0.2]}}


@pytest.fixture
def project(mod, tmp_path):
    return start(mod, tmp_path / "project")


def build(project, **options):
    return build_project(open_project(project), None, PackOptions(keep_going=True, **options)).problems


def test_a_project_builds_from_inside_and_from_a_clone_and_names_no_whole_path(project, mod, tmp_path, monkeypatch):
    put(project, "all", "test:block/*", {"roughness": 0.2})
    (project / "deep").mkdir()
    monkeypatch.chdir(project / "deep")
    assert [main([command]) for command in ("build", "validate", "coverage", "list", "build")] == [0] * 5
    assert not any(str(tmp_path).encode() in data for data in contents(project).values())
    shutil.copytree(mod.path, tmp_path / "elsewhere/mod")
    clone = shutil.copytree(project, tmp_path / "elsewhere/clone", ignore=shutil.ignore_patterns("pack"))
    shutil.rmtree(mod.path)
    assert build(clone) == [] and contents(clone / "pack") == contents(project / "pack")
    monkeypatch.chdir(tmp_path)
    assert main(["build"]) == 2


def test_a_source_or_the_output_inside_the_project_is_never_read_as_recipes(tmp_path):
    project = start(Mod(tmp_path / "project/test"), tmp_path / "project")
    assert main(["draft", "-o", str(project)]) == 0
    assert (project / "recipes/test/block/a.json").exists()
    assert build(project) == build(project) == [] and map_in(project / "pack", "a_m") is not None


def test_a_member_runs_on_top_of_its_family_and_follows_it(project):
    put(project, "a", A, {"metalness": 1, "where": {"rect": [0, 0, 1, 1]}}, inherit=True)
    for roughness, grey in ((0.2, 51), (0.4, 102)):
        put(project, "all", [A, B], {"roughness": roughness}, SUNKEN, bake={"strength": 2})
        assert not [problem for problem in build(project) if problem.code != "dark-metal"]
        assert map_in(project / "pack", "a_m")[0, :2, :2].tolist() == [[grey, 255], [grey, 0]]
        assert np.array_equal(map_in(project / "pack", "a_n"), map_in(project / "pack", "b_n"))
    assert map_in(project / "pack", "a_n")[2, 0, :3].tolist() == [128, 38, 218]  # a step of one texel: 45 degrees


def test_like_takes_finished_maps_and_fields_but_never_colours(project, mod):
    dark = {"height": -0.5, "where": {"colour": "#646464"}}  # which b does not have
    put(project, "a", A, {"roughness": 0.2}, dark, {"flatten": 0.1}, scalars={"class": "cutout"}, bake={"strength": 2})
    put(project, "b", B, {"roughness": 1, "where": {"texels": [[0, 0]]}}, like=A)
    assert codes(build(project)) == ["changes-vanilla"]
    a, b = (material(name, mod.path, project / "pack") for name in (A, B))
    assert np.array_equal(a.n, b.n) and b.m[0, :2, 0].tolist() == [255, 51] and b.scalars == {"class": "cutout"}
    assert np.array_equal(b.base, bricks(120))
    put(project, "b", B, {"raise": 1, "where": {"rect": [0, 8, 16, 1]}}, like=A)
    build(project)
    assert map_in(project / "pack", "b_n")[[2, 3], 0, :3].tolist() == [[128, 38, 218], [128, 128, 255]]


def test_like_reports_another_mods_pixels_a_cycle_and_another_size(project, mod):
    mod.texture("block/a", m=MATTE)
    put(project, "b", B, like=A)
    assert codes(build(project)) == ["other-mods-pixels"]
    assert np.array_equal(map_in(project / "pack", "b_m"), MATTE)
    cycle = put(project, "a", A, like=B)
    assert codes(build(project)) == ["like-cycle"]
    cycle.unlink()
    mod.texture("block/a", bricks(200, 32))
    assert "like-size" in codes(build(project))
    assert np.array_equal(map_in(project / "pack", "b_m"), MATTE)


def test_a_hidden_step_does_nothing_and_one_that_matches_nothing_is_named(project):
    steps = {"roughness": 0.2}, {"roughness": 1, "enabled": False}, {"finish": "mortar", "where": {"colour": "#646464"}}
    put(project, "all", "test:block/*", *steps)
    for _ in range(2):  # the second time from the cache
        (problem,) = build(project)
        assert (problem.texture, problem.message[:31]) == (B, "step 3, on test:block/b, choose")
    assert np.unique(map_in(project / "pack", "b_m")[..., 0]).tolist() == [51]


@pytest.mark.parametrize("damage", ["", "{recipe: 2,", "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> theirs\n"])
def test_an_unreadable_recipe_keeps_its_maps_from_the_family_and_is_named_as_that(project, damage):
    put(project, "all", "test:block/*", {"roughness": 1})
    own = put(project, "special", A, {"roughness": 0.2})
    build(project)
    before = contents(project / "pack")
    own.write_text(damage)
    (problem,) = build(project)
    assert problem.file == str(own) and contents(project / "pack") == before


def test_a_missing_mod_keeps_its_maps_and_its_dependency(project, mod, tmp_path):
    other = Mod(tmp_path / "other", "other")
    other.texture("block/c", bricks(90))
    open_project(project).project.change_settings(sources=("../mod", "../other"))
    put(project, "all", "*:block/*", {"roughness": 1})
    assert build(project) == []
    before = contents(project / "pack")
    other.path.rename(tmp_path / "away")
    assert codes(build(project)) == ["bad-origin", "mod-not-loaded"] and contents(project / "pack") == before


def test_a_build_takes_back_only_its_own_and_keeps_what_has_no_recipe_left(project, mod, tmp_path):
    recipe, pack = put(project, "a", A, {"roughness": 1}, SUNKEN), project / "pack"
    build(project)
    export(mod.open(), [change(mod.open(), B, m=MATTE)], pack)
    put(project, "a", A, {"roughness": 1})
    assert codes(build(project)) == ["no-recipe"] and map_in(pack, "a_n") is None
    lost = map_in(pack, "a_m")
    recipe.unlink()
    (kept,) = [problem for problem in build(project) if problem.code == "kept"]
    assert map_in(pack, "a_m") is None and np.array_equal(Image.open(kept.file), lost)
    put(project, "b", B, {"roughness": 0}, draft=True)
    assert codes(build(project)) == ["other-work-stays"]
    put(project, "b", B, {"roughness": 0})
    assert codes(build(project)) == ["changed-outside"] and np.array_equal(map_in(pack, "b_m"), MATTE)
    assert codes(build(project, overwrite=True)) == ["kept"] and not map_in(pack, "b_m")[..., 0].any()


def test_the_projects_own_output_is_no_source_wherever_it_is(project, mod, tmp_path):
    put(project, "a", A, {"flatten": 0.1}, {"roughness": 1})
    put(project, "b", B, like=A)
    build(project)
    before = contents(project / "pack")
    copy = shutil.make_archive(str(tmp_path / "installed"), "zip", project / "pack")
    shutil.rmtree(project / "pack")
    assert main(["build", str(project), "-a", str(mod.path), "-a", copy]) == 0
    assert contents(project / "pack") == before


def test_a_mod_that_is_its_own_pack_builds_from_its_originals_also_in_a_clone(mod, tmp_path):
    mod.texture("block/a", m=MATTE)
    project = start(mod, tmp_path / "project", "-o", mod.path)
    before = contents(mod.path)
    recipe = put(project, "a", A, {"flatten": 0.1}, {"roughness": 0.2})
    assert codes(build(project)) == ["changed-outside"]
    assert "error" not in {problem.severity for problem in build(project, overwrite=True)}
    first = material(A, mod.path).base
    shutil.rmtree(tmp_path / "cache")
    put(project, "a", A, {"flatten": 0.1}, {"roughness": 0.4})
    assert build(project) == []
    assert np.array_equal(material(A, mod.path).base, first) and not np.array_equal(first, bricks(200))
    recipe.unlink()
    build(project)
    assert {name: data for name, data in contents(mod.path).items() if name != "vsrtx-pack.json"} == before


def test_a_resized_picture_stops_only_steps_that_count_on_places(project, mod):
    put(project, "a", A, {"roughness": 1, "where": {"rect": [0, 0, 4, 4]}}, size=[16, 16])
    put(project, "b", B, {"roughness": 1}, size=[16, 16])
    build(project)
    for name in "ab":
        mod.texture(f"block/{name}", bricks(99, 32))
    assert [(problem.code, problem.texture) for problem in build(project)] == [("resized", A)]
    assert map_in(project / "pack", "b_m").shape == (32, 32, 4)


def test_a_rebuild_makes_only_what_changed_and_repeats_its_warnings(project, mod, monkeypatch):
    made, evaluate = [], ProjectWork.evaluate
    monkeypatch.setattr(
        ProjectWork, "evaluate", lambda self, name, sources: made.append(name) or evaluate(self, name, sources)
    )

    def rebuilt():
        time.sleep(0.06)  # a file younger than the clock's tick is not trusted
        made.clear()
        assert codes(build(project)) == ["part-metal"]
        return made

    put(project, "a", A, {"metalness": 0.4})
    put(project, "b", B, {"roughness": 1})
    assert rebuilt() == [A, B]
    rebuilt()
    assert rebuilt() == []
    put(project, "b", B, like=A)
    assert rebuilt() == [B]
    rebuilt()
    mod.texture("block/a", bricks(201))
    assert rebuilt() == [A, B]
    (project / "pack/assets/test/materials/textures/block/b_m.png").unlink()
    assert rebuilt() == [B]


def test_init_takes_in_a_packs_maps_and_rules_byte_for_byte(tmp_path):
    mod = shutil.copytree(RELEASE / "mod", tmp_path / "mod")  # a project's sources must be on its own drive
    flags = ["-a", mod, "-a", RELEASE / "pack", "--from", RELEASE / "pack"]
    assert main(["init", str(tmp_path / "project"), *map(str, flags)]) == 0
    assert codes(build(tmp_path / "project")) == ["changes-vanilla"]
    assert json.loads((tmp_path / "project/pack/modinfo.json").read_text())["modid"] == "released"
    for texture in ("block/brick", "block/planks", "block/light/torch", "block/glass/clear"):
        new, old = (
            material(f"sample:{texture}", RELEASE / "mod", home / "pack") for home in (tmp_path / "project", RELEASE)
        )
        assert new.scalars == old.scalars
        assert all(np.array_equal(new.map(kind), old.map(kind)) for kind in ("base", "n", "m"))


def test_a_format_1_pack_gives_way_to_recipes_but_never_to_drafts(tmp_path):
    release = shutil.copytree(RELEASE, tmp_path / "release")
    before = contents(release / "pack")
    put(tmp_path / "recipes", "brick", "sample:block/brick", {"roughness": 0.5})
    put(tmp_path / "recipes", "planks", "sample:block/planks", {"roughness": 0.5}, draft=True)
    problems = build_project(
        open_project(tmp_path / "recipes", sources=[release / "mod"], output=release / "pack")
    ).problems
    assert {(problem.code, problem.texture.rpartition("/")[2]) for problem in problems} == {
        ("kept", "brick"),
        ("other-work-stays", "planks"),
        ("no-recipe", "torch"),
        ("no-recipe", "clear"),
    }
    after, kept = contents(release / "pack"), contents(tmp_path / "recipes/.vsrtx/kept").values()
    for name in filter(lambda name: name.endswith(".png"), before):
        assert before[name] in kept if "brick" in name else after[name] == before[name]


def test_watching_builds_after_each_change(project, mod):
    put(project, "a", A, {"roughness": 1})
    command = [sys.executable, "-m", "vsrtx_blender", "build", str(project), "--watch"]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stderr=subprocess.PIPE, text=True) as watcher:
        try:
            assert any(line.startswith("Watching") for line in watcher.stderr)
            for act, done in (
                (lambda: put(project, "a", A, {"roughness": 0}), lambda m: not m[..., 0].any()),
                (lambda: mod.texture("block/a", bricks(99, 32)), lambda m: len(m) == 32),
            ):
                act()
                assert any(
                    line.startswith("Built") and done(map_in(project / "pack", "a_m")) for line in watcher.stderr
                )
        finally:
            watcher.kill()


def test_a_map_that_was_compressed_anew_is_still_ours_and_is_not_rewritten(project):
    put(project, "a", A, {"roughness": 1})
    build(project)
    Image.fromarray(map_in(project / "pack", "a_m")).save(next((project / "pack").rglob("a_m.png")), compress_level=0)
    before = contents(project / "pack")
    assert build(project) == [] and contents(project / "pack") == before
    put(project, "a", A, {"roughness": 0})
    assert build(project) == []


@pytest.mark.parametrize("part", ["members", "members/a.json"])
def test_a_part_of_a_project_is_built_on_its_family_and_leaves_the_rest(project, mod, part):
    put(project, "all", "test:block/*", SUNKEN)
    build(project)
    before = contents(project / "pack")
    put(project, "members/a", A, {"roughness": 0.2}, inherit=True)
    put(project, "b", B, {"roughness": 0})
    assert main(["build", str(project / part), "-a", str(mod.path), "-o", str(project / "pack")]) == 0
    after = contents(project / "pack")
    assert {Path(name).name for name in before if before[name] != after.get(name)} == {"a_m.png", "vsrtx-pack.json"}


def test_a_member_in_no_project_is_not_built_without_its_family(project, mod, tmp_path):
    file = put(tmp_path / "loose", "a", A, {"roughness": 0.2}, inherit=True)
    assert main(["build", str(file), "-a", str(mod.path), "-o", str(tmp_path / "out")]) == 1


def test_a_project_started_in_a_mod_is_for_that_mod(project, mod, monkeypatch):
    monkeypatch.chdir(mod.path)
    assert main(["init"]) == 0 and open_project(mod.path).project.settings.sources == (".",)


def test_windows_paths_may_be_pasted_with_single_backslashes(project):
    text = r'{name: "Caf\u00e9 \"A\"", sources: ["..\textures", "..\\b"], output: ".\pack"}'
    (project / "vsrtx-project.json").write_text(text)
    settings = Project(project).settings
    assert (settings.name, settings.sources, settings.output) == ('Café "A"', ("../textures", "../b"), "./pack")


def test_a_members_roughness_does_not_bake_what_its_family_left_unbaked(project):
    put(project, "all", "test:block/*", SUNKEN, bake=False)
    put(project, "a", A, {"roughness": 0.2}, inherit=True)
    build(project)
    assert np.array_equal(map_in(project / "pack", "a_n"), map_in(project / "pack", "b_n"))


def test_a_drafts_clipping_is_reported_once(project, mod):
    pixels = np.full((16, 16, 4), (60, 60, 60, 255), np.uint8)
    pixels[0, :2, :3] = 100  # under 1%, so the gain goes past them
    mod.texture("block/plate", pixels)
    put(project, "plate", "test:block/plate", {"finish": "iron"}, {"metal_gain": True}, draft=True)
    [notice] = build(project)
    assert notice.code == "clipped" and "clips 2 " in notice.message
    assert not build(project)


def test_a_follower_of_a_texture_that_has_nothing_says_so(project):
    put(project, "b", B, like=A)
    assert "like-nothing" in codes(build(project))
    put(project, "a", A, {"roughness": 0.2})
    assert not build(project)


@pytest.mark.skipif(os.name == "nt", reason="makes files that Windows cannot")
def test_a_build_writes_no_name_that_windows_cannot_hold(project, mod):
    for number, (name, step) in enumerate([("con", {"alpha": 0.5}), ("aux/x", SUNKEN), ("nul", SUNKEN)]):
        put(project, str(number), mod.texture(f"block/{name}", bricks(9)), step)
    problems = build_project(open_project(project)).problems
    assert {one.texture for one in problems if one.code == "bad-name"} == {"test:block/con", "test:block/aux/x"}
    assert map_in(project / "pack", "nul_m") is not None


@pytest.mark.parametrize(("output", "name"), [("./pack", "Renamed"), ("../pack", "Mine")])
def test_a_project_with_a_new_id_still_knows_its_own_maps(project, output, name):
    Project(project).change_settings(output=output)
    put(project, "a", A, {"roughness": 0.2})
    put(project, "b", B, {"roughness": 0.2})
    assert build_project(open_project(project)).problems == []
    Project(project).change_settings(modid="renamed", name=name)
    put(project, "a", A, {"roughness": 0.4})
    (project / "b.json").unlink()
    assert codes(build_project(open_project(project)).problems) == ["kept"]
    assert map_in(project / output, "a_m")[0, 0, 0] == 102 and map_in(project / output, "b_m") is None


@pytest.mark.parametrize("names_it", [False, True])
def test_another_project_is_not_taken_for_a_renamed_one(project, tmp_path, names_it):
    put(project, "a", A, {"roughness": 0.2})
    build_project(open_project(project))
    other = shutil.copytree(project, tmp_path / "other", ignore=shutil.ignore_patterns("pack"))
    Project(other).change_settings(modid="other", name="Other", output="../project/pack" if names_it else "./pack")
    put(other, "a", A, {"roughness": 0.4})
    assert "changed-outside" in codes(build_project(open_project(other), project / "pack").problems)
