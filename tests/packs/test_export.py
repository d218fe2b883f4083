import json
import random
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.mods import Mod, solid
from tests.packs.packing import (
    FLAT,
    GREY,
    MATTE,
    Artist,
    assert_same,
    change,
    codes,
    contents,
    export,
    material,
    painted,
    shown,
)
from vsrtx_blender.authoring.recipes.recipe import Recipe
from vsrtx_blender.contract.material import Material
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.game.mods.discovery import ModSettings
from vsrtx_blender.game.mods.load_order import mods_in
from vsrtx_blender.packs.installing import install_pack
from vsrtx_blender.packs.validation import validate_pack
from vsrtx_blender.problems import VsrtxError, has_errors

BRICK, STONE = "test:block/brick", "test:block/stone"
BRICK_M = "assets/test/materials/textures/block/brick_m.png"
NAME = "Test materials"
RULES = "assets/test/materials/testmaterials.json"
GLOSSY = solid((40, 0, 0, 255), 16)


@pytest.fixture
def assets(mod):
    mod.texture(BRICK, GREY)
    mod.texture(STONE, GREY)
    return mod.open()


@pytest.fixture
def pack(tmp_path):
    return tmp_path / "pack"


def test_a_pack_holds_only_what_changed(assets, pack):
    assert export(assets, [change(assets, BRICK, base=GREY, m=MATTE, ior=1.4)], pack, name=NAME) == []
    files = contents(pack)
    assert set(files) == {"modinfo.json", "vsrtx-pack.json", BRICK_M, RULES}
    assert json.loads(files[RULES]) == {"contract": "1.17", "materials": {"block/brick": {"ior": 1.4}}}
    assert json.loads(files["modinfo.json"])["dependencies"] == {"test": "*"}
    assert validate_pack(assets, pack) == validate_pack(open_assets([]), pack) == []


def test_every_byte_value_survives_even_under_zero_alpha(assets, pack):
    ramp = np.arange(256, dtype=np.uint8).reshape(16, 16)
    base, m = np.dstack([ramp, ramp.T, ~ramp, ramp]), np.dstack([ramp.T, ramp, ~ramp, ramp])
    assert not has_errors(export(assets, [change(assets, BRICK, base=base, m=m)], pack))
    np.testing.assert_array_equal(Image.open(pack / "assets/test/textures/block/brick.png"), base)
    np.testing.assert_array_equal(Image.open(pack / BRICK_M), m)


