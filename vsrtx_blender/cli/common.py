"""What the commands share: the load order, and how problems and progress are shown."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from ..authoring.project.settings import project_around
from ..files import SAMPLE_MOD
from ..game.mods.assets import Assets, open_assets
from ..game.mods.discovery import detected_origins
from ..long_work import LongWork, Pause, Progress, finished
from ..packs.projects import ProjectAssets, open_project
from ..problems import Problem, has_errors, unique

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
_Result = TypeVar("_Result")
_Assets = TypeVar("_Assets", bound=Assets)


class WrongCall(Exception):
    """Something is missing from the command that its parser could not know of."""


def add_assets_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-a",
        "--assets",
        action="append",
        type=Path,
        default=[],
        metavar="PATH",
        help="the game, a mod or a pack; repeat it in load order (default: the project's, else the detected game)",
    )


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_common_flags(parser: argparse.ArgumentParser, run: Callable[[argparse.Namespace], int]) -> None:
    add_assets_flag(parser)
    add_json_flag(parser)
    parser.set_defaults(run=run)


def open_assets_from(args: argparse.Namespace, *packs: Path) -> Assets:
    """Packs load last, even if -a names them too. Inside a project, its sources are the default."""
    folder = None if args.assets else project_around(Path.cwd())
    assets: Assets | None = open_project(folder) if folder else None
    if assets is None or packs:
        last = [pack.resolve() for pack in packs]
        named = assets.paths if assets else args.assets or detected_origins() or [SAMPLE_MOD]
        assets = open_assets([*(path for path in named if path.resolve() not in last), *packs])
    return _announced(assets)


def open_project_from(args: argparse.Namespace, folder: Path | None, output: Path | None = None) -> ProjectAssets:
    """Without a folder, the project that the command is run in."""
    if (folder := folder or project_around(Path.cwd())) is None:
        raise WrongCall("Name the project's folder, or run this inside one. `vsrtx init` starts a project.")
    return _announced(open_project(folder, sources=args.assets, output=output))


def _announced(assets: _Assets) -> _Assets:
    if assets.notice and SAMPLE_MOD.resolve() not in assets.paths:
        note(assets.notice)
    return assets


def note(text: str) -> None:
    """For people. It goes to stderr, which leaves stdout to data."""
    print(text, file=sys.stderr, flush=True)


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def report(problems: Iterable[Problem], args: argparse.Namespace, **data: Any) -> int:
    """Shows the problems, with `data` beside them under --json, and returns the exit code."""
    found = unique(problems)
    if getattr(args, "json", False):
        print_json(data | {"problems": [problem.as_json() for problem in found]})
    else:
        for problem in found:
            note(str(problem))
    return int(has_errors(found))


def with_progress(work: LongWork[_Result]) -> _Result:
    line = ProgressLine("")

    def show(pause: Pause) -> None:
        if isinstance(pause, Progress):
            line.label = pause.doing
            line(pause.done, pause.total)

    return finished(work, show)


class ProgressLine:
    """Call it with (done, total). Work that is over within a second shows nothing."""

    def __init__(self, label: str) -> None:
        self.label = label
        self._shown = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() - self._shown >= 1:
            self._shown = time.monotonic()
            note(f"{self.label}: {done} of {total}")
