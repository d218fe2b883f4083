"""What `render`, `compare` and `demo` share: the stage's flags, and running a job at a terminal."""

import argparse
import re
import signal
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from ..blender_module import require_bpy
from ..contract.settings import LOOKS, Settings, View
from ..game.mods.assets import Assets
from ..packs.projects import ProjectAssets
from ..problems import Problem, VsrtxError
from ..shots.job import Job
from ..shots.progress import Status
from ..stage.options import OPTIONS, Option, Options
from .common import add_assets_flag, add_json_flag, note, open_assets_from, report

_METAVARS = {"integer": "N", "number": "X", "point": "X,Y,Z", "size": "WxH"}
_SECONDS_BETWEEN_NOTES = 2


def add_shot_flags(parser: argparse.ArgumentParser) -> None:
    add_assets_flag(parser)
    parser.add_argument("--pack", action="append", type=Path, default=[], help="a pack to load last; may be repeated")
    parser.add_argument("--title", default="", help="a sheet's heading")
    parser.add_argument("--keep-shots", type=Path, metavar="DIR", help="keep the shots there, for later runs to reuse")
    add_json_flag(parser)
    preview = parser.add_argument_group("preview")
    preview.add_argument("--look", choices=LOOKS, help="base colour alone, no maps, or everything (default: authored)")
    preview.add_argument("--view", choices=get_args(View), default="shaded", help="show one channel, unlit")
    preview.add_argument("--solid-glass", action="store_true", help="refract through glass that is marked solid")
    preview.add_argument("--planned-rules", action="store_true", help="apply what the contract only plans")
    preview.add_argument(
        "--minification",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="filter texels that are smaller than a pixel, as the game's renderer does (default: on)",
    )
    add_option_flags(parser, OPTIONS, Options())


def add_option_flags(parser: argparse.ArgumentParser, names: Collection[str], defaults: Options) -> None:
    groups = {
        group: parser.add_argument_group(group.lower())
        for group in dict.fromkeys(OPTIONS[name].group for name in names)
    }
    for option in map(OPTIONS.__getitem__, names):
        how: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if option.kind != "flag":
            how = {"type": checked_by(option.parse), "metavar": _METAVARS.get(option.kind, "|".join(option.choices))}
        text = _help(option, getattr(defaults, option.name))
        groups[option.group].add_argument(f"--{option.name.replace('_', '-')}", help=text, **how)
    # Or argparse takes the -1,2,3 of a point for a flag.
    parser._negative_number_matcher = re.compile(r"-\.?\d")


def checked_by(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """Makes a bad value a wrong call, with our own message."""

    def checked(text: str) -> Any:
        try:
            return parse(text)
        except VsrtxError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return checked


def _help(option: Option, default: Any) -> str:
    shown = "x".join(map(str, default)) if option.kind == "size" else str(default).lower()
    facts = ", ".join(
        filter(None, [option.unit.replace("°", "degrees"), "" if default is None else f"default: {shown}"])
    )
    return (option.help + (f" ({facts})" if facts else "")).replace("%", "%%")


def options_from(args: argparse.Namespace, **defaults: Any) -> Options:
    given = {name: value for name in OPTIONS if (value := getattr(args, name, None)) is not None}
    return Options(**defaults | given)


def open_with_packs(args: argparse.Namespace) -> tuple[Assets, tuple[str, ...]]:
    return open_assets_from(args, *args.pack), tuple(dict.fromkeys(str(pack.resolve()) for pack in args.pack))


def job_from(args: argparse.Namespace, assets: Assets, size: tuple[int, int], **fields: Any) -> Job:
    """`size` is for when --size is not given. A video turns its subject unless --motion says otherwise."""
    motion = "turntable" if args.output.suffix.lower() == ".mp4" else "none"
    packs = [pack.resolve() for pack in args.pack]
    preview = {name: getattr(args, name) for name in ("view", "minification", "solid_glass", "planned_rules")}
    return Job(
        output=str(args.output),
        project=str(assets.project.folder) if isinstance(assets, ProjectAssets) else "",
        origins=tuple(str(path) for path in assets.paths if not any(map(path.is_relative_to, packs))),
        options=options_from(args, size=size, motion=motion),
        settings=Settings(look=args.look or "authored", **preview),
        keep_in=str(args.keep_shots or ""),
        **fields,
    )


def start_blender() -> None:
    """On an empty file, whatever the user's own start-up file holds."""
    require_bpy()
    import bpy

    if not bpy.app.background:
        raise VsrtxError("This command would close the open file. Use the Shots panel, or run it from a terminal.")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def run_job(job: Job, args: argparse.Namespace, earlier: Collection[Problem] = (), **data: Any) -> int:
    try:
        job.check()
    except VsrtxError as error:  # a wrong call
        report([error.as_problem()], args)
        return 2
    start_blender()
    from ..shots.running import run
    from ..stage.device import find_device

    device = find_device(job.options.device).label
    if job.suffix != ".blend":
        note(f"Rendering on the {device}. After Ctrl+C, the same command takes up from the last finished shot.")
    with _stopping_at_once():
        outcome = run(job, _Notes())
    if outcome.reused:
        note(f"Shots reused from an earlier run: {outcome.reused}")
    for each in () if args.json else outcome.differences:
        numbers = f"mean delta E {each.mean_delta_e:.2f}, {each.noticeable_share:.1%} of pixels visibly changed"
        print(f"{each.subject}, {each.side} against {each.against}: {numbers}")
    data |= {"device": device, "reused": outcome.reused, "differences": list(map(asdict, outcome.differences))}
    code = report([*earlier, *outcome.problems], args, output=job.output, **data)
    note(f"Wrote {job.output}")
    return code


class _Notes:
    def __init__(self) -> None:
        self._shown = time.monotonic()

    def __call__(self, status: Status) -> None:
        if time.monotonic() - self._shown >= _SECONDS_BETWEEN_NOTES:
            self._shown = time.monotonic()
            note(f"{status.summary}  {status.doing}")


@contextmanager
def _stopping_at_once() -> Iterator[None]:
    """Python would hear Ctrl+C only after the render, and Blender would pass a half-made one off as finished."""
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL if handler is None else handler)
