"""Compares Cycles with the reference tracer: `python -m tools.reference [SCENE...] [-o pictures.png]`."""

import argparse
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from vsrtx_blender.contract.colour import to_stored

from .renders import Renders
from .scenes import SCENES
from .vectors import Array, luminance
from .verdict import LIMIT, compare

RUNS = 16


def strip(cycles: Array, traced: Array, differing: Array) -> Array:
    """Cycles, the tracer, and their ratio (white is 10% more, black 10% less) with differing pixels in red."""
    exposure = 0.25 / np.exp(np.log(luminance(traced) + 0.01 * traced.mean()).mean())
    ratio = 128 + 1280 * (luminance(cycles) - luminance(traced)) / np.maximum(luminance(traced), 1e-9)
    marked = np.where(differing[..., None], (255, 0, 0), ratio.clip(0, 255)).astype(np.uint8)
    return np.vstack([*(to_stored(exposure * nits / (1 + exposure * nits)) for nits in (cycles, traced)), marked])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"of {', '.join(SCENES)} (default: all)")
    parser.add_argument("--size", type=int, default=32)
    parser.add_argument("--samples", type=int, default=1024, help="a pixel, for each renderer")
    parser.add_argument("--limit", type=float, default=100 * LIMIT, help="for a region's mean, in percent")
    parser.add_argument("--direct", action="store_true", help="leave out light that has bounced, which is noisy")
    parser.add_argument("-o", "--output", type=Path, help="a picture of both, and of where they differ")
    args = parser.parse_args()

    strips, agreed = [], True
    for name in args.scenes or SCENES:
        renders = Renders(SCENES[name], args.size, direct=args.direct)
        samples = args.samples * SCENES[name].effort // RUNS
        cycles, traced = renders.cycled(RUNS, samples * SCENES[name].cycles_effort), renders.traced(RUNS, samples)
        verdict = compare(cycles, traced, renders.regions(), args.limit / 100)
        print(f"{name}: {verdict.differing.sum()} of {verdict.differing.size} pixels differ")
        for region in verdict.regions:
            print(f"  {region}", flush=True)
        agreed &= verdict.agrees
        strips.append(strip(cycles.mean(axis=0), traced.mean(axis=0), verdict.differing))
    if args.output:
        picture = Image.fromarray(np.hstack(strips))
        zoom = max(160 // args.size, 1)
        picture.resize((picture.width * zoom, picture.height * zoom), Image.Resampling.NEAREST).save(args.output)
    return int(not agreed)


sys.exit(main())
