"""Stores a .blend, a project and a pack as this version writes them, for later versions to be tested on.

Run it once for each release, on the oldest Blender that is supported: `python -m tools.keep_release`.
"""

import shutil
from pathlib import Path

import bpy
import numpy as np

from vsrtx_blender import VERSION, api
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.packs.projects import init_project, open_project
from vsrtx_blender.problems import has_errors
from vsrtx_blender.scene.exporting import save_as_project

RELEASED = Path(__file__).parents[1] / "tests" / "released"
BLOCKS = ("brick", "planks", "torch", "glass")
TEXTURES = ("block/brick", "block/planks", "block/light/torch", "block/glass/clear")


def copy_bare_mod(mod: Path) -> None:
    """A few of the sample's blocks without their maps, since the sample itself may change."""
    names = [f"blocktypes/**/{block}.json" for block in BLOCKS] + [f"textures/{name}.png" for name in TEXTURES]
    for pattern in ["modinfo.json", *(f"assets/sample/{name}" for name in [*names, "shapes/block/torch*.json"])]:
        for file in SAMPLE_MOD.glob(pattern):
            (copy := mod / file.relative_to(SAMPLE_MOD)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)


def keep(folder: Path) -> None:
    folder.mkdir()
    copy_bare_mod(folder / "mod")
    assets = api.open_assets([folder / "mod"])
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    api.prepare_scene()
    for place, block in enumerate(BLOCKS):
        api.load(assets, f"sample:{block}").objects[0].location.x = 2 * place
    api.change_settings(solid_glass=True, celsius=3.0)

    brick, planks, torch, glass = [api.edit(assets, f"sample:textures/{name}") for name in TEXTURES]
    brick.apply(finish="brick", height=[0, 0.5])
    brick.apply({"saturation": [0, 0.2]}, finish="mortar", height=-0.6)
    brick.apply({"texels": [[3, 4]]}, normal=[0.5, 0, 1])
    brick.apply({"rect": [0, 0, 4, 4]}, enabled=False, **{"raise": 0.5})
    brick.bake(strength=0.8)
    planks.set_channel("roughness", np.arange(32 * 32).reshape(32, 32).astype(np.uint8))
    planks.set_map("n", brick.get_map("n"))
    planks.apply(flatten=0.1)
    torch.apply({"rect": [2, 4, 7, 8]}, finish="flame", kelvin=1900, nits=5000)
    glass.set_scalars(ior=1.7, absorption={"color": [0.5, 0.8, 0.9], "distance": 2})

    problems = api.export_pack(assets, folder / "pack", name="Released")
    assert not has_errors(problems), problems
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "work.blend"), copy=True, compress=True, relative_remap=False)

    init_project(folder / "recipes", [folder / "mod"], name="Released")
    save_as_project(open_project(folder / "recipes"))
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "project.blend"), copy=True, compress=True)
    shutil.rmtree(folder / "recipes" / ".vsrtx")


if __name__ == "__main__":
    keep(RELEASED / VERSION)
