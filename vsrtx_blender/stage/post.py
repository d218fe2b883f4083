"""From nits to a picture: bloom and grade in the compositor, then Blender's view transform."""

from typing import Any

import bpy

from ..shading.builder import Graph, Socket
from .capture import set_format
from .kit import Parts
from .options import Options

_VIEWS = {
    "neutral": "Khronos PBR Neutral",
    "agx": "AgX",
    "aces": "ACES 2.0",
    "filmic": "Filmic",
    "standard": "Standard",
}
_HDR_VIEWS = {"aces": "ACES 2.0 - HDR 1000 nits", "standard": "Standard"}
_OTHER_HDR_VIEW = "AgX - HDR 1000 nits"  # Blender has no HDR form of the rest
_MIDDLE_GREY = 0.18
_BLOOMS_FROM, _BLOOMS_UP_TO = 1.5, 60.0  # times white; the cap keeps a flame from fogging the whole picture


def set_post(scene: Any, options: Options, white_nits: float) -> None:
    view, tone_map = scene.view_settings, options.chosen("tone_map")
    scene.display_settings.display_device = "Rec.2100-PQ" if options.hdr else "sRGB"
    view.view_transform = _HDR_VIEWS.get(tone_map, _OTHER_HDR_VIEW) if options.hdr else _VIEWS[tone_map]
    view.white_balance_temperature = options.chosen("white_point")
    view.use_white_balance = options.chosen("white_point") != 6500
    view.white_balance_tint = 10 if options.chosen("white_point") > 4000 else 0  # daylight's locus, or a flame's
    scene.render.dither_intensity = options.dither
    set_format(scene, "PNG", "16" if options.hdr else "8")
    for name in scene.render.bl_rna.properties.keys():  # noqa: SIM118
        if name.startswith("use_stamp"):  # these would put the date and the user's paths in every picture
            setattr(scene.render, name, False)
    _set_compositor(scene, options, white_nits)


def _set_compositor(scene: Any, options: Options, white_nits: float) -> None:
    parts = Parts(scene, "post")
    parts.remove()
    if not options.bloom and options.contrast == options.saturation == 1:
        return
    scene.compositing_node_group = tree = parts.own(bpy.data.node_groups.new("Stage Post", "CompositorNodeTree"))
    scene.render.compositor_device = "CPU"  # the GPU's needs a display, and its half floats stop at 65,504 nits
    with Graph(tree) as graph:
        picture = graph.node("CompositorNodeRLayers", scene=scene)["Image"]
        if options.bloom:
            picture = _bloomed(graph, picture, options.bloom, white_nits)
        if options.contrast != 1 or options.saturation != 1:
            picture = _graded(graph, picture, options, white_nits * _MIDDLE_GREY)
        graph.output("Image", "Color", "The picture, still in nits", picture)


def _bloomed(graph: Graph, picture: Socket, strength: float, white_nits: float) -> Socket:
    settings: Any = {
        "Image": picture / white_nits,
        "Type": "Bloom",
        "Highlights Threshold": _BLOOMS_FROM,
        "Highlights Smoothness": 0.5,
        "Clamp Highlights": True,
        "Maximum Highlights": _BLOOMS_UP_TO,
        "Size": 0.4,
    }
    return picture + graph.node("CompositorNodeGlare", settings)["Glare"] * (strength * white_nits)


def _graded(graph: Graph, picture: Socket, options: Options, grey_nits: float) -> Socket:
    """Contrast works on luminance alone, so that it leaves hue and saturation as they are."""
    luminance = graph.node("CompositorNodeRGBToBW", {0: picture})[0]
    gain = (luminance / grey_nits).at_least(1e-6) ** (options.contrast - 1)
    return (picture * options.saturation + luminance * (1 - options.saturation)).at_least(0) * gain
