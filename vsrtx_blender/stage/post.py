"""From nits to a picture: white point, bloom and grade in the compositor, then Blender's view transform."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..contract.colour import REC709_TO_XYZ
from ..problems import VsrtxError
from ..shading.builder import Graph, Socket
from ..shading.colour_config import choose
from ..shading.tone_map import neutral
from ..shading.working_space import from_rec709
from .capture import set_format
from .options import Options
from .owned_data import OwnedData, is_part

_VIEWS = {
    "neutral": "Standard",  # the compositor does the rest, so that a viewport without it is right but for highlights
    "agx": "AgX",
    "aces": "ACES 2.0",
    "filmic": "Filmic",
    "standard": "Standard",
}
_HDR_VIEWS = {"aces": "ACES 2.0 - HDR 1000 nits", "standard": "Standard"}
_OTHER_HDR_VIEW = "AgX - HDR 1000 nits"  # Blender has no HDR form of the rest
_HAS_EFFECTS = bpy.app.version >= (5, 3)  # a stack of them, in place of one compositor tree
_DISPLAY_KELVIN = 6500
_MIDDLE_GREY = 0.18
_BRIGHTEST = 1e8  # times white; a viewport's half floats turn the sun into infinity
_BLOOMS_FROM, _BLOOMS_UP_TO = 1.5, 30.0  # times white; the cap keeps a flame from fogging the whole picture


def with_a_known_tone_map(options: Options) -> Options:
    """The ACES colour configurations lack our default, so their own takes its place."""
    if options.tone_map != "neutral" or options.hdr:
        return options
    spare = bpy.data.scenes.new("Spare")
    try:
        choose(spare.view_settings, "view_transform", _VIEWS["neutral"])
    except VsrtxError:
        return options.changed(tone_map="aces")
    finally:
        bpy.data.scenes.remove(spare)
    return options


def set_post(scene: Any, options: Options, white_nits: float) -> None:
    view, tone_map = scene.view_settings, options.tone_map
    choose(scene.display_settings, "display_device", "Rec.2100-PQ" if options.hdr else "sRGB")
    choose(view, "view_transform", _HDR_VIEWS.get(tone_map, _OTHER_HDR_VIEW) if options.hdr else _VIEWS[tone_map])
    scene.render.dither_intensity = options.dither
    set_format(scene, "PNG", "16" if options.hdr else "8")
    for name in scene.render.bl_rna.properties.keys():  # noqa: SIM118
        if name.startswith("use_stamp"):  # these would put the date and the user's paths in every picture
            setattr(scene.render, name, False)
    _set_compositor(scene, options, white_nits)


def _set_compositor(scene: Any, options: Options, white_nits: float) -> None:
    parts = OwnedData(scene, "post")
    parts.remove()
    tree: Any = bpy.data.node_groups.new("Stage Post", "CompositorNodeTree")
    parts.own(tree)
    scene.render.compositor_device = "CPU"  # the GPU's needs a display, and its half floats stop at 65,504 nits
    scene.render.compositor_precision = "FULL"
    with Graph(tree) as graph:
        picture = (_render(graph, scene) / white_nits).at_most(_BRIGHTEST)
        if options.chosen("white_point") != _DISPLAY_KELVIN:
            picture = _balanced(graph, picture, options.chosen("white_point"))
        if options.bloom:
            picture = _bloomed(graph, picture, options.bloom)
        if options.contrast != 1 or options.saturation != 1:
            picture = _graded(graph, picture, options)
        if options.hue:
            picture = _turned(graph, picture, options.hue)
        if options.black_point or options.gamma != 1:
            picture = ((picture - options.black_point) / (1 - options.black_point)).at_least(0) ** (1 / options.gamma)
        if options.tone_map == "neutral" and not options.hdr:
            picture = neutral(graph, picture, from_rec709())
        graph.output("Image", "Color", "The picture, still in nits", picture * white_nits)
    if _HAS_EFFECTS:
        effects = scene.compositor_effects  # the artist's own stay
        ours = (each for each in effects if not each.node_group or is_part(each.node_group))
        (next(ours, None) or effects.new(tree.name)).node_group = tree
    else:
        scene.compositing_node_group = tree


def _render(graph: Graph, scene: Any) -> Socket:
    if _HAS_EFFECTS:
        return graph.input("Image", "Color", "The render, in nits")
    return graph.node("CompositorNodeRLayers", scene=scene)["Image"]


def _balanced(graph: Graph, picture: Socket, kelvin: float) -> Socket:
    tint = float(np.interp(kelvin, (3500, 5000), (0, 10)))  # from the locus of flames to that of daylight
    settings: Any = {"Type": "White Point", "Image": picture, "Input Temperature": kelvin, "Input Tint": tint}
    return graph.node("CompositorNodeColorBalance", settings)[0]


def _bloomed(graph: Graph, picture: Socket, strength: float) -> Socket:
    settings: Any = {
        "Image": picture,
        "Type": "Bloom",
        "Highlights Threshold": _BLOOMS_FROM,
        "Highlights Smoothness": 0.5,
        "Clamp Highlights": True,
        "Maximum Highlights": _BLOOMS_UP_TO,
        "Size": 0.4,
    }
    return picture + graph.node("CompositorNodeGlare", settings)["Glare"] * strength


def _graded(graph: Graph, picture: Socket, options: Options) -> Socket:
    """Contrast works on luminance alone, so that it leaves hue and saturation as they are."""
    luminance = graph.node("CompositorNodeRGBToBW", {0: picture})[0]
    gain = (luminance / _MIDDLE_GREY).at_least(1e-6) ** (options.contrast - 1)
    return (picture * options.saturation + luminance * (1 - options.saturation)).at_least(0) * gain


def _turned(graph: Graph, picture: Socket, degrees: float) -> Socket:
    """About the grey axis, from red towards yellow, at the same luminance."""
    turn = np.array(Matrix.Rotation(np.radians(degrees), 3, (1, 1, 1)))
    turn += REC709_TO_XYZ[1] - REC709_TO_XYZ[1] @ turn
    return graph.combine(*(picture.dot(row.tolist()) for row in from_rec709() @ turn @ np.linalg.inv(from_rec709())))
