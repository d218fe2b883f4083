"""The VSRTX workspace: the lit block beside its texture."""

from collections.abc import Iterable, Iterator
from typing import Any

import bpy
import numpy as np

from ...authoring.texels.channels import CHANNELS
from ...scene import channel_images
from ...scene.editing import EditableTexture
from ...stage.staging import Stage
from ...stage.viewport import match_render
from .. import workspaces
from ..base import Context, redraw
from ..workspaces import NEXT_REDRAW, WORKBENCH, in_steps, region_of
from . import brushes, focus, lighting, strokes
from .framing import fit_picture, swap_picture
from .options import options
from .tools import tool

NAME = "VSRTX"
TOOL = "vsrtx.texels"

_MODEL_SHARE = 0.5


def is_open(context: Context) -> bool:
    return workspaces.is_in(context, WORKBENCH)


def is_lit(context: Context) -> bool:
    return is_open(context) and Stage.is_stage(context.scene)


def lacks_picture(context: Context) -> bool:
    """As after undoing past the first look at a channel."""
    return any(area.spaces.active.image is None for area in _areas(context, "IMAGE_EDITOR"))


def put_picture_away(context: Context) -> None:
    """With nothing in hand, the last texture would pass for the present one."""
    for area in _areas(context, "IMAGE_EDITOR"):
        if channel_images.view_of(area.spaces.active.image):
            area.spaces.active.image = None


def stage_opened_block(context: Context) -> None:
    """Only within the operator that opened it: undo leaves a link that no step recorded pointing at freed memory."""
    if is_open(context) and (block := lighting.unstaged_block(context)):
        lighting.bring_on(context, block)
        follow_options(context)


def enter(context: Context) -> None:
    in_steps(context, _set_up(getattr(lighting.block_in_hand(context), "name", "")))


def show_texture(context: Context, texture: EditableTexture, texels: Iterable[tuple[int, int]] = ()) -> None:
    """Takes a texture in hand. Given texels, as (column, row), it selects them and brings the workbench up."""
    focus.choose(context, texture.stored_source())
    if (places := np.array(list(texels), int).reshape(-1, 2)).size:
        mask = np.zeros_like(texture.canvas.hand_set)
        columns, rows = places[(places < mask.shape[::-1]).all(axis=1)].T
        mask[rows, columns] = True
        focus.select_mask(context, mask)
        if not is_open(context):
            enter(context)


def show_in_hand(context: Context) -> None:
    """At once, where the timer would show the last texture for a moment more."""
    if options(context).view == "height" and np.ptp(focus.in_hand(context).canvas.channel("height")) == 0:
        options(context).view = "colour"  # it would be a blank square
    lighting.face_texture(context)
    follow_options(context)
    if not bpy.app.background:
        frame(context)


def resume() -> None:
    """In a file that was saved in the workbench. Blender does not reopen a viewport as Rendered."""
    with bpy.context.temp_override(window=main_window()):
        if is_lit(bpy.context):
            in_steps(bpy.context, _start_rendering(bpy.context))


def _start_rendering(context: Context) -> Iterator[float]:
    for area in _areas(context, "VIEW_3D"):
        match_render(area.spaces.active)
        area.spaces.active.shading.type = "RENDERED"
    follow_options(context)
    redraw(context)
    yield 10 * NEXT_REDRAW


def main_window() -> Any:
    """The one that shows the workbench, if any does."""
    windows = bpy.data.window_managers[0].windows
    return next((window for window in windows if window.workspace.get(WORKBENCH)), windows[0])


def _set_up(block: str) -> Iterator[float]:
    context: Context = bpy.context
    yield from workspaces.switch(context, WORKBENCH) if workspaces.find(WORKBENCH) else _lay_out(context)
    if block:
        lighting.stage_block(context, bpy.data.objects[block])
        yield NEXT_REDRAW
        lighting.look_at(context, bpy.data.objects[block], afresh=True)
        lighting.face_texture(context)
    yield from _start_rendering(context)  # and a sidebar has no tabs until it has been drawn
    for area in (*_areas(context, "VIEW_3D"), *_areas(context, "IMAGE_EDITOR")):
        workspaces.show_our_tab(area)
    follow_options(context)
    frame(context)
    bpy.ops.ed.undo_push(message="Open Workbench")


def _lay_out(context: Context) -> Iterator[float]:
    yield from workspaces.add(context, NAME, WORKBENCH)
    with context.temp_override(area=context.screen.areas[0]):
        bpy.ops.screen.area_split(direction="VERTICAL", factor=_MODEL_SHARE)
    yield NEXT_REDRAW
    left, *_, right = sorted(context.screen.areas, key=lambda area: area.x)
    left.ui_type, right.ui_type = "VIEW_3D", "IMAGE_EDITOR"
    yield NEXT_REDRAW
    model, flat = left.spaces.active, right.spaces.active
    for space in (model, flat):
        space.show_region_ui, space.show_region_toolbar, space.show_region_tool_header = True, False, False
    model.overlay.show_overlays = model.show_gizmo = flat.show_gizmo = flat.uv_editor.show_uv = False
    flat.use_image_pin = True


def follow_options(context: Context) -> None:
    """Puts the chosen channel in the image editors, and the chosen tool in both kinds of editor."""
    chosen = options(context)
    if context.screen is None or focus.obstacle(context):
        return
    strokes.take(context)
    strokes.show(context, also=chosen.view)
    image, brushing = channel_images.existing()[chosen.view], tool(context).uses_brushes
    editors, was_on_model = _areas(context, "IMAGE_EDITOR"), context.mode == "PAINT_TEXTURE"
    on_model = brushing and chosen.brush_on_model
    afresh = on_model != was_on_model or not any(area.spaces.active.ui_mode == "PAINT" for area in editors)
    for area in editors:
        swap_picture(context, area, image)
        area.spaces.active.ui_mode = "PAINT" if brushing else "VIEW"
    if on_model:
        brushes.paint_on_model(context, image)
    else:
        brushes.leave_model(context)
    if on_model != was_on_model:
        frame(context)
    if brushing:
        in_steps(context, _take_up_brush(afresh))
    for area in (*(() if brushing else editors), *(_areas(context, "VIEW_3D") if context.mode == "OBJECT" else ())):
        with context.temp_override(area=area, region=region_of(area, "WINDOW")):
            bpy.ops.wm.tool_set_by_id(name=TOOL)


def _take_up_brush(afresh: bool) -> Iterator[float]:
    """A change of channel keeps the artist's brush."""
    yield NEXT_REDRAW
    context: Context = bpy.context
    for area in _areas(context, "IMAGE_EDITOR")[: int(afresh)]:
        with context.temp_override(area=area, region=region_of(area, "WINDOW")):
            brushes.choose_pencil(context)
    brushes.set_colour(context)


def choose_tool(context: Context) -> None:
    """A brush is for the grey channels, so it does not start on the picture itself."""
    chosen = options(context)
    if tool(context).uses_brushes and chosen.view not in CHANNELS:
        chosen.view = "height"
    follow_options(context)


def frame(context: Context) -> None:
    for area in _areas(context, "IMAGE_EDITOR"):
        fit_picture(context, area)


def _areas(context: Context, kind: str) -> list[Any]:
    """An image editor is ours if it is in our workspace or already shows a channel."""
    areas = [area for area in context.screen.areas if area.type == kind]
    if kind == "VIEW_3D" or is_open(context):
        return areas
    return [area for area in areas if channel_images.view_of(area.spaces.active.image)]
