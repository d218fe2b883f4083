"""Schematics, opened and shaded, and a search keystroke: `python -m tools.bench_builds [CORPUS]`."""

import itertools
import json
import resource
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import vsrtx_blender
from tools.timing import best_of, report
from vsrtx_blender import api
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.game.builds.layouts import Build
from vsrtx_blender.game.schematics import schematic_document
from vsrtx_blender.ui import background, preferences
from vsrtx_blender.ui.browser import listing

LARGEST = "game:worldgen/schematics/overground/megastructures/megastructure-10/2"
_KNOWN_BY_CODE = ("air", "meta-", "chiseledblock", "microblock")


def empty_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def open_and_shade(mod: Path, target: str) -> None:
    api.load(api.open_assets([mod]), target)


def solid_schematic(folder: Path) -> None:
    cells = np.indices((100, 100, 100), np.int16).reshape(3, -1).T
    codes = {1001: "sample:granite", 1002: "sample:brick", 1003: "sample:planks"}
    file = folder / "solid.json"
    ids = np.random.default_rng(0).choice(list(codes), len(cells))
    file.write_text(json.dumps(schematic_document(Build(codes, cells, ids))))
    parsing = best_of(partial(json.loads, file.read_text()))
    opening = best_of(partial(open_and_shade, SAMPLE_MOD, str(file)), before=empty_file)
    report("A solid schematic of 1,000,000 cubes, to json.loads of its file", opening / parsing, 20, "x")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    report("  peak memory of the process, Blender included", peak / 1e9, 1.5, "GB")


def largest_schematic(mod: Path, folder: Path) -> None:
    """Without the game its blocks are placeholders, which cull well and share a material. Real ones cost more."""
    seconds = best_of(partial(open_and_shade, mod, LARGEST), before=empty_file)
    report("The corpus's largest schematic, 146,572 blocks", seconds, 3, "s")
    document = api.open_assets([mod]).versions(f"{LARGEST}.json")[-1].json()
    samples = itertools.cycle(api.list_targets(api.open_assets([SAMPLE_MOD])))
    document["BlockCodes"] = {
        number: code if code.rpartition(":")[2].startswith(_KNOWN_BY_CODE) else next(samples)
        for number, code in document["BlockCodes"].items()
    }
    file = folder / "largest.json"
    file.write_text(json.dumps(document))
    seconds = best_of(partial(open_and_shade, SAMPLE_MOD, str(file)), before=empty_file)
    report("  with the sample mod's blocks in place of the game's", seconds, 3, "s")


def keystrokes(folder: Path) -> None:
    """Through the panel's own property, on 15,000 variants, so the list is refilled each time."""
    types = folder / "mod/assets/big/blocktypes"
    types.mkdir(parents=True)
    rocks = ["granite", "andesite", "basalt", "chalk", "chert", "shale", "slate", "bauxite", "phyllite", "claystone"]
    groups = [{"code": "rock", "states": rocks}, {"code": "side", "states": ["north", "south", "up"]}]
    for number in range(500):
        (types / f"{number}.json").write_text(json.dumps({"code": f"cobblestone{number}", "variantgroups": groups}))
    empty_file()
    vsrtx_blender.register()
    try:
        preferences.add_mod(folder / "mod")
        listing.catch_up()
        background.finish()
        listing.catch_up()
        assert listing.results(bpy.context)
        window: Any = bpy.context.window_manager
        typed = [*itertools.accumulate("cobblestone granite -up"), *itertools.accumulate("*o*e-north")]
        slowest = max(best_of(partial(setattr, window.vsrtx_browser, "query", query)) for query in typed)
        report("The slowest search keystroke among 15,000 block variants", slowest * 1000, 50, "ms")
    finally:
        vsrtx_blender.unregister()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        solid_schematic(Path(folder))
        for corpus in sys.argv[1:]:
            largest_schematic(Path(corpus, "betterruins"), Path(folder))
        keystrokes(Path(folder))


if __name__ == "__main__":
    main()
