"""Plain subjects and tiny stages."""

import numpy as np

from vsrtx_blender.contract.colour import luminance
from vsrtx_blender.scene.working_space import switch_to_rec2020
from vsrtx_blender.stage.capture import scene_values
from vsrtx_blender.stage.options import Options
from vsrtx_blender.stage.output import _ready
from vsrtx_blender.stage.owned_data import quad_mesh
from vsrtx_blender.stage.scenery_nodes import SceneryNodes
from vsrtx_blender.stage.solids import box, sheet
from vsrtx_blender.stage.staging import Stage

TINY = {"size": (16, 12), "samples": 8, "denoise": False, "device": "cpu"}
# Straight down on to the origin from 1 m, seeing a few centimetres.
FROM_ABOVE = {"camera_position": (0, 0, 1), "camera_target": (0, 0, 0), "fov": 2, "ground": False}


def render_nits(stage, frame=None):
    """Height x width x RGB in the working space, before exposure, bloom and grade."""
    with _ready(stage, frame):
        return scene_values(stage.scene)


def thing(quads, surface):
    import bpy

    switch_to_rec2020()
    material = bpy.data.materials.new("Prop")
    with SceneryNodes(material) as shader:
        shader.finish(surface(shader))
    made = bpy.data.objects.new("Prop", quad_mesh("Prop", quads, [material]))
    bpy.context.collection.objects.link(made)
    return made


def cube(albedo=0.5, side=1.0, at=(0, 0, 0)):
    return thing(box(np.array(at), np.add(at, side)), lambda shader: shader.diffuse(albedo))


def card(albedo=1.0, half_width=0.5):
    return thing(sheet(half_width, 0), lambda shader: shader.diffuse(albedo))


def staged(*objects, **options):
    return Stage.build(objects, Options(**TINY | options))


def nits(stage, frame=None):
    return luminance(render_nits(stage, frame))


def lux_on_card(stage, frame=None):
    """Of a white card that fills the picture."""
    return float(nits(stage, frame).mean() * np.pi)


def middle(picture):
    rows, columns = picture.shape[:2]
    return picture[rows // 2 - 1 : rows // 2 + 1, columns // 2 - 2 : columns // 2]
