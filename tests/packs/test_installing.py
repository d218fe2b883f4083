"""A pack among the game's mods. `starts` is this file's own reading of the game's ModLoader."""

import json
import random
import shutil
import zipfile

import pytest
from PIL import Image

from tests.mods import Mod
from tests.packs.packing import GREY, codes, contents, material
from vsrtx_blender.cli import main
from vsrtx_blender.game.mods.acceptance import mod_problems
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.game.mods.discovery import detected_origins, mod_settings
from vsrtx_blender.packs.installing import install_pack
from vsrtx_blender.packs.splitting import write_parts
from vsrtx_blender.packs.validation import validate_pack
from vsrtx_blender.problems import VsrtxError


class Desk:
    """A game with its data folder, some mods outside it, and recipes."""

    def __init__(self, path):
        self.path, self.game, self.mods, self.pack = path, path / "game", path / "data/Mods", path / "pack"
        Mod(self.game).texture("survival:block/rock", GREY)
        (self.game / "modinfo.json").unlink()
        (self.game / "assets/game").mkdir()
        self.mods.mkdir(parents=True)
        self.sources = [self.game]

    def mod(self, modid, texture="", **info):
        mod = Mod(self.path / "sources" / modid, modid.lower(), modid=modid, version="1.0.0", **info)
        self.sources.append(mod.path)
        self.recipe(mod.texture(texture or "block/x", GREY))
        return mod

    def recipe(self, texture, roughness=0.3):
        (self.path / "recipes").mkdir(exist_ok=True)
        recipe = {"recipe": 1, "texture": texture, "steps": [{"roughness": roughness}], "scalars": {"ior": 1.7}}
        (self.path / "recipes" / f"{texture.replace(':', '-').replace('/', '-')}.json").write_text(json.dumps(recipe))

    def build(self, *flags, to=None, name="Mine"):
        sources = [word for path in self.sources for word in ("-a", path)]
        return main(
            [*map(str, ["build", self.path / "recipes", "-o", to or self.pack, "--name", name, *sources, *flags])]
        )

    def enable(self, *mods):
        for mod in mods:
            shutil.make_archive(self.mods / mod.path.name, "zip", mod.path)

    def disable(self, *ids):
        settings = {"stringListSettings": {"disabledMods": ids}}
        (self.mods.parent / "clientsettings.json").write_text(json.dumps(settings))

    def install(self, pack=None, **options):
        return install_pack(pack or self.pack, mod_settings(self.game), **options)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setenv("VINTAGE_STORY", str(tmp_path / "game"))
    monkeypatch.setenv("VINTAGE_STORY_DATA", str(tmp_path / "data"))
    return Desk(tmp_path)


def info_in(pack):
    return json.loads(contents(pack)["modinfo.json"])


def maps_in(pack):
    return sorted(name.split("/")[1] for name in contents(pack) if name.endswith("_m.png"))


def starts(folder, disabled=()):
    infos = [info for info in map(info_in, folder.glob("*.zip")) if info["modid"] not in disabled]
    ids = [info["modid"] for info in infos]
    needs = {need for info in infos for need in info.get("dependencies", {})}
    return len(set(ids)) == len(ids) and needs <= {*ids, "game"}


def test_only_what_fits_is_installed_and_the_pack_keeps_its_dependencies(desk):
    here, off, _ = desk.mod("here"), desk.mod("off"), desk.mod("absent")
    desk.recipe("game:block/rock")
    desk.enable(here, off)
    desk.disable("off@1.0.0")
    desk.build()
    installed = desk.install()
    assert installed.path == desk.mods / "mine.zip" and maps_in(installed.path) == ["game", "here"]
    assert [problem.code for problem in installed.problems] == ["not-installed"] * 2
    assert list(info_in(installed.path)["dependencies"]) == ["here"] and len(info_in(desk.pack)["dependencies"]) == 3
    assert validate_pack(open_assets([desk.game, here.path]), installed.path) == []
    assert material("here:block/x", here.path, installed.path).scalars == {"ior": 1.7}


def test_a_pack_for_absent_mods_alone_is_refused_and_its_earlier_copy_made_harmless(desk):
    mod = desk.mod("sample")
    desk.build()
    with pytest.raises(VsrtxError, match="all for sample"):
        desk.install()
    assert list(desk.mods.iterdir()) == []
    desk.enable(mod)
    assert maps_in(desk.install().path) == ["sample"]
    (desk.mods / "sample.zip").unlink()
    assert maps_in(desk.install().path) == [] and starts(desk.mods)


