"""The workbench's light: the stage, with the block in hand on it, so that the artist's own scene stays as it is."""

import itertools
from collections.abc import Sequence
from typing import Any

from ...scene import faces, neighbours, temporary_blocks, tiling
from ...stage.staging import Stage
from .. import session
from ..base import Context, call
from ..stage.operators import link_to_home_scene
from . import focus, framing


def block_in_hand(context: Context) -> Any:
    return tiling.original(context.view_layer.objects.active) if focus.textures(context) else None


def stage_block(context: Context, block: Any) -> None:
    """Puts the block and its tiles on the stage, and the stage in the window."""
    with context.temp_override(selected_objects=[block.parent or block]):
        call("open_stage")
    context.window.workspace.use_pin_scene = True  # other workspaces go back to the artist's scene


def unstaged_block(context: Context) -> Any:
    """A block that has just been opened beside the stage's own."""
    block = block_in_hand(context) if Stage.is_stage(context.scene) else None
    return block if block is not None and block.name in context.scene.collection.objects else None


def staged_block(context: Context) -> Any:
    """The one that the tiles, the pinned blocks and the lamp stand around."""
    staged = Stage(context.scene).objects if Stage.is_stage(context.scene) else []
    blocks = [obj for obj in staged if obj.type == "MESH" and not neighbours.pinned_among([obj])]
    active = context.view_layer.objects.active
    return tiling.original(active if active in blocks else blocks[0]) if blocks else None


def bring_on(context: Context, block: Any) -> None:
    """Puts a block in the staged block's place, in the same pattern and light, so that nothing is metered."""
    before = staged_block(context)
    link_to_home_scene(context.scene, [block.parent or block, *(block.parent or block).children_recursive])
    temporary_blocks.mark([block])
    tiling.tile(block, tiling.pattern_of(before) if before else "ALONE", session.assets_if_open() or session.assets())
    restage(context, block)
    temporary_blocks.remove_all(but=[block])


def restage(context: Context, block: Any, pinned: Sequence[Any] | None = None) -> None:
    stage, subject = Stage(context.scene), [block, *tiling.copies_of(block)]
    pinned = neighbours.pinned_among(stage.objects) if pinned is None else pinned
    everything = [block.parent or block, *(block.parent or block).children_recursive, *pinned]
    stage.reframe(everything)
    if pinned:  # their sizes are known only once they are in the scene
        neighbours.arrange(pinned, subject)
        stage.reframe(everything)
    neighbours.place_lamp(context.scene, subject)
    look_at(context, block)


def retile(context: Context, block: Any, pattern: str) -> None:
    on_stage = Stage.is_stage(context.scene) and block in Stage(context.scene).objects
    block = staged_block(context) if on_stage else block
    copies = tiling.tile(block, pattern, session.assets())
    if on_stage:
        restage(context, block)
    else:
        for collection, copy in itertools.product(block.users_collection, copies):
            collection.objects.link(copy)
        look_at(context, block)


def face_texture(context: Context) -> None:
    """A gauge or a hatch is often on a side that the view does not show."""
    if (block := block_in_hand(context)) and (held := focus.active(context)) and context.screen:
        corners, _ = faces.quads_drawing(held.name, [block])
        if sum(framing.turn_to(area, corners) for area in context.screen.areas if area.type == "VIEW_3D"):
            look_at(context, block)


def look_at(context: Context, block: Any, *, afresh: bool = False) -> None:
    """From where the artist was looking, unless `afresh`."""
    context.view_layer.update()
    context.view_layer.objects.active = block
    block.select_set(True)
    pinned = neighbours.pinned_among(Stage(context.scene).objects) if Stage.is_stage(context.scene) else []
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D":
            if afresh:
                framing.face_model(area, context.scene.camera)
            framing.fit_model(context, area, [block, *tiling.copies_of(block), *pinned])
