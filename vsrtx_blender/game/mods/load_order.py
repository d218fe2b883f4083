"""Which of the mods in some folders the game loads, and in what order."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ...problems import VsrtxError
from .modinfo import BUILT_IN_MODS, ModInfo, ModType, version_key
from .origins import modinfo_in, open_container


def mods_in(folders: Iterable[Path], disabled: Collection[str] = (), *, drop_unmet: bool = True) -> list[Path]:
    """Unreadable mods are listed too, so that opening them says what is wrong."""
    candidates = [path for folder in folders for pattern in ("*.[zZ][iI][pP]", "*/") for path in folder.glob(pattern)]
    newest: dict[str, tuple[Path, ModInfo]] = {}
    unreadable = []
    for path in dict.fromkeys(candidates):
        try:
            info = modinfo_in(open_container(path), path)
        except VsrtxError:
            unreadable.append(path)
            continue
        if info is None or info.id in disabled or f"{info.id}@{info.version}" in disabled:
            continue
        if info.id not in newest or version_key(info.version) > version_key(newest[info.id][1].version):
            newest[info.id] = (path, info)
    waiting = dict(sorted(newest.values(), key=lambda mod: mod[0].name.lower()))
    loaded = _after_dependencies(waiting)
    if not drop_unmet:
        loaded += [path for path in waiting if path not in loaded]
    return sorted(unreadable) + sorted(loaded, key=lambda path: waiting[path].type is ModType.THEME)


def _after_dependencies(mods: dict[Path, ModInfo]) -> list[Path]:
    loaded: list[Path] = []
    versions: dict[str, str] = {}
    while ready := [path for path, info in mods.items() if info.id not in versions and _is_met(info, versions)]:
        loaded += ready
        versions |= {mods[path].id: mods[path].version for path in ready}
    return loaded


def _is_met(info: ModInfo, versions: dict[str, str]) -> bool:
    return all(
        mod in BUILT_IN_MODS or (mod in versions and version_key(versions[mod]) >= version_key(least))
        for mod, least in info.dependencies.items()
    )
