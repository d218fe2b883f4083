"""`vsrtx validate` and `vsrtx schema`"""

import argparse
from pathlib import Path

from ..authoring.project.settings import PROJECT_FILE
from ..packs.installing import needs_notice
from ..packs.repair import repair_pack
from ..packs.storage.transaction import restore_interrupted
from ..packs.validation import validate_pack
from ..packs.validation.schema import material_schema
from .common import (
    Commands,
    ProgressLine,
    WrongCall,
    add_common_flags,
    note,
    open_assets_from,
    open_project_from,
    report,
)


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("validate", help="check a pack against the contract, and that the game loads it")
    parser.add_argument("pack", type=Path, nargs="?", metavar="PACK", help="a folder or a zip (default: the project's)")
    parser.add_argument("--fix", action="store_true", help="first correct, in the pack, what has one right answer")
    add_common_flags(parser, _validate)
    commands.add_parser("schema", help="print the JSON Schema of material files").set_defaults(run=_schema)


def _validate(args: argparse.Namespace) -> int:
    if args.pack is None or (args.pack / PROJECT_FILE).is_file():
        project = open_project_from(args, args.pack)
        if project.output is None:
            raise WrongCall("The project names no output, so name the pack.")
        args.pack, args.assets = project.output, project.opened.paths
    restore_interrupted(args.pack)
    assets = open_assets_from(args, args.pack)
    problems = validate_pack(assets, args.pack, ProgressLine("Validating"), lambda text: note(f"{text} Add -a MOD."))
    if args.fix:
        for problem in repair_pack(assets, args.pack, problems):
            note(f"fixed: {problem.file} [{problem.code}]")
        problems = validate_pack(assets, args.pack, ProgressLine("Validating again"))
    problems += [problem for problem in assets.problems if not Path(problem.file).is_relative_to(args.pack.resolve())]
    code = report(problems, args)
    errors = sum(problem.severity == "error" for problem in problems)
    note(f"Errors: {errors}. Warnings: {len(problems) - errors}." if problems else "No problems.")
    if notice := needs_notice(args.pack):
        note(notice)
    return code


def _schema(args: argparse.Namespace) -> int:
    print(material_schema(), end="")
    return 0
