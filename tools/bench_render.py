"""Processor time of default renders against an earlier checkout's, and their distance from a converged picture.

python -m tools.bench_render EARLIER [NAME...] [--keep DIR]

EARLIER is a folder that holds release 0.1.0. Each checkout's picture is compared
with its own at many samples, which takes most of the time. --keep saves those for the next run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from vsrtx_blender.shots.difference import Difference

from .timing import report

HERE = Path(__file__).parents[1]
_SMALL = ("--size", "240x180")
# A command, the most that it may take of the earlier time, and the most mean ΔE; None is the earlier checkout's.
SHOTS: dict[str, tuple[tuple[str, ...], float, float | None]] = {
    "block": (("render", "sample:brick"), 1 / 3, 0.8),
    "glass": (("render", "sample:glass-stained", *_SMALL), 1, None),
    "cave": (("render", "sample:rusty-iron", "--stage", "cave", *_SMALL), 1, None),
    "noon": (("render", "sample:brick", "--stage", "noon", *_SMALL), 1, 1.0),
    "demo": (("demo",), 1 / 2, 0.8),
}


def _run(checkout: Path, command: tuple[str, ...], picture: Path, *flags: str) -> float:
    """Processor seconds, start-up included."""
    with tempfile.TemporaryDirectory() as folder:
        is_demo = command[0] == "demo"
        places = ("-o", folder) if is_demo else ("-o", str(picture), "-a", "sample_scenes/mod")
        before = os.times()
        arguments = [sys.executable, "-m", "vsrtx_blender", *command, *places, "--device", "cpu", *flags]
        variables = os.environ | {"PYTHONPATH": str(checkout)}
        subprocess.run(arguments, cwd=checkout, env=variables, check=True, capture_output=True)
        after = os.times()
        if is_demo:
            picture.write_bytes(Path(folder, "sheet.png").read_bytes())
    return after.children_user + after.children_system - before.children_user - before.children_system


def _error(checkout: Path, name: str, picture: Path, samples: int) -> float:
    converged = picture.with_stem(f"{picture.stem}-{samples}")
    if not converged.exists():
        _run(checkout, SHOTS[name][0], converged, "--samples", str(samples), *("--seed", "1") * (name != "demo"))
    return Difference.between(*(Image.open(file).convert("RGB") for file in (converged, picture))).mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(SHOTS)} (default: all)")
    parser.add_argument("--keep", type=Path, metavar="DIR")
    parser.add_argument("--samples", type=int, default=128, help="of a converged picture")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        for name in args.names or SHOTS:
            command, share, most = SHOTS[name]
            old, new = folder / f"{name}-earlier.png", folder / f"{name}.png"
            before, now = _run(args.earlier.resolve(), command, old), _run(HERE, command, new)
            report(f"{name}: {now:.1f} processor seconds, against {before:.1f}", now / before, round(share, 3), "x")
            most = most or round(_error(args.earlier.resolve(), name, old, args.samples), 2)
            report(f"{name}: mean ΔE from {args.samples} samples", _error(HERE, name, new, args.samples), most, "")


if __name__ == "__main__":
    main()
