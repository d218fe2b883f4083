"""`vsrtx render`"""

import argparse
from pathlib import Path

from ..shots.job import Side
from ..shots.typed_subjects import is_pattern, subjects_of
from ..stage.options import Options
from .common import Commands
from .shooting import add_shot_flags, job_from, open_with_packs, run_job

_CONTACT_SIZE = (192, 192)


def add_commands(commands: Commands) -> None:
    usage = "%(prog)s TARGET -o FILE [options]"
    parser = commands.add_parser("render", usage=usage, help="render a target on a stage, or a contact sheet of many")
    parser.add_argument("targets", nargs="+", metavar="TARGET", help="several, or a pattern with *, make a sheet")
    kinds = ".png, .exr, .mp4, or a .blend that renders without the add-on"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=kinds)
    add_shot_flags(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    assets, packs = open_with_packs(args)
    is_sheet = len(args.targets) > 1 or is_pattern(args.targets[0])
    job = job_from(
        args,
        assets,
        _CONTACT_SIZE if is_sheet else Options().size,
        subjects=subjects_of(assets, args.targets),
        sides=(Side("", packs=packs),),
        labelled=is_sheet,
        title=args.title or (args.targets[0] if len(args.targets) == 1 else ""),
    )
    return run_job(job, args)
