"""Validation and export at scale. `python -m tools.bench_validate [TEXTURES]` also runs ten times as many."""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from vsrtx_blender.authoring.recipes.pixel_steps import maps_step
from vsrtx_blender.authoring.recipes.recipe import Recipe
from vsrtx_blender.authoring.texels.bake import BakeSettings, bake_normals
from vsrtx_blender.contract.library import Library
from vsrtx_blender.game.formats import png
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.storage.records import RECORDS_FILE
from vsrtx_blender.packs.validation import validate_pack
from vsrtx_blender.packs.writing import write_pack
from vsrtx_blender.packs.writing.exports import ExportWork

from .timing import best_of, report

_KINDS = 50


def _name(number: int) -> str:
    return f"block/{'metal' if number % 5 == 0 else 'stone'}/{number // 100}/{number}"


def _blotches(kind: int) -> png.Pixels:
    return np.random.default_rng(kind).integers(0, 4, (8, 8), np.uint8).repeat(4, 0).repeat(4, 1)


def _write_mod(mod: Path, count: int) -> None:
    """Eight colours to a picture, as pixel art has. A fifth are metal and a fifth have holes."""
    pictures = []
    for kind in range(_KINDS):
        rng = np.random.default_rng(kind)
        base = rng.integers(60 if kind % 5 else 190, 230, (8, 4), np.uint8)[
            _blotches(kind) * 2 + rng.integers(0, 2, (32, 32))
        ]
        base[..., 3] = np.where((kind % 5 == 1) & (_blotches(kind) == 0), 0, 255)
        pictures.append(png.encode(base))
    for number in range(count):
        file = mod / f"assets/bench/textures/{_name(number)}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pictures[number % _KINDS])


def _work(library: Library, count: int) -> ExportWork:
    maps = []
    for kind in range(_KINDS):
        n, m = (np.full((32, 32, 4), texel, np.uint8) for texel in ((128, 128, 255, 128), (0, 0, 0, 255)))
        n[..., 3] += _blotches(kind) * 20
        m[..., 0], m[..., 1] = 120 + _blotches(kind) * 4, 255 * (kind % 5 == 0)
        maps.append((bake_normals(n, BakeSettings()), m))
    steps = [maps_step("bench", {"n": n, "m": m}, scalars={"class": "cutout"}) for n, m in maps]
    kinds = {f"bench:{_name(number)}": steps[number % _KINDS] for number in range(count)}
    return ExportWork(
        kinds, lambda name: (Recipe((name,), kinds[name][:1], files=kinds[name][1]), library.material(name))
    )


def _measure(count: int, runs: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        mod, pack = Path(scratch, "mod"), Path(scratch, "pack")
        _write_mod(mod, count)
        assets, start = open_assets([mod]), time.perf_counter()
        write_pack(assets, _work(Library(assets), count), pack)
        seconds = {"export": time.perf_counter() - start}
        files = [str(file) for file in Path(scratch).rglob("*.png")]

        def decode() -> None:
            for file in files:
                with Image.open(file) as image:
                    image.load()

        def validate() -> None:
            if problems := validate_pack(open_assets([mod]), pack):
                raise SystemExit(f"The benchmark's pack should be correct, but: {problems[0]}")

        seconds |= {"decode": best_of(decode, runs), "validate": best_of(validate, runs)}
        (pack / RECORDS_FILE).unlink()
        seconds["by hand"] = best_of(validate, runs)
    return seconds | {"megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 3000
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:  # a process each, for its peak memory
        small = pool.apply(_measure, (count, 3))
        report(f"Validate {count:,} textures / decode their PNGs", small["validate"] / small["decode"], 3, "x")
        report("The same for a pack without our records", small["by hand"] / small["decode"], 3, "x")
        large = pool.apply(_measure, (10 * count, 1))
    for work in ("validate", "export"):
        what = f"{work.capitalize()}: time a texture at {10 * count:,} / at {count:,}"
        report(what, large[work] / small[work] / 10, 1.3, "x")
    report(f"Peak memory to export and validate {10 * count:,}", large["megabytes"], 500, "MB")


if __name__ == "__main__":
    main()
