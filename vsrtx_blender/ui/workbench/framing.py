"""Fits the picture and the model into the part of their editors that the sidebar leaves free."""

from typing import Any

import bpy
import numpy as np
from mathutils import Quaternion, Vector

from ...scene import faces
from ...scene.neighbours import box_of
from ...stage.staging import Stage
from ..base import Context
from ..workspaces import region_of

_LENS, _SENSOR = 70.0, 72.0  # millimetres; a viewport's sensor spans its longer side
_PICTURE_SHARE = 0.94
_PAN_STEP = 32  # pixels


def _covered(context: Context, area: Any) -> int:
    return min(region_of(area, "UI").width, area.width // 2) if context.preferences.system.use_region_overlap else 0


def fit_picture(context: Context, area: Any) -> None:
    region, image, covered = region_of(area, "WINDOW"), area.spaces.active.image, _covered(context, area)
    if image is None or not all(image.size):
        return
    zoom = _PICTURE_SHARE * min((region.width - covered) / image.size[0], region.height / image.size[1])
    _look(context, area, zoom, (covered / 2 / zoom - 0.5, -0.5))


def swap_picture(context: Context, area: Any, image: Any) -> None:
    """Blender keeps a view for each image, but channels are to lie on top of one another."""
    space, region = area.spaces.active, region_of(area, "WINDOW")
    if space.image == image:
        return
    zoom, centre = space.zoom[0], region.view2d.region_to_view(region.width / 2, region.height / 2)
    space.image = image
    _look(context, area, zoom, tuple((at - 0.5) * side - 0.5 for at, side in zip(centre, image.size, strict=True)))


def _look(context: Context, area: Any, zoom: float, offset: tuple[float, ...]) -> None:
    """The offset is in texels, from half a texel past the picture's middle."""
    with context.temp_override(area=area, region=region_of(area, "WINDOW")):
        bpy.ops.image.view_all()
        bpy.ops.image.view_zoom_ratio(ratio=zoom)
        bpy.ops.image.view_pan(offset=offset)


def face_model(area: Any, camera: Any) -> None:
    """From where the stage's camera looks."""
    space = area.spaces.active
    space.lens, space.region_3d.view_perspective = _LENS, "PERSP"
    if camera is not None:
        space.region_3d.view_rotation = camera.matrix_world.to_quaternion()


def turn_to(area: Any, corners: Any) -> bool:
    """Goes round the model if these faces look away. Says whether it did."""
    view = area.spaces.active.region_3d
    if turn := faces.turn_to_see(corners, view.view_rotation @ Vector((0, 0, 1))):
        view.view_rotation = Quaternion((0, 0, 1), turn) @ view.view_rotation
    return bool(turn)


def fit_model(context: Context, area: Any, objects: list[Any]) -> None:
    low, high = box_of(objects)
    centre, radius = Vector((low + high) / 2), max(float(np.linalg.norm(high - low)) / 2, 1e-3)
    region, space, covered = region_of(area, "WINDOW"), area.spaces.active, _covered(context, area)
    metres_a_pixel = 2.2 * radius / max(min(region.width - covered, region.height), 1)
    view = space.region_3d
    view.view_distance = metres_a_pixel * max(region.width, region.height) * space.lens / _SENSOR
    view.view_location = centre + view.view_rotation @ Vector((covered / 2 * metres_a_pixel, 0, 0))
    space.lock_cursor = Stage.is_stage(context.scene) and not bpy.app.background
    if space.lock_cursor:
        # Locked, a view turns about the model and can still be shifted. Else it would swing it under the sidebar.
        context.scene.cursor.location = centre
        with context.temp_override(area=area, region=region):
            bpy.ops.view3d.view_center_lock()
            for _ in range(round(covered / 2 / _PAN_STEP)):
                bpy.ops.view3d.view_pan("INVOKE_DEFAULT", type="PANRIGHT")
