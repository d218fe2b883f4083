"""`vsrtx demo`: the whole job on the sample mod, through the public API."""

import argparse
from pathlib import Path

from .. import api
from ..contract.settings import LOOKS
from ..files import SAMPLE_MOD
from ..problems import has_errors
from ..shots.job import Job, Subject, look_sides
from ..stage.options import Options
from .common import Commands, add_json_flag, note, report
from .shooting import add_option_flags, options_from, run_job, start_blender

_BLOCKS = ("granite", "brick", "planks", "rusty-iron", "gold", "leaves", "glass", "torch")
_OPTIONS = Options(stage="sunset", size=(160, 176), samples=5, quality="draft")
_SUNSET_VIEW = {"zoom": 1.36, "elevation": 15, "fov": 42, "contrast": 1.15, "compensation": 0.3}


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("demo", help="edit, bake, export and compare the sample mod")
    folder = "where the pack and the sheet go (default: vsrtx-demo)"
    parser.add_argument("-o", "--output", type=Path, default=Path("vsrtx-demo"), metavar="DIR", help=folder)
    add_json_flag(parser)
    add_option_flags(parser, ("stage", "size", "samples", "device"), _OPTIONS)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    start_blender()
    pack = args.output / "pack"
    note("Opening the sample mod.")
    assets = api.open_assets([SAMPLE_MOD])
    _edit(assets)
    note(f"Exporting the edits to {pack}")
    problems = api.export_pack(assets, pack)
    if has_errors(problems):
        return report(problems, args)

    note("Loading the pack back, in an empty file.")
    view = _SUNSET_VIEW if args.stage in (None, "sunset") else {}
    job = Job(
        subjects=tuple(Subject(f"sample:{block}") for block in _BLOCKS),
        sides=look_sides(LOOKS, (str(pack.resolve()),)),
        output=str(args.output / "sheet.png"),
        origins=(str(SAMPLE_MOD),),
        options=options_from(args, **_OPTIONS.as_json() | view),
        title="The sample mod: the same pixels, three ways",
    )
    return run_job(job, args, problems, pack=str(pack))


def _edit(assets: api.Assets) -> None:
    note("Cutting the brick's joints deeper, and baking its height into normals.")
    brick = api.edit(assets, "sample:textures/block/brick")
    height = brick.get_channel("height")
    brick.apply(height < height.mean() - height.std() / 2, height=-0.7)
    brick.bake()

    note("Giving the gold a satin finish.")
    api.edit(assets, "sample:textures/block/metal/gold").apply(roughness=0.36)

    note("Turning the torch up.")
    torch = api.edit(assets, "sample:textures/block/light/torch")
    torch.set_scalars(emissiveNits=torch.get_scalars()["emissiveNits"] * 1.5)
