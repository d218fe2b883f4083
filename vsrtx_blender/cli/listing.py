"""`vsrtx list`"""

import argparse
from dataclasses import replace
from fnmatch import fnmatchcase

from ..game.targets import KINDS, list_targets
from ..game.types.catalogue import TYPE_FOLDERS, Catalogue
from .common import Commands, add_common_flags, note, open_assets_from, report


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("list", help="list what can be opened")
    parser.add_argument("pattern", nargs="?", default="", metavar="PATTERN", help="part of a code, or a whole with *")
    parser.add_argument("--kind", choices=KINDS, default="block", help="what to list (default: block)")
    add_common_flags(parser, _run)


def _run(args: argparse.Namespace) -> int:
    assets = open_assets_from(args)
    pattern = args.pattern.lower() if "*" in args.pattern else f"*{args.pattern.lower()}*"
    pattern = pattern.replace("[", "[[]")  # It opens a look, not a set of letters.
    targets = [
        target
        for target in list_targets(assets, args.kind)
        if fnmatchcase(target.lower(), pattern) or fnmatchcase(target.lower(), f"*:{pattern}")
    ]
    if not targets:
        wanted = f"matches {args.pattern!r}" if args.pattern else "is loaded"
        note(f"No {args.kind} {wanted}. Choose another kind with --kind, or add its mod with -a.")
    elif not args.json:
        print("\n".join(targets))
    # A broken type file only shortens the list.
    gaps = assets.derived(Catalogue).problems(args.kind) if args.kind in TYPE_FOLDERS else []
    return report([*assets.problems, *(replace(gap, severity="warning") for gap in gaps)], args, targets=targets)
