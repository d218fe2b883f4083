"""Puts a copy of a pack where the game loads it."""

from functools import partial
from pathlib import Path

from ..game.mods.origins import open_container, open_origin
from ..problems import VsrtxError
from .sources import holds_art
from .storage.identity import MODINFO, id_for
from .storage.records import RECORDS_FILE, records_or_none
from .storage.transaction import opened_for_update, update


def install_pack(pack: Path, mods: Path, *, overwrite: bool = False) -> Path:
    """Copies a pack into a Mods folder as a zip named after its id, which it returns."""
    origin = open_origin(pack.resolve())
    copy = mods.resolve() / f"{id_for(origin.info.id if origin.info else pack.stem)}.zip"
    if copy == origin.path or origin.path.parent == copy.parent:
        return origin.path
    container = open_container(origin.path)
    with opened_for_update(copy) as (files, updates):
        if copy.exists() and not overwrite:
            earlier = open_origin(copy)
            is_ours = RECORDS_FILE in files and earlier.mod_id == origin.mod_id
            if not is_ours or holds_art(earlier, records_or_none(earlier)) > holds_art(origin, records_or_none(origin)):
                message = "is there already, and is not a copy of this pack. Remove it, or tick Overwrite."
                raise VsrtxError(message, file=str(copy), code="changed-outside")
        tops = [name for name in container.top_names() if name.lower() in (MODINFO, RECORDS_FILE, "modicon.png")]
        updates.update(dict.fromkeys(files.names()))
        updates.update({name: partial(container.read, name) for name in [*tops, *origin.members.values()]})
        update(files, updates)
    return copy
