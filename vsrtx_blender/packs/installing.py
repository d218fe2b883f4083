"""Puts as much of a pack as fits the enabled mods where the game loads it, and never breaks the game."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ..authoring.project.kept import OWN_FOLDER, keep, own_folder
from ..files import digest, remove_file, write_atomically
from ..game.mods.acceptance import loading_after
from ..game.mods.containers import read_file
from ..game.mods.discovery import ModSettings
from ..game.mods.installed import InstalledMods
from ..game.mods.modinfo import BUILT_IN_MODS, ModInfo, ModType, id_for
from ..game.mods.origins import open_origin
from ..long_work import LongWork, Pausable, PointOfNoReturn
from ..problems import Problem, VsrtxError
from .projects import info_of
from .sources import holds_art
from .splitting import PackParts, Part, opened_files
from .storage.copies import is_from, mark_of, unchanged_copies, write_copy
from .storage.identity import name_after
from .storage.records import read_records

_PLACES = "installed"  # a copy may be passed on, so it holds only a digest of its pack's path; the path is noted here


@dataclass(frozen=True)
class Installation:
    path: Path  # what the game loads
    problems: list[Problem]  # warnings only


@Pausable
def install_pack(pack: Path, game: ModSettings, *, overwrite: bool = False) -> LongWork[Installation]:
    """Raises VsrtxError and changes nothing where it cannot. `overwrite` replaces another pack of the same id."""
    pack, mods = pack.resolve(), InstalledMods(game)
    with opened_files(pack) as files:
        yield None
        source = PackParts(files)
        yield None
        if pack in mods.infos:  # the game loads it as it lies
            _refuse(mods.problems_with(source.info, pack))
            return Installation(pack, list(_remarks(source, source.parts, mods, pack)))
        folder, origin = game.install_folder().resolve(), digest(os.fsencode(pack))
        same_id = [path for path, info in mods.infos.items() if info.id == source.info.id]
        earlier = yield from unchanged_copies(same_id, source.info.id, origin)
        home = game.data or folder.parent
        superseded = yield from _superseded(source, mods, origin, home / OWN_FOLDER / _PLACES)
        rivals = [path for path in same_id if path not in earlier + superseded and _is_only_a_pack(path)]
        if rivals and not overwrite:
            message = f"has the id {source.info.id} too, but is not this pack's copy as it was installed. Move it "
            message += "away, or Overwrite (--overwrite), which keeps it."
            raise VsrtxError(message, file=str(rivals[0]), code="same-id")
        replaced = [*earlier, *superseded, *rivals]
        for path in replaced:
            del mods.infos[path]

        fitting = [part for part in source.parts if source.is_whole_mod or all(map(mods.enabled, part))]
        if source.parts and not fitting and not replaced:
            needs = ", ".join(sorted({mod for part in source.parts for mod in part if not mods.enabled(mod)}))
            message = f"was not installed: it is all for {needs}, which the game does not have enabled. With the pack "
            message += "in Mods, no single-player world would start. Install that first."
            raise VsrtxError(message, file=str(pack), code="missing-dependency")
        info = source.info if source.is_whole_mod else _keeping_texture_size(source.info_of(fitting), mods)
        place = _place(folder, info, fitting, mods, replaced)
        _refuse(mods.problems_with(info, place), pack)

        problems = list(_remarks(source, fitting, mods, place))
        for path in superseded + rivals:
            yield PointOfNoReturn()
            kept = keep(home, {path.name: read_file(path)})
            problems.append(Problem("warning", "kept", str(kept), "was installed, and this pack has taken its place."))
        yield from write_copy(place, source.contents(fitting, info), info.id, origin)
    write_atomically(own_folder(home) / _PLACES / origin, os.fsencode(pack), durable=False)
    for path in set(replaced) - {place}:
        remove_file(path)
    return Installation(place, problems)


def needs_notice(pack: Path) -> str:
    """For whoever would copy it into Mods by hand. Empty if it needs no mod."""
    info = info_of(pack)
    needs = ", ".join(mod for mod in (info.dependencies if info else ()) if mod not in BUILT_IN_MODS)
    return needs and f"It needs {needs} in the game: without that, it keeps single-player worlds from starting."


def _refuse(problems: list[Problem], pack: Path | None = None) -> None:
    for problem in problems:
        file = str(pack) if pack and problem.code == "missing-dependency" else problem.file
        raise VsrtxError(problem.message, file=file, code=problem.code)


def _superseded(source: PackParts, mods: InstalledMods, origin: str, places: Path) -> LongWork[list[Path]]:
    """Unchanged copies that seem to be this pack's, from before it moved or took another id."""
    gone = {note.name for note in places.glob("*") if not os.path.exists(read_file(note))}  # noqa: PTH110
    textures, found = set().union(*source.textures.values()), []
    for path, info in mods.infos.items():
        if (mark := mark_of(path)) and mark.source in (gone if info.id == source.info.id else {origin}):
            for copy in (yield from unchanged_copies([path], info.id, mark.source)):
                is_ours = info.id == source.info.id or textures & read_records(open_origin(copy)).textures.keys()
                found += [copy] if is_ours else []
    return found


def _is_only_a_pack(path: Path) -> bool:
    """A zip that VSRTX made. Anyone's mod is never replaced, whatever the user ticks."""
    with suppress(VsrtxError):
        records = read_records(origin := open_origin(path))
        is_maps = bool(records.textures) and not holds_art(origin, records)
        return path.is_file() and (is_maps or mark_of(path) is not None)
    return False


def _keeping_texture_size(info: ModInfo, mods: InstalledMods) -> ModInfo:
    """The pack may load last even after a theme that it does not cover."""
    size = loading_after(other for other in mods.infos.values() if not mods.is_off(other)).texture_size
    return info if size == ModInfo.texture_size else replace(info, texture_size=size)


def _place(folder: Path, info: ModInfo, parts: list[Part], mods: InstalledMods, replaced: list[Path]) -> Path:
    covered = filter(None, map(mods.enabled, {mod for part in parts for mod in part} - info.dependencies.keys()))
    stem = name_after([path for path in covered if mods.infos[path].type is ModType.THEME], id_for(info.id))
    places = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.zip" for number in count(1))
    return next(place for place in places if place in replaced or not os.path.lexists(place))


def _remarks(source: PackParts, fitting: list[Part], mods: InstalledMods, place: Path) -> Iterator[Problem]:
    for part in source.parts:
        if part not in fitting:
            absent, textures = " and ".join(mod for mod in part if not mods.enabled(mod)), source.textures[part]
            what = textures[0] + (f" and {len(textures) - 1} more" if textures[1:] else "")
            message = f"leaves out {what}, since the game does not have {absent} enabled. Enable it to see them there."
            yield Problem("warning", "not-installed", str(place), message)
    if mods.is_off(source.info):
        yield Problem("warning", "switched-off", str(place), "is switched off. Enable it in the game's Mod Manager.")
    for path, other in mods.infos.items():
        if other.id != source.info.id and is_from(path, other.id, source.info.id):
            message = "is a part of the same pack, and may hide what is newer. Take it out of that folder."
            yield Problem("warning", "part-installed", str(path), message)
