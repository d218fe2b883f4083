"""Two artists' changes to one recipe, brought together by real git."""

import shutil
import subprocess

import numpy as np
import pytest

from tests.projects import A, put, start
from vsrtx_blender import api
from vsrtx_blender.scene.conflicts import conflicts

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

STEPS = [{"roughness": 0.2}, {"height": 0}, {"metalness": 0}, {"emission": 0}]


def git(folder, *words):
    options = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "core.editor=true"]
    return subprocess.run(["git", *options, *map(str, words)], cwd=folder, capture_output=True).returncode


def commit(folder):
    assert git(folder, "add", "-A") == git(folder, "commit", "-m", "Work") == 0


def texture_in(folder):
    return api.edit(api.open_project(folder), "test:textures/block/a")


@pytest.fixture
def trees(blender, mod, tmp_path):
    """Mine is a worktree of theirs."""
    theirs, mine = start(mod, tmp_path / "theirs"), tmp_path / "mine"
    put(theirs, "a", A, *STEPS)
    texture_in(theirs).apply(translucency=0)
    git(theirs, "init", "-b", "main")
    commit(theirs)
    assert git(theirs, "worktree", "add", mine) == 0
    return mine, theirs


@pytest.mark.parametrize(
    ("kind", "channel", "index", "step", "byte"),
    [
        ("m", None, 0, {"roughness": 0.4}, 102),
        ("m", "roughness", 0, {"roughness": 0.4}, 102),
        ("n", None, 3, {"height": 2}, 255),
    ],
)
def test_setting_a_few_texels_covers_no_other_work(trees, kind, channel, index, step, byte):
    mine, theirs = trees
    texture = texture_in(theirs)
    texture.set_steps([*STEPS[:2], step | {"where": {"rect": [8, 8, 4, 4]}}, *texture.get_steps()[2:]])
    pixels = (texture := texture_in(mine)).get_map(kind)
    pixels[0, 0, index] = 7
    texture.set_channel(channel, pixels[..., index]) if channel else texture.set_map(kind, pixels)
    assert np.array_equal(texture.get_map(kind), pixels)
    for tree in trees:
        commit(tree)
    assert git(mine, "merge", "main") == 0
    merged = texture_in(mine).get_map(kind)[..., index]
    assert (merged[0, 0], merged[9, 9]) == (7, byte)


@pytest.mark.parametrize(("side", "winner"), [("keep_mine", 102), ("take_theirs", 153)])
@pytest.mark.parametrize("way", ["merge", "rebase", "rebase --apply", "cherry-pick"])
def test_mine_is_mine_in_a_worktree_whichever_side_git_puts_first(trees, way, side, winner):
    mine, _ = trees
    for tree, roughness in zip(trees, (0.4, 0.6), strict=True):
        texture_in(tree).apply(roughness=roughness)
        commit(tree)
    assert git(mine, *way.split(), "main") == 1
    (conflict,) = conflicts(api.open_project(mine), None, [])
    assert [material.m[0, 0, 0] for material in conflict.sides()] == [102, 153]
    getattr(conflict, side)()
    assert texture_in(mine).get_map("m")[0, 0, 0] == winner
