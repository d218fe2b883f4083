import random
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.game.parts import bounds, box, shape
from tests.mods import Mod
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.game.targets import KINDS, list_targets, open_target
from vsrtx_blender.problems import VsrtxError


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def game(tmp_path):
    install = Mod(tmp_path / "install", "survival")
    (install.path / "modinfo.json").unlink()
    install.write("textures/a.png", "survival")
    return install


def test_the_games_three_folders_are_one_domain_and_later_origins_win(game, mod):
    game.write("game:textures/a.png", "game")
    game.write("creative:Textures/B.PNG", "creative")
    mod.write("game:textures/a.png", "mod")
    mod.write("survival:textures/c.png", "not the game")
    assets = open_assets([game.path, mod.path, game.path])
    assert [file.read() for file in assets.versions("game:textures/a.png")] == [b"survival", b"mod"]
    assert assets.under("textures/") == ["game:textures/a.png", "game:textures/b.png", "survival:textures/c.png"]
    assert [origin.is_game for origin in assets.origins] == [True, False]


def test_colour_maps_merge_over_the_games_folders_and_mods(game, mod):
    game.write("game:config/colormaps.json", [{"code": "climate", "texture": {"base": "tint"}, "padding": 4}])
    game.write("config/colormaps.json", [{"code": "other", "texture": {"base": "other"}}])
    mod.write("config/colormaps.json", [{"code": "season", "texture": {"base": "year"}, "extraFlags": 1}])
    code = mod.cube("leaves", "a", climateColorMap="climate", seasonColorMap="season")
    surface = open_target(game.open(mod), code).surfaces[0]
    assert (surface.climate.texture, surface.climate.padding) == ("game:tint", 4)
    assert (surface.season.texture, surface.season.tropical) == ("test:year", True)


def test_stand_ins_serve_only_without_a_game_and_are_never_listed(game, mod):
    groups = [{"code": "side", "loadFromProperties": "abstract/horizontalorientation"}]
    mod.write("blocktypes/b.json", {"code": "b", "variantgroups": groups, "texture": {"base": "a"}})
    alone, with_game = mod.open(), game.open(mod)
    assert [len(list_targets(alone, kind)) for kind in KINDS] == [4, 0, 0, 0, 0, 0]
    assert open_target(alone, "test:b-west").problems == ()
    assert "stand-ins" in alone.notice
    assert (list_targets(with_game), with_game.notice) == (["test:b"], "")
    assert with_game.get("game:shapes/block/basic/cube.json") is None


def test_a_theme_keeps_its_materials_but_not_its_types(tmp_path):
    theme = Mod(tmp_path / "theme", type="Theme")
    kept = ["materials/rules.json", "materials/textures/a_m.png", "patches/p.json", "shapes/s.json", "textures/a.png"]
    for name in [*kept, "blocktypes/b.json", "compatibility/game/x.json", "textures/a.psd", "textures/.hidden.png"]:
        theme.write(name, "")
    assert theme.open().under("") == [f"test:{name}" for name in kept]


def test_compatibility_files_count_only_with_their_mod(mod, tmp_path):
    mod.write("compatibility/other/textures/a.png", "fitted")
    other = Mod(tmp_path / "other", "other")
    other.write("textures/a.png", "own")
    assert mod.open().get("other:textures/a.png") is None
    file = mod.open(other).get("other:textures/a.png")
    assert file.read() == Path(file.path).read_bytes() == b"fitted"


@pytest.mark.parametrize(
    "name", ["assets/m/textures/a.png", "My Mod/Assets/m/textures/A.png", r"assets\m\textures\a.png"]
)
def test_zips_as_people_make_them(tmp_path, name):
    path = zipped(tmp_path / "m.zip", {name: "picture", "__MACOSX/assets/m/textures/._a.png": "", "readme.txt": ""})
    assets = open_assets([path])
    assert (assets.under(""), assets.problems) == (["m:textures/a.png"], [])
    assert assets.get("m:textures/a.png").read() == b"picture"


def test_a_zip_may_be_replaced_or_removed_while_open(tmp_path):
    path = zipped(tmp_path / "m.zip", {"assets/m/a": "old", "assets/m/gone": ""})
    assets = open_assets([path])
    assert not assets.changed_on_disk()
    zipped(tmp_path / "new.zip", {"assets/m/added": "padding", "assets/m/a": "new"}).replace(path)
    assert assets.get("m:a").read() == b"new"
    with pytest.raises(VsrtxError, match="no longer in its zip"):
        assets.get("m:gone").read()
    assert assets.refresh()
    assert assets.under("") == ["m:a", "m:added"]
    path.unlink()
    assert assets.refresh()
    assert (assets.under(""), [problem.code for problem in assets.problems]) == ([], ["bad-origin"])


