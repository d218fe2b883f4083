"""The file's working colour space, and the Cycles settings that the contract's numbers need."""

from typing import Any

import bpy

from ..problems import VsrtxError
from . import bindings

REC2020 = "Linear Rec.2020"


def is_rec2020() -> bool:
    return bool(bpy.data.colorspace.working_space == REC2020)


def switch_to_rec2020() -> None:
    """Blender converts the colours of everything else in the file; ours are shaded afresh."""
    if not is_rec2020():
        operators: Any = bpy.ops.wm
        try:
            operators.set_working_color_space(working_space=REC2020)
        except TypeError:
            message = f"The colour configuration in use has no {REC2020}. Start Blender without the OCIO variable."
            raise VsrtxError(message, code="colour-config") from None
        bindings.refresh()


def switch_if_unused() -> None:
    """The space belongs to the whole file, so it changes unasked only where the user has no materials of their own."""
    if not is_rec2020() and not any(map(_is_users_own, bpy.data.materials)):
        switch_to_rec2020()


def _is_users_own(material: Any) -> bool:
    if material.is_grease_pencil or any(key.startswith("vsrtx") for key in material.keys()):  # noqa: SIM118
        return False
    return not _is_startup_material(material)


def _is_startup_material(material: Any) -> bool:
    """The default cube's, in a file that was never saved, as long as nobody has coloured it or added to it."""
    nodes = material.node_tree.nodes if material.node_tree else ()
    shaders = [node for node in nodes if node.type == "BSDF_PRINCIPLED"]
    untouched = len(nodes) == 2 and len(shaders) == 1 and len(set(shaders[0].inputs[0].default_value[:3])) == 1
    return untouched and material.name == "Material" and not bpy.data.is_saved


def prepare_scene(scene: bpy.types.Scene | None = None) -> None:
    """Adds no camera, light or world."""
    switch_if_unused()
    target: Any = scene or bpy.context.scene
    target.render.engine = "CYCLES"
    cycles = target.cycles
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = 0  # any clamp dims a room that is lit in nits
    cycles.transparent_max_bounces = 64  # a pane takes two
    cycles.max_bounces = cycles.transmission_bounces = 32
    cycles.diffuse_bounces = cycles.glossy_bounces = 16
    cycles.blur_glossy = 0
    cycles.light_sampling_threshold = 0
    cycles.filter_width = 1.0  # keeps texel edges within a pixel
    cycles.denoising_input_passes = "RGB_ALBEDO_NORMAL"
