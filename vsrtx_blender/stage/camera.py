"""The stage's camera."""

import math
from typing import Any

import bpy

from .framing import Bounds, Viewpoint, as_point
from .options import Options
from .owned_data import OwnedData, aim

_SENSOR_HEIGHT = 24.0  # millimetres: f-stops blur as on a full-frame camera
_HORIZON = 4000  # stage units, beyond all scenery


def set_camera(scene: Any, options: Options, view: Viewpoint, bounds: Bounds) -> None:
    parts = OwnedData(scene, "camera")
    camera = parts.find("Camera")
    if camera is None:
        lens = parts.own(bpy.data.cameras.new("Stage Camera"))
        camera = parts.own(bpy.data.objects.new("Stage Camera", lens), "Camera")
    if camera.name not in scene.collection.objects:
        scene.collection.objects.link(camera)
    scene.camera = camera
    camera.location = as_point(view.position)
    aim(camera, view.backwards)
    lens = camera.data
    width, height = options.size
    # The width is what minification reads, so it is kept true to the picture's shape.
    lens.sensor_fit, lens.sensor_width = "HORIZONTAL", _SENSOR_HEIGHT * width / height
    lens.lens = _SENSOR_HEIGHT / 2 / math.tan(math.radians(options.chosen("fov")) / 2)
    lens.clip_start, lens.clip_end = min(view.distance / 50, 0.05), bounds.size * _HORIZON + view.distance
    lens.display_size, lens.passepartout_alpha = bounds.size / 4, 0.9
    lens.dof.use_dof = options.f_stop > 0
    lens.dof.aperture_fstop, lens.dof.focus_distance = max(options.f_stop, 0.1), view.distance
    scene.render.use_motion_blur = options.motion_blur > 0
    scene.render.motion_blur_shutter = options.motion_blur
