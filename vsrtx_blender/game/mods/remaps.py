"""The game's renames of blocks and items, by which old schematics and old codes still open."""

from ...problems import Problem, VsrtxError
from ..formats.locations import GAME, path_of, qualified
from .assets import Assets
from .modinfo import version_key
from .patches import read_document

_FILE = "config/remaps.json"
_KINDS = {"/bir": "block", "/iir": "item"}


class Remaps:
    """Get one with `assets.derived(Remaps)`."""

    def __init__(self, assets: Assets) -> None:
        self.problems: list[Problem] = []
        self._groups: list[tuple[tuple[int, ...], dict[tuple[str, str], str]]] = []
        for location in assets.under(_FILE):
            try:
                groups = read_document(assets, location)[0]
            except VsrtxError as error:
                self.problems.append(error.as_problem("warning"))
                continue
            for group, commands in groups.items() if isinstance(groups, dict) else ():
                words = [str(command).split() for command in commands] if isinstance(commands, list) else []
                lines = (line for line in words if len(line) > 3 and line[0] in _KINDS)
                renames = {(_KINDS[line[0]], qualified(line[3], GAME)): qualified(line[2], GAME) for line in lines}
                has_version = any(map(str.isdigit, path_of(group) or group))
                self._groups.append((version_key(path_of(group) or group) if has_version else (10**9,), renames))

    def renamed(self, kind: str, code: str, saved_by: str = "") -> str:
        """By each version of the game after the one that saved it."""
        saved = version_key(saved_by)
        for version, renames in self._groups:
            code = renames.get((kind, code), code) if version > saved else code
        return code