def test_entries_that_leave_a_zip_are_reported_and_the_rest_loads(tmp_path):
    files = dict.fromkeys(["assets/m/good", "assets/m/../../../evil", "/etc/evil", "assets\\m\\..\\evil"], "")
    assets = open_assets([zipped(tmp_path / "m.zip", files)])
    assert (assets.under(""), [problem.code for problem in assets.problems]) == (["m:good"], ["unsafe-zip-entry"])


def test_a_damaged_zip_stops_nothing_else(mod, tmp_path):
    path = zipped(tmp_path / "m.zip", {"assets/m/a": "text"})
    path.write_bytes(path.read_bytes()[:-30])
    code = mod.cube("good", "a")
    assets = open_assets([path, mod.path])
    assert (list_targets(assets), [problem.file for problem in assets.problems]) == ([code], [str(path)])
    with pytest.raises(VsrtxError, match="not a whole zip"):
        open_assets([path])
    with pytest.raises(VsrtxError, match="does not exist"):
        open_assets([mod.path, tmp_path / "typo"])


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_any_damage_to_a_zip_gives_the_right_bytes_or_a_message(tmp_path, method):
    data, chance = zipped(tmp_path / "m.zip", {"assets/m/a": "text" * 9}, method).read_bytes(), random.Random(0)
    outcomes = set()
    for at in range(len(data)):
        (tmp_path / "m.zip").write_bytes(data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :])
        try:
            file = open_assets([tmp_path / "m.zip"]).get("m:a")
            outcomes.add(file and file.read())
        except VsrtxError:
            outcomes.add(None)
    assert outcomes == {b"text" * 9, None}


def test_size_limits(mod, tmp_path, monkeypatch):
    mod.write("big", "x" * 2000)
    path = zipped(tmp_path / "m.zip", {"assets/test/big": "x" * 2000})
    monkeypatch.setattr("vsrtx_blender.limits.FILE_BYTES", 1000)
    for origin in (mod.path, path):
        with pytest.raises(VsrtxError, match="past the limit"):
            open_assets([origin]).get("test:big").read()
    monkeypatch.setattr("vsrtx_blender.limits.ZIP_UNPACKED_BYTES", 1000)
    with pytest.raises(VsrtxError, match="unpacks to more"):
        open_assets([path])


def test_near_misses_of_a_mods_folder(mod, tmp_path):
    mod.write("textures/a.png", "")
    for path in (mod.path / "assets", mod.path / "modinfo.json", tmp_path):
        assert open_assets([path]).paths == [mod.path]
    assert [problem.code for problem in open_assets([mod.path / "assets/test/textures"]).problems] == ["no-assets"]


def test_a_broken_modinfo_and_looping_links_lose_no_files(mod):
    file = mod.write("textures/a.png", "")
    (mod.path / "modinfo.json").write_text("{name: oops}")
    file.with_name("loop").symlink_to(file.parents[1])
    file.with_name("dangling.png").symlink_to("nowhere")
    file.with_name("itself").symlink_to("itself")
    assets = mod.open()
    assert (assets.under(""), [problem.code for problem in assets.problems]) == (
        ["test:textures/a.png"],
        ["broken-json"],
    )


def test_nothing_stale_is_served(mod):
    mod.write("blocktypes/b.json", {"code": "b", "shape": {"base": "s"}})
    assets = mod.open()
    for height in range(1, 9):  # Files of one size, saved within a tick of the clock.
        mod.write("shapes/s.json", shape(box(end=(1, height, 1))))
        assert bounds(open_target(assets, "test:b"))[1][1] == height / 16
    assert not assets.changed_on_disk()
    mod.write("patches/new/p.json", [{"file": "blocktypes/b", "op": "replace", "path": "/code", "value": "c"}])
    assert list_targets(assets) == ["test:c"]
    shutil.rmtree(mod.path / "assets")
    with pytest.raises(VsrtxError, match="cannot be read"):
        assets.get("test:shapes/s.json").read()
    assert list_targets(assets) == []
