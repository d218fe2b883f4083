"""Whether the game would load a pack, and after the mods that it covers."""

from collections.abc import Iterator
from dataclasses import replace

from ...game.mods.acceptance import loading_after, mod_problems, unmet_dependencies
from ...game.mods.discovery import settings_searching
from ...game.mods.installed import InstalledMods
from ...game.mods.modinfo import MODINFO
from ...problems import Problem
from ..storage.identity import file_name_problems, load_order_problems
from .pack_check import PackCheck


def loading_problems(check: PackCheck) -> Iterator[Problem]:
    pack, file = check.pack, str(check.pack.path / MODINFO)
    if pack.is_game or not (pack.members or pack.info):
        return
    yield from (faults := mod_problems(pack.path))
    if pack.info is None or any(problem.code == "bad-modinfo" for problem in faults):
        return
    loaded = {origin.info.spelt_id: origin.info for origin in check.below.origins if origin.info}
    if game := settings_searching(pack.path.parent):
        yield from InstalledMods(game).problems_with(pack.info, pack.path)
    elif check.below.has_game and (unmet := unmet_dependencies(pack.info, loaded)):
        message = f"needs {', '.join(unmet)}, which is not among the mods loaded, by that id and version. A game that "
        message += "lacks it starts no single-player world with this pack. Load that mod, or correct the dependency."
        yield Problem("warning", "missing-dependency", file, message)
    followed = loading_after([*check.records.mods.values(), *filter(None, map(loaded.get, pack.info.dependencies))])
    yield from load_order_problems(pack.info, replace(pack.info, texture_size=followed.texture_size), file)
    yield from file_name_problems(check.records, check.below, pack.path)