@pytest.mark.parametrize("suffix", ["", ".zip"])
def test_the_same_content_gives_the_same_bytes_whatever_came_before(assets, tmp_path, suffix):
    direct, winding = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    final = [change(assets, BRICK, m=MATTE, roughness=0.5, ior=2), change(assets, STONE)]
    export(assets, final, direct, name=NAME)
    artist, first = Artist(), [change(assets, STONE, base=GREY // 2, n=FLAT, solid=True), change(assets, BRICK, ior=1)]
    artist.export(assets, first, winding, name=NAME)
    artist.export(assets, [final[1], change(assets, BRICK, m=MATTE, ior=2, roughness=0.5)], winding)
    assert contents(direct) == contents(winding)
    assert not suffix or direct.read_bytes() == winding.read_bytes()
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("seed", range(40))
def test_a_pack_resolves_to_the_edit_through_rules_repaints_and_reopening(mod, pack, seed):
    rng = random.Random(seed)
    options = {"roughness": (0.2, 0.7), "ior": (1.2, 2), "emissiveKelvin": (1900, 4000), "emissiveColor": ([1, 0, 0],)}

    def scalars():
        names = rng.sample(["roughness", "ior", rng.choice(["emissiveKelvin", "emissiveColor"])], rng.randrange(3))
        return {name: rng.choice(options[name]) for name in names}

    def maybe(*maps):
        return rng.choice([None, *maps])

    patterns = ["**", "block/*", "block/brick", "block/brick*", "block/**/brick"]
    mod.texture(BRICK, GREY, maybe(FLAT), maybe(MATTE))
    mod.texture(STONE, GREY)
    mod.rules({pattern: scalars() for pattern in rng.sample(patterns, 2)})
    hand_made = rng.random() < 0.5
    if hand_made:
        Mod(pack, modid="mine").rules({rng.choice(patterns): scalars()}, "materials/zz.json")
    stone = material(STONE, mod.path, *([pack] if hand_made else []))
    artist, reopens = Artist(), hand_made or rng.random() < 0.5
    for _ in range(3):
        assets = open_assets([mod.path, *([pack] if pack.exists() and reopens else [])])
        artist = Artist() if reopens else artist
        maps = (
            maybe(GREY, painted(GREY, 0, 9)),
            maybe(FLAT, painted(FLAT, 0, (140, 128, 254, 128))),
            maybe(MATTE, GLOSSY),
        )
        edit = change(assets, BRICK, *maps, **scalars())
        assert not has_errors(artist.export(assets, [edit], pack))
        loaded = material(BRICK, mod.path, pack)
        assert_same(loaded, shown(edit))
        assert not [found for found in loaded.problems if found.file.startswith(str(pack))]
    assert_same(material(STONE, mod.path, pack), stone)


def test_a_changed_base_ships_every_map_and_scalar_and_says_what_else_it_does(mod, pack):
    mod.texture(BRICK, GREY, FLAT, MATTE)
    mod.rules({"**": {"ior": 2}})
    assets = mod.open()
    assert codes(export(assets, [change(assets, BRICK, base=painted(GREY, 0, 9))], pack)) == [
        "changes-vanilla",
        "other-mods-pixels",
    ]
    alone = material(BRICK, pack)
    assert alone.n is not None and alone.m is not None and alone.scalars == {"ior": 2}
    assert validate_pack(assets, pack) == validate_pack(open_assets([]), pack) == []


def test_the_game_loads_the_pack_after_what_it_covers(tmp_path):
    mods = tmp_path / "Mods"
    content, theme = Mod(mods / "y"), Mod(mods / "z", type="theme", modid="paint")
    content.texture(BRICK, GREY)
    theme.texture(BRICK, GREY // 2 + 128)
    for origins in ([content.path], [content.path, theme.path]):
        assets = open_assets(origins)
        export(assets, [change(assets, BRICK, m=MATTE)], mods / "a.zip")
        order = mods_in([mods])
        assert order.index(mods / "a.zip") > order.index(origins[-1])


def test_a_pack_on_a_pack_takes_another_id_and_file_name(assets, mod, pack, tmp_path):
    export(assets, [change(assets, BRICK, ior=2)], pack)
    both = open_assets([mod.path, pack])
    export(both, [change(both, STONE, ior=3)], tmp_path / "second")
    assert material(BRICK, mod.path, pack, tmp_path / "second").scalars == {"ior": 2}
    assert len({origin.info.id for origin in open_assets([pack, tmp_path / "second"]).origins}) == 2


def test_packs_made_apart_for_one_mod_load_together(assets, mod, tmp_path):
    edits = {"a": change(assets, BRICK, ior=2), "b": change(assets, STONE, ior=3), "c": change(assets, BRICK, solid=1)}
    packs = [tmp_path / name for name in edits]
    for pack, edit in zip(packs, edits.values(), strict=True):
        export(assets, [edit], pack)
    assert len({origin.info.id for origin in open_assets(packs).origins}) == 3
    assert material(BRICK, mod.path, *packs).scalars == {"ior": 2, "solid": True}
    assert material(STONE, mod.path, *packs).scalars == {"ior": 3}


def test_a_copy_of_an_unnamed_pack_is_still_the_same_pack(assets, mod, pack, tmp_path):
    brick = change(assets, BRICK, m=MATTE)
    export(assets, [brick], pack)
    playing = open_assets([mod.path, shutil.copytree(pack, tmp_path / "copy")])
    for _ in range(2):
        export(playing, [brick, change(assets, STONE, m=MATTE)], pack)
    assert BRICK_M in contents(pack)
    assert json.loads(contents(pack)["modinfo.json"])["dependencies"] == {"test": "*"}


@pytest.mark.parametrize("file", [RULES, "assets/test/materials/mine.json"])
def test_what_was_written_by_hand_stays(assets, mod, pack, file):
    export(assets, [change(assets, STONE, ior=2)], pack, name=NAME)
    text = "\ufeff{ // mine\r\n contract: '1.17', materials: {\r\n"
    text += "  'block/brick': {Roughness: .3, /* wet */ note: 1,},\r\n"
    text += ' "block/stone": {"ior": 2}}}' if file == RULES else "}}"
    (pack / file).write_bytes(text.encode())
    (pack / "README.md").write_text("Mine")
    (pack / "modinfo.json").write_text('{"type": "theme", "name": "Mine"}')
    before = contents(pack)
    both = open_assets([mod.path, pack])
    artist = Artist()
    for value, said in ((0.6, ["kept", "unknown-field"]), (0.9, ["unknown-field"])):
        assert codes(artist.export(both, [change(both, BRICK, roughness=value)], pack)) == said
        assert (pack / file).read_bytes() == text.replace(".3", str(value)).encode()
    assert all(contents(pack)[name] == before[name] for name in ("README.md", "modinfo.json"))
    assert material(STONE, mod.path, pack).scalars == {"ior": 2}
    artist.export(both, [change(assets, BRICK)], pack)
    assert (pack / file).read_bytes() == text.replace(".3", "0.3").encode(), "a revert gives the rule its value back"


def test_a_file_changed_by_someone_else_is_never_silently_replaced(assets, mod, pack):
    export(assets, [change(assets, BRICK, m=MATTE, ior=2)], pack, name=NAME)
    Image.fromarray(painted(MATTE, 0, 255)).save(pack / BRICK_M)
    (pack / RULES).write_text((pack / RULES).read_text().replace("2}", "2.5}"))
    before = contents(pack)
    for edit in (change(assets, BRICK, m=GLOSSY), change(assets, BRICK, ior=1.1)):
        assert "changed-outside" in codes(export(assets, [edit], pack))
        assert contents(pack) == before
    assert codes(export(assets, [change(assets, BRICK, m=GLOSSY, ior=1.1)], pack, overwrite=True)) == ["kept"]
    assert_same(material(BRICK, mod.path, pack), shown(change(assets, BRICK, m=GLOSSY, ior=1.1)))
    (kept,) = pack.parent.glob(".vsrtx/kept/*/brick_m.png")
    assert kept.read_bytes() == before[BRICK_M]


@pytest.mark.parametrize("text", ["{materials: {a b}}", "[]", "// gone"])
def test_a_material_file_of_ours_that_was_broken_by_hand_is_named_and_kept(assets, pack, text):
    export(assets, [change(assets, BRICK, ior=2)], pack, name=NAME)
    (pack / RULES).write_text(text)
    with pytest.raises(VsrtxError, match=r"testmaterials\.json"):
        export(assets, [change(assets, BRICK, ior=3)], pack)
    assert (pack / RULES).read_text() == text


def test_two_files_replace_each_others_maps_only_with_something_new_and_keep_a_copy(assets, mod, pack):
    first, second = Artist(), Artist()
    first.export(assets, [change(assets, BRICK, n=FLAT, m=MATTE, ior=2)], pack)
    problems = second.export(assets, [change(assets, BRICK, m=GLOSSY)], pack)
    assert codes(problems) == ["kept", "unseen-file"]
    np.testing.assert_array_equal(Image.open(next(one.file for one in problems if one.code == "kept")), MATTE)
    assert codes(first.export(assets, [change(assets, STONE, m=MATTE)], pack)) == ["other-work-stays"]
    assert_same(material(BRICK, mod.path, pack), Material(BRICK, GREY, FLAT, GLOSSY, {"ior": 2}))
    second.export(assets, [change(assets, BRICK)], pack)
    assert_same(material(BRICK, mod.path, pack), Material(BRICK, GREY, FLAT, None, {"ior": 2}))


def test_a_whole_mod_takes_its_maps_in_place_and_never_loses_its_art(mod):
    mod.texture(BRICK, solid((255, 255, 255, 255), 16), n=FLAT)
    assets, before, artist = mod.open(), contents(mod.path), Artist()
    assert artist.export(assets, [change(assets, BRICK, m=MATTE)], mod.path) == validate_pack(assets, mod.path) == []
    for edit in (change(assets, BRICK, base=GREY), change(assets, BRICK, n=painted(FLAT, 0, (140, 128, 254, 128)))):
        assert codes(Artist().export(assets, [edit], mod.path)) == ["changed-outside"]
        assert not has_errors(artist.export(assets, [edit], mod.path, overwrite=True))
        assert contents(mod.path).items() - before.items() and set(before.values()) <= set(contents(mod.path).values())
    artist.recipes.clear()
    artist.export(assets, [], mod.path)
    assert {name: data for name, data in contents(mod.path).items() if name != "vsrtx-pack.json"} == before


def test_errors_stop_the_export_unless_told_to_keep_going(assets, pack):
    changes = [change(assets, BRICK, n=solid((255, 128, 130, 128), 16)), change(assets, STONE, m=MATTE)]
    assert codes(export(assets, changes, pack)) == ["steep-normals"]
    assert not pack.exists()
    assert codes(export(assets, changes, pack, keep_going=True)) == ["steep-normals"]
    assert [name for name in contents(pack) if name.endswith(".png")] == [BRICK_M.replace("brick", "stone")]


@pytest.mark.parametrize("name", ["test:../../x", "..:x", "test:a\\..\\b", "test:/x", "test:c:x", "x"])
def test_names_cannot_leave_the_pack(assets, pack, name):
    source = Material(name, GREY, sources={"base": "somewhere"})
    assert codes(export(assets, [(Recipe((name,), ({"roughness": 1},)), source)], pack)) == ["bad-name"]


def test_an_export_of_nothing_says_so(assets, pack):
    assert codes(export(assets, [change(assets, BRICK, base=GREY)], pack)) == ["empty-pack"]


def test_a_place_that_is_no_pack_is_refused(assets, mod, tmp_path):
    (tmp_path / "notes.zip").write_text("not a zip")
    for place in (tmp_path / "notes.zip", tmp_path, mod.path / "assets", mod.path / "assets/test/textures"):
        with pytest.raises(VsrtxError, match="Name a pack"):
            export(assets, [change(assets, BRICK, m=MATTE)], place)


def test_the_preview_tells_what_will_change_and_writes_nothing(assets, pack):
    artist = Artist()
    artist.export(assets, [change(assets, BRICK, m=MATTE, ior=2)], pack, name=NAME)
    before = contents(pack)
    preview = artist.report(assets, [change(assets, BRICK, n=FLAT, ior=3)], pack, dry_run=True)
    assert (preview.added, preview.removed) == ([BRICK_M.replace("_m", "_n")], [BRICK_M])
    assert preview.changed == [RULES, "vsrtx-pack.json"]
    assert contents(pack) == before


def test_an_installed_copy_follows_the_pack_and_is_no_source_of_it(assets, mod, pack, tmp_path):
    game = ModSettings(tmp_path / "game", tmp_path, (tmp_path / "Mods",), frozenset())
    shutil.copytree(mod.path, tmp_path / "Mods/mod")
    artist = Artist()
    artist.export(assets, [change(assets, BRICK, m=MATTE), change(assets, STONE, m=MATTE)], pack)
    copy = install_pack(pack, game).path
    playing = open_assets([mod.path, copy])
    artist.export(playing, [change(playing, BRICK, m=MATTE), change(assets, STONE)], pack)
    assert [name for name in contents(pack) if name.endswith(".png")] == [BRICK_M]
    assert install_pack(pack, game).path == copy
    assert contents(copy).keys() - contents(pack).keys() == {"vsrtx-copy.json"}
    assert contents(copy).items() > contents(pack).items()
