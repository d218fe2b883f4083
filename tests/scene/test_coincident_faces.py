"""Cycles renders of faces that share a plane, under an even white sky."""

import numpy as np
import pytest

from tests.mods import solid
from tests.rigs import box
from vsrtx_blender import api
from vsrtx_blender.game.builds import Build, build_model
from vsrtx_blender.scene.loading import add_model


def seen(bpy, tmp_path, from_south=True):
    """The colour in the middle of the first block."""
    api.prepare_scene()
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (1, 1, 1, 1)
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 0.4
    scene.camera.location = (0.5, -5 if from_south else 5, 0.5)
    scene.camera.rotation_euler = (np.pi / 2, 0, 0 if from_south else np.pi)
    scene.render.resolution_x = scene.render.resolution_y = 8
    scene.cycles.samples, scene.cycles.use_denoising = 64, False
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", str(tmp_path / f"{from_south}.exr")
    bpy.ops.render.render(write_still=True)
    return np.reshape(bpy.data.images.load(scene.render.filepath).pixels, (-1, 4))[:, :3].mean(axis=0)


def sheet(name, z_offset=0, **pictures):
    faces = {side: {"texture": f"#{picture}"} for side, picture in pictures.items()}
    return box(name, [0, 0, 8], [16, 16, 8], faces=faces, zOffset=z_offset)


def open_shape(mod, *elements):
    textures = {
        "red": mod.texture("red", solid((230, 0, 0, 255))),
        "green": mod.texture("green", solid((0, 230, 0, 255))),
    }
    mod.write("shapes/s.json", {"textures": textures, "elements": elements})
    api.load(mod.open(), "test:shapes/s")


def test_each_side_of_a_flat_element_shows_its_own_picture(blender, mod, tmp_path):
    open_shape(mod, sheet("leaf", south="red", north="green"))
    south, north = seen(blender, tmp_path), seen(blender, tmp_path, from_south=False)
    assert south[0] > 0.3 > south[1]
    assert north[1] > 0.4 > north[0]


def test_the_face_with_a_z_offset_shows(blender, mod, tmp_path):
    open_shape(mod, sheet("decal", z_offset=2, south="green"), sheet("wall", south="red"))
    red, green, _ = seen(blender, tmp_path)
    assert green > 0.4 > red


def test_touching_solid_glass_passes_the_sky(blender, mod, tmp_path):
    mod.texture("glass", solid((255, 255, 255, 40)))
    mod.rules({"test:glass": {"class": "glass", "solid": True}})
    code = mod.cube("glass", "glass", renderpass="Transparent", faceCullMode="NeverCull")
    assets = mod.open()
    loaded = add_model(assets, build_model(assets, Build.from_layers(["g\ng"], {"g": code}), "pair"))
    assert not loaded.problems
    assert seen(blender, tmp_path) == pytest.approx(1, abs=0.03)  # clear glass loses nothing in a white furnace
