"""Which of the mods in some folders the game loads, and in what order."""

from collections.abc import Collection, Iterable
from itertools import chain, repeat
from pathlib import Path

from ...problems import VsrtxError
from .bare_mods import bare_mods
from .modinfo import BUILT_IN_MODS, ModInfo, ModType, version_key
from .origins import modinfo_in, open_container

_BUILT_IN_ROUNDS = ({"game"}, {"survival", "creative"})


def mods_in(folders: Collection[Path], disabled: Collection[str] = (), *, drop_unmet: bool = True) -> list[Path]:
    """Unreadable mods are listed too, so that opening them says what is wrong."""
    candidates = [path for folder in folders for pattern in ("*.[zZ][iI][pP]", "*/") for path in folder.glob(pattern)]
    newest: dict[str, tuple[Path, ModInfo]] = {}
    unreadable, bare = [], bare_mods(folders)
    for path in dict.fromkeys([*candidates, *bare]):
        try:
            info = bare.get(path) or modinfo_in(open_container(path), path)
        except VsrtxError:
            unreadable.append(path)
            continue
        if info is None or info.id in disabled or f"{info.id}@{info.version}" in disabled:
            continue
        if info.id not in newest or version_key(info.version) > version_key(newest[info.id][1].version):
            newest[info.id] = (path, info)
    waiting = dict(sorted(newest.values(), key=lambda mod: mod[0].name.upper()))
    loaded = _after_dependencies(waiting)
    if not drop_unmet:
        loaded += [path for path in waiting if path not in loaded]
    loaded = [path for path in loaded if path not in bare]  # they have no assets
    return sorted(unreadable) + sorted(loaded, key=lambda path: waiting[path].type is ModType.THEME)


def _after_dependencies(mods: dict[Path, ModInfo]) -> list[Path]:
    """In rounds, each of those whose dependencies are out. Mods that wait on each other come last."""
    while unmet := [path for path, info in mods.items() if not _is_met(info, mods.values())]:
        mods = {path: info for path, info in mods.items() if path not in unmet}
    loaded: list[Path] = []
    out: set[str] = set()
    for built_in in chain(_BUILT_IN_ROUNDS, repeat(set())):
        ready = [path for path, info in mods.items() if path not in loaded and info.dependencies.keys() <= out]
        if not ready and not built_in:
            break
        loaded += ready
        out |= built_in | {mods[path].id for path in ready}
    return loaded + [path for path in mods if path not in loaded]


def _is_met(info: ModInfo, mods: Iterable[ModInfo]) -> bool:
    versions = {mod.id: mod.version for mod in mods}
    return all(
        mod in BUILT_IN_MODS or (mod in versions and version_key(versions[mod]) >= version_key(least))
        for mod, least in info.dependencies.items()
    )
