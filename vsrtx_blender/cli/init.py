"""`vsrtx init`"""

import argparse
from pathlib import Path

from ..files import SAMPLE_MOD
from ..game.mods.discovery import detected_origins
from ..game.mods.origins import open_origin
from ..packs.importing import import_pack
from ..packs.projects import info_of, init_project, open_project
from ..packs.sources import Sources
from .common import Commands, add_common_flags, note, report


def add_commands(commands: Commands) -> None:
    init = commands.add_parser("init", help="start a project")
    init.add_argument("folder", type=Path, nargs="?", default=Path(), metavar="FOLDER", help="default: this one")
    init.add_argument("--name", default="", help="the pack's name in the game's mod list (default: the folder's)")
    init.add_argument("-o", "--output", type=Path, metavar="PACK", help="a folder or .zip (default: pack, inside it)")
    init.add_argument("--from", type=Path, dest="pack", metavar="PACK", help="import this pack's maps and rules")
    add_common_flags(init, _run)


def _run(args: argparse.Namespace) -> int:
    installed = detected_origins()
    itself = [args.folder] if info_of(args.folder) else []  # started in a mod's own folder
    sources = args.assets or [*installed, *itself] or [SAMPLE_MOD]
    replaces = args.pack and open_origin(args.pack.resolve())
    init_project(args.folder, sources, name=args.name, output=args.output, installed=installed, replaces=replaces)
    assets = open_project(args.folder)
    imported, problems = list[str](), list(assets.problems)
    if args.pack:
        imported, found = import_pack(assets.project, Sources(assets.opened, args.pack), args.pack)
        problems += found
    code = report(problems, args, imported=imported)
    note(f"Started a project in {assets.project.folder}" + (f", with {len(imported)} textures" if args.pack else ""))
    return code
