"""How far a job has got."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

_SAMPLE = re.compile(r"Sample (\d+)/(\d+)")


@dataclass(frozen=True)
class Status:
    doing: str = "Starting"
    total: int = 1  # shots
    done: int = 0
    reused: int = 0  # of those done, from an earlier run
    sampled: float = 0.0  # the share of the shot in hand

    @property
    def share(self) -> float:
        return min((self.done + self.sampled) / self.total, 1.0)

    @property
    def summary(self) -> str:
        """Never 100% while the last shot is still being denoised or written."""
        percent = 100 if self.done >= self.total else min(round(100 * self.share), 99)
        return f"{percent:3}%  {self.done} of {self.total} shots"


Watcher = Callable[[Status], None]


class Progress:
    def __init__(self, total: int, watcher: Watcher) -> None:
        self.status = Status(total=total)
        self._watcher = watcher

    def update(self, **changes: Any) -> None:
        self.status = replace(self.status, **changes)
        self._watcher(self.status)

    def count(self, reused: bool = False) -> None:
        self.update(done=self.status.done + 1, reused=self.status.reused + reused, sampled=0.0)

    @contextmanager
    def following_cycles(self) -> Iterator[None]:
        import bpy

        def on_stats(text: str, *_: object) -> None:
            if found := _SAMPLE.search(text):
                self.update(sampled=int(found[1]) / max(int(found[2]), 1))

        handlers: Any = bpy.app.handlers.render_stats
        handlers.append(on_stats)
        try:
            yield
        finally:
            handlers.remove(on_stats)
