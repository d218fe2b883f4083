import json
import random
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.mods import Mod, solid
from tests.packs.packing import FLAT, GREY, MATTE, assert_same, change, codes, contents, material, painted
from vsrtx_blender.contract.material import Edit, Material, edited
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.game.mods.load_order import mods_in
from vsrtx_blender.packs.validation import validate_pack
from vsrtx_blender.packs.writing import Change, Deferred, install_pack, preview_pack, write_pack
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
    assert write_pack(assets, [change(assets, BRICK, base=GREY, m=MATTE, ior=1.4)], pack, name=NAME) == []
    files = contents(pack)
    assert set(files) == {"modinfo.json", "vsrtx-pack.json", BRICK_M, RULES}
    assert json.loads(files[RULES]) == {"contract": "1.17", "materials": {"block/brick": {"ior": 1.4}}}
    assert json.loads(files["modinfo.json"])["dependencies"] == {"test": "*"}
    assert validate_pack(assets, pack) == validate_pack(open_assets([]), pack) == []


def test_every_byte_value_survives_even_under_zero_alpha(assets, pack):
    ramp = np.arange(256, dtype=np.uint8).reshape(16, 16)
    base, m = np.dstack([ramp, ramp.T, ~ramp, ramp]), np.dstack([ramp.T, ramp, ~ramp, ramp])
    assert not has_errors(write_pack(assets, [change(assets, BRICK, base=base, m=m)], pack))
    np.testing.assert_array_equal(Image.open(pack / "assets/test/textures/block/brick.png"), base)
    np.testing.assert_array_equal(Image.open(pack / BRICK_M), m)


