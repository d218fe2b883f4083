import json

import pytest

from tests.game.parts import box, drawn_elements, shape
from tests.mods import Mod, solid
from vsrtx_blender.game.formats import png
from vsrtx_blender.game.formats.textures import picture_location
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.game.shapes.model import RenderPass
from vsrtx_blender.game.targets import KINDS, assets_for, list_targets, open_target
from vsrtx_blender.game.types.catalogue import Catalogue
from vsrtx_blender.problems import VsrtxError

SCHEMATIC = {"SizeX": 1, "SizeY": 1, "SizeZ": 1, "BlockCodes": {"1": "test:granite"}, "Indices": [0], "BlockIds": [1]}


@pytest.fixture
def filled(mod):
    mod.texture("block/Grey rock", solid(255))
    mod.cube("granite", "block/grey rock")
    mod.write("shapes/block/anvil.json", shape(box("anvil"), textures={"a": "block/grey rock"}))
    mod.write("itemtypes/granite.json", {"code": "granite", "texture": {"base": "block/grey rock"}})
    groups = [{"code": "sex", "states": ["male", "female"]}]
    mod.write(
        "entities/cat.json", {"code": "cat", "variantgroups": groups, "client": {"shape": {"base": "block/anvil"}}}
    )
    mod.write("worldgen/schematics/hut.json", SCHEMATIC)
    return mod


def test_everything_listed_opens_under_its_own_name(filled):
    assets = filled.open()
    targets = [target for kind in KINDS for target in list_targets(assets, kind)]
    assert targets == [
        "test:granite",
        "item:test:granite",
        "test:cat-female",
        "test:cat-male",
        "test:shapes/block/anvil",
        "test:textures/block/grey rock",
        "test:worldgen/schematics/hut",
    ]
    for target in targets:
        model = open_target(assets, target)
        assert (model.name, model.problems, len(model.quads) >= 6) == (target, (), True)
    assert open_target(assets, targets[5]).surfaces[0].render_pass is RenderPass.OPAQUE


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Test:GRANITE ", "test:granite"),
        ("granite", "test:granite"),
        ("item:granite", "item:test:granite"),
        ("test:block/anvil", "test:shapes/block/anvil"),
        ("test:shapes/block/anvil.json", "test:shapes/block/anvil"),
        ("textures\\block\\Grey rock.png", "test:textures/block/grey rock"),
    ],
)
def test_other_ways_to_type_a_target(filled, typed, name):
    assert open_target(filled.open(), typed).name == name


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("test:granit", "Did you mean test:granite"),
        ("test:grenite", "Did you mean test:granite"),
        ("grenite", "Did you mean test:granite"),
        ("test:cat", "Did you mean test:cat-female, test:cat-male"),
        ("test:shapes/block/anvel", "Did you mean test:shapes/block/anvil"),
        ("game:rock", "No game is loaded"),
        ("other:rock", "No loaded mod has the domain 'other'"),
        ("entity:test:granite", "not a loaded entity"),
        ("C:\\art\\none.json", "does not exist"),
        ("", "Name a"),
        ("a\0" * 999, "not a loaded"),
    ],
)
def test_an_unknown_target_gets_advice(filled, typed, words):
    with pytest.raises(VsrtxError) as error:
        open_target(filled.open(), typed)
    assert words in str(error.value)


def test_a_file_brings_its_own_mod(filled):
    nothing = open_assets([])
    for name in ("shapes/block/anvil.json", "blocktypes/granite.json", "worldgen/schematics/hut.json"):
        file = filled.path / "assets/test" / name
        assets = assets_for(nothing, file)
        assert (assets.paths, nothing.paths) == ([filled.path], [])
        assert assets_for(assets, file) is assets
        assert open_target(assets, file).surfaces[0].texture.base == "test:block/grey rock"
    cat = filled.path / "assets/test/entities/cat.json"
    assert open_target(nothing, cat, variant="cat-female").name == "test:cat-female"


def test_a_file_opens_as_itself_even_where_a_later_mod_replaces_it(filled, tmp_path):
    later = Mod(tmp_path / "later")
    later.write("shapes/block/anvil.json", shape(box("other")))
    assert drawn_elements(open_target(filled.open(later), filled.path / "assets/test/shapes/block/anvil.json")) == [
        "anvil"
    ]


