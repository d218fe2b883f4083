"""Expected bytes are worked by hand from each format's published encoding."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.mods import Mod, solid
from tests.packs.packing import FLAT, GREY, MATTE, codes, contents, material, painted
from vsrtx_blender.cli import main
from vsrtx_blender.game.mods.acceptance import mod_problems
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.interchange.conversion import ConversionOptions, convert
from vsrtx_blender.packs.validation import validate_pack
from vsrtx_blender.problems import VsrtxError

NOTHING = open_assets([])


def row(*texels):
    pixels = solid(texels[0], 16)
    pixels[0, : len(texels)] = texels
    return pixels


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if isinstance(content, dict):
            (folder / name).write_text(json.dumps({"format_version": "1.21.30", "minecraft:texture_set": content}))
        elif isinstance(content, str):
            (folder / name).write_text(content)
        else:
            Image.fromarray(content).save(folder / name)


def first(pixels, count):
    return np.asarray(pixels)[0, :count].tolist()


@pytest.mark.parametrize("zipped", [False, True])
def test_labpbr_comes_in(tmp_path, zipped):
    n = row((127, 128, 255, 255), (127, 204, 90, 155), (255, 127, 255, 255))
    s = row((55, 10, 0, 255), (0, 230, 200, 254), (255, 229, 160, 127), (0, 10, 64, 0))
    source = tmp_path / "lab"
    write(source / "assets/minecraft/textures/block", {"Stone.png": GREY, "Stone_n.png": n, "Stone_s.png": s})
    source = Path(shutil.make_archive(source, "zip", source)) if zipped else source
    result = convert(NOTHING, source, tmp_path / "out", ("labpbr", "contract"), ConversionOptions(nits=500))
    stone = material("game:block/stone", tmp_path / "out")
    assert first(stone.n, 3) == [[128, 128, 255, 178], [128, 52, 230, 78], [238, 128, 192, 178]]
    assert first(stone.m, 4) == [[200, 0, 0, 255], [255, 255, 255, 255], [0, 0, 180, 128], [255, 0, 0, 255]]
    assert stone.scalars == {"emissiveNits": 500}
    assert {"ambient occlusion", "porosity", "dielectric F0", "tilt past 60 degrees"} <= set(result.lost)


def test_a_preset_metal_can_tint_the_base(tmp_path):
    write(tmp_path / "lab", {"gold.png": solid((255,) * 4), "gold_s.png": solid((0, 231, 0, 255))})
    convert(NOTHING, tmp_path / "lab", tmp_path / "out", ("labpbr", "contract"), ConversionOptions(tint_metals=True))
    assert first(material("game:gold", tmp_path / "out").base, 1) == [[249, 228, 164, 255]]  # F0 0.949, 0.776, 0.373


@pytest.fixture
def pack(mod, tmp_path):
    mod.texture("block/x", GREY)
    pack = Mod(tmp_path / "pack", modid="pack")
    m = row((200, 0, 0, 255), (50, 255, 255, 255), (0, 0, 128, 0), (0, 100, 11, 255))
    pack.texture("test:block/x", n=painted(FLAT, (0, 1), (128, 204, 230, 28)), m=m)
    pack.rules({"block/x": {"emissiveNits": 9}}, "test:materials/r.json")
    return pack


def test_labpbr_goes_out(mod, pack, tmp_path):
    result = convert(mod.open(), pack.path, tmp_path / "out", ("contract", "labpbr"))
    folder = tmp_path / "out/assets/test/textures/block"
    assert first(Image.open(folder / "x_n.png"), 2) == [[128, 128, 255, 255], [128, 51, 255, 155]]
    expected = [[55, 10, 0, 255], [205, 255, 0, 254], [255, 10, 255, 64], [255, 10, 0, 255]]
    assert first(Image.open(folder / "x_s.png"), 4) == expected
    assert {"emissiveNits", "part metal", "the faintest emission"} <= set(result.lost)


def test_bedrock_goes_out_and_flat_comes_back_flat(mod, pack, tmp_path):
    convert(mod.open(), pack.path, tmp_path / "out", ("contract", "bedrock"))
    folder = tmp_path / "out/textures/block"
    layers = json.loads((folder / "x.texture_set.json").read_text())["minecraft:texture_set"]
    assert first(Image.open(folder / f"{layers['normal']}.png"), 2) == [[128, 128, 255], [128, 51, 230]]
    mers = Image.open(folder / f"{layers['metalness_emissive_roughness_subsurface']}.png")
    assert first(mers, 3) == [[0, 0, 200, 0], [255, 255, 50, 0], [0, 64, 0, 255]]
    result = convert(
        NOTHING, tmp_path / "out", tmp_path / "back", ("bedrock", "contract"), ConversionOptions(domain="test")
    )
    assert codes(result.problems) == ["mask-without-nits"]
    assert first(material("test:block/x", tmp_path / "back").n, 2) == [[128, 128, 255, 128], [128, 204, 230, 128]]


def test_glass_never_trades_scattering_for_subsurface(mod, pack, tmp_path):
    pack.rules({"block/x": {"class": "glass"}}, "test:materials/r.json")
    result = convert(mod.open(), pack.path, tmp_path / "out", ("contract", "bedrock"))
    assert "translucency on glass" in result.lost and "textures/block/x_mer.png" in contents(tmp_path / "out")


def test_bedrock_constants_tga_heightmaps_and_bad_sets(tmp_path):
    mers = "metalness_emissive_roughness_subsurface"
    files = {
        "a.png": GREY // 2,
        "a.tga": GREY,
        "h.png": painted(GREY[..., 0], np.s_[:, 8:], 200),
        "small.png": GREY[:4],
        "a.texture_set.json": {"color": "a", "heightmap": "h", mers: "#40400032"},
        "b.texture_set.json": {"color": [1, 2, 3, 4], "metalness_emissive_roughness": "a"},
        "c.texture_set.json": {"color": "a", "normal": "small"},
        "d.texture_set.json": {"color": "a", "normal": "a", "heightmap": "h"},
        "e.texture_set.json": {"color": "../../../elsewhere"},
    }
    write(tmp_path / "in/textures/blocks", files)
    result = convert(NOTHING, tmp_path / "in", tmp_path / "out", ("bedrock", "contract"), ConversionOptions(nits=1))
    assert [problem.code for problem in result.problems] == ["map-size", "bad-texture-set", "bad-texture-set"]
    a, b = (material(f"game:blocks/{name}", tmp_path / "out") for name in "ab")
    assert first(a.base, 1) == [[120, 120, 120, 255]] and first(a.m, 1) == [[50, 0, 0, 191]]  # a tie is subsurface
    assert a.n[0, 9, 3] == 146 and a.n[0, 7:9, 0].min() < 128
    assert first(b.base, 1) == [[1, 2, 3, 4]] and first(b.m, 1) == [[120, 120, 175, 255]]


def test_the_wrong_format_and_files_in_the_way_are_refused(mod, pack, tmp_path, capsys):
    with pytest.raises(VsrtxError, match="not in that format"):
        convert(NOTHING, pack.path, tmp_path / "out", ("bedrock", "contract"))
    command = ["convert", str(pack.path), "-o", str(tmp_path / "out.zip"), "-a", str(mod.path), "--from", "contract"]
    assert main([*command, "--to", "labpbr"]) == 0
    assert "Lost: emissiveNits, on test:block/x" in capsys.readouterr().out
    pack.texture("test:block/x", n=FLAT)
    assert [main([*command, "--to", "labpbr", *flags]) for flags in ([], ["--overwrite"])] == [1, 0]
    assert main([*command, "--to", "contract"]) == 2


def test_a_resource_packs_overlays_and_extras_are_listed_as_lost(tmp_path):
    lab = tmp_path / "lab"
    for folder, smoothness in (("assets/minecraft/textures", 55), ("v2/assets/minecraft/textures", 0), ("ctm", 0)):
        write(lab / folder, {"x.png": GREY, "x_s.png": solid((smoothness, 10, 0, 255), 16)})
    result = convert(NOTHING, lab, tmp_path / "out", ("labpbr", "contract"))
    assert result.textures == ["game:x"] and material("game:x", tmp_path / "out").m[0, 0, 0] == 200
    assert list(result.lost.values()) == [["v2/assets/minecraft/textures/x"], ["ctm/x"]]
    with pytest.raises(VsrtxError, match="not in that format"):
        convert(NOTHING, tmp_path / "out", tmp_path / "again", ("labpbr", "contract"))


def test_maps_without_a_picture_go_with_the_loaded_one(mod, tmp_path):
    mod.texture("fits", GREY)
    mod.texture("small", GREY[:8, :8])
    write(tmp_path / "lab/assets/test/textures", dict.fromkeys(["fits_s.png", "small_s.png"], MATTE))
    for out, wanted in (("out.mcpack", "bedrock"), ("out", "contract")):
        result = convert(mod.open(), tmp_path / "lab", tmp_path / out, ("labpbr", wanted))
        assert (result.textures, codes(result.problems)) == (["test:fits"], ["map-size"])
    assert (tmp_path / "out.mcpack").is_file() and "textures/fits.png" in contents(tmp_path / "out.mcpack")
    assert json.loads(contents(tmp_path / "out")["modinfo.json"])["dependencies"] == {"test": "*"}


def strip(frames, side=16):
    """Each frame is darker than the one before."""
    return np.concatenate([solid((200 - frame % 100, 10, 0, 255), side) for frame in range(frames)])


def converted(tmp_path, given, files, folder="assets/minecraft/textures/block"):
    write(tmp_path / "in" / folder, files)
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
    return convert(NOTHING, tmp_path / "in", tmp_path / "out", (given, "contract"), ConversionOptions(nits=1))


def sizes(pack):
    return {file.stem: Image.open(file).size for file in pack.rglob("*.png")}


@pytest.mark.parametrize("given", ["labpbr", "seus"])
def test_an_animation_arrives_as_its_first_frame(tmp_path, given):
    plain = '{"animation": {}}'
    files = {
        "both.png": strip(3),
        "both_s.png": strip(3),
        "both.png.mcmeta": plain,
        "still.png": strip(3),
        "still_s.png": strip(1),
        "long.png": strip(300),
        "long_s.png": strip(2),
        "long.png.mcmeta": plain,
        "bare_s.png": strip(2),
        "bare_s.png.mcmeta": plain,
        "flat_s.png": strip(2),
        "flat.png.mcmeta": '{"animation": {"width": 16, "height": 8}}',
        "door_s.png": strip(2),
        "door.png.mcmeta": '{"texture": {"blur": true}}',
        "huge_s.png": strip(300),
        "odd.png": strip(3),
        "odd_s.png": strip(3, 8),
    }
    result = converted(tmp_path, given, files)
    assert [problem.code for problem in result.problems] == ["too-large", "map-size"]
    square = dict.fromkeys(["both", "both_m", "still", "still_m", "long", "long_m", "bare_m"], (16, 16))
    assert sizes(tmp_path / "out") == square | {"flat_m": (16, 8), "door_m": (16, 32)}
    assert len(result.lost["animation, but for its first frame"]) == 5
    both = material("game:block/both", tmp_path / "out")
    assert (both.base[..., 0] == 200).all() and (both.m[..., 0] == 55).all()


def test_bedrocks_flipbooks_arrive_as_one_frame(tmp_path):
    def files(name):
        return {f"{name}.png": strip(2), f"{name}.texture_set.json": {"color": name, "heightmap": name}}

    write(tmp_path / "in/textures", {"flipbook_textures.json": '[{"flipbook_texture": "textures/items/listed"}]'})
    write(tmp_path / "in/textures/items", files("listed") | files("tall"))
    converted(tmp_path, "bedrock", files("lava"), "textures/blocks")
    assert sizes(tmp_path / "out").items() > {"lava_n": (16, 16), "listed_n": (16, 16), "tall_n": (16, 32)}.items()


def test_seus_is_a_format_of_its_own(tmp_path):
    n = row((127, 128, 255, 255), (127, 204, 230, 155))
    s = row((55, 0, 0, 255), (200, 180, 0, 255), (0, 0, 255, 255), (0, 100, 64, 0))
    assert converted(tmp_path, "seus", {"x.png": GREY, "x_n.png": n, "x_s.png": s}).problems == []
    x = material("game:block/x", tmp_path / "out")
    assert first(x.n, 2) == [[128, 128, 255, 178], [128, 52, 230, 78]]
    assert first(x.m, 4) == [[200, 0, 0, 255], [55, 255, 0, 255], [255, 0, 255, 255], [255, 0, 128, 255]]
    convert(NOTHING, tmp_path / "out", tmp_path / "back", ("contract", "seus"))
    back = tmp_path / "back/assets/minecraft/textures/block"
    assert first(Image.open(back / "x_n.png"), 2) == [[128, 128, 255, 255], [128, 204, 230, 155]]
    assert first(Image.open(back / "x_s.png"), 3) == [[55, 0, 0, 255], [200, 255, 0, 255], [0, 0, 255, 255]]


@pytest.mark.parametrize("texel", [(0, 0, 255, 255), (200, 180, 0, 255)])
def test_neither_layout_is_read_as_the_other_without_a_word(tmp_path, texel):
    files = {"a_s.png": row((50, 0, 0, 255), texel), "b_s.png": solid((9, 0, 0, 255)), "c_s.png": solid((0, 0, 0, 254))}
    assert codes(converted(tmp_path, "labpbr", files).problems) == ["other-layout"]
    assert converted(tmp_path, "seus", files).problems == []
    write(tmp_path / "in/assets/minecraft/optifine", {"texture.properties": "format=lab-pbr/1.3"})
    assert converted(tmp_path, "labpbr", files).problems == []
    assert codes(converted(tmp_path, "seus", files).problems) == ["other-layout"]


def test_labpbr_that_does_not_say_so_is_known_by_its_reflectance(tmp_path):
    files = {"leaf_s.png": solid((50, 10, 200, 255))}
    assert converted(tmp_path, "labpbr", files).problems == []
    assert codes(converted(tmp_path, "seus", files).problems) == ["other-layout"]


@pytest.mark.parametrize("value", [128, 128.0, "#80", [128]])
def test_a_bedrock_layer_may_be_one_value(tmp_path, value):
    layers = {"color": "a", "heightmap": value, "metalness_emissive_roughness": value}
    assert converted(tmp_path, "bedrock", {"a.png": GREY, "a.texture_set.json": layers}).problems == []
    a = material("game:block/a", tmp_path / "out")
    assert (a.n == FLAT).all() and first(a.m, 1) == [[128, 128, 181, 255]]


@pytest.mark.parametrize("side", [8, 16, 32, 128])
def test_heightmaps_stay_clear_of_the_tilt_limit(tmp_path, side):
    harsh = np.random.default_rng(side).choice([0, 90, 255], (side, side)).astype(np.uint8)
    layers = {"color": [9, 9, 9], "heightmap": "h"}
    converted(tmp_path, "bedrock", {"h.png": harsh, "a.texture_set.json": layers})
    tilt = np.degrees(np.arccos((material("game:block/a", tmp_path / "out").n[..., 2] - 128) / 127))
    assert 44 < tilt.max() < 56


def test_a_heightmap_comes_back_as_it_went(mod, pack, tmp_path):
    pack.texture("test:block/x", n=(n := painted(FLAT, np.s_[4:8, :, 3], 100)))
    convert(mod.open(), pack.path, tmp_path / "rp", ("contract", "bedrock"), ConversionOptions(heightmaps=True))
    convert(NOTHING, tmp_path / "rp", tmp_path / "back", ("bedrock", "contract"))
    assert (material("test:block/x", tmp_path / "back").n[..., 3] == n[..., 3]).all()


@pytest.mark.parametrize("given", ["labpbr", "seus", "bedrock"])
def test_what_is_written_has_no_errors_whatever_came_in(tmp_path, given):
    rng, files = np.random.default_rng(0), {}
    refused = ["blå", "a~1", "a++b", "a@90", "ctm_m"]
    for name in [*refused, "UPPER", "with space", "石", *map(str, range(20))]:
        for suffix in ("", "_n", "_s"):
            values = rng.choice([[0, 127, 128, 255], rng.integers(0, 256, 4)])
            files[f"{name}{suffix}.png"] = rng.choice(values, (16, 16, 4)).astype(np.uint8)
        relief = {str(rng.choice(["normal", "heightmap"])): f"{name}_n"}
        files[f"{name}.texture_set.json"] = {"color": name, "metalness_emissive_roughness": f"{name}_s"} | relief
    result = converted(tmp_path, given, files)
    assert len(result.textures) == 23
    assert sum(problem.code.startswith("reserved-") for problem in result.problems) == len(refused)
    assert [problem for problem in validate_pack(NOTHING, tmp_path / "out") if problem.severity == "error"] == []
    assert mod_problems(tmp_path / "out") == []


def test_the_pack_loads_after_what_it_covers_and_never_takes_its_id(tmp_path):
    mods = [Mod(tmp_path / "a", "test", modid="in"), Mod(tmp_path / "b", "test", modid="Odd-Id")]
    for mod in mods:
        mod.texture("x", GREY)
    write(tmp_path / "in/assets/test/textures", {"x_s.png": GREY})
    convert(mods[0].open(mods[1]), tmp_path / "in", tmp_path / "out", ("labpbr", "contract"))
    info = json.loads((tmp_path / "out/modinfo.json").read_text())
    assert (info["modid"], info["type"], info["dependencies"]) == ("in2", "theme", {"in": "*"})


@pytest.mark.parametrize("layout", ["labpbr", "seus"])
def test_a_picture_named_like_a_map_is_not_read_as_one(tmp_path, layout):
    flat, red = solid((128, 128, 255, 255)), solid((200, 40, 40, 255))
    files = {"rail": red, "rail_n": red, "rail_n_n": flat, "oven": red, "oven_n": flat, "oven_s": red, "oven_s_n": flat}
    write(tmp_path / "lab", {f"{name}.png": pixels for name, pixels in files.items()})
    result = convert(NOTHING, tmp_path / "lab", tmp_path / "out", (layout, "contract"))
    assert result.textures == ["game:oven", "game:oven_s"]
    assert material("game:oven", tmp_path / "out").m is None
    assert {problem.texture for problem in result.problems if problem.code == "reserved-name"} == {"game:rail_n"}


def there_and_back(tmp_path, layout, names):
    """The two conversions of a pack of these textures, whose roughness is their place in the list."""
    shutil.rmtree(tmp_path / "pack", ignore_errors=True)
    shutil.rmtree(tmp_path / "back", ignore_errors=True)
    mod, pack = Mod(tmp_path / "mod"), Mod(tmp_path / "pack", modid="pack")
    for place, name in enumerate(names):
        pack.texture(mod.texture(name, GREY), n=FLAT, m=solid((place, 0, 0, 255), 16))
    there = convert(mod.open(), pack.path, tmp_path / "out", ("contract", layout))
    return there, convert(NOTHING, tmp_path / "out", tmp_path / "back", (layout, "contract"))


@pytest.mark.parametrize("layout", ["labpbr", "seus", "bedrock"])
@pytest.mark.parametrize("names", [["one:block/x"], ["game:block/x", "one:block/x", "two:block/x", "two:one/x"]])
def test_textures_come_back_in_their_own_domains(tmp_path, layout, names):
    assert there_and_back(tmp_path, layout, names)[1].textures == names
    assert [material(name, tmp_path / "back").m[0, 0, 0] for name in names] == list(range(len(names)))
    assert there_and_back(tmp_path, layout, ["zed:y"])[1].textures == [*names, "zed:y"]  # into the same pack


@pytest.mark.parametrize("layout", ["labpbr", "seus"])
def test_a_domain_that_comes_back_as_the_games_is_listed_as_lost(tmp_path, layout):
    assert there_and_back(tmp_path, layout, ["minecraft:x"])[0].lost["the domain"] == ["minecraft:x"]


@pytest.mark.parametrize(
    ("layout", "other"), [("labpbr", "game:x_s"), ("seus", "minecraft:x"), ("bedrock", "game:x_normal")]
)
def test_two_textures_never_share_a_file(tmp_path, layout, other):
    there, back = there_and_back(tmp_path, layout, ["game:x", other])
    assert [(problem.code, problem.texture) for problem in there.problems] == [("same-name", other)]
    assert back.textures == ["game:x"] and material("game:x", tmp_path / "back").m[0, 0, 0] == 0


@pytest.mark.skipif(os.name == "nt", reason="makes files that Windows cannot")
@pytest.mark.parametrize("layout", ["labpbr", "seus", "bedrock"])
def test_no_name_is_written_that_windows_cannot_hold(tmp_path, layout):
    refused = ["aux:x", "game:a./x", "game:com1.b", "game:con", "game:nul/x"]
    there, _ = there_and_back(tmp_path, layout, [*refused, "game:cone"])
    assert [(problem.code, problem.texture) for problem in there.problems] == [("bad-name", one) for one in refused]
    result = converted(tmp_path / "in", "labpbr", {"con.png": GREY, "con_s.png": GREY, "prn_s.png": GREY})
    assert codes(result.problems).count("bad-name") == 1 and result.textures == ["game:block/prn"]  # as prn_m.png
