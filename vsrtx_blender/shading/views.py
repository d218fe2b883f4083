"""Pictures that stand in for shading: the channel views, shown unlit on the model, and Solid mode's texture."""

import numpy as np
from PIL import Image, ImageChops

from ..contract.colour import REC709_TO_REC2020, WHITE, Floats, luminance, to_stored, to_working
from ..contract.maps import TexelKind, decode_normals, encode_normals, flat_normals, texel_kinds, to_byte
from ..contract.settings import View
from ..contract.shade import Shade
from ..game.formats.png import Pixels
from . import emission
from .builder import Graph, Socket
from .groups import geometry, group, share, transparent
from .tone_map import neutral

# sRGB at 0.1 nit or less, then at each tenfold step up to a million. No emission is black.
NITS_SCALE = (
    ("Grey", (90, 90, 90)),
    ("Purple", (130, 60, 220)),
    ("Blue", (40, 140, 255)),
    ("Green", (40, 200, 60)),
    ("Yellow", (250, 230, 30)),
    ("Orange", (255, 130, 0)),
    ("Red", (230, 20, 20)),
    ("Pink", (255, 170, 230)),
)
DIMMEST_NITS = 0.1
_STEPS = 64  # of the scale's picture, to each tenfold
KIND_COLOURS = {
    TexelKind.ABSENT: ("Purple", (130, 60, 220)),
    TexelKind.OPAQUE: ("Grey", (150, 150, 150)),
    TexelKind.GLASS: ("Blue", (40, 140, 255)),
    TexelKind.SCATTERING: ("Orange", (255, 130, 0)),
}


def _exposure(graph: Graph) -> Socket:
    return graph.attribute("view_settings.exposure", "VIEW_LAYER")["Fac"]


@group("Preview Emission", "Emission", "An emitter for Material Preview, which ignores exposure and takes 1 for white")
def preview_emission(graph: Graph) -> None:
    colour, nits, level = _emitter_inputs(graph)[:3]
    gain = graph.input("Gain", "Float", "From Flicker", 1, min_value=0)
    front_only = graph.input("Front Only", "Bool", "Emit nothing from behind", False)
    light = colour * (level * gain * (1 - front_only * geometry(graph)["Backfacing"]))
    exposure = _exposure(graph)
    kelvin = graph.attribute(emission.RUNTIME_KELVIN, "OBJECT")["Fac"]
    heat = emission.heat_nits(graph, kelvin) * emission.is_hot(kelvin)
    hot = graph.node("ShaderNodeBlackbody", {0: kelvin})[0]
    as_rendered = neutral(graph, (light * nits + hot * heat) * 2**exposure, REC709_TO_REC2020)
    # A scene that is not exposed for nits has its own view, in which two stops over white still show their colour.
    is_exposed = exposure.apply("ABSOLUTE") > 0
    shown = graph.mix(is_exposed, light * nits.at_most(4) + hot * heat.at_most(4), as_rendered)
    graph.output("Shader", "Shader", "Add it to the surface", graph.node("ShaderNodeEmission", {"Color": shown})[0])
    red, green, blue = as_rendered.split()
    kept = 1 - red.at_least(green).at_least(blue) * is_exposed
    graph.output("Kept", "Float", "How much of the reflected light the tone map would leave beside it", kept)


def _emitter_inputs(graph: Graph) -> tuple[Socket, Socket, Socket, Socket]:
    """Colour and nits, then mask² with and without the object's glow."""
    colour = graph.input("Colour", "Color", "The emitted colour", (1, 1, 1))
    mask = share(graph, "Mask", "The _m map's emissive mask")
    glow = share(graph, "Glow", "The least mask over the whole face")
    nits = graph.input("Nits", "Float", "Luminance at mask 1", 0, min_value=0)
    own = mask.at_least(glow) ** 2
    return colour, nits, own.at_least(graph.attribute(emission.RUNTIME_GLOW, "OBJECT")["Fac"] / 255), own


@group("Channel View", "Shaders", "Shows a colour unlit")
def channel_view(graph: Graph) -> None:
    colour = graph.input("Colour", "Color", "What to show", (0.5, 0.5, 0.5))
    alpha = share(graph, "Alpha", "0 leaves a hole", 1)
    undo = graph.input("Undo Exposure", "Bool", "Look the same at any exposure of the scene's view", True)
    gain = 0.5 ** (_exposure(graph) * undo)
    shown = graph.node("ShaderNodeEmission", {"Color": colour, "Strength": gain})[0]
    graph.output("Shader", "Shader", "Unlit", graph.mix(alpha, transparent(graph), shown))