def test_a_mod_that_the_game_cannot_see_is_not_enabled(desk):
    mod = desk.mod("wrapped")
    shutil.make_archive(desk.mods / "wrapped", "zip", mod.path.parent, "wrapped")
    desk.build()
    with pytest.raises(VsrtxError, match="all for wrapped"):
        desk.install()


def test_no_build_into_the_mods_folder_breaks_the_game(desk, capsys):
    mod = desk.mod("needed")
    assert desk.build(to=desk.mods / "mine.zip") == 1 and "missing-dependency" in capsys.readouterr().err
    assert list(desk.mods.iterdir()) == []
    desk.enable(mod)
    assert desk.build(to=desk.mods / "mine.zip") == 0
    assert desk.build(to=desk.mods / "again.zip") == 1 and "same-id" in capsys.readouterr().err
    assert desk.install(desk.mods / "mine.zip").path == desk.mods / "mine.zip"
    (desk.mods / "needed.zip").unlink()
    assert main(["validate", str(desk.mods / "mine.zip"), "-a", str(mod.path)]) == 1


def test_another_mod_is_never_displaced(desk):
    desk.recipe("game:block/rock")
    desk.build()
    other = Mod(desk.path / "mine", "other")
    desk.enable(other)
    before = contents(desk.mods)
    assert desk.install(overwrite=True).path.name == "mine-2.zip" == desk.install().path.name
    assert contents(desk.mods).items() > before.items()
    Mod(desk.mods / "theirs", "mine").texture("block/x", GREY)
    with pytest.raises(VsrtxError, match="theirs: has the id mine too"):
        desk.install(overwrite=True)


def test_only_this_packs_unchanged_copy_is_replaced_unasked_whatever_the_cache(desk, monkeypatch):
    desk.recipe("game:block/rock")
    desk.build()
    copy = desk.install().path
    monkeypatch.setenv("XDG_CACHE_HOME", str(desk.path / "another cache"))
    desk.recipe("game:block/rock", 0.9)
    desk.build()
    copy.chmod(0o444)
    assert desk.install().problems == [] and contents(copy).items() > contents(desk.pack).items()
    desk.build(to=desk.path / "namesake")
    with pytest.raises(VsrtxError, match="not this pack's copy"):
        desk.install(desk.path / "namesake")
    with zipfile.ZipFile(copy, "a") as archive:
        archive.writestr("notes.txt", "by hand")
    with pytest.raises(VsrtxError, match="not this pack's copy"):
        desk.install()
    before = copy.read_bytes()
    (kept,) = desk.install(overwrite=True).problems
    assert "notes.txt" not in contents(copy) and (desk.path / kept.file).read_bytes() == before


def test_a_mod_that_is_its_own_pack_is_installed_whole_or_not_at_all(desk):
    mod = desk.mod("lamps", type="code")
    assert desk.build(to=mod.path) == 0
    with pytest.raises(VsrtxError, match="code mod with no"):
        desk.install(mod.path)
    for name in ("lamps.dll", "worldconfig.json", "native/lib.so", "assets/lamps/lang/en.json", ".git/HEAD"):
        (mod.path / name).parent.mkdir(exist_ok=True)
        (mod.path / name).write_text("{}")
    copy = desk.install(mod.path).path
    assert contents(copy).keys() ^ contents(mod.path).keys() == {".git/HEAD", "vsrtx-copy.json"}
    copy.unlink()
    shutil.make_archive(desk.mods / "lamps_1.0.0", "zip", mod.path)
    with pytest.raises(VsrtxError, match=r"lamps_1\.0\.0\.zip: has the id lamps too"):
        desk.install(mod.path, overwrite=True)


def test_a_dependency_added_by_hand_holds_and_a_dependents_version_is_kept(desk):
    desk.recipe("game:block/rock")
    desk.build()
    info = info_in(desk.pack) | {"authors": ["A"], "dependencies": {"library": "2.0.0"}}
    (desk.pack / "modinfo.json").write_text(json.dumps(info))
    Mod(desk.mods / "library", "library", version="1.0.0")
    with pytest.raises(VsrtxError, match="needs library"):
        desk.install()
    Mod(desk.mods / "library", "library", version="2.0.0")
    assert info_in(desk.install().path) == info
    Mod(desk.mods / "addon", "addon", dependencies={"mine": "1.1.0"})
    with pytest.raises(VsrtxError, match=r"addon: needs mine 1\.1\.0"):
        desk.install()


