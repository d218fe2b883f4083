"""Puts a layout on its stage, and saves it as a file that needs nothing but Blender."""

import math
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from vsrtx_blender.files import SAMPLE_MOD, replacing
from vsrtx_blender.game.builds import build_model
from vsrtx_blender.game.mods.assets import Assets
from vsrtx_blender.game.mods.origins import open_origin
from vsrtx_blender.scene.loading import Loaded, add_model, load
from vsrtx_blender.stage.options import Options, Point
from vsrtx_blender.stage.owned_data import quad_mesh
from vsrtx_blender.stage.scenery_nodes import SceneryNodes
from vsrtx_blender.stage.solids import box
from vsrtx_blender.stage.staging import Stage
from vsrtx_blender.stage.viewport import match_render

from .masonry import build_of
from .plans import read_plan

SCENES = SAMPLE_MOD.parent
LAYOUTS = {path.stem: path for path in sorted((SCENES / "layouts").glob("*.toml"))}

_CENTRED = Matrix.Translation((-0.5, 0.5, 0))  # a prop is placed by the middle of its foot


def build_scene(name: str, **options: Any) -> Stage:
    """Replaces the open file. `options` override the layout's."""
    layout = tomllib.loads(LAYOUTS[name].read_text(encoding="utf-8"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    assets, objects = _sample_assets(), list[bpy.types.Object]()
    for title, piece in layout["pieces"].items():
        model = build_model(assets, build_of(read_plan(piece["plan"])), title)
        enlarged = Matrix.Scale(piece.get("scale", 1), 4)
        objects += _placed(add_model(assets, model), piece.get("at", [(0, 0, 0)]), enlarged)
    for code, places in layout.get("props", {}).items():
        objects += _placed(load(assets, f"sample:{code}"), places, _CENTRED)
    stage = Stage.build(objects, Options.from_json(layout["stage"] | options))
    stage.scene.name = name
    if "haze" in layout:
        stage.scene.collection.objects.link(_haze(**layout["haze"]))
    return stage


def _sample_assets() -> Assets:
    """A .blend records where each map came from, so the mod goes by its path in the repository."""
    return Assets([replace(open_origin(SAMPLE_MOD), path=SAMPLE_MOD.relative_to(SCENES.parent))])


def _haze(low: Point, high: Point, density: float) -> bpy.types.Object:
    """Even dust in one room, for shafts of light. The stage's fog would fill the outdoors too, and take longer."""
    dust = bpy.data.materials.new("Haze")
    with SceneryNodes(dust) as shader:
        inputs: Any = {"Color": 1.0, "Density": density, "Anisotropy": 0.4}
        shader.finish(volume=shader.node("ShaderNodeVolumeScatter", inputs)[0])
    haze = bpy.data.objects.new("Haze", quad_mesh("Haze", box(low, high), [dust]))
    haze.display_type = "BOUNDS"
    return haze


def _placed(loaded: Loaded, places: Sequence[Sequence[float]], first: Matrix) -> Iterator[bpy.types.Object]:
    """Copies that share one mesh. A place is x, y and z, then degrees anticlockwise if it is turned."""
    if loaded.problems:
        raise SystemExit("\n".join(map(str, loaded.problems)))
    (original,) = loaded.objects
    for number, place in enumerate(places):
        copy: Any = original.copy() if number else original
        turn = Matrix.Rotation(math.radians(sum(place[3:])), 4, "Z")
        copy.matrix_world = Matrix.Translation(place[:3]) @ turn @ first
        yield copy


def save_scene(stage: Stage, path: Path) -> None:
    """A whole file, so that it opens on the stage, looking through its camera."""
    for other in [scene for scene in bpy.data.scenes if scene != stage.scene]:
        bpy.data.scenes.remove(other)
    stage.scene.render.filepath = "//"
    spaces: list[Any] = [space for screen in bpy.data.screens for area in screen.areas for space in area.spaces]
    for space in spaces:
        if space.type == "VIEW_3D":
            space.region_3d.view_perspective, space.region_3d.view_camera_zoom = "CAMERA", 25
            space.shading.color_type = "TEXTURE"
            match_render(space)
    with replacing(path) as draft:
        bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True, compress=True, relative_remap=False)
