"""Working in a project of 3,000 recipes, and how its costs grow: `python -m tools.bench_project`."""

import itertools
import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np

import vsrtx_blender
from vsrtx_blender import api
from vsrtx_blender.packs.projects import build_project, init_project, open_project
from vsrtx_blender.ui.workbench import focus

from .bench_build import COUNT, build_command, write_project, write_recipe
from .timing import best_of, processor_time, report

_RUNS = 7


def _start(folder: Path, count: int) -> Path:
    write_project(folder, count)
    init_project(folder / "recipes", [folder / "mod"], name="Bench", output=folder / "pack")
    return folder / "recipes"


def _steps(count: int) -> list[dict[str, Any]]:
    """A mix such as the tools make."""
    kinds: list[Callable[[int], dict[str, Any]]] = [
        lambda n: {"finish": "stone", "where": {"tone": [0, 0.3 + n % 50 / 100]}},
        lambda n: {"height": [-0.3, 0.3], "tidy": 1, "where": {"rect": [n % 9, 0, 20, 20]}},
        lambda n: {"raise": -0.1, "where": {"similar": "#808080", "tolerance": 0.4 + n % 50 / 100}},
        lambda n: {"paint": "roughness", "legend": {"a": 0.3}, "at": [n % 9, 3], "rows": ["a.a.a.a.a.a.a.a."] * 16},
    ]
    return [kinds[number % 4](number) for number in range(count)]


def bench_editing(project: Path) -> None:
    context: Any = bpy.context
    assets = api.open_project(project)
    context.view_layer.objects.active = api.load(assets, "bench:textures/block/0/7").objects[0]
    texture, places = focus.in_hand(context), itertools.count()

    def stroke() -> None:
        mask = np.arange(32 * 32).reshape(32, 32) // 10 == next(places)
        focus.commit(context, focus.canvas(context).painted("height", np.full((32, 32), 200, np.uint8), mask))
        context.evaluated_depsgraph_get()

    def retune() -> None:
        canvas = focus.canvas(context)
        focus.commit(context, canvas.with_step(0, canvas.steps[0] | {"roughness": next(places) / 100}))
        context.evaluated_depsgraph_get()

    texture.set_steps(_steps(50))
    report("a stroke at 32 px over 50 steps, with its file", 1000 * best_of(stroke, _RUNS), 30, "ms")
    texture.set_steps(_steps(20))
    report("retuning the first of 20 steps", 1000 * best_of(retune, _RUNS), 50, "ms")


def bench_rebuilding(folder: Path) -> None:
    report(f"opening a project of {COUNT} recipes", best_of(partial(open_project, folder / "recipes")), 1, "s")
    assets, values = open_project(folder / "recipes"), (number / 100 for number in itertools.count(50))
    for _ in range(2):
        build_project(assets)

    def change() -> None:
        write_recipe(folder, 7, next(values))

    report("a rebuild after one change, in a new process", best_of(partial(build_command, folder), 5, change), 1, "s")
    report("the same while watching", best_of(partial(build_project, assets), _RUNS, change), 0.2, "s")


def _textures(folder: Path, count: int) -> float:
    project = _start(folder, 10 * count)
    return processor_time(lambda: build_project(open_project(project)))


def _families(folder: Path, count: int) -> float:
    project = _start(folder, 10 * count)
    for number, file in enumerate(sorted(project.glob("[0-9]*.json"))):
        file.write_text(json.dumps({"recipe": 2, "texture": f"bench:**/{number}", "scalars": {"roughness": 0.5}}))
    return processor_time(lambda: build_project(open_project(project)))


def _edits(folder: Path, count: int) -> float:
    bpy.ops.wm.read_homefile(use_empty=True)
    assets = api.open_project(_start(folder, 3 * count))
    names = api.list_targets(assets, "texture")
    for name in names[:count]:
        api.load(assets, name)
    return processor_time(lambda: [api.edit(assets, name).apply(roughness=0.3) for name in names])  # type: ignore[func-returns-value]


def _many_steps(folder: Path, count: int) -> float:
    bpy.ops.wm.read_homefile(use_empty=True)
    texture = api.edit(api.open_project(_start(folder, 1)), "bench:textures/block/0/0")
    return processor_time(partial(texture.set_steps, _steps(5 * count)))


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    vsrtx_blender.register()
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        project = _start(Path(scratch, "large"), COUNT)
        bench_rebuilding(project.parent)
        bench_editing(project)
        costs = {"textures": _textures, "family recipes": _families, "edits": _edits, "steps": _many_steps}
        for what, cost in costs.items():
            _, small, large = (cost(Path(scratch, f"{what} {count}"), count) for count in (3, 30, 300))
            report(f"ten times the {what}", large / small, 12, "x")
    vsrtx_blender.unregister()


if __name__ == "__main__":
    main()
