"""Whether the game will load a pack once the planned changes are written."""

from dataclasses import replace

from ...game.mods.acceptance import file_problems
from ...game.mods.discovery import ModSettings, settings_searching
from ...game.mods.installed import InstalledMods
from ...game.mods.modinfo import MODINFO, read_modinfo
from ...problems import Problem
from ..storage.files import PackFiles, Updates


def loading_problems(files: PackFiles, updates: Updates, modinfo: bytes, game: ModSettings | None) -> list[Problem]:
    """Raises VsrtxError where the writing itself would break the game."""
    removed = {files.spelling(name) for name, content in updates.items() if content is None}
    names = {*files.names(), *map(files.spelling, updates)} - removed
    problems = [
        # A mod's code is compiled and added after its maps are.
        replace(problem, severity="warning") if problem.code == "no-code" else problem
        for problem in file_problems(files.path, names, modinfo, zipped=files.is_zip)
    ]
    if game := settings_searching(files.path.parent, game):
        mods = InstalledMods(game)
        for problem in mods.problems_with(read_modinfo(modinfo, files.shown(MODINFO)), files.path):
            if not _was_so(files, mods, problem):
                raise problem.as_error()
            problems.append(replace(problem, severity="warning"))
    return problems


def _was_so(files: PackFiles, mods: InstalledMods, problem: Problem) -> bool:
    before = None if files.is_wrapped else files.read(MODINFO)
    return bool(before and problem in mods.problems_with(read_modinfo(before, MODINFO), files.path))
