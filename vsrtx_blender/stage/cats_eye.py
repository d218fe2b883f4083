"""Cat's-eye bokeh. Cycles' aperture is the same across the picture, so a mask before the lens acts as its barrel."""

import math
from typing import Any

import bpy

from .options import Options
from .owned_data import OwnedData, quad_mesh, show_only_to
from .scenery_nodes import SceneryNodes
from .solids import sheet

_FURTHEST_SHIFT = 1.2  # aperture radii between the two openings, in a corner and at full strength


def set_cats_eye(scene: Any, options: Options) -> None:
    parts = OwnedData(scene, "mask")
    parts.remove()
    if not (options.cats_eye and options.f_stop):
        return
    lens, (width, height) = scene.camera.data, options.size
    radius = lens.lens / 2000 / lens.dof.aperture_fstop  # Cycles' own, in metres
    corner = lens.sensor_width / 2 / lens.lens * math.hypot(1, height / width)  # the slope of a ray to it
    depth, focus = 2 * lens.clip_start, lens.dof.focus_distance
    material: Any = parts.own(bpy.data.materials.new("Stage Cat's Eye"))
    with SceneryNodes(material) as shader:
        inputs = {0: shader.geometry("Incoming")}
        ray = shader.node("ShaderNodeVectorTransform", inputs, convert_from="WORLD", convert_to="OBJECT")[0]
        slope = ray * (-1, -1, 0) / ray.split()[2]
        on_lens = shader.place() * (1, 1, 0) - slope * depth
        shift = (slope + on_lens / focus) * (options.cats_eye * _FURTHEST_SHIFT / corner)
        # What passes is brightened by as much as the mask takes, so that the corners stay as exposed.
        half = (shift.apply("LENGTH") / 2).at_most(0.9)
        overlap = (half.apply("ARCCOSINE") - half * (1 - half * half).apply("SQRT")) * (2 / math.pi)
        shader.finish(shader.clear(((on_lens / radius + shift).apply("LENGTH") < 1) / overlap), preview=shader.clear())
    mesh = parts.own(quad_mesh("Cat's Eye", sheet(2 * (radius + depth * corner), 0), [material]))
    mask: Any = parts.own(bpy.data.objects.new("Cat's Eye", mesh))
    mask.parent, mask.location.z, mask.hide_select, mask.display_type = scene.camera, -depth, True, "BOUNDS"
    show_only_to(mask, "camera")
    scene.collection.objects.link(mask)