@pytest.mark.parametrize("suffix", ["", ".zip"])
def test_the_same_content_gives_the_same_bytes_whatever_came_before(assets, tmp_path, suffix):
    direct, winding = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    final = [change(assets, BRICK, m=MATTE, roughness=0.5, ior=2), change(assets, STONE)]
    write_pack(assets, final, direct)
    write_pack(
        assets, [change(assets, STONE, base=GREY // 2, n=FLAT, solid=True), change(assets, BRICK, ior=1)], winding
    )
    write_pack(assets, [final[1], change(assets, BRICK, m=MATTE, ior=2, roughness=0.5)], winding)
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
    for _ in range(3):
        assets = open_assets([mod.path, *([pack] if pack.exists() and (hand_made or rng.random() < 0.5) else [])])
        maps = (
            maybe(GREY, painted(GREY, 0, 9)),
            maybe(FLAT, painted(FLAT, 0, (140, 128, 254, 128))),
            maybe(MATTE, GLOSSY),
        )
        source, edit = change(assets, BRICK, *maps, **scalars())
        assert not has_errors(write_pack(assets, [(source, edit)], pack))
        loaded = material(BRICK, mod.path, pack)
        assert_same(loaded, edited(source, edit))
        assert not [found for found in loaded.problems if found.file.startswith(str(pack))]
    assert_same(material(STONE, mod.path, pack), stone)


def test_a_changed_base_ships_every_map_and_scalar_and_says_what_else_it_does(mod, pack):
    mod.texture(BRICK, GREY, FLAT, MATTE)
    mod.rules({"**": {"ior": 2}})
    assets = mod.open()
    assert codes(write_pack(assets, [change(assets, BRICK, base=painted(GREY, 0, 9))], pack)) == ["changes-vanilla"]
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
        write_pack(assets, [change(assets, BRICK, m=MATTE)], mods / "a.zip")
        order = mods_in([mods])
        assert order.index(mods / "a.zip") > order.index(origins[-1])


def test_a_pack_on_a_pack_takes_another_id_and_file_name(assets, mod, pack, tmp_path):
    write_pack(assets, [change(assets, BRICK, ior=2)], pack)
    both = open_assets([mod.path, pack])
    write_pack(both, [change(both, STONE, ior=3)], tmp_path / "second")
    assert material(BRICK, mod.path, pack, tmp_path / "second").scalars == {"ior": 2}
    assert len({origin.info.id for origin in open_assets([pack, tmp_path / "second"]).origins}) == 2


def test_packs_made_apart_for_one_mod_load_together(assets, mod, tmp_path):
    edits = {"a": change(assets, BRICK, ior=2), "b": change(assets, STONE, ior=3), "c": change(assets, BRICK, solid=1)}
    packs = [tmp_path / name for name in edits]
    for pack, edit in zip(packs, edits.values(), strict=True):
        write_pack(assets, [edit], pack)
    assert len({origin.info.id for origin in open_assets(packs).origins}) == 3
    assert material(BRICK, mod.path, *packs).scalars == {"ior": 2, "solid": True}
    assert material(STONE, mod.path, *packs).scalars == {"ior": 3}


def test_a_copy_under_an_earlier_id_is_still_the_same_pack(assets, mod, pack, tmp_path):
    brick = change(assets, BRICK, m=MATTE)
    write_pack(assets, [brick], pack)
    playing = open_assets([mod.path, shutil.copytree(pack, tmp_path / "copy")])
    for _ in range(2):
        write_pack(playing, [brick, change(assets, STONE, m=MATTE)], pack)
    assert BRICK_M in contents(pack)
    assert json.loads(contents(pack)["modinfo.json"])["dependencies"] == {"test": "*"}


@pytest.mark.parametrize("file", [RULES, "assets/test/materials/mine.json"])
def test_what_was_written_by_hand_stays(assets, mod, pack, file):
    write_pack(assets, [change(assets, STONE, ior=2)], pack, name=NAME)
    text = "\ufeff{ // mine\r\n contract: '1.17', materials: {\r\n"
    text += "  'block/brick': {Roughness: .3, /* wet */ note: 1,},\r\n"
    text += ' "block/stone": {"ior": 2}}}' if file == RULES else "}}"
    (pack / file).write_bytes(text.encode())
    (pack / "README.md").write_text("Mine")
    (pack / "modinfo.json").write_text('{"type": "theme", "name": "Mine"}')
    before = contents(pack)
    both = open_assets([mod.path, pack])
    for value in (0.6, 0.9):
        assert codes(write_pack(both, [change(both, BRICK, roughness=value)], pack)) == ["unknown-field"]
        assert (pack / file).read_bytes() == text.replace(".3", str(value)).encode()
    assert all(contents(pack)[name] == before[name] for name in ("README.md", "modinfo.json"))
    assert material(STONE, mod.path, pack).scalars == {"ior": 2}


def test_a_file_changed_by_someone_else_is_never_silently_replaced(assets, mod, pack):
    write_pack(assets, [change(assets, BRICK, m=MATTE, ior=2)], pack, name=NAME)
    Image.fromarray(painted(MATTE, 0, 255)).save(pack / BRICK_M)
    (pack / RULES).write_text((pack / RULES).read_text().replace("2}", "2.5}"))
    before = contents(pack)
    for edit in (change(assets, BRICK, m=GLOSSY), change(assets, BRICK, ior=1.1)):
        assert "changed-outside" in codes(write_pack(assets, [edit], pack))
        assert contents(pack) == before
    assert write_pack(assets, [change(assets, BRICK, m=GLOSSY, ior=1.1)], pack, overwrite=True) == []
    assert_same(material(BRICK, mod.path, pack), edited(*change(assets, BRICK, m=GLOSSY, ior=1.1)))


@pytest.mark.parametrize("text", ["{materials: {a b}}", "[]", "// gone"])
def test_a_material_file_of_ours_that_was_broken_by_hand_is_named_and_kept(assets, pack, text):
    write_pack(assets, [change(assets, BRICK, ior=2)], pack, name=NAME)
    (pack / RULES).write_text(text)
    with pytest.raises(VsrtxError, match=r"testmaterials\.json"):
        write_pack(assets, [change(assets, BRICK, ior=3)], pack)
    assert (pack / RULES).read_text() == text


def test_an_export_from_another_computer_counts_as_someone_else(assets, pack, monkeypatch):
    write_pack(assets, [change(assets, BRICK, m=MATTE)], pack)
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("XDG_CACHE_HOME", str(pack.parent / "other"))
        write_pack(assets, [change(assets, BRICK, m=GLOSSY)], pack)
    assert codes(write_pack(assets, [change(assets, BRICK, m=MATTE)], pack)) == ["changed-outside"]


def test_a_whole_mod_takes_its_maps_in_place_and_never_loses_its_art(mod, tmp_path):
    mod.texture(BRICK, solid((255, 255, 255, 255), 16))
    assets, info = mod.open(), (mod.path / "modinfo.json").read_bytes()
    assert write_pack(assets, [change(assets, BRICK, m=MATTE)], mod.path) == validate_pack(assets, mod.path) == []
    assert write_pack(assets, [change(assets, BRICK, base=GREY)], mod.path) == []
    assert write_pack(assets, [], mod.path, prune=True) == []
    assert material(BRICK, mod.path).m is not None, "no recipe made it, so no build takes it away"
    shutil.rmtree(tmp_path / "cache")
    assert write_pack(assets, [], mod.path, prune=True) == []
    assert_same(material(BRICK, mod.path), Material(BRICK, GREY))
    assert (mod.path / "modinfo.json").read_bytes() == info


def test_errors_stop_the_export_unless_told_to_keep_going(assets, pack):
    changes = [change(assets, BRICK, n=solid((255, 128, 130, 128), 16)), change(assets, STONE, m=MATTE)]
    assert codes(write_pack(assets, changes, pack)) == ["steep-normals"]
    assert not pack.exists()
    assert codes(write_pack(assets, changes, pack, keep_going=True)) == ["steep-normals"]
    assert [name for name in contents(pack) if name.endswith(".png")] == [BRICK_M.replace("brick", "stone")]


@pytest.mark.parametrize("name", ["test:../../x", "..:x", "test:a\\..\\b", "test:/x", "test:c:x", "x"])
def test_names_cannot_leave_the_pack(assets, pack, name):
    source = Material(name, GREY, sources={"base": "somewhere"})
    assert codes(write_pack(assets, [(source, Edit(name, "", {"m": MATTE}))], pack)) == ["bad-name"]


def test_an_export_of_nothing_says_so(assets, pack):
    assert codes(write_pack(assets, [change(assets, BRICK, base=GREY)], pack)) == ["empty-pack"]


def test_a_place_that_is_no_pack_is_refused(assets, mod, tmp_path):
    (tmp_path / "notes.zip").write_text("not a zip")
    for place in (tmp_path / "notes.zip", tmp_path, mod.path / "assets", mod.path / "assets/test/textures"):
        with pytest.raises(VsrtxError, match="Name a pack"):
            write_pack(assets, [change(assets, BRICK, m=MATTE)], place)


def test_the_preview_tells_what_will_change_and_writes_nothing(assets, pack):
    write_pack(assets, [change(assets, BRICK, m=MATTE, ior=2)], pack, name=NAME)
    before = contents(pack)
    preview = preview_pack(assets, [change(assets, BRICK, n=FLAT, ior=3)], pack)
    assert (preview.added, preview.removed) == ([BRICK_M.replace("_m", "_n")], [BRICK_M])
    assert preview.changed == [RULES, "vsrtx-pack.json"]
    assert contents(pack) == before


def test_a_rebuild_makes_only_what_changed_and_repeats_its_warnings(assets, mod, pack):
    made, half_metal = [], solid((200, 99, 0, 255), 16)

    def build(inputs):
        def make(texture):
            made.append(texture)
            return Change(*change(assets, texture, m=half_metal, ior=2))

        made.clear()
        jobs = [Deferred(name, stamp, lambda name=name: make(name)) for name, stamp in inputs.items()]
        return write_pack(assets, jobs, pack, prune=True)

    first = build({BRICK: "1", STONE: "1"})
    assert codes(first) == ["part-metal"]
    assert build({BRICK: "1", STONE: "1"}) == first and made == []
    assert build({BRICK: "2", STONE: "1"}) == first and made == [BRICK]
    mod.texture(STONE, GREY + np.uint8([1, 0, 0, 0]))
    (pack / BRICK_M).unlink()
    build({BRICK: "2", STONE: "1"})
    assert made == [BRICK, STONE]
    build({BRICK: "2"})
    assert_same(material(STONE, mod.path, pack), material(STONE, mod.path))


def test_an_installed_copy_follows_the_pack_and_is_not_mistaken_for_another(assets, mod, pack, tmp_path):
    edit = change(assets, BRICK, m=MATTE)
    write_pack(assets, [edit, change(assets, STONE, m=MATTE)], pack)
    copy = install_pack(pack, tmp_path / "Mods")
    playing = open_assets([mod.path, copy])
    write_pack(playing, [change(playing, BRICK, m=MATTE), change(assets, STONE)], pack)
    assert BRICK_M in contents(pack)
    copy = install_pack(pack, tmp_path / "Mods")
    assert contents(copy) == contents(pack) and list(copy.parent.iterdir()) == [copy]
    shutil.make_archive(str(copy.with_suffix("")), "zip", mod.path)
    with pytest.raises(VsrtxError, match="is there already"):
        install_pack(pack, tmp_path / "Mods")
