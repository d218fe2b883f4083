"""Wires the groups that one Shade needs, and no others, into a material's tree."""

from dataclasses import dataclass
from typing import Any

from ..contract import mips
from ..contract.colour import WHITE, Rgb
from ..contract.settings import View
from ..contract.shade import Shade
from . import emission, glass, minification, surface, texels, views
from .builder import Node, Socket
from .flicker import flicker
from .images import image_of, strip_of
from .wiring import Wiring, update
from .working_space import emitted, filtering

PICTURE_NODE = "VSRTX Base"

# The game discards clear texels in every pass. It blends in the last two.
_VANILLA_ALPHA = {"cutout": (0.5, False), "thin": (0.5, False), "glass": (0.0, True), "liquid": (0.0, True)}


@dataclass(frozen=True)
class Options:
    view: View = "shaded"
    minify: bool = False
    own_tangents: bool = True
    hot_metal_nits: float = 0.0


@dataclass(frozen=True)
class _Texel:
    """Each input as a socket, or as a constant where no map gives it."""

    colour: Socket
    alpha: Socket
    normal: Socket
    roughness: Socket | float
    metalness: Socket | float
    mask: Socket | float = 0.0
    translucency: Socket | float = 0.0


def wire(tree: Any, shade: Shade, options: Options) -> None:
    wiring = Wiring(tree)
    if options.view != "shaded":
        _wire_channel(wiring, shade, options.view)
    elif shade.matte:
        _wire_vanilla(wiring, shade, _read(wiring, shade, options))
    elif shade.material_class in ("glass", "liquid"):
        _wire_glass(wiring, shade, _read(wiring, shade, options), options)
    else:
        _wire_surface(wiring, shade, _read(wiring, shade, options), options)
    wiring.finish()


def expect_hot_metal(tree: Any, nits: float) -> None:
    if node := tree.nodes.get(f"VSRTX {emission.hot_metal.name}"):
        update(node.inputs["Expected Nits"], default_value=max(nits, 1.0))


def _texture(wiring: Wiring, name: str, image: Any, place: Socket | None = None) -> Node:
    return wiring.node(name, "ShaderNodeTexImage", {"Vector": place}, image=image, interpolation="Closest")


def _output(wiring: Wiring, shader: Socket, volume: Socket | None = None, preview: Socket | None = None) -> None:
    kind = "ShaderNodeOutputMaterial"
    wiring.node("Output", kind, {"Surface": shader, "Volume": volume}, target="CYCLES" if preview else "ALL")
    if preview:
        wiring.node("Preview Output", kind, {"Surface": preview}, target="EEVEE")


def _sided(wiring: Wiring, shade: Shade, shader: Socket, name: str = "") -> Socket:
    return wiring.group(surface.one_side, {"Shader": shader}, name)[0] if shade.paired else shader


def _wire_channel(wiring: Wiring, shade: Shade, view: View) -> None:
    picture = _texture(wiring, "Base", image_of(views.channel_picture(shade, view), colour=True))

    def shown(name: str, undo_exposure: bool) -> Socket:
        inputs = {"Colour": picture["Color"], "Alpha": picture["Alpha"], "Undo Exposure": undo_exposure}
        return _sided(wiring, shade, wiring.group(views.channel_view, inputs, name)[0], f"{name} Side")

    # Material Preview ignores the scene's exposure.
    _output(wiring, shown("Channel", True), preview=shown("Preview Channel", False))


def _read(wiring: Wiring, shade: Shade, options: Options) -> _Texel:
    place = _mip_place(wiring, shade) if options.minify and options.own_tangents else None
    # Glass is classified at level 0, and a pane's finish must not blend with its lead's.
    is_glass = shade.material_class in ("glass", "liquid")
    full_size = _texture(wiring, "Base", image_of(shade.base, colour=True))
    base = full_size
    if place:
        base = _texture(wiring, "Base Mips", strip_of(mips.colour_chain, shade.base, shade.material_class), place)
    colour = _tinted(wiring, shade, base["Color"], place)
    alpha = (full_size if is_glass or shade.matte else base)["Alpha"]
    place = None if is_glass else place

    if shade.n is None or shade.matte:
        normal = wiring.node("Geometry", "ShaderNodeNewGeometry")["Normal"]
    else:
        n = _texture(wiring, "Normal Map", strip_of(mips.normal_chain, shade.n) if place else image_of(shade.n), place)
        decode = texels.normal_from_tangents if options.own_tangents else texels.normal_from_uvs
        normal = wiring.group(decode, {"Normal Map": n["Color"]})[0]

    if shade.matte or (shade.m is None and not (place and shade.n is not None)):
        return _Texel(colour, alpha, normal, shade.roughness, shade.metalness)
    finish = (shade.roughness, shade.metalness) if shade.m is None else shade.m
    m = _texture(
        wiring, "Surface Picture", strip_of(mips.surface_chain, finish, shade.n) if place else image_of(finish), place
    )
    channels = wiring.group(texels.surface_map, {"Surface Map": m["Color"], "Surface Alpha": m["Alpha"]})
    return _Texel(
        colour, alpha, normal, *(channels[name] for name in ("Roughness", "Metalness", "Mask", "Translucency"))
    )


