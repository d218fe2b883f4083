"""What recipes start from: the assets, without anything that their own pack put there."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from ..authoring.recipes.recipe import Recipe
from ..contract.library import Library
from ..contract.maps import MAP_KINDS
from ..contract.material import Material
from ..contract.scalars import merged
from ..game.formats.png import fingerprint
from ..game.formats.textures import picture_location, texture_at
from ..game.mods.assets import AssetFile, Assets
from ..game.mods.origins import Origin, open_container
from ..problems import VsrtxError
from .storage.copies import is_from
from .storage.identity import without
from .storage.records import ORIGINALS, Record, Records, location_of, path_in_pack, records_or_none, text_digest
from .storage.versions import matches_record


class Sources:
    """The pack is known by its place and by its mod id, so an installed copy or part counts too.

    Where it is a mod with art of its own, that mod stays, with its originals back in place of our files.
    """

    def __init__(self, assets: Assets, pack: Path | None = None, mod_id: str = "") -> None:
        self.opened = assets
        self.generation = assets.generation
        self._records = cache(records_or_none)
        self._library = cache(self._library_without)
        self._restored: dict[Origin, Records] = {}
        self.itself: Origin | None = None  # the pack, where it is such a mod
        pack = pack and pack.resolve()
        named = [origin for origin in assets.origins if origin.path == pack and not origin.is_loose]
        origins = []
        for origin in assets.origins:
            is_copy = bool(mod_id) and not origin.is_game and is_from(origin.path, origin.mod_id, mod_id)
            if origin not in named and not is_copy:
                origins.append(origin)
            elif holds_art(origin, self._records(origin)) and (origin in named or not named):
                origins.append(restored := self._without_our_files(origin))
                self.itself = restored if origin in named else self.itself
        self.assets = assets if origins == assets.origins else Assets(origins)

    @property
    def library(self) -> Library:
        return self._library(())

    def material(self, texture: str, recipe: Recipe | None = None) -> Material:
        """A recipe that repaints starts from the original picture, even under a pack that holds its result."""
        skipped: tuple[Path, ...] = ()
        pictures = self.assets.versions(picture_location(texture))
        for picture in reversed(pictures[1:]) if recipe else ():
            record = self._records(picture.origin).textures.get(texture)
            if not (record and record.repaints and recipe and _is_result(picture, record, recipe, texture)):
                break
            skipped += (picture.origin.path,)
        material = self._library(skipped).material(texture)
        for records in self._restored.values():
            if (record := records.textures.get(texture)) and record.unamended:
                material = replace(material, scalars=merged(material.scalars, record.unamended))
        shown = pictures[-1 - len(skipped)].origin if pictures else None
        record = self._records(shown).textures.get(texture) if shown and shown not in self._restored else None
        return replace(material, is_repaint=True) if record and record.repaints else material

    def _library_without(self, skipped: tuple[Path, ...]) -> Library:
        return Library(without(self.assets, *skipped))

    def _without_our_files(self, origin: Origin) -> Origin:
        records, members = self._records(origin), dict(origin.members)
        container = open_container(origin.path)
        originals = set(container.names_under(ORIGINALS)) if ORIGINALS in container.top_names() else set()
        for texture, record in records.textures.items():
            for kind in filter(record.files.__contains__, MAP_KINDS):
                location = location_of(texture, kind)
                if (original := f"{ORIGINALS}/{path_in_pack(location)}") in originals:
                    is_ours = location not in members or matches_record(record, kind, _read(origin, location))
                    members |= {location: original} if is_ours else {}
                elif kind != "base" or record.repaints:
                    members.pop(location, None)
        for location, name in origin.members.items() if records.files else ():
            if name.lower() in records.files and text_digest(_read(origin, location)) == records.files[name.lower()]:
                del members[location]
        restored = replace(origin, members=members)
        self._restored[restored] = records
        return restored


def holds_art(origin: Origin, records: Records) -> bool:
    """As a mod does that takes its maps in place."""
    for location in origin.members:
        path = location.partition(":")[2]
        if not path.startswith("materials/"):
            record = records.textures.get(texture_at(location)) if path.startswith("textures/") else None
            if not ((record and record.repaints) or path.endswith(("_n.png", "_m.png"))):
                return True
    return False


def _read(origin: Origin, location: str) -> bytes:
    try:
        return origin.read_member(origin.members[location])
    except VsrtxError:
        return b""


def _is_result(picture: AssetFile, record: Record, recipe: Recipe, texture: str) -> bool:
    made_for = recipe.pictures.get(texture)
    return made_for in (None, record.picture) or recipe.results.get(texture) == fingerprint(picture.png().pixels)
