"""Finds the installed game and the mods that it would load."""

import os
import sys
from collections.abc import Hashable
from dataclasses import dataclass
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
_SETTINGS = "clientsettings.json"


@dataclass(frozen=True)
class ModSettings:
    game: Path
    data: Path | None
    folders: tuple[Path, ...]  # the only ones that the game searches
    disabled: frozenset[str]  # id or id@version

    def install_folder(self) -> Path:
        """Where a new mod goes. The game's own folder comes last, since an update empties it."""
        if self.data is None or not self.data.is_dir():
            message = "The game's data folder was not found. Run the game once, or say where it is"
            raise VsrtxError(f"{message} (Data, or VINTAGE_STORY_DATA).", file=str(self.data or ""), code="no-data")
        usual = [folder for folder in self.folders if folder.resolve() == (self.data / "Mods").resolve()]
        present = sorted(filter(os.path.isdir, self.folders), key=lambda folder: folder.is_relative_to(self.game))
        if not usual + present:
            message = f"has no folder in modPaths that exists. Add {self.data / 'Mods'} to that list."
            raise VsrtxError(message, file=str(self.data / _SETTINGS), code="no-data")
        return (usual + present)[0]


def find_game() -> Path | None:
    """The folder that holds the game's assets/: `VINTAGE_STORY`, else the first of this system's usual places."""
    chosen = os.environ.get("VINTAGE_STORY", "").strip('" ')
    places = [given_path(chosen, "game")] if chosen else []
    return next((place for place in places + _install_places() if os.path.isdir(place / "assets" / "game")), None)  # noqa: PTH112


def find_data_folder(game: Path) -> Path | None:
    """Where that install keeps its settings and the player's mods: `VINTAGE_STORY_DATA`, else a usual place."""
    if chosen := os.environ.get("VINTAGE_STORY_DATA", "").strip('" '):
        return given_path(chosen, "game's data")
    home = Path.home()
    flatpak = home / ".var/app" / _FLATPAK_ID / "config" / _DATA
    places = {
        "win32": [_app_data() / _DATA],
        "darwin": [home / "Library/Application Support" / _DATA, home / ".config" / _DATA],
    }.get(sys.platform, [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / _DATA, flatpak])
    if _FLATPAK_ID in game.parts:
        places.insert(0, flatpak)
    return next(filter(os.path.isdir, places), None)


def mod_settings(game: Path, data: Path | None = None) -> ModSettings:
    """`data` is the data folder, where the user has set one."""
    data = data or find_data_folder(game)
    if data and data.name.lower() in ("mods", _SETTINGS) and os.path.isfile(data.parent / _SETTINGS):  # noqa: PTH113
        data = data.parent  # people pick what they see inside it
    lists = _client_settings(data).child("stringListSettings")
    listed = lists.texts("modPaths") if lists.has("modPaths") else ["Mods", *([str(data / "Mods")] if data else [])]
    folders = tuple(dict.fromkeys(game / folder for folder in listed))
    return ModSettings(game, data, folders, frozenset(mod.lower() for mod in lists.texts("disabledMods")))


def settings_searching(folder: Path, known: ModSettings | None = None) -> ModSettings | None:
    """Those of a game that loads mods from this folder: the known or detected one, or one whose data it lies in."""
    known = known or (mod_settings(game) if (game := find_game()) else None)
    is_data = os.path.isfile(folder.parent / _SETTINGS)  # noqa: PTH113
    around = mod_settings(known.game if known else folder, folder.parent) if is_data else None
    return next((one for one in (known, around) if one and folder in map(Path.resolve, one.folders)), None)


def detected_origins(game: Path | None = None, data: Path | None = None) -> list[Path]:
    """The game, found if not given, then its enabled mods in its own load order. Empty without a game."""
    game = game or find_game()
    if game is None:
        return []
    settings = mod_settings(game, data)
    return [game, *mods_in(settings.folders, settings.disabled)]


def mods_stamp(game: Path, data: Path | None = None) -> Hashable:
    """Differs once a mod has been installed, removed or switched, and is far cheaper than `detected_origins`."""
    settings = mod_settings(game, data)
    return settings, tuple(stamp_of(str(folder)) for folder in settings.folders)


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
        return Fields([relaxed_json.loads(read_file(data / _SETTINGS), _SETTINGS)])
    except VsrtxError:
        return Fields([])  # The game, too, starts from its defaults.
