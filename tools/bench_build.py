"""How fast `vsrtx build` is against Pillow alone, and how it scales. Also the bake and the edits around it."""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.authoring.texels.bake import BakeSettings
from vsrtx_blender.contract.material import Material
from vsrtx_blender.game.formats import png
from vsrtx_blender.packs.projects import ProjectAssets, build_project, open_project

from .timing import best_of, report

COUNT = 3000


def picture(seed: int, side: int = 32) -> png.Pixels:
    """Clumps of eight shades, as pixel art has."""
    rng = np.random.default_rng(seed)
    shades = np.full((8, 4), 255, np.uint8)
    shades[:, :3] = np.outer(np.linspace(0.4, 1, 8), rng.integers(90, 230, 3))
    clumps = np.kron(rng.integers(0, 6, (side // 4, side // 4)), np.ones((4, 4), int))
    pixels: png.Pixels = shades[clumps + rng.integers(0, 3, (side, side))]
    return pixels


def write_recipe(folder: Path, number: int, roughness: float = 0.95) -> None:
    steps = [{"finish": "stone", "height": [-0.2, 0.2]}, {"roughness": roughness, "where": {"tone": [0, 0.2]}}]
    recipe = {"recipe": 1, "texture": f"bench:block/{number // 100}/{number}", "steps": steps}
    (folder / "recipes" / f"{number}.json").write_text(json.dumps(recipe))


def write_project(folder: Path, count: int) -> None:
    """A mod, with a recipe of its own for every texture."""
    (folder / "recipes").mkdir(parents=True)
    for number in range(count):
        file = folder / f"mod/assets/bench/textures/block/{number // 100}/{number}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(png.encode(picture(number)))
        write_recipe(folder, number)
    (folder / "mod/modinfo.json").write_text('{"type": "content", "name": "Bench", "modid": "bench"}')


def opened(folder: Path) -> ProjectAssets:
    return open_project(folder / "recipes", sources=[folder / "mod"], output=folder / "pack")


def build(folder: Path) -> None:
    if problems := build_project(opened(folder)).problems:
        raise SystemExit(str(problems[0]))


def build_command(folder: Path) -> tuple[float, float]:
    """Seconds and peak megabytes of the real command. Needs Linux."""
    start = time.perf_counter()
    arguments = ["build", folder / "recipes", "-a", folder / "mod", "-o", folder / "pack"]
    process = subprocess.Popen([sys.executable, "-m", "vsrtx_blender", *map(str, arguments)], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("vsrtx build failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def pillow_alone(pictures: list[Path], maps: list[png.Pixels]) -> None:
    for file in pictures:
        np.asarray(Image.open(file))
    for pixels in maps:
        Image.fromarray(pixels).save(io.BytesIO(), "PNG")


def bench_against_pillow(folder: Path) -> None:
    building = best_of(lambda: build(folder), before=lambda: shutil.rmtree(folder / "pack", ignore_errors=True))
    maps = [np.asarray(Image.open(file)) for file in (folder / "pack").rglob("*.png")]
    pillow = best_of(partial(pillow_alone, list((folder / "mod").rglob("*.png")), maps))
    report(f"build {COUNT} textures, against decoding and encoding", building / pillow, 4, "x")


def bench_scale(small: Path, large: Path) -> None:
    shutil.rmtree(small / "pack")
    write_project(large, 10 * COUNT)
    (seconds, _), (large_seconds, megabytes) = build_command(small), build_command(large)
    report(f"time per texture at {10 * COUNT}, against {COUNT}", large_seconds / seconds / 10, 1.25, "x")
    report(f"memory at {10 * COUNT}", megabytes, 500, "MB")


def bench_edits() -> None:
    canvas = Canvas.open(Material("bench:block/large", picture(0, 512), sources={"base": "large.png"})).apply(
        {"height": [-1, 1]}
    )
    for settings in (BakeSettings("bevel"), BakeSettings("smooth")):
        report(f"{settings.mode} bake at 512 px", 1000 * best_of(partial(canvas.baked, settings)), 150, "ms")
    ramp = best_of(lambda: canvas.apply({"height": [0, 1], "tidy": 1}).baked())
    report("height from luminance and its bake at 512 px", 1000 * ramp, 150, "ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help=f"leave out the run of {10 * COUNT} textures")
    quick = parser.parse_args().quick
    bench_edits()
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        small = Path(scratch, "small")
        write_project(small, COUNT)
        bench_against_pillow(small)
        if not quick:
            bench_scale(small, Path(scratch, "large"))


if __name__ == "__main__":
    main()
