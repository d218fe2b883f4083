"""`vsrtx build` and `vsrtx draft`: recipes to a pack, and first recipes for textures that have none."""

import argparse
from pathlib import Path

from ..authoring.drafts.drafting import write_drafts
from ..packs.building import build_pack
from ..packs.saving import remember_pictures
from ..problems import has_errors
from .common import Commands, Progress, add_assets_flag, add_json_flag, note, open_assets_from, report


def add_commands(commands: Commands) -> None:
    build = commands.add_parser("build", help="compile a folder of recipes to a pack")
    build.add_argument("recipes", type=Path, metavar="RECIPES", help="a folder of recipes, or one recipe")
    build.add_argument("-o", "--output", type=Path, required=True, metavar="PACK", help="a folder or .zip")
    build.add_argument("--name", default="", help="the pack's name in the game's mod list")
    build.add_argument("--overwrite", action="store_true", help="replace files in the pack that someone else changed")
    build.add_argument("--remember", action="store_true", help="first record in each recipe the pictures it is now for")
    build.set_defaults(run=_build)

    draft = commands.add_parser("draft", help="propose a recipe for each texture that has none")
    draft.add_argument("pattern", nargs="?", default="*", metavar="PATTERN", help="part of a name, or a whole with *")
    draft.add_argument("-o", "--output", type=Path, required=True, metavar="RECIPES", help="the folder of recipes")
    draft.add_argument("--all", action="store_true", help="also draft textures that already have maps")
    draft.add_argument(
        "--metal-gain", action="store_true", help="brighten metals as the contract asks; ships their bases"
    )
    draft.set_defaults(run=_draft)

    for parser in (build, draft):
        add_assets_flag(parser)
        add_json_flag(parser)


def _build(args: argparse.Namespace) -> int:
    assets = open_assets_from(args)
    problems = remember_pictures(assets, args.recipes, args.output) if args.remember else []
    options = {"name": args.name, "overwrite": args.overwrite, "progress": Progress("Building")}
    problems += build_pack(assets, args.recipes, args.output, **options)
    code = report(problems, args)
    if not has_errors(problems):
        note(f"Built {args.output}")
    return code


def _draft(args: argparse.Namespace) -> int:
    assets = open_assets_from(args)
    drafts = write_drafts(
        assets, args.output, args.pattern, over_maps=args.all, metal_gain=args.metal_gain, progress=Progress("Drafting")
    )
    code = report(drafts.problems, args, drafted=drafts.textures)
    note(f"Drafted {len(drafts.textures)} textures into {args.output}")
    if drafts.with_maps:
        note(f"{drafts.with_maps} already have maps. Add --all to draft those too.")
    return code
