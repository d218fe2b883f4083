"""`vsrtx coverage`"""

import argparse
from pathlib import Path

from ..packs.coverage import coverage, tally
from ..packs.coverage.report import write_report
from .common import Commands, add_common_flags, note, open_assets_from, report, with_progress


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("coverage", help="list which textures are authored, most used first")
    parser.add_argument("pattern", nargs="?", default="", metavar="PATTERN", help="part of a name, or a whole with *")
    parser.add_argument("--html", type=Path, metavar="REPORT.html", help="also write a page of thumbnails")
    add_common_flags(parser, _run)


def _run(args: argparse.Namespace) -> int:
    assets = open_assets_from(args)
    entries = with_progress(coverage.in_steps(assets, args.pattern))
    if args.html:
        write_report(assets, entries, args.html)
    if not args.json:
        print(f"{'STATUS':<12} {'BLOCKS':>6}  TEXTURE")
        for entry in entries:
            print(f"{entry.status:<12} {entry.blocks:>6}  {entry.texture}")
        note(", ".join(f"{count} {status}" for status, count in tally(entries).items()))
    rows = [{key: getattr(entry, key) for key in ("texture", "status", "blocks", "others")} for entry in entries]
    problems = [*assets.problems, *(problem for entry in entries for problem in entry.problems)]
    return report(problems, args, totals=tally(entries), textures=rows)