@group("Runtime Nits", "Emission", "Where a texel lies on the false-colour scale, on an object that glows or is hot")
def runtime_nits(graph: Graph) -> None:
    colour, nits, level, own = _emitter_inputs(graph)
    kelvin = graph.attribute(emission.RUNTIME_KELVIN, "OBJECT")["Fac"]
    heat = emission.heat_nits(graph, kelvin) * emission.is_hot(kelvin)
    full = graph.node("ShaderNodeRGBToBW", {0: colour})[0] * nits
    decades = graph.math("LOGARITHM", ((full * level + heat) / DIMMEST_NITS).at_least(1), 10)
    along = (decades.at_most(len(NITS_SCALE) - 1) * _STEPS + 0.5) / scale_picture().shape[1]
    graph.output("Place", "Vector", "For the scale's Image Texture", graph.combine(along, 0.5, 0))
    graph.output("Raised", "Float", "1 where the texel emits more than by itself", full * (level - own) + heat > 0)


def scale_picture() -> Pixels:
    """The false colours in one row, from the dimmest."""
    nits = DIMMEST_NITS * 10 ** (np.arange((len(NITS_SCALE) - 1) * _STEPS + 1)[None] / _STEPS)
    return np.dstack([_false_colour(nits), np.full(nits.shape, 255)]).astype(np.uint8)


def channel_picture(shade: Shade, view: View) -> Pixels:
    """sRGB bytes of what the renderer takes from each texel, fallbacks included. Absent texels are holes."""
    kinds = texel_kinds(shade.base, shade.m, shade.material_class)
    picture = np.full_like(shade.base, 255)
    if view == "kind":
        picture[..., :3] = np.array([KIND_COLOURS[kind][1] for kind in TexelKind])[kinds]
        return picture
    picture[kinds == TexelKind.ABSENT, 3] = 0
    if view == "base":
        picture[..., :3] = to_stored(_colour(shade))
    elif view == "nits":
        nits = _nits(shade)
        picture[..., :3] = _false_colour(nits)
        picture[(kinds == TexelKind.GLASS) & (nits == 0), 3] = 0  # shows the flame behind a lantern's panes
    elif view == "normal":
        picture[..., :3] = encode_normals(decode_normals(_normal_map(shade)))
    else:
        picture[..., :3] = _grey(shade, view, kinds)[..., None]
    return picture


def solid_mode_picture(shade: Shade) -> Pixels | None:
    """A quick likeness with the tint, the grass and the holes, or None where the base picture will do."""
    if shade.tint == WHITE and shade.cover is None and shade.material_class == "opaque":
        return None
    picture = Image.fromarray(shade.base if shade.cover is None else shade.cover)
    picture = ImageChops.multiply(picture, Image.new("RGBA", picture.size, (*to_stored(shade.tint).tolist(), 255)))
    if shade.cover is not None:
        picture = Image.alpha_composite(Image.fromarray(shade.base).convert("RGB").convert("RGBA"), picture)
    pixels = np.array(picture)
    pixels[..., 3] = (texel_kinds(shade.base, None, shade.material_class) != TexelKind.ABSENT) * np.uint8(255)
    return pixels


def _normal_map(shade: Shade) -> Pixels:
    return flat_normals(shade.base) if shade.n is None else shade.n


def _grey(shade: Shade, view: View, kinds: Pixels) -> Pixels:
    if view == "height":
        return _normal_map(shade)[..., 3]
    if view == "translucency":
        applies = (kinds == TexelKind.SCATTERING) | (shade.material_class in ("cutout", "thin"))
        return np.zeros_like(kinds) if shade.m is None else np.where(applies, 255 - shade.m[..., 3], 0)
    opaque = kinds == TexelKind.OPAQUE
    if view == "metalness":
        return np.where(opaque, to_byte(shade.metalness) if shade.m is None else shade.m[..., 1], 0)
    if shade.m is None:
        return to_byte(np.where(opaque, shade.roughness, shade.glass.roughness))
    return np.where(kinds == TexelKind.SCATTERING, 0, shade.m[..., 0])


def _colour(shade: Shade) -> Floats:
    base = to_working(shade.base)
    if shade.cover is None:
        return base * shade.tint
    covered: Floats = base + shade.cover[..., 3:] / 255 * (to_working(shade.cover) * shade.tint - base)
    return covered


def typical_nits(shade: Shade) -> float:
    """The mean luminance of its texels, each weighed by the light that it gives."""
    if not shade.emission.lit:
        return 0.0
    nits = _nits(shade) * (texel_kinds(shade.base, None, shade.material_class) != TexelKind.ABSENT)
    return float((nits**2).sum() / nits.sum()) if nits.any() else 0.0


def _nits(shade: Shade) -> Floats:
    emission = shade.emission
    mask = shade.m[..., 2] / 255 if emission.uses_mask and shade.m is not None else np.zeros(shade.base.shape[:2])
    nits: Floats = np.maximum(mask, emission.glow) ** 2 * emission.nits
    return nits if emission.colour else nits * luminance(_colour(shade))


def _false_colour(nits: Floats) -> Floats:
    decades = np.log10(np.maximum(nits / DIMMEST_NITS, 1))
    channels = np.array([colour for _, colour in NITS_SCALE]).T
    colours = np.stack([np.interp(decades, range(len(NITS_SCALE)), channel) for channel in channels], axis=-1)
    return np.where(nits[..., None] > 0, np.rint(colours), 0)
