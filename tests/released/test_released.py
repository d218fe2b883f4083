"""What each release stored must still open whole. The folders here come from tools.keep_release and never change."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from vsrtx_blender import api
from vsrtx_blender.cli import main
from vsrtx_blender.problems import has_errors
from vsrtx_blender.scene import bindings, editing, settings
from vsrtx_blender.shading import groups

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/work.blend"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "release")


def contents(pack):
    """Every picture's values and every rule."""
    pictures = {file.relative_to(pack): np.array(Image.open(file)).tolist() for file in pack.rglob("*.png")}
    return pictures, [json.loads(file.read_text())["materials"] for file in pack.glob("assets/*/materials/*.json")]


def test_there_is_a_release_to_test():
    assert RELEASES


def test_the_blend_still_holds_its_edits_and_follows_new_ones(blender, release, tmp_path):
    blender.ops.wm.open_mainfile(filepath=str(release / "work.blend"))
    assets = api.open_assets([release / "mod"])
    assert (settings.current().solid_glass, settings.current().celsius, editing.unexported()) == (True, 3, [])
    assert not has_errors(api.export_pack(assets, tmp_path / "again"))
    assert contents(tmp_path / "again") == contents(release / "pack")

    brick = api.edit(assets, "sample:textures/block/brick")
    baked = brick.get_map("n")
    brick.bake()  # with the stored strength, and around the hand-set normal
    assert np.array_equal(brick.get_map("n"), baked)
    brick.set_scalars(**{"class": "thin"})
    binding = bindings.binding_of(blender.data.objects["sample:brick"].data.materials[0])
    assert bindings.Shader().shade(binding).material_class == "thin"


def test_the_recipes_still_build_the_same_pack(release, tmp_path):
    assert main(["build", str(release / "recipes"), "-a", str(release / "mod"), "-o", str(tmp_path / "built")]) == 0
    assert contents(tmp_path / "built") == contents(release / "pack")


def test_the_pack_is_still_valid_and_can_be_worked_in(blender, release):
    pictures, _ = contents(release / "pack")
    assert main(["validate", str(release / "pack"), "-a", str(release / "mod")]) == 0
    assets = api.open_assets([release / "mod", release / "pack"])
    api.edit(assets, "sample:textures/block/glass/clear").set_scalars(solid=False)
    assert not has_errors(api.export_pack(assets, release / "pack"))
    after, (rules,) = contents(release / "pack")
    assert after == pictures
    assert rules["block/glass/clear"] == {
        "ior": 1.7,
        "absorption": {"color": [0.5, 0.8, 0.9], "distance": 2},
        "solid": False,
    }


def test_its_node_groups_are_replaced_when_it_is_opened(addon, release):
    addon.ops.wm.open_mainfile(filepath=str(release / "work.blend"))
    used = [tree for tree in addon.data.node_groups if tree.users and groups.NAME_KEY in tree]
    assert used and {tree[groups.VERSION_KEY] for tree in used} == {groups.VERSION}
    assert not groups.outdated()
    brick = addon.data.objects["sample:brick"].data
    assert (
        brick.materials[0].node_tree.nodes["VSRTX Surface"].inputs["Normal"].links[0].from_node.name == "VSRTX Normal"
    )


@pytest.mark.parametrize("writer", ["build", "export"])
def test_a_mod_that_0_1_repainted_in_place_keeps_its_maps(blender, tmp_path, writer):
    old = shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "old")
    mod = shutil.copytree(old / "pack", old / "mod", dirs_exist_ok=True, ignore=shutil.ignore_patterns("modinfo.json"))
    records = mod / "vsrtx-pack.json"
    records.write_text(records.read_text().replace('"repaints": true, ', ""))  # it kept no original
    before = contents(mod)[0]
    if writer == "build":
        assert main(["build", str(old / "recipes"), "-a", str(mod), "-o", str(mod)]) == 0
    else:
        blender.ops.wm.open_mainfile(filepath=str(old / "work.blend"))
        assert not has_errors(api.export_pack(api.open_assets([mod]), mod))
    assert contents(mod)[0] == before
