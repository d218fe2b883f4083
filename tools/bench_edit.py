"""From an edit to updated images and materials, rebake included: `python -m tools.bench_edit`."""

import itertools
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import vsrtx_blender
from vsrtx_blender import api
from vsrtx_blender.game.formats import png
from vsrtx_blender.scene import channel_images
from vsrtx_blender.ui.workbench import focus, strokes

from .timing import best_of, report

TARGET_MS = {32: 30, 512: 150}
_RUNS = 7


def _open_texture(folder: Path, side: int) -> None:
    """Pixel art of 24 colours, with a finish and a height already on it."""
    random = np.random.default_rng(side)
    base = np.insert(random.integers(40, 220, (24, 3), np.uint8), 3, 255, axis=1)[random.integers(0, 24, (side, side))]
    picture = folder / "assets" / "bench" / "textures" / "block" / f"wall{side}.png"
    picture.parent.mkdir(parents=True, exist_ok=True)
    picture.write_bytes(png.encode(base))
    layer: Any = bpy.context.view_layer
    layer.objects.active = api.load(api.open_assets([folder]), f"bench:textures/block/wall{side}").objects[0]
    operators: Any = bpy.ops
    operators.vsrtx.start_height()
    focus.commit(bpy.context, focus.canvas(bpy.context).apply({"finish": "stone"}))


def _nodes() -> set[int]:
    trees: list[Any] = [material.node_tree for material in bpy.data.materials]
    return {node.as_pointer() for tree in trees for node in tree.nodes}


def _measure(side: int) -> None:
    context, rows = bpy.context, itertools.count()
    images: Any = bpy.data.images

    def stroke(view: str) -> Callable[[], None]:
        def paint() -> None:
            strokes.show(context, also=view)
            start = next(rows) % side * side * 4
            channel_images.existing()[view].pixels[start : start + 40] = (0.9, 0.9, 0.9, 1) * 10

        return paint

    def finish() -> None:
        mask = np.zeros((side, side), bool)
        mask[next(rows) % side] = True
        focus.commit(context, focus.canvas(context).apply({"finish": "gold"}, mask))
        strokes.show(context, also="roughness")

    def shown(work: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            work()
            context.evaluated_depsgraph_get()
            assert all(all(image.size) for image in images)  # decodes them, as a redraw would
            focus.reading(context)
            assert not focus.in_hand(context).canvas.stale

        return run

    nodes = _nodes()
    for what, work, before in (
        ("height stroke and rebake", lambda: strokes.take(context), stroke("height")),
        ("roughness stroke", lambda: strokes.take(context), stroke("roughness")),
        ("finish on a selection", finish, lambda: None),
    ):
        report(f"{side} px: {what}", 1000 * best_of(shown(work), _RUNS, before), TARGET_MS[side], "ms")
    report(f"{side} px: nodes made or removed by those edits", len(nodes ^ _nodes()), 0, "")


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    vsrtx_blender.register()
    with tempfile.TemporaryDirectory() as folder:
        for side in TARGET_MS:
            _open_texture(Path(folder), side)
            _measure(side)
    vsrtx_blender.unregister()


if __name__ == "__main__":
    main()
