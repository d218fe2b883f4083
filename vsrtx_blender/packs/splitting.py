"""A pack in parts, each for the textures that need the same mods, so that a player takes only those that fit."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..contract.maps import MAP_KINDS
from ..contract.scalars import Scalars
from ..files import remove_file
from ..game.formats import relaxed_json
from ..game.mods.acceptance import file_problems
from ..game.mods.discovery import ModSettings, settings_searching
from ..game.mods.modinfo import MODINFO, ModInfo, ModType, id_for, read_modinfo
from ..long_work import LongWork, Pausable
from ..problems import VsrtxError
from .sources import holds_art
from .storage.copies import Contents, contents_of, unchanged_copies, write_copy
from .storage.files import PackFiles
from .storage.identity import needed_info
from .storage.records import RECORDS_FILE, Records, location_of, path_in_pack, records_in, text_digest
from .storage.transaction import restore_interrupted
from .writing.rules import material_file_bytes

Part = tuple[str, ...]  # the ids of the mods that it covers; none for the game's own textures


class PackParts:
    """Raises VsrtxError for a pack that the game would not take as a zip."""

    def __init__(self, files: PackFiles) -> None:
        self.whole = contents_of(files)
        self._modinfo = files.read(MODINFO) or b""
        for problem in file_problems(files.path, self.whole, files.read(MODINFO), zipped=True):
            if problem.severity == "error":
                raise problem.as_error()
        self.info = read_modinfo(self._modinfo, files.shown(MODINFO))
        self._records = records = records_in(files)
        self.is_whole_mod = self.info.type is ModType.CODE or holds_art(files.as_origin(), records)
        self._our_rules = [
            name for name, known in records.files.items() if "/" in name and known == text_digest(files.read(name))
        ]
        self.textures: dict[Part, list[str]] = defaultdict(list)
        self._files: dict[Part, set[str]] = defaultdict(set)
        for texture, record in records.textures.items():
            self.textures[part := tuple(record.after)].append(texture)
            names = (path_in_pack(location_of(texture, kind)) for kind in MAP_KINDS)
            self._files[part].update(files.spelling(name) for name in names if name in files)
        placed = {*map(files.spelling, self._our_rules)}.union(*self._files.values())
        domains = {part: {texture.partition(":")[0] for texture in names} for part, names in self.textures.items()}
        for name in self.whole.keys() - placed:
            if name.lower().startswith("assets/"):
                domain, is_rules = name.lower().split("/")[1], name.lower().endswith(".json")
                for part in [part for part in domains if is_rules and domain in domains[part]] or [()]:
                    self._files[part].add(name)
        self.parts = sorted(self._files)

    def info_of(self, parts: Collection[Part]) -> ModInfo:
        """What someone added to the whole pack's modinfo.json holds for every part."""
        given, whole = self.info, needed_info(self._records, self.info.id)
        needed = needed_info(self._records_of(parts), given.id)
        kept = {mod: least for mod, least in given.dependencies.items() if mod not in whole.dependencies}
        has_own_size = given.texture_size not in (ModInfo.texture_size, whole.texture_size)
        return replace(
            given,
            type=given.type if given.type is ModType.THEME and whole.type is not ModType.THEME else needed.type,
            dependencies=kept | {mod: given.dependencies.get(mod, "*") for mod in needed.dependencies},
            texture_size=given.texture_size if has_own_size else needed.texture_size,
        )

    def contents(self, parts: Collection[Part], info: ModInfo) -> Contents:
        """Those parts as one mod, with the pack's icon, licence and other files that are no assets."""
        if len(parts) == len(self.parts) and info == self.info:
            return self.whole
        names = set[str]().union(*(self._files[part] for part in parts))
        names |= {name for name in self.whole if "/" not in name and name.lower() not in (MODINFO, RECORDS_FILE)}
        records, made = self._records_of(parts), {MODINFO: self._modinfo_for(info)}
        for name in self._our_rules:
            domain = name.split("/")[1]
            if rules := _rules_in(records, domain):
                # Of two mods' files of one name, the game keeps only the later.
                made[name if info.id == self.info.id else f"assets/{domain}/materials/{info.id}.json"] = (
                    material_file_bytes(rules)
                )
        records.files = {name: text_digest(data) for name, data in made.items()}
        made[RECORDS_FILE] = records.as_bytes()
        fixed: dict[str, Callable[[], bytes]] = {name: partial(bytes, data) for name, data in made.items()}
        return {name: self.whole[name] for name in names} | fixed

    def _records_of(self, parts: Collection[Part]) -> Records:
        textures = {name: self._records.textures[name] for part in parts for name in self.textures.get(part, ())}
        mods = {mod: info for mod, info in self._records.mods.items() if any(mod in part for part in parts)}
        return replace(self._records, textures=textures, mods=mods)

    def _modinfo_for(self, info: ModInfo) -> bytes:
        fields: dict[str, Any] = relaxed_json.loads(self._modinfo, MODINFO)
        ours = {"type": info.type.name.lower(), "modid": info.spelt_id, "name": info.name}
        last = {"textureSize": info.texture_size, "dependencies": info.dependencies}
        others = {key: value for key, value in fields.items() if key.lower() not in map(str.lower, ours | last)}
        return json.dumps(ours | others | last, indent=2).encode() + b"\n"


def opened_files(pack: Path) -> closing[PackFiles]:
    restore_interrupted(pack)
    return closing(PackFiles(pack.resolve()))


@Pausable
def write_parts(pack: Path, folder: Path, game: ModSettings | None = None) -> LongWork[list[Path]]:
    """One zip for each part. Those that the pack no longer has are removed, and nothing else is touched."""
    pack, folder = pack.resolve(), folder.resolve()
    if folder.is_relative_to(pack) or folder.is_file():
        raise VsrtxError("is a file, or lies in the pack. Choose another folder.", file=str(folder), code="unwritable")
    if settings_searching(folder, game):
        message = "is where the game loads mods, and a part for a mod that it lacks would stop it. Choose another "
        raise VsrtxError(message + "folder, or Export to Game (--install).", file=str(folder), code="bad-destination")
    with opened_files(pack) as files:
        yield None
        source = PackParts(files)
        whole, planned = source.info, {}
        if source.is_whole_mod:
            message = "is a mod with art or code of its own, so it has no parts. Build the maps to a pack of their own."
            raise VsrtxError(message, file=str(pack), code="no-parts")
        taken: set[str] = set()
        for part in source.parts:
            yield None
            mods = " and ".join(part)
            taken.add(mod := id_for(f"{whole.id} for {mods or 'game'}", taken))
            info = replace(source.info_of([part]), id=mod, given_id="", name=f"{whole.name} for {mods or 'the game'}")
            planned[folder / f"{mod}.zip"] = source.contents([part], info)
        earlier = set((yield from unchanged_copies(list(folder.glob("*.zip")), whole.id)))
        for place in planned:
            if place.exists() and place not in earlier:
                message = "is in the way, and is not a part as it was written. Move it, or choose another folder."
                raise VsrtxError(message, file=str(place), code="changed-outside")
        for place, contents in planned.items():
            yield from write_copy(place, contents, whole.id)
    for path in earlier - planned.keys():
        remove_file(path)
    return list(planned)


def _rules_in(records: Records, domain: str) -> dict[str, Scalars]:
    own = {name.partition(":")[2]: record for name, record in records.textures.items() if name.startswith(f"{domain}:")}
    return {record.pattern or path: record.scalars for path, record in own.items() if record.scalars}
