"""How long shapes and a full game take to open and shade. Run as `python -m tools.bench_open [CORPUS]`."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import bpy

from tools.generated_game import large_shape, write_game
from tools.timing import best_of, report
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.game.targets import list_targets
from vsrtx_blender.scene.loading import load


def _empty_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def _cold_load(origin: Path, target: str) -> float:
    """Nothing is kept between runs but the system's file cache."""
    return best_of(lambda: load(open_assets([origin]), target), before=_empty_file)


def _shapes(folder: Path) -> None:
    write_game(folder, textures=4, shapes=0, types=0)
    seconds = {}
    for elements in (5_000, 50_000):
        text = json.dumps(large_shape(elements))
        file = folder / f"assets/survival/shapes/large{elements}.json"
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
        seconds[elements] = _cold_load(folder, f"game:shapes/large{elements}")
        if elements == 5_000:
            baseline = best_of(partial(json.loads, text), runs=7)
            report("5,000-element shape, opened and shaded, over json.loads", seconds[elements] / baseline, 10, "x")
    report("A shape 10 times that size, over the first", seconds[50_000] / seconds[5_000], 12, "x")


def _full_game(folder: Path) -> None:
    write_game(folder, textures=10_000, shapes=6_000, types=1_000)

    def first_block() -> None:
        assets = open_assets([folder])
        blocks = list_targets(assets, "block")
        assert len(blocks) == 15_000
        load(assets, blocks[len(blocks) // 2])

    report("Generated game, to its block list and first block", best_of(first_block, before=_empty_file), 2, "s")
    assets = open_assets([folder])
    blocks = iter(list_targets(assets, "block")[::100])
    report("Each further block of it", best_of(lambda: load(assets, next(blocks)), runs=5), 0.1, "s")


def main() -> None:
    corpus = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[2] / "shared" / "corpus"
    with tempfile.TemporaryDirectory() as folder:
        _shapes(Path(folder, "shapes"))
        _full_game(Path(folder, "game"))
    if (corpus / "ancienttools").is_dir():
        target = "ancienttools:shapes/block/piles/bark"
        report(target, _cold_load(corpus / "ancienttools", target), 0.1, "s")


if __name__ == "__main__":
    main()
