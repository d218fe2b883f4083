"""Finds a place among the assets for a file that was chosen by its path."""

import re
from collections.abc import Callable
from pathlib import Path

from ..problems import VsrtxError
from .file_kinds import FOLDERS, kind_of, suffix_of
from .formats.locations import GAME, domain_of, path_of
from .formats.textures import picture_location
from .mods.assets import Assets
from .mods.containers import Folder, read_file
from .mods.origins import Origin, loose_origin, open_origin
from .shapes.shape_files import load_shape
from .types.texture_codes import parse_composite

LOOSE_DOMAIN = "loose"

_MAP = re.compile(r"(?P<domain>[^:]*):materials/(?P<picture>textures/.*)_[nm]\.png")
_CATEGORIES = {"materials", "compatibility", *(folder.partition("/")[0] for folder in FOLDERS.values())}


def with_file(assets: Assets, file: Path, locate: Callable[[Path], str] | None = None) -> tuple[Assets, str, str]:
    """Assets in which the file counts, then its kind and its location there. A map stands for its texture.

    `locate` gives a picture outside any mod its location, so that two of one name can be told apart.
    """
    data, location = read_file(file), ""
    if root := _mod_folder(file):
        member, root = file.relative_to(root).as_posix(), root.resolve()
        file = root / member
        assets = assets if root in assets.paths else _with_mod(assets, open_origin(root))
        home = next(origin for origin in assets.origins if origin.path == root and not origin.is_loose)
        location = next((place for place, name in home.members.items() if name == member), "")
    kind = kind_of(data, str(file), path_of(location))
    if kind == "texture" and (found := _MAP.fullmatch(location)):
        picture = f"{found['domain']}:{found['picture']}.png"
        if assets.get(picture) is None:
            message = f"is a map for {picture}, which is not loaded. Add the game or the mod that has it."
            raise VsrtxError(message, file=str(file), code="wrong-kind")
        return assets, kind, picture
    if not (path_of(location).startswith(FOLDERS[kind]) and location.endswith(suffix_of(kind))):
        # With no mod around it, a shape or type most likely names the game's files.
        domain = domain_of(location) or (LOOSE_DOMAIN if kind == "texture" else GAME)
        location = f"{domain}:{FOLDERS[kind]}{file.stem.lower()}{suffix_of(kind)}"
        if domain == LOOSE_DOMAIN:
            placed = (
                place for place in assets.under(FOLDERS[kind], domain) if assets.versions(place)[-1].path == str(file)
            )
            location = next(placed, "") or (locate(file) if locate else location)
    if (winner := assets.get(location)) and winner.path == str(file):
        return assets, kind, location
    return _with_lone_file(assets, file, kind, location), kind, location


def _mod_folder(file: Path) -> Path | None:
    parts = [part.lower() for part in file.parts[:-1]]
    places = (at for at in reversed(range(len(parts) - 2)) if parts[at] == "assets" and parts[at + 2] in _CATEGORIES)
    return next((Path(*file.parts[:at]) for at in places), None)


def _with_mod(assets: Assets, mod: Origin) -> Assets:
    """Last, but before any pack that was made for it."""
    own = {domain_of(place) for place in mod.members if not path_of(place).startswith(("textures/", "materials/"))}
    own.discard(GAME)
    builds_on_it = [mod.is_game or not own.isdisjoint(map(domain_of, origin.members)) for origin in assets.origins]
    place = [*builds_on_it, True].index(True)
    return Assets([*assets.origins[:place], mod, *assets.origins[place:]])


def _with_lone_file(assets: Assets, file: Path, kind: str, location: str) -> Assets:
    """A picture brings the maps that lie beside it, and a shape those of its pictures that no mod has."""
    members = {location: file.name}
    pictures = {location: file.stem.lower()} if kind == "texture" else {}
    if kind == "shape":
        shape = load_shape(Assets([loose_origin(file.parent, members)]), location)
        named = [parse_composite(path, shape.domain).base for path in shape.textures.values()]
        lacking = [texture for texture in named if assets.get(picture_location(texture)) is None]
        pictures = {picture_location(texture): path_of(texture).rpartition("/")[2] for texture in lacking}
    beside = {name.lower(): name for name in Folder(file.parent).top_names()}
    for picture, stem in pictures.items():
        maps = picture.replace(":", ":materials/", 1).removesuffix(".png")
        wanted = {picture: f"{stem}.png", f"{maps}_n.png": f"{stem}_n.png", f"{maps}_m.png": f"{stem}_m.png"}
        members = {place: beside[name] for place, name in wanted.items() if name in beside} | members
    return Assets([*assets.origins, loose_origin(file.parent, members)])
