import json
import shutil

import pytest

from tests.mods import Mod
from vsrtx_blender.game.mods.discovery import detected_origins, find_game, mod_settings
from vsrtx_blender.problems import VsrtxError

FLATPAK = "at.vintagestory.VintageStory"


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("VINTAGE_STORY", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr("sys.platform", "linux")
    return tmp_path


def installed(folder):
    (folder / "assets/game").mkdir(parents=True)
    return folder


@pytest.mark.parametrize(
    ("platform", "install", "data"),
    [
        ("win32", "AppData/Roaming/Vintagestory", "AppData/Roaming"),
        ("linux", ".local/share/vintagestory", ".config"),
        (
            "linux",
            f".local/share/flatpak/app/{FLATPAK}/current/active/files/extra/vintagestory",
            f".var/app/{FLATPAK}/config",
        ),
        ("darwin", "Applications/Vintage Story.app", "Library/Application Support"),
    ],
)
def test_each_systems_places(home, monkeypatch, platform, install, data):
    game, mod = installed(home / install), Mod(home / data / "VintagestoryData/Mods/m")
    (home / ".config/VintagestoryData").mkdir(parents=True, exist_ok=True)
    monkeypatch.setattr("sys.platform", platform)
    assert detected_origins() == [game, mod.path]


def test_the_environment_wins(home, monkeypatch):
    installed(home / ".local/share/vintagestory")
    monkeypatch.setenv("VINTAGE_STORY", f'"{installed(home / "my game")}"')
    assert find_game() == home / "my game"


def test_mods_load_in_the_games_order(home):
    game, data = installed(home / "game"), home / ".config/VintagestoryData"
    for name, modid, info in (
        ("0-theme", "theme", {"type": "theme"}),
        ("a-addon", "addon", {"dependencies": {"lib": "1.2.0", "game": "1.22.0"}}),
        ("b-unmet", "unmet", {"dependencies": {"lib": "2.0.0"}}),
        ("c-off", "off", {}),
        ("d-off-version", "dated", {"version": "1.0.0"}),
        ("lib-old", "lib", {"version": "1.10.0-rc.2"}),
        ("Lib-zipped", "lib", {"version": "1.10.0"}),
        ("e-plain", "plain", {}),
    ):
        Mod(data / "Mods" / name, modid, **info)
    shutil.make_archive(data / "Mods/Lib-zipped", "zip", data / "Mods/Lib-zipped")
    shutil.rmtree(data / "Mods/Lib-zipped")
    Mod(home / "elsewhere/f-far", "far")
    lists = {
        "modPaths": ["Mods", str(data / "Mods"), str(home / "elsewhere")],
        "disabledMods": ["off", "dated@1.0.0", "plain@9.9.9"],
    }
    (data / "clientsettings.json").write_text(json.dumps({"stringListSettings": lists}))
    names = [path.name for path in detected_origins(game)]
    assert names == ["game", "e-plain", "f-far", "Lib-zipped.zip", "a-addon", "0-theme"]


def with_mod_paths(data, *folders):
    data.mkdir(parents=True, exist_ok=True)
    (data / "clientsettings.json").write_text(json.dumps({"stringListSettings": {"modPaths": [*map(str, folders)]}}))


def test_only_mod_paths_are_searched_and_installed_to(home):
    game, data = installed(home / "game"), home / ".config/VintagestoryData"
    Mod(data / "Mods/unseen", "unseen")
    far = Mod(home / "elsewhere/far", "far")
    (game / "Mods").mkdir()
    with_mod_paths(data, "Mods", home / "gone", home / "elsewhere")
    assert detected_origins(game) == [game, far.path]
    assert mod_settings(game).install_folder() == home / "elsewhere"
    with_mod_paths(data, "Mods", home / "elsewhere", data / "Mods")
    assert mod_settings(game).install_folder() == data / "Mods"
    with_mod_paths(data, home / "gone")
    with pytest.raises(VsrtxError, match=r"clientsettings\.json: has no folder in modPaths"):
        mod_settings(game).install_folder()


def test_a_data_folder_that_the_user_sets_is_never_swapped_for_another(home, monkeypatch):
    game, moved = installed(home / "game"), home / "launcher/profile"
    Mod(home / ".config/VintagestoryData/Mods/usual", "usual")
    mod = Mod(moved / "Mods/m")
    assert detected_origins(game, moved) == [game, mod.path]
    with_mod_paths(moved, moved / "Mods")
    assert detected_origins(game, moved / "Mods") == [game, mod.path]
    monkeypatch.setenv("VINTAGE_STORY_DATA", f'"{moved}"')
    assert detected_origins(game) == [game, mod.path]
    with pytest.raises(VsrtxError, match="mistyped: The game's data folder was not found"):
        mod_settings(game, home / "mistyped").install_folder()
