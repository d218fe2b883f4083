"""`vsrtx bake`: the height in an _n map's alpha to normals in its RGB."""

import argparse
from collections.abc import Callable
from pathlib import Path

from ..authoring import json_values
from ..authoring.recipes.documents import read_bytes
from ..authoring.texels.bake import EDGES, MAX_RADIUS, MAX_STRENGTH, MODES, BakeSettings, bake_normals
from ..contract.maps import map_pixels
from ..files import write_atomically
from ..game.formats import png
from ..problems import Problem, VsrtxError
from .common import Commands, add_json_flag, note, report


def add_commands(commands: Commands) -> None:
    bake = commands.add_parser("bake", help="turn the height in an _n map's alpha into normals")
    bake.add_argument("map", type=Path, metavar="X_n.png")
    bake.add_argument("-o", "--output", type=Path, metavar="OUT.png", help="default: in place")
    strength = _checked(lambda text: json_values.number("it", text, 0, MAX_STRENGTH))
    radius = _checked(lambda text: json_values.whole("it", text, 0, MAX_RADIUS))
    bake.add_argument("--strength", type=strength, default=1.0, help="at 1, a step of one texel tilts 45 degrees")
    bake.add_argument("--mode", choices=MODES, default="bevel", help="one-texel bevels (default), or rounded forms")
    bake.add_argument("--radius", type=radius, default=1, help="how far smooth mode spreads a step, in texels")
    bake.add_argument("--edge", choices=EDGES, default="wrap", help="wrap (default) for a texture that tiles")
    bake.add_argument("--edge-x", choices=EDGES, help="the left and right edges alone")
    bake.add_argument("--edge-y", choices=EDGES, help="the top and bottom edges alone")
    bake.add_argument("--base", type=Path, metavar="X.png", help="the texture, so that its holes make no bevels")
    bake.add_argument("--keep", type=Path, metavar="MASK.png", help="white where the normals were set by hand")
    add_json_flag(bake)
    bake.set_defaults(run=_bake)


def _checked(read: Callable[[str], float]) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            return read(text)
        except VsrtxError as error:
            raise argparse.ArgumentTypeError(error.message) from None

    return parse


def _bake(args: argparse.Namespace) -> int:
    file = png.decode(read_bytes(args.map), str(args.map))
    if args.output is None and not args.map.stem.lower().endswith("_n"):
        message = "is not named like an _n map, so its colours are not overwritten. Give -o with a file to write."
        raise VsrtxError(message, file=str(args.map), code="not-a-normal-map")
    if args.output and args.output.suffix.lower() != ".png":
        raise VsrtxError("is not a PNG's name. End it in .png.", file=str(args.output), code="unwritable")
    n = map_pixels(file, "n")
    problems = []
    if n[..., 3].min() == n[..., 3].max():
        message = "has no height in its alpha, so baking makes it flat. Paint height into alpha, 128 for the surface."
        if args.output is None and (n[..., :2] != 128).any():
            raise VsrtxError(f"{message} Its normals were left alone.", file=str(args.map), code="no-height")
        problems.append(Problem("warning", "no-height", str(args.map), message))
    base, marks = (_same_size(path, n) if path else None for path in (args.base, args.keep))
    keep = None if marks is None else marks.min(axis=-1) >= 128
    wrap_x, wrap_y = ((edge or args.edge) == "wrap" for edge in (args.edge_x, args.edge_y))
    settings = BakeSettings(args.mode, args.strength, wrap_x, wrap_y, args.radius)
    output = args.output or args.map
    write_atomically(output, png.encode(bake_normals(n, settings, base, keep)))
    note(f"Baked {output}")
    return report(problems, args)


def _same_size(path: Path, n: png.Pixels) -> png.Pixels:
    pixels = png.decode(read_bytes(path), str(path)).pixels
    if pixels.shape != n.shape:
        message = f"is {pixels.shape[1]} x {pixels.shape[0]}. Make it the map's size, {n.shape[1]} x {n.shape[0]}."
        raise VsrtxError(message, file=str(path), code="map-size")
    return pixels