def _mip_place(wiring: Wiring, shade: Shade) -> Socket | None:
    height, width = shade.base.shape[:2]
    if not (last := mips.last_level(height, width)):
        return None
    level = wiring.group(minification.mip_level, {"Width": width, "Height": height})[0]
    return wiring.group(minification.mip_coordinates, {"Level": level, "Last Level": last})[0]


def _tinted(wiring: Wiring, shade: Shade, base: Socket, place: Socket | None) -> Socket:
    def tint(colour: Socket) -> Socket:
        if shade.tint == WHITE:
            return colour
        return wiring.group(texels.tint, {"Colour": colour, "Tint": filtering(shade.tint)})[0]

    if shade.cover is None:
        return tint(base)
    image = strip_of(mips.colour_chain, shade.cover, "glass") if place else image_of(shade.cover, colour=True)
    grass = _texture(wiring, "Grass", image, place)
    return wiring.group(texels.top_soil, {"Soil": base, "Grass": tint(grass["Color"]), "Cover": grass["Alpha"]})[0]


def _wire_vanilla(wiring: Wiring, shade: Shade, texel: _Texel) -> None:
    shader = wiring.group(surface.vanilla, {"Base Colour": texel.colour})[0]
    if shade.base[..., 3].min() < 255:
        threshold, blend = _VANILLA_ALPHA.get(shade.material_class, (0.02, False))
        inputs = {"Shader": shader, "Alpha": texel.alpha, "Threshold": threshold, "Blend": blend}
        shader = wiring.group(surface.vanilla_alpha, inputs)[0]
    _output(wiring, _sided(wiring, shade, shader))


def _solid_texel(wiring: Wiring, texel: _Texel, translucency: Socket | float) -> Socket:
    finish = {"Roughness": texel.roughness, "Metalness": texel.metalness, "Translucency": translucency}
    return wiring.group(surface.surface, {"Base Colour": texel.colour, **finish, "Normal": texel.normal})[0]


def _glow(wiring: Wiring, shade: Shade, texel: _Texel, options: Options) -> Socket:
    light = shade.emission
    gain: Socket | float = 1.0
    if light.flicker_amplitude and light.flicker_hz:
        gain = wiring.group(flicker, {"Amplitude": light.flicker_amplitude, "Rate": light.flicker_hz})[0]
    inputs = {
        "Colour": emitted(light.colour) if light.colour else texel.colour,
        "Mask": texel.mask if light.uses_mask else 0.0,
        "Glow": light.glow,
        "Nits": light.nits,
        "Gain": gain,
        "Front Only": light.front_only,
    }
    own = wiring.group(emission.emission, inputs)[0]
    return wiring.group(emission.hot_metal, {"Shader": own, "Expected Nits": max(options.hot_metal_nits, 1.0)})[0]


def _wire_surface(wiring: Wiring, shade: Shade, texel: _Texel, options: Options) -> None:
    has_holes = shade.material_class != "opaque"
    lit = _solid_texel(wiring, texel, texel.translucency if has_holes else 0.0)
    shader = wiring.node("Add", "ShaderNodeAddShader", {0: lit, 1: _glow(wiring, shade, texel, options)})[0]
    if has_holes:
        shader = wiring.group(surface.cutout, {"Shader": shader, "Alpha": texel.alpha})[0]
    _output(wiring, _sided(wiring, shade, shader))


def _wire_glass(wiring: Wiring, shade: Shade, texel: _Texel, options: Options) -> None:
    medium = shade.glass
    glow = _glow(wiring, shade, texel, options)
    opaque = _solid_texel(wiring, texel, 0.0) if shade.material_class == "glass" else None
    tint, volume = _glass_colour(wiring, shade, texel)

    def shader(prefix: str, bend: bool) -> Socket:
        optics = {"IOR": medium.ior, "Normal": texel.normal, "Bend": bend}
        roughness = medium.roughness if shade.m is None else texel.roughness
        interface = glass.solid_glass if medium.solid else glass.pane
        face = wiring.group(interface, {"Tint": tint, "Roughness": roughness, **optics}, prefix + interface.name)[0]
        if opaque is None:
            return wiring.node(prefix + "Add", "ShaderNodeAddShader", {0: face, 1: glow})[0]
        alphas = {"Alpha": texel.alpha, "Translucency": texel.translucency}
        scattering = None
        if shade.m is not None:
            body = {"Base Colour": texel.colour, **alphas, "Diffuse Transmission": medium.diffuse_transmission}
            scattering = wiring.group(glass.scattering, {**body, **optics}, prefix + "Scattering")[0]
        kinds = {"Opaque": opaque, "Glass": face, "Scattering": scattering, "Emission": glow, "Sheet": shade.paired}
        return wiring.group(glass.texel_kind, {**alphas, **kinds}, prefix + "Texel Kind")[0]

    _output(wiring, shader("", True), volume, preview=shader("Preview ", False))


def _glass_colour(wiring: Wiring, shade: Shade, texel: _Texel) -> tuple[Socket | Rgb, Socket | None]:
    """Each face's tint, and the body's volume."""
    medium = shade.glass
    if medium.absorption is None:
        return wiring.group(glass.glass_tint, {"Base Colour": texel.colour, "Alpha": texel.alpha})[0], None
    absorption = wiring.group(glass.absorption, {"Colour": filtering(medium.absorption), "Distance": medium.distance})
    if medium.solid:
        return WHITE, absorption["Volume"]
    return absorption["Pane Tint"], None
