"""The longest step of each long operator on a whole game. Run as `python -m tools.bench_window [GAME]`.

Without GAME it writes one of the real game's proportions. There is no window: the operators' work is taken in slices
as a window takes it, and each slice is timed in processor time, with the garbage collections that fall in it.
"""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import bpy

import vsrtx_blender
from vsrtx_blender.long_work import LongWork
from vsrtx_blender.packs.storage import records
from vsrtx_blender.scene import project_link
from vsrtx_blender.ui import background, preferences, session, waiting
from vsrtx_blender.ui.browser import listing

from .timing import report
from .whole_game import write_whole_game

_OPS: Any = bpy.ops
_FIXED = 500  # textures

_times: list[tuple[float, str]] = []  # of each step, with what it was doing


@contextmanager
def _timed(doing: str) -> Iterator[None]:
    start = time.process_time()
    with patch.object(time, "perf_counter", time.process_time):  # so that a busy machine does not shorten the slices
        yield
    _times.append((time.process_time() - start, doing))


def _as_in_a_window(work: LongWork[waiting.Outcome]) -> waiting.Outcome:
    task, is_over = waiting.Task(work), False
    while not is_over:
        with _timed(task.status.partition(".")[0]):
            is_over = background.run_slice(task.steps)
    return task.outcome


def _measure(what: str, action: Callable[[], object], *, is_first: bool = False) -> None:
    """The first of a session has the game still to read."""
    if is_first:
        background.stop()
        session.forget()
        session.assets()
        records._line.cache_clear()
        gc.collect()  # of the readings that the benchmark itself has dropped
    time.sleep(0.1)  # a file that was only just written is read again at every look
    _times.clear()
    with patch.object(waiting, "finished", _as_in_a_window):
        action()
    longest, doing = max(_times)
    total = sum(seconds for seconds, _ in _times)
    report(f"{what} ({total:.1f} s; {doing})", longest, 0.1, "s")


def _browsing(answer: Callable[[], object]) -> None:
    while answer() is None:
        with _timed("reading the game"):
            if background._jobs:
                background._tick()
            else:
                listing.catch_up()


def _spoil_metalness() -> None:
    link = project_link.opened()
    assert link
    for file in list(link.project.index.files.values())[:_FIXED]:
        text = f'{{"recipe": 2, "texture": "{file.textures[0]}", "steps": [{{"metalness": 0.4}}]}}'
        Path(link.project.index.path(file.name)).write_text(text)
    _OPS.vsrtx.validate()


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder, run = Path(scratch), _OPS.vsrtx
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        game = Path(sys.argv[1]) if len(sys.argv) > 1 else write_whole_game(folder / "game")
        (folder / "data/Mods").mkdir(parents=True)
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        vsrtx_blender.register()
        chosen = preferences.preferences()
        chosen.use_sample_mod, chosen.game_path, chosen.data_path = False, str(game), str(folder / "data")
        run.new_project(directory=str(folder / "project"))
        _measure("Write Drafts", run.write_drafts, is_first=True)
        _measure("Validate, with no pack", run.validate)
        _measure("Export Pack", run.export_pack)
        _measure("Validate, first", run.validate, is_first=True)
        _measure("Export to Game", run.export_to_game)
        _measure("One for Each Mod", lambda: run.export_parts(directory=str(folder / "parts")))
        _measure("Count, first", run.count_coverage, is_first=True)
        _measure("Save Report", lambda: run.coverage_report(filepath=str(folder / "report.html")))
        places = {"source": str(folder / "project/pack"), "output": str(folder / "lab.zip")}
        _measure("Convert", lambda: run.convert(source_format="contract", output_format="labpbr", **places))
        _spoil_metalness()
        _measure("Fix All", lambda: run.fix_problems(code="part-metal"))
        _measure("Export Pack, again", run.export_pack)
        _measure("Export Pack, as a zip", lambda: run.export_pack(filepath=str(folder / "pack.zip")))
        _measure("Next Unfinished, first", run.next_unfinished, is_first=True)
        texture = next(iter(session.assets().under("textures/block/"))).replace("textures/", "").removesuffix(".png")
        _measure("The browser's list, first", lambda: _browsing(lambda: listing.results(bpy.context)), is_first=True)
        _measure("Used By, first", lambda: _browsing(lambda: listing.users(bpy.context, texture)))
        vsrtx_blender.unregister()


if __name__ == "__main__":
    main()
