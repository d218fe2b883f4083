"""`vsrtx convert`"""

import argparse
from pathlib import Path

from ..packs.interchange.conversion import FORMATS, ConversionOptions, convert
from .common import Commands, add_common_flags, note, open_assets_from, report, with_progress


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("convert", help="convert to or from LabPBR, SEUS and Bedrock texture sets")
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a folder or a zip")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="a folder or a .zip")
    parser.add_argument("--from", dest="given", choices=FORMATS, required=True, help="the source's format")
    parser.add_argument("--to", dest="wanted", choices=FORMATS, required=True, help="the format to write")
    parser.add_argument("--nits", type=float, metavar="N", help="emissiveNits for imported emitters")
    parser.add_argument("--domain", default="", help="for imported textures (default: their namespace, else game)")
    parser.add_argument("--tint-metals", action="store_true", help="multiply LabPBR's preset metals into base colour")
    parser.add_argument("--heightmaps", action="store_true", help="write Bedrock heightmaps instead of normal maps")
    parser.add_argument("--overwrite", action="store_true", help="replace files that OUT already has")
    add_common_flags(parser, _run)


def _run(args: argparse.Namespace) -> int:
    if args.given == args.wanted:
        note("vsrtx convert: --from and --to are the same format.")
        return 2
    options = ConversionOptions(args.nits, args.domain, args.tint_metals, args.heightmaps, args.overwrite)
    formats = args.given, args.wanted
    result = with_progress(convert.in_steps(open_assets_from(args), args.source, args.output, formats, options))
    if not args.json:
        print(f"Textures converted: {len(result.textures)}")
        print("\n".join(result.losses()) or "Nothing was lost.")
    return report(result.problems, args, textures=result.textures, lost=result.lost)
