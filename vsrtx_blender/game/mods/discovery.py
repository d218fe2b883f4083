"""Finds the installed game and the mods that it would load."""

import os
import sys
from collections.abc import Hashable
from pathlib import Path

from ...files import given_path
from ...problems import VsrtxError
from ..formats import relaxed_json
from ..formats.fields import Fields
from .containers import read_file
from .load_order import mods_in
from .watch import stamp_of

_FLATPAK_ID = "at.vintagestory.VintageStory"
_IN_FLATPAK = f"app/{_FLATPAK_ID}/current/active/files/extra/vintagestory"
_DATA = "VintagestoryData"


def find_game() -> Path | None:
    """The folder that holds the game's assets/: `VINTAGE_STORY`, else the first of this system's usual places."""
    chosen = os.environ.get("VINTAGE_STORY", "").strip('" ')
    places = [given_path(chosen, "game")] if chosen else []
    return next((place for place in places + _install_places() if os.path.isdir(place / "assets" / "game")), None)  # noqa: PTH112


def find_data_folder(game: Path) -> Path | None:
    """Where that install keeps its settings and the player's mods."""
    home = Path.home()
    flatpak = home / ".var/app" / _FLATPAK_ID / "config" / _DATA
    places = {
        "win32": [_app_data() / _DATA],
        "darwin": [home / "Library/Application Support" / _DATA, home / ".config" / _DATA],
    }.get(sys.platform, [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / _DATA, flatpak])
    if _FLATPAK_ID in game.parts:
        places.insert(0, flatpak)
    return next(filter(os.path.isdir, places), None)


def detected_origins(game: Path | None = None) -> list[Path]:
    """The game, found if not given, then its enabled mods in its own load order. Empty without a game."""
    game = game or find_game()
    if game is None:
        return []
    return [game, *mods_in(*_mod_settings(game))]


def mods_stamp(game: Path) -> Hashable:
    """Differs once a mod has been installed, removed or switched, and is far cheaper than `detected_origins`."""
    folders, disabled = _mod_settings(game)
    return tuple(stamp_of(str(folder)) for folder in folders), disabled


def _mod_settings(game: Path) -> tuple[list[Path], frozenset[str]]:
    """The folders of mods, and the mods that are switched off."""
    data = find_data_folder(game)
    lists = _client_settings(data).child("stringListSettings")
    folders = [game / folder for folder in lists.texts("modPaths") or ["Mods"]]
    # Settings copied from another machine still name its folders.
    folders += [data / "Mods"] if data else []
    return list(dict.fromkeys(folders)), frozenset(mod.lower() for mod in lists.texts("disabledMods"))


def _install_places() -> list[Path]:
    home = Path.home()
    share = home / ".local/share"
    return {
        "win32": [_app_data() / "Vintagestory"],
        "darwin": [
            folder / name
            for folder in (Path("/Applications"), home / "Applications")
            for name in ("Vintage Story.app", "Vintagestory.app")
        ],
    }.get(
        sys.platform,
        [
            *(folder / "vintagestory" for folder in (share, Path("/opt"), Path("/usr/share"))),
            *(folder / "flatpak" / _IN_FLATPAK for folder in (share, Path("/var/lib"))),
        ],
    )


def _app_data() -> Path:
    return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")


def _client_settings(data: Path | None) -> Fields:
    if data is None:
        return Fields([])
    try:
        return Fields([relaxed_json.loads(read_file(data / "clientsettings.json"), "clientsettings.json")])
    except VsrtxError:
        return Fields([])  # The game, too, starts from its defaults.