def test_a_large_themes_texture_size_survives(desk):
    desk.recipe("game:block/rock")
    desk.build()
    desk.enable(theme := desk.mod("hd", "game:block/soil", type="theme", textureSize=64))
    assert "textureSize" not in info_in(desk.pack) and info_in(desk.install().path)["textureSize"] == 64
    desk.build()
    desk.sources.remove(theme.path)
    desk.build()
    assert info_in(desk.pack)["textureSize"] == 64


def test_a_theme_that_nothing_can_depend_on_is_followed_by_name(desk, capsys):
    desk.enable(desk.mod("Vintage-Look", "game:block/rock", type="theme", dependencies={"game": "1.20.0"}))
    assert desk.build() == 0 and "Vintage-Look_pack" in capsys.readouterr().err
    assert desk.build(to=desk.path / "Vintage-Look_pack") == 0 and "warning" not in capsys.readouterr().err
    installed = desk.install().path
    assert (info_in(installed)["type"], info_in(installed)["dependencies"]) == ("theme", {"game": "*"})
    assert installed.name.upper() > "VINTAGE-LOOK.ZIP"


def test_a_mod_that_the_game_compiles_is_followed_as_a_theme(desk):
    mod = desk.mod("scripted", type="code")
    (mod.path / "src").mkdir()
    (mod.path / "src/Mod.cs").write_text("")
    desk.build()
    assert (info_in(desk.pack)["type"], info_in(desk.pack)["dependencies"]) == ("theme", {"scripted": "*"})


def test_a_pack_keeps_its_id_and_takes_no_mods(desk, capsys):
    desk.mod("a")
    desk.build(name="")
    first = info_in(desk.pack)["modid"]
    desk.mod("b")
    for name in ("", "Кирпичи"):
        assert desk.build(name=name) == 0 and info_in(desk.pack)["modid"] == first
    (desk.path / "recipes/vsrtx-project.json").write_text('{"modid": "b"}')
    assert desk.build() == 1 and "same-id" in capsys.readouterr().err and info_in(desk.pack)["modid"] == first


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_a_pack_zipped_with_its_folder_is_reported_and_exported_as_the_game_needs(desk, separator):
    desk.recipe("game:block/rock")
    desk.build()
    with zipfile.ZipFile(sent := desk.path / "sent.zip", "w") as archive:
        for name, data in contents(desk.pack).items():
            archive.writestr(f"My Pack/{name}".replace("/", separator), data)
        archive.writestr("__MACOSX/My Pack/._modinfo.json", "")
    assert codes(validate_pack(open_assets(desk.sources), sent)) == ["wrapped-zip"]
    assert contents(desk.install(sent).path).items() > contents(desk.pack).items()
    assert desk.build(to=sent) == 0 and contents(sent) == contents(desk.pack)


def test_no_repaint_ships_a_name_that_stops_the_game(desk, capsys):
    desk.mod("odd", "block/stone~1")
    (recipe,) = (desk.path / "recipes").iterdir()
    recipe.write_text(json.dumps({"recipe": 1, "texture": "odd:block/stone~1", "steps": [{"colour": "#102030"}]}))
    assert desk.build() == 1 and "reserved-characters" in capsys.readouterr().err
    assert mod_problems(desk.pack) == []


