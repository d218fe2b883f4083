"""Mods as people really make them: each slip is either read as the game reads it, or named."""

import zipfile

import numpy as np
import pytest

from tests.game.parts import box, shape, textures_by_side
from tests.mods import Mod, solid
from vsrtx_blender.game.builds import Build, build_model
from vsrtx_blender.game.formats import png
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.game.mods.containers import Zip
from vsrtx_blender.game.targets import list_targets, open_target
from vsrtx_blender.problems import VsrtxError

GREY = solid((90, 90, 90, 255))


def rock(mod, **fields):
    mod.write("blocktypes/rock.json", {"code": "rock", "drawtype": "cube", **fields})
    return "test:rock"


def slips(model):
    return [problem.message for problem in model.problems if problem.code == "bad-field"]


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"variantgroups": ["rock"]}, "variantgroups holds 'rock'"),
        ({"variantgroups": [{"code": "x", "states": [{"code": "a"}]}]}, "states holds {'code': 'a'}"),
        ({"texture": {"base": "a", "alternates": ["b"]}}, "alternates holds 'b'"),
        ({"texture": {"base": "a", "overlays": [{"base": "b"}]}}, "overlays holds {'base': 'b'}"),
        ({"texture": {"base": "a", "rotation": 45}}, "rotation is 45"),
        ({"textures": {"all": 5}}, "the texture 'all' is 5"),
        ({"renderpassByType": ["Opaque"]}, "renderpassByType is ['Opaque']"),
        ({"attributes": {"vsrtxMaterial": {"roughness": 0.5}}}, "vsrtxMaterial is {'roughness': 0.5}"),
    ],
)
def test_a_slip_in_a_type_is_named(mod, fields, named):
    target = rock(mod, **fields)
    (message,) = slips(open_target(mod.open(), target))
    assert named in message


@pytest.mark.parametrize(
    ("document", "named"),
    [
        (shape(textures={"a": {"base": "a"}}), "the texture 'a' is {'base': 'a'}"),
        (shape(box(renderPass=44)), "renderPass is '44'"),
        (shape(box(faces={"up": {"texture": "#a", "reflectiveMode": "shiny"}})), "reflectiveMode is 'shiny'"),
    ],
)
def test_a_slip_in_a_shape_is_named(mod, document, named):
    mod.write("shapes/a.json", document)
    (message,) = slips(open_target(mod.open(), "test:shapes/a"))
    assert named in message


def test_an_empty_path_names_no_picture(mod):
    target = rock(mod, texture={"base": "a", "overlays": [""]})
    mod.write("shapes/a.json", shape(box(renderPass=-1), textures={"a": ""}))
    assert open_target(mod.open(), target).surfaces[0].texture.name == "test:a"
    assert [problem.code for problem in open_target(mod.open(), "test:shapes/a").problems] == ["unbound-texture"]


def test_a_cube_s_unbound_sides_do_not_borrow_another_s_picture(mod):
    target = mod.cube("log", "a", textures={"verticals": {"base": "rings"}})
    model = open_target(mod.open(), target)
    sides = textures_by_side(model)
    assert (sides["up"], sides["north"]) == ("test:rings", "game:unknown")
    assert [problem.code for problem in model.problems] == ["unbound-texture"]


def test_whether_a_type_is_enabled_is_read_before_there_are_cases(mod):
    target = rock(mod, enabledByType={"*": False})
    assert list_targets(mod.open()) == [target]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_zip_that_does_not_say_how_its_names_are_encoded(tmp_path, encoding):
    name = "Grün".encode(encoding)
    archive = tmp_path / "mod.zip"
    with zipfile.ZipFile(archive, "w") as written:
        written.writestr(f"Mod/Assets/Test/Textures/{'Q' * len(name)}.PNG", png.encode(GREY))
        written.writestr("__MACOSX/Mod/._Assets", "")
    archive.write_bytes(archive.read_bytes().replace(b"Q" * len(name), name))
    assert np.array_equal(open_assets([archive]).get("test:textures/grün.png").png().pixels, GREY)


def test_a_mod_that_is_named_keeps_its_place_though_it_lies_in_a_folder_of_mods(tmp_path):
    first, second = (Mod(tmp_path / "Mods" / name, name).path for name in "ab")
    assert open_assets([tmp_path / "Mods", first]).paths == [second, first]


@pytest.mark.parametrize("paths", [None, 5, [None], [""], [" "], ["a\0b"], ["x" * 5000], [["a"]]])
def test_what_is_no_path_is_refused(paths):
    with pytest.raises(VsrtxError):
        open_assets(paths)


def test_an_alternate_may_be_a_numpy_integer(mod):
    target = rock(mod, texture={"base": "a", "alternates": [{"base": "b"}]})
    assert open_target(mod.open(), target, alternate=np.int64(1)).surfaces[0].texture.name == "test:b"


def test_an_element_may_stay_put_while_its_plant_is_scattered(mod):
    soil = box("soil", end=(16, 1, 16), sides=["up"], disableRandomDrawOffset=True)
    mod.write("shapes/herb.json", shape(soil, box("stalk", sides=["up"])))
    target = rock(mod, drawtype="json", shape={"base": "herb"}, randomDrawOffset=True)
    quads = build_model(mod.open(), Build.from_blocks({(2 * x, 0, 0): target for x in range(8)}), "bed").quads
    moved = (quads.positions.min(axis=1) != quads.cell)[:, [0, 2]].any(axis=1)
    is_stalk = quads.positions[:, 0, 1] == 1
    assert (moved[is_stalk].any(), moved[~is_stalk].any()) == (True, False)


def test_a_patch_that_fails_on_a_schematic_is_reported(mod):
    mod.write("worldgen/schematics/hut.json", {"BlockCodes": {}, "Indices": [], "BlockIds": []})
    mod.write("patches/a.json", [{"file": "worldgen/schematics/hut", "op": "remove", "path": "/none"}])
    model = open_target(mod.open(), "test:worldgen/schematics/hut")
    assert [problem.code for problem in model.problems] == ["patch-failed"]


def test_a_map_opens_the_texture_that_it_is_for(mod):
    own, orphan = (mod.write(f"materials/textures/block/{name}_m.png", GREY) for name in ("rock", "gone"))
    mod.texture("block/rock", GREY)
    assert open_target(open_assets([]), own).name == "test:textures/block/rock"
    with pytest.raises(VsrtxError, match=r"is a map for test:textures/block/gone\.png"):
        open_target(mod.open(), orphan)


def test_pictures_beside_a_zip_s_only_folder_are_kept(tmp_path):
    with zipfile.ZipFile(tmp_path / "art.zip", "w") as written:
        for name in ("a.png", "more/b.png"):
            written.writestr(name, png.encode(GREY))
    assert Zip(tmp_path / "art.zip").top_names() == ["a.png", "more"]
