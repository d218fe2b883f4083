"""The mods that lie where the game looks, and what one more would do among them."""

from contextlib import suppress
from pathlib import Path

from ...problems import Problem, VsrtxError
from .acceptance import mod_problems, unmet_dependencies
from .bare_mods import bare_mods
from .discovery import ModSettings
from .modinfo import ModInfo, version_key
from .origins import modinfo_in, open_container

_UNSEEN = ("no-modinfo", "wrapped-zip", "bad-modinfo")  # faults that hide a mod from those that depend on it


class InstalledMods:
    def __init__(self, settings: ModSettings) -> None:
        self.settings = settings
        self.infos: dict[Path, ModInfo] = {}
        for folder in settings.folders:
            for path in sorted([*folder.glob("*.[zZ][iI][pP]"), *folder.glob("*/")]):
                with suppress(VsrtxError):
                    if info := modinfo_in(open_container(path), path):
                        self.infos[path.resolve()] = info
        self._bare = {path.resolve(): info for path, info in bare_mods(settings.folders).items()}
        self.infos |= self._bare

    def is_off(self, info: ModInfo) -> bool:
        return bool({info.id, f"{info.id}@{info.version}".lower()} & self.settings.disabled)

    def enabled(self, mod: str) -> Path | None:
        """The one that the game takes for an id, which is given in lower case."""
        same = [path for path, info in self.infos.items() if info.id == mod and not self.is_off(info)]
        seen = [path for path in same if path in self._bare or not any(p.code in _UNSEEN for p in mod_problems(path))]
        return max(seen, key=lambda path: version_key(self.infos[path].version), default=None)

    def unmet(self, info: ModInfo) -> list[str]:
        found = (self.infos[path] for path in map(self.enabled, info.dependencies) if path)
        return unmet_dependencies(info, {mod.spelt_id: mod for mod in found})

    def problems_with(self, info: ModInfo, place: Path) -> list[Problem]:
        """What a mod at `place`, in the stead of whatever is there, would break."""
        problems = []
        if unmet := self.unmet(info):
            message = f"needs {', '.join(unmet)}, which the game does not have enabled, so no single-player world "
            message += "would start. Install that, or keep the pack elsewhere and use Export to Game (--install)."
            problems.append(Problem("error", "missing-dependency", str(place), message))
        for path, other in self.infos.items():
            if path == place or self.is_off(other):
                continue
            if other.spelt_id == info.spelt_id:
                message = f"has the id {info.id} too, and the game loads only one mod of an id. Move it out of that "
                problems.append(Problem("error", "same-id", str(path), message + "folder, or change the pack's id."))
            elif info.id in other.dependencies and info.id in unmet_dependencies(other, {info.spelt_id: info}):
                message = f"needs {info.id} {other.dependencies[info.id]}, so with {info.version} no single-player "
                message += "world would start. Raise the pack's version."
                problems.append(Problem("error", "needed-version", str(path), message))
        return problems
