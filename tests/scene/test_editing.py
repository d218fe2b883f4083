import shutil

import numpy as np
import pytest

from tests.mods import Mod, solid
from vsrtx_blender import api
from vsrtx_blender.game.formats import png
from vsrtx_blender.scene import bindings, editing
from vsrtx_blender.scene.working_copy import store

WALL = "test:textures/block/wall"


def every_byte(seed):
    """16 x 16, with each channel holding all 256 values."""
    random = np.random.default_rng(seed)
    return np.dstack([random.permutation(256).reshape(16, 16) for _ in range(4)]).astype(np.uint8)


def shade_on(obj):
    return bindings.Shader().shade(bindings.binding_of(obj.material_slots[0].material))


def shown_maps(obj):
    nodes = obj.material_slots[0].material.node_tree.nodes
    images = {node.image for node in nodes if getattr(node, "image", None)}
    return [png.decode(image.packed_file.data, "").pixels for image in images]


@pytest.fixture
def assets(blender, mod):
    mod.texture("block/wall", solid((120, 90, 60, 255), 16))
    mod.cube("wall", "block/wall")
    return mod.open()


def test_every_byte_survives_undo_saving_a_view_transform_and_a_moved_mod(blender, mod, assets, tmp_path):
    api.load(assets, "test:wall")
    maps = {kind: every_byte(seed) for seed, kind in enumerate(("base", "n", "m"))}
    blender.ops.ed.undo_push()
    wall = api.edit(assets, WALL)
    for kind, pixels in maps.items():
        wall.set_map(kind, pixels)
    blender.ops.ed.undo_push()
    blender.ops.ed.undo()
    assert not store.edited_textures() and (wall.get_map("n") == (128, 128, 255, 128)).all()
    blender.ops.ed.redo()
    blender.context.scene.view_settings.view_transform = "False Color"
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    shutil.rmtree(mod.path)
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "work.blend"))

    again = api.edit(Mod(tmp_path / "other", "other").open(), WALL)
    shown = shown_maps(blender.data.objects["test:wall"])
    for kind, pixels in maps.items():
        assert np.array_equal(again.get_map(kind), pixels)
        assert any(np.array_equal(pixels, image) for image in shown)


def test_a_block_opened_again_shows_the_edit(blender, assets):
    first = api.load(assets, "test:wall").objects[0]
    api.edit(assets, "test:wall").apply(roughness=0.2)
    blender.data.objects.remove(first)
    bindings.forget_unused()
    assert (shade_on(api.load(assets, "test:wall").objects[0]).m[..., 0] == 51).all()


@pytest.mark.parametrize(
    ("path", "alpha", "fields", "roughness", "metalness"),
    [
        ("block/plain", 255, {}, 0.85, 0),
        ("block/metal/plate", 255, {}, 0.55, 1),
        ("block/shiny", 255, {"vertexFlags": {"reflective": True}}, 0.5, 0),
        ("block/pane", 80, {"renderpass": "Transparent"}, 0, 0),
    ],
)
@pytest.mark.parametrize("loaded", [True, False])
def test_the_first_map_is_what_the_fallback_showed(blender, mod, path, alpha, fields, roughness, metalness, loaded):
    mod.texture(path, solid((200, 200, 200, alpha)))
    code, assets = mod.cube("thing", path, **fields), mod.open()
    if loaded:
        api.load(assets, code)
    texture = api.edit(assets, f"test:textures/{path}")
    assert (texture.get_map("m") == (int(roughness * 255 + 0.5), metalness * 255, 0, 255)).all()
    assert not store.edited_textures()


def test_a_composite_follows_its_overlay(blender, mod):
    moss = solid((0, 200, 0, 0))
    moss[0, :, 3] = 255
    mod.texture("block/rock", solid((99, 99, 99, 255)))
    mod.texture("block/moss", moss)
    mod.cube("mossy", "", textures={"all": {"base": "block/rock", "overlays": ["block/moss"]}})
    obj = api.load(mod.open(), "test:mossy").objects[0]
    api.edit(mod.open(), "test:textures/block/moss").apply(roughness=1)
    assert shade_on(obj).m[:, 0, 0].tolist() == [255, 217, 217, 217]
    with pytest.raises(api.VsrtxError, match="test:textures/block/moss, test:textures/block/rock"):
        api.edit(mod.open(), "test:mossy")


def test_set_map_does_not_bake_and_bake_does(assets):
    wall = api.edit(assets, WALL)
    height = wall.get_channel("height")
    height[:, 8:] = 192  # one texel higher
    wall.set_channel("height", height)
    assert (wall.get_map("n")[..., :3] == (128, 128, 255)).all()
    assert wall.canvas.stale
    wall.bake(edge="clamp")
    assert wall.get_map("n")[0, 7:10, :3].tolist() == [[128, 128, 255], [38, 128, 218], [128, 128, 255]]
    assert (wall.get_map("n")[0, [0, -1], 0] == 128).all()


def test_export_marks_only_what_it_wrote_and_a_revert_takes_it_back(assets, tmp_path):
    wall = api.edit(assets, WALL)
    wall.apply(finish="stone")
    assert editing.unexported() == ["test:block/wall"]
    api.export_pack(assets, tmp_path / "pack")
    assert not editing.unexported() and list((tmp_path / "pack").rglob("wall_m.png"))
    wall.revert()
    assert editing.unexported() == ["test:block/wall"]
    api.export_pack(assets, tmp_path / "pack")
    assert not editing.unexported() and not list((tmp_path / "pack").rglob("wall_m.png"))


def test_scalars_take_numpy_values_and_none_unsets(assets):
    wall = api.edit(assets, WALL)
    wall.set_scalars(emissiveNits=np.int64(800), emissiveColor=np.array([1, 0.5, 0]))
    wall.set_scalars(emissiveKelvin=1900)
    assert wall.get_scalars() == {"emissiveNits": 800, "emissiveKelvin": 1900}
    wall.set_scalars(emissiveKelvin=None)
    assert wall.get_scalars() == {"emissiveNits": 800}


def test_a_png_is_edited_by_its_path(assets, mod):
    assert api.edit(assets, mod.path / "assets/test/textures/block/wall.png").name == "test:block/wall"


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda wall: wall.get_map("normal"), "base, n, m"),
        (lambda wall: wall.set_map("m", solid(0, 8)), r"\(16, 16, 4\)"),
        (lambda wall: wall.set_map("m", np.zeros((16, 16, 4))), "uint8"),
        (lambda wall: wall.set_map("m", np.full((16, 16, 4), 256)), "uint8"),
        (lambda wall: wall.set_scalars(ior=9), "from 1 to 3"),
        (lambda wall: wall.set_scalars(emisiveNits=9), "emissiveNits"),
        (lambda wall: wall.bake(edge="mirror"), "clamp"),
    ],
)
def test_mistakes_are_explained_and_change_nothing(assets, mistake, words):
    with pytest.raises(api.VsrtxError, match=words):
        mistake(api.edit(assets, WALL))
    assert not store.edited_textures()


def test_an_unknown_texture_suggests_a_near_one(assets):
    with pytest.raises(api.VsrtxError, match="block/wall"):
        api.edit(assets, "test:textures/block/wal")
