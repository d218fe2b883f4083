"""`vsrtx draft`: first recipes for textures that have none."""

import argparse
from pathlib import Path

from ..authoring.drafts.drafting import write_drafts
from ..problems import VsrtxError
from .common import Commands, add_common_flags, note, open_project_from, report, with_progress


def add_commands(commands: Commands) -> None:
    draft = commands.add_parser("draft", help="propose a recipe for each texture that has none")
    draft.add_argument("pattern", nargs="?", default="*", metavar="PATTERN", help="part of a name, or a whole with *")
    folder = "the folder of recipes (default: the project that you are in)"
    draft.add_argument("-o", "--output", type=Path, metavar="FOLDER", help=folder)
    draft.add_argument("--all", action="store_true", help="also draft textures that already have maps")
    draft.add_argument(
        "--metal-gain", action="store_true", help="brighten metals as the contract asks; ships their bases"
    )
    draft.add_argument("--redo", action="store_true", help="also make untouched drafts again, from the accepted work")
    add_common_flags(draft, _run)


def _run(args: argparse.Namespace) -> int:
    if args.output and args.output.is_file():
        raise VsrtxError("is a file. Give a folder for the recipes.", file=str(args.output), code="unwritable")
    if args.output:
        args.output.mkdir(parents=True, exist_ok=True)
    assets = open_project_from(args, args.output)
    options = {"over_maps": args.all, "metal_gain": args.metal_gain}
    drafts = with_progress(write_drafts.in_steps(assets, assets.project, args.pattern, redo=args.redo, **options))
    code = report([*assets.problems, *drafts.problems], args, drafted=drafts.textures)
    note(f"Drafted {len(drafts.textures)} textures into {assets.project.folder}")
    if drafts.with_maps:
        note(f"{drafts.with_maps} already have maps. Add --all to draft those too.")
    return code