@pytest.mark.parametrize(
    ("content", "elements"),
    [
        (png.encode(solid(255)), ["Block"]),
        (json.dumps(shape(box("leg"))).encode(), ["leg"]),
        (b"{code: 'x', drawtype: 'cube', texture: {base: 'a'}}", ["Block"]),
        (b"{code: 'x', texture: {base: 'a'}}", ["Item"]),
        (b"{code: 'x', client: {shape: {base: 'test:block/anvil'}}}", ["anvil"]),
    ],
)
@pytest.mark.parametrize("place", ["Download.TXT", "mod/assets/test/worldgen/schematics/misfiled.json"])
def test_a_file_is_opened_as_what_it_is(filled, tmp_path, content, elements, place):
    (tmp_path / place).write_bytes(content)
    assert drawn_elements(open_target(filled.open(), tmp_path / place)) == elements


def test_a_lone_picture_brings_its_maps_and_a_lone_shape_its_pictures(tmp_path):
    for name in ("Brick.png", "Brick_n.png"):
        (tmp_path / name).write_bytes(png.encode(solid(255)))
    (tmp_path / "wall.json").write_text(json.dumps(shape(textures={"a": "C:/art/Brick"})))
    for name in ("Brick.png", "wall.json"):
        assets = assets_for(open_assets([]), tmp_path / name)
        texture = open_target(assets, tmp_path / name).surfaces[0].texture.base
        assert assets.get(picture_location(texture)).path == str(tmp_path / "Brick.png")
        assert assets.get(picture_location(f"{texture}_n").replace(":", ":materials/")) is not None
        assert assets.paths == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\xff\xd8\xff\xe0", "is a JPEG"),
        (b"PK\x03\x04", "is a zip. Add it to the mods"),
        (b"\0\0\0\0", "neither JSON nor a PNG"),
        (b"[{op: 'add'}]", "a list of patches"),
        (b"{contract: '1.17', materials: {}}", "a material file"),
        (b"{type: 'content', name: 'x', modid: 'x'}", "modinfo"),
        (b"// nothing", "is empty"),
        (b"{code: 'x', enabled: false}", "switched off"),
    ],
)
def test_a_file_with_nothing_to_draw_is_named(tmp_path, content, words):
    (tmp_path / "f.json").write_bytes(content)
    with pytest.raises(VsrtxError, match=words) as error:
        open_target(open_assets([]), tmp_path / "f.json")
    assert error.value.file == str(tmp_path / "f.json")


@pytest.mark.parametrize("choices", [{"colour": "red"}, {"alternate": "two"}])
def test_a_wrong_choice_is_refused(filled, choices):
    with pytest.raises(VsrtxError, match="choice"):
        open_target(filled.open(), "test:granite", **choices)


def test_the_whole_corpus_opens(corpus):
    assets = open_assets([corpus])
    with assets.unchanging():
        listed = {kind: list_targets(assets, kind) for kind in KINDS[:4]}
        codes = {
            p.code for targets in listed.values() for target in targets for p in open_target(assets, target).problems
        }
    assert len(listed["shape"]) == 900
    assert codes == {"missing-shape", "unbound-texture", "guessed-look", "not-drawn"}  # left to the game or to code
    (broken,) = (problem for kind in KINDS[:3] for problem in assets.derived(Catalogue).problems(kind))
    assert broken.file.endswith("toolmoldancienttools.json")
    assert "line 17" in broken.message


def test_the_corpus_specimens_find_all_their_pictures(corpus):
    assets = open_assets([corpus])
    for target in (
        *("vinteng:concrete-blue-plain", "vinteng:industrialglass-plain", "vinteng:vefluidtank-tinbronze"),
        *("vinteng:machineryblock-steel", "vinteng:metalplatform", "machines:lightbulb-on-up", "machines:blocklantern"),
        *("wildcraft:crop-basil-1", "wildcraft:hogweed-giant-normal", "cats:cat-male-ocelot", "cats:entity/cat"),
    ):
        model = open_target(assets, target)
        files = [assets.get(picture_location(layer)) for surface in model.surfaces for layer in surface.texture.layers]
        assert files
        assert all(file and not file.is_stand_in for file in files), target
        assert model.problems == ()


def test_a_files_mod_goes_before_a_pack_made_for_it(filled, tmp_path):
    pack = Mod(tmp_path / "pack", "pack")
    repainted = pack.write("test:textures/block/grey rock.png", solid(9))
    order = [filled.path, pack.path]
    assert assets_for(pack.open(), filled.path / "assets/test/blocktypes/granite.json").paths == order
    assert assets_for(filled.open(), repainted).paths == order


def test_a_code_that_the_game_has_renamed_still_opens(mod):
    code = mod.cube("new", "a")
    mod.write("game:config/remaps.json", {"game:v1.18": [f"/bir remapq {code} old force"]})
    assert open_target(mod.open(), "old").name == code