def test_one_pack_for_each_mod(desk):
    mods = [desk.mod("a"), desk.mod("b", "game:block/soil"), desk.mod("hd", "a:block/x", type="theme", textureSize=64)]
    desk.recipe(mods[0].texture("block/own", GREY))
    desk.recipe("game:block/rock")
    desk.build()
    (desk.pack / "LICENSE").write_text("mine")
    folder = desk.path / "parts"
    assert desk.build("--per-mod", folder) == 0
    parts = {part.stem: info_in(part) for part in folder.iterdir()}
    assert {name: (info["type"], list(info["dependencies"]), info["textureSize"]) for name, info in parts.items()} == {
        "mineforgame": ("content", [], 32),
        "minefora": ("content", ["a"], 32),
        "mineforb": ("content", ["b"], 32),
        "mineforaandhd": ("theme", ["a", "hd"], 64),
    }
    for part in folder.iterdir():
        assert validate_pack(open_assets(desk.sources), part) == [] and "LICENSE" in contents(part)
    for texture in ("game:block/rock", "game:block/soil", "a:block/x", "a:block/own"):
        whole, apart = material(texture, *desk.sources, desk.pack), material(texture, *desk.sources, *folder.iterdir())
        assert whole.scalars == apart.scalars == {"ior": 1.7} and (whole.m == apart.m).all()

    built = contents(desk.pack)
    desk.sources += folder.iterdir()  # as when the artist has installed them to look
    assert desk.build() == 0 and contents(desk.pack) == built
    del desk.sources[-4:]
    (desk.path / "recipes/game-block-soil.json").unlink()
    (folder / "unrelated.zip").write_bytes(b"")
    desk.build("--per-mod", folder)
    assert {part.stem for part in folder.iterdir()} == parts.keys() - {"mineforb"} | {"unrelated"}
    with pytest.raises(VsrtxError, match="where the game loads mods"):
        write_parts(desk.pack, desk.mods)
    (folder / "minefora.zip").write_bytes(b"someone's")
    with pytest.raises(VsrtxError, match="in the way"):
        write_parts(desk.pack, folder)


def test_the_game_starts_after_every_install_whichever_mods_are_enabled(desk):
    rng, names = random.Random(0), ["a", "b", "c", "Odd", "my-mod"]
    mods = [desk.mod(name, f"game:block/{rng.randrange(4)}", type=rng.choice(["content", "theme"])) for name in names]
    desk.recipe("game:block/rock")
    desk.build()
    assert mod_problems(desk.pack) == []
    for _ in range(12):
        for mod in mods:
            (desk.mods / f"{mod.path.name}.zip").unlink(missing_ok=True)
        desk.enable(*rng.sample(mods, rng.randrange(6)))
        desk.disable(*(disabled := rng.sample(names, rng.randrange(2))))
        installed = desk.install()
        assert starts(desk.mods, disabled) and mod_problems(installed.path) == []
        assert codes(installed.problems) in ([], ["not-installed"])


def test_what_the_whole_pack_needs_is_not_said_of_the_installed_copy(desk, capsys):
    desk.enable(desk.mod("here"))
    desk.mod("absent")
    assert desk.build("--install") == 0
    built, needs, installed = capsys.readouterr().err.splitlines()[-3:]
    assert built.startswith("Built") and needs.startswith("It needs absent, here") and installed.startswith("Installed")


def test_a_pack_that_has_moved_replaces_its_own_copy(desk):
    desk.recipe("game:block/rock")
    desk.build()
    copy = desk.install().path
    moved = desk.pack.rename(desk.path / "moved")
    desk.recipe("game:block/rock", 0.9)
    desk.build(to=moved)
    assert codes(desk.install(moved).problems) == ["kept"] and contents(copy).items() > contents(moved).items()
    assert desk.install(moved).problems == []


@pytest.mark.parametrize(("covered", "installed"), [("rock", ["renamed.zip"]), ("sand", ["mine.zip", "renamed.zip"])])
def test_a_pack_with_a_new_id_replaces_its_old_copy_but_another_in_its_place_does_not(desk, covered, installed):
    Image.fromarray(GREY).save(desk.game / "assets/survival/textures/block/sand.png")
    desk.recipe("game:block/rock")
    desk.build()
    desk.install()
    shutil.rmtree(desk.pack)
    shutil.rmtree(desk.path / "recipes")
    desk.recipe(f"game:block/{covered}")
    desk.build(name="Renamed")
    desk.install()
    assert sorted(path.name for path in desk.mods.iterdir()) == installed


def test_a_bare_code_file_meets_a_dependency(desk):
    desk.mod("needy", dependencies={"lib": "1.2.0"})
    shutil.make_archive(desk.mods / "whole", "zip", desk.sources[-1])
    (desk.mods / "Lib.cs").write_text('[assembly: ModInfo("Lib", Version = "1.2.0")]')
    assert detected_origins() == [desk.game, desk.mods / "whole.zip"]
    assert desk.build(to=desk.sources[-1]) == 0
    (desk.mods / "whole.zip").unlink()
    assert desk.install(desk.sources[-1]).path.exists()
    desk.disable("lib")
    assert detected_origins() == [desk.game]
    with pytest.raises(VsrtxError, match="needs lib"):
        desk.install(desk.sources[-1])
