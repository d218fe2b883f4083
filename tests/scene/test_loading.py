import shutil

import numpy as np
import pytest

from tests.mods import Mod, solid
from vsrtx_blender import api
from vsrtx_blender.contract.material import Edit, Material
from vsrtx_blender.contract.sampling import face_areas
from vsrtx_blender.contract.settings import LOOKS
from vsrtx_blender.scene import bindings, meshes, working_space
from vsrtx_blender.scene.working_copy import store

GREY = solid((90, 90, 90, 255), 8)


def shades(obj):
    return [bindings.Shader().shade(bindings.binding_of(material)) for material in obj.data.materials]


def lit_area(obj):
    quads = meshes.quads_of(obj.data)
    sampled = np.array([bindings.binding_of(material).sampled for material in obj.data.materials])
    return face_areas(quads.positions)[sampled[quads.surface]].sum()


def test_a_block_is_one_mesh_in_the_game_s_place(blender, mod):
    target = mod.cube("rock", mod.texture("rock", GREY))
    loaded = api.load(mod.open(), target)
    (obj,) = loaded.objects
    corners = np.array(obj.bound_box)
    assert (corners.min(axis=0).tolist(), corners.max(axis=0).tolist()) == ([0, -1, 0], [1, 0, 1])
    assert (len(obj.data.polygons), len(obj.data.materials), loaded.problems) == (6, 1, [])
    assert not obj.data.validate()
    assert all((face.center - obj.data.vertices[0].co).dot(face.normal) >= 0 for face in obj.data.polygons)


def test_blocks_share_a_material_but_two_packs_do_not(blender, mod, tmp_path):
    texture = mod.texture("rock", GREY)
    first, second = mod.cube("a", texture), mod.cube("b", texture)
    pack = Mod(tmp_path / "pack")
    pack.rules({"rock": {"roughness": 0.1}})
    a, b, packed = (
        api.load(assets, code).objects[0]
        for assets, code in ((mod.open(), first), (mod.open(), second), (mod.open(pack), first))
    )
    assert a.data.materials[0] == b.data.materials[0]
    assert [shades(obj)[0].roughness for obj in (a, packed)] == [0.85, 0.1]


def test_settings_reach_a_reopened_file_whose_mod_is_gone(blender, mod, tmp_path):
    target = mod.cube("glass", mod.texture("glass", solid((200, 0, 0, 60))), renderpass="Transparent")
    api.load(mod.open(), target)
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    shutil.rmtree(mod.path)
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    api.change_settings(solid_glass=True)
    assert blender.data.materials[0].node_tree.get_output_node("CYCLES") is not None
    assert shades(blender.data.objects[0])[0].glass.solid


def test_the_store_keeps_every_byte_through_undo_purge_and_saving(blender, tmp_path):
    pixels = np.random.default_rng(4).integers(0, 256, (16, 32, 4), np.uint8)
    pixels[0] = 0
    key = store.keep_source(Material("t:a", pixels))
    store.write_edit(Edit("t:a", "", {"m": pixels[::-1]}, {"ior": 1.25}), key)
    blender.ops.ed.undo_push()
    store.remove_edit("t:a")
    blender.ops.ed.undo_push()
    blender.ops.ed.undo()
    bindings.forget_unused()
    blender.data.orphans_purge(do_recursive=True)
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert np.array_equal(store.source(key).base, pixels)
    assert np.array_equal(store.read_edit("t:a").maps["m"], pixels[::-1])


@pytest.mark.parametrize("seed", range(4))
def test_emitters_are_cut_along_the_mask_and_follow_edits(blender, mod, seed):
    rng = np.random.default_rng(seed)
    masks = [solid((9, 0, 0, 255), 8) for _ in range(2)]
    for m in masks:
        m[..., 2] = 255 * (rng.random((8, 8)) < 0.2)
    target = mod.cube("ore", mod.texture("ore", GREY, m=masks[0]))
    mod.rules({"ore": {"emissiveNits": 100}})
    assets = mod.open()
    (obj,) = api.load(assets, target).objects
    for m in masks:
        assert np.array_equal(api.edit(assets, "test:textures/ore").get_map("m"), masks[0])
        api.edit(assets, "test:textures/ore").set_map("m", m)
        quads = meshes.quads_of(obj.data)
        columns, rows = (quads.uvs.mean(axis=1) * 8).astype(int).T
        assert np.array_equal(m[rows, columns, 2] > 0, quads.surface == 0)
        assert (lit_area(obj), face_areas(quads.positions).sum()) == pytest.approx((6 * (m[..., 2] > 0).mean(), 6))
    api.edit(assets, "test:textures/ore").set_map("m", solid((9, 0, 0, 255), 8))
    assert len(obj.data.polygons) == 6


def test_a_mesh_that_the_user_added_to_is_not_rebuilt(blender, mod):
    target = mod.cube("ore", mod.texture("ore", GREY))
    (obj,) = api.load(mod.open(), target).objects
    obj.data.uv_layers.new(name="Mine")
    m = solid((9, 0, 0, 255), 8)
    m[2, 2, 2] = 255
    ore = api.edit(mod.open(), "test:textures/ore")
    ore.set_map("m", m)
    assert (len(obj.data.polygons), "Mine" in obj.data.uv_layers) == (6, True)


def test_holes_on_an_opaque_face_are_reported(blender, mod):
    picture = GREY.copy()
    picture[3, 3, 3] = 0
    target = mod.cube("grate", mod.texture("grate", picture))
    assert [problem.code for problem in api.load(mod.open(), target).problems] == ["holes-in-opaque"]


@pytest.mark.parametrize("look", LOOKS)
def test_problems_are_those_of_the_authored_look(blender, mod, look):
    holed = solid((90, 90, 90, 0))
    mod.rules({"mended": {"class": "cutout", "emissiveNits": 5}})
    targets = [mod.cube(name, mod.texture(name, holed), vertexFlags={"glowLevel": 9}) for name in ("mended", "raw")]
    api.change_settings(look=look)
    codes = [{problem.code for problem in api.load(mod.open(), target).problems} for target in targets]
    assert codes == [set(), {"holes-in-opaque", "no-emitter-power"}]


@pytest.mark.parametrize("own_material", [False, True])
def test_the_working_space_changes_only_where_nothing_of_the_user_s_depends_on_it(blender, own_material):
    blender.ops.wm.read_homefile(use_factory_startup=True)
    if own_material:
        blender.data.materials.new("Mine")
    before = len(blender.data.objects), len(blender.data.worlds)
    api.prepare_scene()
    assert working_space.is_rec2020() != own_material
    assert (len(blender.data.objects), len(blender.data.worlds)) == before


def test_an_absorbing_body_is_never_cut_unless_a_lining_holds_its_medium(blender, mod):
    m = solid((0, 0, 0, 255), 8)
    m[2, 2, 2] = 255
    for name in ("gem", "cap"):
        mod.texture(name, solid((90, 90, 90, 99), 8), m=m)
    absorption = {"color": [1, 0, 0], "distance": 1}
    mod.rules({"*": {"class": "glass", "solid": True, "absorption": absorption, "emissiveNits": 50}})
    whole, capped = mod.cube("a", "gem"), mod.cube("b", "", textures={"all": {"base": "gem"}, "up": {"base": "cap"}})
    loaded = api.load(mod.open(), whole)
    assert (len(loaded.objects[0].data.materials), loaded.problems) == (1, [])
    drawn = map(bindings.binding_of, api.load(mod.open(), capped).objects[0].data.materials)
    assert {(each.draw.part, each.sampled) for each in drawn} == {("skin", True), ("skin", False), ("lining", True)}
