"""Wires the groups that one Shade needs, and no others, into a material's tree."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..contract.colour import WHITE, Rgb
from ..contract.settings import View
from ..contract.shade import Shade
from . import emission, glass, surface, views
from .builder import Node, Socket
from .flicker import flicker
from .images import image_of
from .texel_inputs import Texel, is_glass, read, texture
from .wiring import PREFIX, Wiring, update
from .working_space import emitted, filtering

_PICTURE = "Solid Mode"
PICTURE_NODE = PREFIX + _PICTURE

# Each class's threshold, and whether what passes it is blended. The game discards clear texels even on opaque faces.
_VANILLA_ALPHA = {
    "opaque": (0.02, False),
    "cutout": (0.5, False),
    "thin": (0.5, False),
    "glass": (0.0, True),
    "liquid": (0.0, True),
}


@dataclass(frozen=True)
class MaterialOptions:
    view: View = "shaded"
    minify: bool = False
    hot_metal_nits: float = 0.0


def wire(tree: Any, shade: Shade, options: MaterialOptions) -> None:
    wiring = Wiring(tree)
    if shade.glass.part == "lining":
        _wire_lining(wiring, shade, options.view)
    elif options.view == "shaded":
        _wire_shaded(wiring, shade, options)
    else:
        _wire_channel(wiring, shade, options.view)
    wiring.finish()


def expect_hot_metal(tree: Any, nits: float) -> None:
    if node := tree.nodes.get(PREFIX + emission.hot_metal.name):
        update(node.inputs["Expected Nits"], default_value=max(nits, 1.0))


def _output(wiring: Wiring, target: str, shader: Socket, volume: Socket | None = None) -> None:
    wiring.node("Output", "ShaderNodeOutputMaterial", {"Surface": shader, "Volume": volume}, target=target)


def _sided(wiring: Wiring, shade: Shade, shader: Socket) -> Socket:
    return wiring.group(surface.one_side, {"Shader": shader})[0] if shade.paired else shader


def _wire_channel(wiring: Wiring, shade: Shade, view: View) -> None:
    picture = texture(wiring, _PICTURE, image_of(views.channel_picture(shade, view), "stencil"))
    colour = _with_runtime_nits(wiring, shade, picture[0]) if view == "nits" and not shade.matte else picture[0]
    for branch, target in ((wiring, "CYCLES"), (wiring.preview(), "EEVEE")):
        # Material Preview ignores the scene's exposure.
        inputs = {"Colour": colour, "Alpha": picture[1], "Undo Exposure": not branch.is_preview}
        _output(branch, target, _sided(branch, shade, branch.group(views.channel_view, inputs)[0]))


def _with_runtime_nits(wiring: Wiring, shade: Shade, own: Socket) -> Socket:
    """Glow and heat belong to the object, so the material's picture cannot hold them."""
    texel = read(wiring, replace(shade, n=None), minify=False)
    runtime = wiring.group(views.runtime_nits, {**_emitter(shade, texel), "Nits": shade.emission.nits})
    scale = texture(wiring, "Scale", image_of(views.scale_picture(), "colour"), runtime["Place"])
    return wiring.node(
        "Raised", "ShaderNodeMix", {0: runtime["Raised"], 1: own, 2: scale["Color"]}, data_type="VECTOR"
    )[0]


def _emitter(shade: Shade, texel: Texel) -> dict[str, Any]:
    light = shade.emission
    colour = emitted(light.colour) if light.colour else texel.colour
    return {"Colour": colour, "Mask": texel.mask if light.uses_mask else 0.0, "Glow": light.glow}


def _wire_lining(wiring: Wiring, shade: Shade, view: View) -> None:
    texture(wiring, _PICTURE, image_of(np.zeros((1, 1, 4), np.uint8), "stencil"))
    unseen = wiring.node("Unseen", "ShaderNodeBsdfTransparent")[0]
    absorbs = shade.glass.is_absorbing_body and view == "shaded"
    _output(wiring, "CYCLES", unseen, _absorption(wiring, shade)["Volume"] if absorbs else None)
    _output(wiring.preview(), "EEVEE", unseen)


