"""Makes a project's files follow Blender's undo. The .blend notes how far it has got, and undo takes that note back."""

import secrets
from collections.abc import Sequence

from ..authoring.project.project import Project, Write
from ..limits import MIB
from ..problems import Problem, VsrtxError
from .working_copy import store

_POSITION = "project position"
_MOST_BYTES = 256 * MIB


class FileHistory:
    def __init__(self) -> None:
        self._position: str = store.read_note(_POSITION, "")
        self._actions: dict[str, tuple[str, Sequence[Write]]] = {}  # each with the one before it
        self._bytes = 0

    def record(self, writes: Sequence[Write]) -> None:
        action = secrets.token_hex(8)
        self._actions[action], self._position = (self._position, writes), action
        store.write_note(_POSITION, action)
        self._bytes += _size(writes)
        while self._bytes > _MOST_BYTES and len(self._actions) > 1:
            self._bytes -= _size(self._actions.pop(next(iter(self._actions)))[1])

    @property
    def is_behind(self) -> bool:
        return bool(store.read_note(_POSITION, "") != self._position)

    def catch_up(self, project: Project) -> list[Problem]:
        """A file is rewritten only if it still holds what the action wrote."""
        target = store.read_note(_POSITION, "")
        back, forth = self._way_to(self._position), self._way_to(target)
        self._position = target
        if (meeting := next((action for action in back if action in forth), None)) is None:
            return []
        undone, redone = (list(way)[: list(way).index(meeting)] for way in (back, forth))
        writes = [write.reversed for action in undone for write in reversed(self._actions[action][1])]
        writes += [write for action in reversed(redone) for write in self._actions[action][1]]
        problems = []
        for write in writes:
            try:
                project.write(write)
            except VsrtxError as error:
                problems.append(error.as_problem("warning"))
        return problems

    def _way_to(self, action: str) -> dict[str, None]:
        way = {action: None}
        while action in self._actions:
            way[action := self._actions[action][0]] = None
        return way


def _size(writes: Sequence[Write]) -> int:
    return sum(len(write.before or b"") + len(write.after or b"") for write in writes)
