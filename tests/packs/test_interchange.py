"""Expected bytes are worked by hand from each format's published encoding."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.mods import Mod, solid
from tests.packs.packing import FLAT, GREY, codes, contents, material, painted
from vsrtx_blender.cli import main
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.interchange.conversion import ConversionOptions, convert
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
    source = source.with_name(shutil.make_archive(source, "zip", source).rpartition("/")[2]) if zipped else source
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
    assert a.n[0, 9, 3] == 200 and a.n[0, 7:9, 0].min() < 128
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
    write(tmp_path / "lab/assets/test/textures", {"fits_s.png": GREY, "small_s.png": GREY})
    for out, wanted in (("out.mcpack", "bedrock"), ("out", "contract")):
        result = convert(mod.open(), tmp_path / "lab", tmp_path / out, ("labpbr", wanted))
        assert (result.textures, codes(result.problems)) == (["test:fits"], ["map-size"])
    assert (tmp_path / "out.mcpack").is_file() and "textures/fits.png" in contents(tmp_path / "out.mcpack")
    assert json.loads(contents(tmp_path / "out")["modinfo.json"])["dependencies"] == {"test": "*"}
