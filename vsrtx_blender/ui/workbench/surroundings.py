"""The controls for what stands around the block: its tiles, pinned neighbours and a lamp."""

from typing import Any

import bpy

from ...scene import neighbours, tiling
from ...stage.staging import Stage
from ..base import Action, Context, Layout
from . import lighting


class _OnBench(Action):
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if lighting.staged_block(context) else "Open a block in the workbench"


class VSRTX_OT_pin_block(_OnBench):
    """Keep this block beside the ones that you open next, to compare them. It follows later edits"""

    bl_idname = "vsrtx.pin_block"
    bl_label = "Pin"

    def run(self, context: Context) -> None:
        block, before = lighting.staged_block(context), _pinned(context)
        pinned = neighbours.pin(block, before)
        tiling.remove_with_meshes([obj for obj in before if obj not in pinned])
        lighting.restage(context, block, pinned)


class VSRTX_OT_unpin_blocks(_OnBench):
    """Take the pinned blocks away"""

    bl_idname = "vsrtx.unpin_blocks"
    bl_label = "Unpin All"

    def run(self, context: Context) -> None:
        block = lighting.staged_block(context)
        tiling.remove_with_meshes(_pinned(context))
        lighting.restage(context, block)


class VSRTX_OT_pin_lamp(_OnBench):
    """Keep a warm lamp close beside the block, to show its relief and gloss"""

    bl_idname = "vsrtx.pin_lamp"
    bl_label = "Lamp"

    def run(self, context: Context) -> None:
        block = lighting.staged_block(context)
        neighbours.switch_lamp(context.scene)
        neighbours.place_lamp(context.scene, [block, *tiling.copies_of(block)])


def _pinned(context: Context) -> list[Any]:
    return neighbours.pinned_among(Stage(context.scene).objects)


def draw(context: Context, layout: Layout) -> None:
    block, column = lighting.staged_block(context), layout.column(align=True)
    row, now = column.row(align=True), tiling.pattern_of(block) if block else "ALONE"
    for pattern in ("ALONE", "WALL", "FLOOR"):
        row.operator("vsrtx.tile", text=pattern.title(), depress=pattern == now).pattern = pattern
    row = column.row(align=True)
    row.operator("vsrtx.pin_block")
    unpin = row.row(align=True)
    unpin.enabled = bool(block and _pinned(context))
    unpin.operator("vsrtx.unpin_blocks", text="Unpin")
    row.operator("vsrtx.pin_lamp", depress=neighbours.lamp_of(context.scene) is not None)


CLASSES: tuple[type[bpy.types.Operator], ...] = (VSRTX_OT_pin_block, VSRTX_OT_unpin_blocks, VSRTX_OT_pin_lamp)