def _wire_shaded(wiring: Wiring, shade: Shade, options: MaterialOptions) -> None:
    draft = views.solid_mode_picture(shade)
    texture(wiring, _PICTURE, image_of(shade.base, "colour") if draft is None else image_of(draft, "stencil"))
    texel = read(wiring, shade, options.minify)
    if shade.matte:
        _output(wiring, "ALL", _vanilla(wiring, shade, texel))
        return

    translucency = texel.translucency if shade.material_class in ("cutout", "thin") else 0.0
    finish = {"Roughness": texel.roughness, "Metalness": texel.metalness, "Translucency": translucency}
    inputs = {"Base Colour": texel.colour, **finish, "Normal": texel.normal}
    solid = None if shade.material_class == "liquid" else wiring.group(surface.surface, inputs)[0]

    # EEVEE gets a branch of its own: it cannot bend rays, and any object may be given a glow that it would not expose.
    for branch, target in ((wiring, "CYCLES"), (wiring.preview(), "EEVEE")):
        glow = _glow(branch, shade, texel, options)
        if is_glass(shade):
            tint, volume = _glass_colour(branch, shade, texel)
            _output(branch, target, _glass(branch, shade, texel, tint, solid, glow), volume)
        else:
            _output(branch, target, _surface(branch, shade, texel, solid, glow))


def _vanilla(wiring: Wiring, shade: Shade, texel: Texel) -> Socket:
    shader = wiring.group(surface.vanilla, {"Base Colour": texel.colour})[0]
    if shade.base[..., 3].min() < 255:
        threshold, blend = _VANILLA_ALPHA[shade.material_class]
        inputs = {"Shader": shader, "Alpha": texel.alpha, "Threshold": threshold, "Blend": blend}
        shader = wiring.group(surface.vanilla_alpha, inputs)[0]
    return _sided(wiring, shade, shader)


def _glow(wiring: Wiring, shade: Shade, texel: Texel, options: MaterialOptions) -> Socket:
    light = shade.emission
    gain: Socket | float = 1.0
    if light.flicker_amplitude and light.flicker_hz:
        gain = wiring.group(flicker, {"Amplitude": light.flicker_amplitude, "Rate": light.flicker_hz})[0]
    inputs = {**_emitter(shade, texel), "Nits": light.nits, "Gain": gain, "Front Only": light.front_only}
    if wiring.is_preview:
        return wiring.group(views.preview_emission, inputs)[0]
    own = wiring.group(emission.emission, inputs)[0]
    return wiring.group(emission.hot_metal, {"Shader": own, "Expected Nits": max(options.hot_metal_nits, 1.0)})[0]


def _surface(wiring: Wiring, shade: Shade, texel: Texel, solid: Socket | None, glow: Socket) -> Socket:
    if wiring.is_preview and shade.emission.lit:
        solid = wiring.node("Outshone", "ShaderNodeMixShader", {0: Node(glow.graph, glow.raw.node)["Kept"], 2: solid})[
            0
        ]
    shader = wiring.node("Add", "ShaderNodeAddShader", {0: solid, 1: glow})[0]
    if shade.material_class != "opaque":
        shader = wiring.group(surface.cutout, {"Shader": shader, "Alpha": texel.alpha})[0]
    return _sided(wiring, shade, shader)


def _glass(
    wiring: Wiring, shade: Shade, texel: Texel, tint: Socket | Rgb, solid: Socket | None, glow: Socket
) -> Socket:
    medium = shade.glass
    optics = {"IOR": medium.ior, "Normal": texel.normal, "Bend": not wiring.is_preview}
    roughness = medium.roughness if shade.m is None else texel.roughness
    interface = glass.solid_glass if medium.solid else glass.pane
    face = wiring.group(interface, {"Tint": tint, "Roughness": roughness, **optics})[0]
    if shade.material_class == "liquid":
        return wiring.node("Add", "ShaderNodeAddShader", {0: face, 1: glow})[0]

    alphas = {"Alpha": texel.alpha, "Translucency": texel.translucency}
    body = {"Base Colour": texel.colour, **alphas, "Diffuse Transmission": medium.diffuse_transmission}
    scattering = None if shade.m is None else wiring.group(glass.scattering, {**body, **optics})[0]
    kinds = {"Opaque": solid, "Glass": face, "Scattering": scattering, "Emission": glow}
    return wiring.group(glass.texel_kind, {**alphas, **kinds, "Sheet": shade.paired})[0]


def _glass_colour(wiring: Wiring, shade: Shade, texel: Texel) -> tuple[Socket | Rgb, Socket | None]:
    """Each face's tint, and the body's volume."""
    medium = shade.glass
    if medium.absorption is None:
        return wiring.group(glass.glass_tint, {"Base Colour": texel.colour, "Alpha": texel.alpha})[0], None
    if medium.solid and not wiring.is_preview:
        return WHITE, _absorption(wiring, shade)["Volume"] if medium.is_absorbing_body else None
    return _absorption(wiring, shade)["Pane Tint"], None


def _absorption(wiring: Wiring, shade: Shade) -> Node:
    inputs = {"Colour": filtering(shade.glass.absorption or WHITE), "Distance": shade.glass.distance}
    return wiring.group(glass.absorption, inputs)
