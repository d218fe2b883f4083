"""`vsrtx compare`"""

import argparse
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from ..contract.settings import LOOKS, Look
from ..game.mods.assets import Assets
from ..game.targets import open_target, variant_of
from ..problems import did_you_mean
from ..shots.job import LAYOUTS, Job, Side, look_sides, pack_sides, screenshot_side, stage_sides, usual_looks
from ..shots.screenshots import from_game_camera, shaped_like
from ..shots.typed_subjects import subjects_of
from ..stage.options import MAX_METRES, STAGES
from .common import Commands, note
from .shooting import add_shot_flags, job_from, open_with_packs, run_job

_WIPE_AZIMUTH = 342  # so that the split crosses one face, and not the edge between two
_FEW = 4  # subjects; more get smaller tiles
_SIZE, _SMALL_SIZE, _SINGLE_PICTURE_SIZE = (480, 480), (240, 240), (960, 720)


def add_commands(commands: Commands) -> None:
    usage = "%(prog)s TARGET... -o SHEET [options]"
    parser = commands.add_parser("compare", usage=usage, help="show looks, packs or stages side by side")
    parser.add_argument("targets", nargs="+", metavar="TARGET", help="a target, or a pattern with *")
    kinds = ".png, .mp4, or .html for a page with a slider"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="SHEET", help=kinds)
    parser.add_argument("--layout", choices=LAYOUTS, default="sheet", help="how the sides meet (default: sheet)")
    sides = parser.add_mutually_exclusive_group()
    sides.add_argument("--looks", type=_list_of(LOOKS), metavar="A,B", help=f"some of {', '.join(LOOKS)}")
    sides.add_argument("--stages", type=_list_of(STAGES), metavar="A,B", help="compare stages instead of looks")
    sides.add_argument("--each-pack", action="store_true", help="compare no pack with each --pack on its own")
    parser.add_argument("--one-exposure", action="store_true", help="expose all --stages as the last is exposed")
    parser.add_argument("--screenshot", type=Path, metavar="FILE", help="compare with this picture from the game")
    parser.add_argument(
        "--game-camera",
        type=_five_numbers,
        metavar="X,Y,Z,BEARING,PITCH",
        help="the eye in the game's axes, from the target's origin, and where it looks, in degrees; see also --fov",
    )
    add_shot_flags(parser)
    parser.set_defaults(run=_run)


def _list_of(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [name.strip() for name in text.lower().split(",")]
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(
                    f"{name!r} is none of {', '.join(known)}.{did_you_mean(name, known, 1)}"
                )
        return names

    return parse


def _five_numbers(text: str) -> tuple[float, ...]:
    try:
        x, y, z, bearing, pitch = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError("give five numbers, such as 0.5,1.7,3,0,-20") from None
    if not all(abs(number) < MAX_METRES for number in (x, y, z, bearing, pitch)):
        advice = "Measure the eye from the target's origin, not from the world's"
        raise argparse.ArgumentTypeError(f"each number must be within {MAX_METRES:,} of 0. {advice}")
    return x, y, z, bearing % 360, pitch


def _run(args: argparse.Namespace) -> int:
    if args.each_pack and not args.pack:
        note("vsrtx compare: --each-pack needs at least one --pack.")
        return 2
    assets, packs = open_with_packs(args)
    subjects = subjects_of(assets, args.targets)
    overlaid = len(subjects) == 1 and (args.layout == "wipe" or args.output.suffix.lower() == ".html")
    job = job_from(
        args,
        assets,
        _SINGLE_PICTURE_SIZE if overlaid else _SIZE if len(subjects) <= _FEW else _SMALL_SIZE,
        subjects=subjects,
        sides=_sides(args, packs),
        layout=args.layout,
        title=args.title or (args.targets[0] if len(args.targets) == 1 else ""),
        one_exposure=args.one_exposure,
    )
    if args.layout == "wipe" and args.azimuth is None and not _faces_south(assets, subjects[0].name):
        job = replace(job, options=job.options.changed(azimuth=_WIPE_AZIMUTH))
    return run_job(_with_game_view(job, args), args)


def _faces_south(assets: Assets, target: str) -> bool:
    variant = variant_of(assets, target)
    return variant is not None and open_target(assets, target).faces_south


def _sides(args: argparse.Namespace, packs: tuple[str, ...]) -> tuple[Side, ...]:
    if args.stages:
        return stage_sides(args.stages, packs)
    if args.each_pack:
        return pack_sides(packs)
    only: list[Look] | None = [args.look or "authored"] if args.look or args.screenshot else None
    return look_sides(args.looks or only or usual_looks(args.layout), packs)


def _with_game_view(job: Job, args: argparse.Namespace) -> Job:
    if args.game_camera:
        job = replace(job, options=from_game_camera(job.options, *args.game_camera))
    if args.screenshot:
        options = shaped_like(job.options, str(args.screenshot), args.size[0] if args.size else None)
        job = replace(job, options=options, sides=(screenshot_side(str(args.screenshot)), *job.sides))
    return job
