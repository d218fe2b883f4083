"""A .blend is a view of its project, and so is whatever is appended to it."""

import numpy as np
import pytest

from tests.mods import solid
from vsrtx_blender import api
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.packs.projects import init_project
from vsrtx_blender.shading.material import PICTURE_NODE

GREY, RED, BLUE = (90, 90, 90, 255), (200, 0, 0, 255), (0, 0, 200, 255)


def colour(obj):
    return tuple(np.round(np.array(obj.data.materials[0].node_tree.nodes[PICTURE_NODE].image.pixels[:4]) * 255))


def paint(assets, rgba):
    api.edit(assets, "test:textures/rock").set_map("base", solid(rgba))


def bring(blender, file, link=False):
    with blender.data.libraries.load(str(file), link=link) as (there, here):
        here.objects = there.objects
    return here.objects[0]


@pytest.fixture
def saved(blender, mod, tmp_path):
    """A file that shows a rock red, which its project has since made blue."""
    rock = mod.cube("rock", mod.texture("rock", solid(GREY)))
    init_project(tmp_path / "project", [mod.path], name="Rocks")
    api.load(assets := api.open_project(tmp_path / "project"), rock)
    paint(assets, RED)
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "red.blend"), copy=True)
    paint(assets, BLUE)
    return tmp_path / "red.blend"


@pytest.mark.parametrize("into", ["a copy", "another file", "a file that joins later"])
def test_an_appended_block_follows_the_project(blender, saved, tmp_path, into):
    if into != "a copy":
        blender.ops.wm.read_homefile(use_empty=True)
    if into == "another file":
        api.open_project(tmp_path / "project")
    rock = bring(blender, saved)
    assert colour(rock) == (RED if into == "a file that joins later" else BLUE)
    assets = api.open_project(tmp_path / "project")
    assert colour(rock) == BLUE
    paint(assets, GREY)
    assert colour(rock) == GREY


def test_a_linked_block_stays_as_its_file_has_it(blender, saved, tmp_path):
    rock = bring(blender, saved, link=True)
    paint(api.open_project(tmp_path / "project"), GREY)
    assert colour(rock) == RED


def test_a_block_whose_mod_the_project_lacks_stays_as_it_came(blender, saved, tmp_path):
    blender.ops.wm.read_homefile(use_empty=True)
    init_project(tmp_path / "other", [SAMPLE_MOD], name="Other")
    api.open_project(tmp_path / "other")
    assert colour(bring(blender, saved)) == RED
